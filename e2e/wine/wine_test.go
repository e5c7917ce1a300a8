//go:build wine

// Package wine drives the Windows build with real keys and clicks. Run it with `make wine`.
package wine

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"traybridge/e2e/harness"
	"traybridge/internal/question"
)

// user is one Windows user's traybridge.
type user struct {
	*testing.T
	home string
}

func built(name string) string { return filepath.Join(harness.Root(), "bin", "wine", name) }

func newUser(t *testing.T) user { return newUserIn(t, "用户 & co") }

func newUserIn(t *testing.T, folder string) user {
	u := user{t, filepath.Join(t.TempDir(), folder)}
	harness.Must(t, os.Mkdir(u.home, 0o700))
	harness.Must(t, os.WriteFile(filepath.Join(u.home, "config.yaml"), []byte("popup: native\n"), 0o600))
	t.Cleanup(func() {
		if t.Failed() {
			u.screenshot("failure")
			t.Log(u.run("wine", "tasklist"))
		}
		if output, err := u.command("traybridge.exe", "stop").CombinedOutput(); err != nil {
			t.Errorf("stop: %v: %s", err, output)
		}
		if log, _ := os.ReadFile(filepath.Join(u.home, "data", "daemon.log")); t.Failed() || strings.Contains(string(log), "goroutine ") {
			t.Errorf("the daemon's log:\n%.4000s", log)
		}
	})
	return u
}

