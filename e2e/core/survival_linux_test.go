package core

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	h "traybridge/e2e/harness"
	"traybridge/internal/rpc"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	h.Must(t, err)
	return data
}

func TestCallOutlivesTheDaemon(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	call := app.Shim("any").Ask("Still there?")
	id := app.WaitOpen(1)[0].ID
	for _, end := range []func(){app.Kill, func() { app.Run("restart") }, func() { h.Must(t, syscall.Kill(app.PID(), syscall.SIGTERM)) }} {
		before := app.PID()
		end()
		h.Eventually(t, "the shim to start another daemon", func() bool {
			status := app.Try("status")
			return status.Code == 0 && !strings.Contains(status.Stdout, fmt.Sprint(before))
		})
		if open := waitForAgent(app, true); open.ID != id {
			t.Fatalf("another question: %+v", open)
		}
	}
	app.Run("answer", id, "yes")
	expect(t, call.Result(), "answered", "yes")
}

func TestStopDismissesAndStaysStopped(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim := app.Shim("any")
	call := shim.Ask("Ship?")
	app.WaitOpen(1)
	app.Run("stop")
	expect(t, call.Result(), "dismissed", "")
	shim.Close()
	if status := app.Try("status", "--json"); status.Code != 1 || !strings.Contains(status.Stdout, `"running": false`) {
		t.Errorf("got %+v", status)
	}
}

func TestFiftyShimsOverAStaleSocketShareOneDaemon(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.Kill()
	var shims []*h.Shim
	for range 50 {
		shims = append(shims, app.Attach(app.Command("mcp-shim")))
	}
	var calls []*h.Call
	for _, shim := range shims {
		calls = append(calls, shim.Feedback(h.Args{"summary": "Me too", "timeout": 0.01}))
	}
	for _, call := range calls {
		expect(t, call.Result(), "waiting", "")
	}
	app.WaitOpen(len(shims))
	if starts := bytes.Count(readFile(t, app.Dirs.LogFile()), []byte("msg=started")); starts != 2 {
		t.Errorf("%d daemons ran, the killed one included", starts)
	}
	expectText(t, app.Run(), "already running")
}

func TestShimEndsWithItsClient(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*h.Shim){
		"end of input": func(shim *h.Shim) { _ = shim.Stdin.Close() },
		"interrupt":    func(shim *h.Shim) { _ = syscall.Kill(-shim.Process.Pid, syscall.SIGINT) },
		"group killed": func(shim *h.Shim) { _ = syscall.Kill(-shim.Process.Pid, syscall.SIGKILL) },
		// The test still holds the shim's input open, as a client's other child might.
		"parent killed": func(shim *h.Shim) { _ = shim.Process.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			app := newApp(t)
			client := exec.Command("sh", "-c", `"$0"; true`, h.Program(t, "mcp-shim"))
			client.Env, client.SysProcAttr = app.Env, &syscall.SysProcAttr{Setpgid: true}
			shim := app.Attach(client).Initialize("any")
			shim.Feedback(h.Args{"summary": "Starts the daemon", "question_id": "unknown"}).Result()
			shim.Ask("Left behind")
			app.WaitOpen(1)
			daemon := app.PID()
			leave(shim)
			h.Receive(t, "the shim to exit", shim.Exited)
			waitForAgent(app, false)
			if app.PID() != daemon {
				t.Error("the daemon died with the client")
			}
		})
	}
}

func TestDaemonGetsNoSecretsAndKeepsItsFilesPrivate(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.Dirs.Config = filepath.Join(app.Home, strings.Repeat("很长的名字 it's ", 10))
	app.Dirs.Run, app.Dirs.Data = filepath.Join(app.Dirs.Config, "run"), filepath.Join(app.Dirs.Config, "data")
	app.Env = append(app.Env, "TRAYBRIDGE_HOME="+app.Dirs.Config, "ANTHROPIC_API_KEY=hunter2", "MCP_API_KEY=hunter2")
	result := app.Shim("any").Feedback(h.Args{"summary": "A private matter", "timeout": 0.01}).Result()

	// The command that the agent passes on works as it stands, in any shell.
	_, command, _ := strings.Cut(result.Next, "answers it: ")
	command, _, _ = strings.Cut(command, " Then end")
	shell := exec.Command("sh", "-c", command)
	shell.Env = []string{"HOME=" + app.Home}
	h.Must(t, shell.Run())
	if reply := app.History()[0].Reply; reply != "your reply" {
		t.Errorf("the reply is %q", reply)
	}

	if bytes.Contains(readFile(t, fmt.Sprintf("/proc/%d/environ", app.PID())), []byte("hunter2")) {
		t.Error("the daemon has the client's keys")
	}
	app.Run("history", "clear")
	h.Must(t, filepath.Walk(app.Dirs.Config, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if err == nil && info.Mode().IsRegular() && bytes.Contains(readFile(t, path), []byte("private matter")) {
			t.Errorf("%s holds a cleared question", path)
		}
		return err
	}))
}

func TestFullDiskRefusesAndLosesNothing(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim := app.Shim("any")
	call := shim.Ask("Before")
	id := app.WaitOpen(1)[0].ID
	allowFileSize := func(size uint64) {
		h.Must(t, unix.Prlimit(app.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	allowFileSize(0)
	expectError(t, shim.Ask("During").Result(), "store.db", "disk space")
	if refused := app.Try("answer", id, "lost?"); refused.Code == 0 || !strings.Contains(refused.Stderr, "disk space") || !call.Pending() {
		t.Errorf("got %+v", refused)
	}
	allowFileSize(unix.RLIM_INFINITY)
	app.Run("answer", app.WaitOpen(1)[0].ID, "kept")
	expect(t, call.Result(), "answered", "kept")
}

func TestDaemonThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	damaged := bytes.Repeat([]byte("not a store "), 4000)
	h.Must(t, os.WriteFile(app.Dirs.StoreFile(), damaged, 0o600))
	expectError(t, app.Shim("any").Ask("Hello?").Result(), app.Dirs.StoreFile(), "damaged", "move it aside")
	expectText(t, app.Try("list").Stderr, "damaged", "move it aside")
	if !bytes.Equal(readFile(t, app.Dirs.StoreFile()), damaged) {
		t.Error("the damaged file was changed")
	}

	alone := app.Command("mcp-shim")
	alone.Path, alone.Env = filepath.Join(app.Home, "mcp-shim"), append(alone.Env, "PATH=")
	h.Must(t, exec.Command("cp", h.Program(t, "mcp-shim"), alone.Path).Run())
	expectError(t, app.Attach(alone).Initialize("any").Ask("Hello?").Result(), "Cannot find the program traybridge", "same folder")
}

func TestOtherVersionSaysWhichSideToRestart(t *testing.T) {
	t.Parallel()
	for protocol, advice := range map[int]string{rpc.Protocol - 1: "traybridge restart", rpc.Protocol + 1: "Restart the IDE"} {
		app := newApp(t)
		other, err := rpc.Listen(app.Dirs)
		h.Must(t, err)
		other.Greet = func(rpc.Hello) rpc.Welcome { return rpc.Welcome{Protocol: protocol, Version: "9.9.9"} }
		other.Farewell = func(string) {}
		other.Serve()
		shim := app.Shim("any")
		expectError(t, shim.Ask("Hello?").Result(), "9.9.9", advice)
		other.Close()
		expect(t, shim.Feedback(h.Args{"timeout": 0.01}).Result(), "waiting", "")
	}
}
