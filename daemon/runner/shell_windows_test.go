package runner

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func startShell(t *testing.T, command string) (*exec.Cmd, *tree, io.Reader) {
	t.Helper()
	ours, theirs, err := openOutput()
	if err != nil {
		t.Fatal(err)
	}
	defer theirs.Close()
	cmd := shellCommand(t.Context(), command)
	cmd.Stdout, cmd.Stderr = theirs, theirs
	processes, err := startTree(cmd, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		processes.release()
		_ = ours.Close()
	})
	return cmd, processes, ours
}

func TestWindowsShell(t *testing.T) {
	for command, want := range map[string]struct {
		output string
		code   int
	}{
		"echo 中文 é":                  {"中文 é\r\n", 0},
		`echo "a & b"&& echo c!`:     {"\"a & b\"\r\nc!\r\n", 0},
		"echo one\r\n\r\necho two\n": {"one\r\ntwo\r\n", 0},
		"echo %PYTHONIOENCODING%":    {"utf-8\r\n", 0},
		"exit 7":                     {"", 7},
	} {
		cmd, _, output := startShell(t, command)
		printed, _ := io.ReadAll(output)
		_ = cmd.Wait()
		if code := exitCode(cmd.ProcessState); string(printed) != want.output || code != want.code {
			t.Errorf("%q printed %q and ended with %d", command, printed, code)
		}
	}
}

func TestWindowsKillEndsAGrandchild(t *testing.T) {
	const grandchild = "TRAYBRIDGE_TEST_GRANDCHILD"
	if os.Getenv(grandchild) != "" {
		os.Stdout.WriteString("alive\n")
		select {} // the test binary's own time-out keeps this from being a deadlock
	}
	t.Setenv(grandchild, "1")
	self, _ := os.Executable()
	cmd, processes, output := startShell(t, `"`+self+`" -test.timeout=2m -test.run=`+t.Name())
	lines := bufio.NewReader(output)
	if line, _ := lines.ReadString('\n'); !strings.HasPrefix(line, "alive") {
		t.Fatalf("the grandchild printed %q", line)
	}
	processes.kill()
	// The output ends only when every process that holds it has.
	if rest, _ := io.ReadAll(lines); len(rest) > 0 || cmd.Wait() == nil {
		t.Errorf("it lived on to print %q", rest)
	}
}