func (u user) command(program string, args ...string) *exec.Cmd {
	command := exec.Command("wine", append([]string{built(program)}, args...)...)
	command.Env = append(os.Environ(), "TRAYBRIDGE_HOME=Z:"+strings.ReplaceAll(u.home, "/", `\`))
	return command
}

// occupyPipe runs a client, which starts the daemon if need be and then hangs: Wine
// gives a pipe's first client to the instance that only holds its name. Call leave once
// the daemon answers, or this client would start another when that one ends.
func (u user) occupyPipe() (leave func()) {
	client := u.command("traybridge.exe", "list")
	harness.Must(u.T, client.Start())
	return func() {
		_ = client.Process.Kill()
		_ = client.Wait()
	}
}

// startDaemon returns its process id.
func (u user) startDaemon() int {
	u.awaitNoTray()
	defer u.occupyPipe()()
	harness.Eventually(u.T, "the tray icon", func() bool { return len(windows("--class", trayClass)) > 0 })
	return u.awaitDaemon()
}

// awaitDaemon asks again if it overtook occupyPipe, and so was the client that hangs.
func (u user) awaitDaemon() int {
	var status struct{ PID int }
	harness.Eventually(u.T, "the daemon", func() bool {
		output, err := u.command("traybridge.exe", "status", "--json").Output()
		return err == nil && json.Unmarshal(output, &status) == nil
	})
	return status.PID
}

func (u user) shim() *harness.Shim {
	return (&harness.App{T: u.T}).Attach(u.command("mcp-shim.exe", "--max-wait=5m")).Initialize("cursor-vscode")
}

func (u user) ask(summary string, options ...string) *harness.Call {
	u.startDaemon()
	return u.shim().Feedback(harness.Args{"summary": summary, "predefined_options": options, "project_directory": `C:\src\shop`})
}

func (u user) openID() string {
	listed, err := u.command("traybridge.exe", "list", "--json").Output()
	harness.Must(u.T, err)
	var open []question.Listing
	harness.Must(u.T, json.Unmarshal(listed, &open))
	return open[0].ID
}

func (u user) run(program string, args ...string) string {
	u.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		u.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func (u user) keys(keys ...string) { u.run("xdotool", append([]string{"key"}, keys...)...) }
func (u user) write(text string)   { u.run("xdotool", "type", text) }
func (u user) screenshot(name string) {
	u.run("import", "-window", "root", built(name+".png"))
}

func windows(by, pattern string) []string {
	output, _ := exec.Command("xdotool", "search", "--onlyvisible", by, pattern).Output() // fails when there is none
	return strings.Fields(string(output))
}

const (
	dialogTitle = "Cursor"
	// With no panel on the desktop, Wine shows tray icons in a window of its own.
	trayClass = "explorer.exe"
)

// awaitDialog waits until there is one dialog, and it has taken the keyboard.
func (u user) awaitDialog() {
	u.Helper()
	harness.Eventually(u.T, "one dialog with the focus", func() bool {
		active, _ := exec.Command("xdotool", "getactivewindow").Output()
		found := windows("--name", dialogTitle)
		return len(found) == 1 && found[0] == strings.TrimSpace(string(active))
	})
}

func (u user) awaitNoTray() {
	harness.Eventually(u.T, "the last tray icon to go", func() bool { return len(windows("--class", trayClass)) == 0 })
}

func (u user) awaitNoDialog() {
	harness.Eventually(u.T, "the dialog to close", func() bool { return len(windows("--name", dialogTitle)) == 0 })
}

// writeSlowly takes over the second in which a reply counts as stray keys.
func (u user) writeSlowly(text string) {
	u.run("xdotool", "type", "--delay", fmt.Sprint(4000/len(text)), text)
}

func (u user) expect(call *harness.Call, status, feedback string) {
	u.Helper()
	if result := call.Result(); result.Status != status || result.Feedback != feedback {
		u.Errorf("the agent got %s", result.Text)
	}
}

func TestRoundTrip(t *testing.T) {
	u := newUser(t)
	call := u.ask("I have added the **orders** table and its migration. Which database should the tests use?\n\n"+
		"- SQLite needs no server & starts at once\n- Postgres is what runs in production",
		"SQLite", "Postgres, in a container that the suite starts and stops, so that nobody has to install anything by hand", "Both")
	u.awaitDialog()
	u.writeSlowly("Keep the --force flag.")
	u.keys("shift+Tab", "shift+Tab", "shift+Tab", "space", "Tab", "Tab", "Tab", "Return")
	u.write(`And "quote" the 100% path.`)
	u.screenshot("dialog")
	u.keys("ctrl+Return")
	u.expect(call, "answered", "SQLite\n\nKeep the --force flag.\nAnd \"quote\" the 100% path.")
	u.awaitNoDialog()
}

func TestDialogOutlivesAKilledDaemon(t *testing.T) {
	u := newUser(t)
	daemon, first := u.startDaemon(), u.shim()
	first.Ask("Go on?")
	u.awaitDialog()
	u.writeSlowly("typed before, ")
	id := u.openID()
	first.Close() // or it would be the next daemon's first client
	u.run("wine", "taskkill", "/f", "/pid", fmt.Sprint(daemon))
	u.startDaemon()
	call := u.shim().Feedback(harness.Args{"question_id": id})
	u.run("xdotool", "windowactivate", windows("--name", dialogTitle)[0]) // Wine's new tray window may have the focus
	u.awaitDialog()
	u.write("and after")
	u.keys("ctrl+Return")
	u.expect(call, "answered", "typed before, and after")
}

func TestEscInChineseApprovesNothing(t *testing.T) {
	t.Setenv("LC_ALL", "zh_CN.UTF-8") // Wine makes this the language of Windows
	u := newUserIn(t, "home")         // and, as that locale is not installed, reads file names as ASCII
	if help, _ := u.command("traybridge.exe", "--help").Output(); !strings.Contains(string(help), "智能体") {
		t.Errorf("the system's language was not followed: %s", help)
	}
	call := u.ask("要删除旧的数据库吗？", "删除", "保留")
	u.awaitDialog()
	u.writeSlowly("yes")
	u.screenshot("chinese")
	u.keys("Escape")
	u.expect(call, "dismissed", "")
}

func TestAnswerElsewhereClosesTheDialog(t *testing.T) {
	u := newUser(t)
	call := u.ask("Go on?")
	u.awaitDialog()
	harness.Must(t, u.command("traybridge.exe", "answer", u.openID(), "从终端").Run())
	u.expect(call, "answered", "从终端")
	u.awaitNoDialog()
}

func TestQuitInTheTray(t *testing.T) {
	u := newUser(t)
	call := u.ask("Ship R&D's build?")
	u.awaitDialog()
	dialog := windows("--class", "traybridge.exe")
	u.run("xdotool", "mousemove", "--window", windows("--class", trayClass)[0], "8", "8", "click", "3")
	var menu []string
	harness.Eventually(t, "the menu", func() bool {
		menu = slices.DeleteFunc(windows("--class", "traybridge.exe"), func(id string) bool { return slices.Contains(dialog, id) })
		return len(menu) == 1
	})
	var height int
	_, size, _ := strings.Cut(u.run("xdotool", "getwindowgeometry", "--shell", menu[0]), "HEIGHT=")
	_, err := fmt.Sscan(size, &height)
	harness.Must(t, err)
	u.run("xdotool", "mousemove", "--window", menu[0], "40", fmt.Sprint(height-10)) // the last item
	u.screenshot("tray")
	u.run("xdotool", "click", "1")
	u.expect(call, "dismissed", "")
	u.awaitNoDialog()
	u.awaitNoTray()
}

// Explorer starts the daemon like this at login, on a Windows that opens a console for it.
func TestLeavesAConsoleOfItsOwn(t *testing.T) {
	u := newUser(t)
	u.awaitNoTray()
	start := u.command("traybridge.exe")
	start.Args = slices.Insert(start.Args, 1, "start", "/wait", "/unix")
	ended := make(chan error, 1)
	go func() { ended <- start.Run() }()
	harness.Must(t, harness.Receive(t, "the console's process to end", ended))
	harness.Eventually(t, "a tray icon and no console", func() bool {
		return len(windows("--class", trayClass)) > 0 && len(windows("--class", "conhost.exe")) == 0
	})
	defer u.occupyPipe()()
	u.awaitDaemon()
}

func TestLongTextAndManyOptionsScroll(t *testing.T) {
	u := newUser(t)
	var steps, options []string
	for n := 1; n <= 60; n++ {
		steps = append(steps, fmt.Sprintf("%d. Step %[1]d of the plan", n))
		options = append(options, fmt.Sprint("Option ", n))
	}
	call := u.ask(strings.Join(steps, "\n"), options...)
	u.awaitDialog()
	u.writeSlowly("the last")
	u.keys("shift+Tab", "space", "Tab", "Tab", "space") // the last option, then the first quick reply
	u.screenshot("long")
	u.keys("ctrl+Return")
	if result := call.Result(); !strings.HasPrefix(result.Feedback, "Option 60\n\nthe last\n") {
		t.Errorf("the agent got %s", result.Text)
	}
}
