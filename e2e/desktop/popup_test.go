//go:build linux

package desktop

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"traybridge/e2e/harness"
)

func TestThreeAgentsEachGetTheirAnswer(t *testing.T) {
	s := sit(t)
	notifications := s.desktop.StartNotifications()
	ask := func(project string) harness.Args {
		return harness.Args{"summary": "Deploy **" + project + "**?", "project_directory": "/src/" + project}
	}
	first := s.Shim("Cursor").Feedback(ask("sam's app"))
	s.WaitOpen(1)
	second := s.Shim("Zed").Feedback(ask("R&D_new"))
	s.WaitOpen(2)
	official, third := s.OfficialClient("Kiro"), make(chan *sdk.CallToolResult, 1)
	go func() {
		result, _ := official.CallTool(t.Context(), &sdk.CallToolParams{Name: "interactive_feedback", Arguments: ask("shop")})
		third <- result
	}()

	tray := s.tray()
	tray.Item("3 questions waiting")
	tray.Item("R&D_new · Zed: Deploy R&D_new?")
	notifications.Wait("R&D_new · Zed\nDeploy R&amp;D_new?")
	notifications.WaitOnScreen(3)
	popup := s.nextDialog("Deploy sam's app?")
	s.desktop.WaitWindow("sam's app · Cursor — traybridge (+2 waiting)")
	s.dialogsOnScreen(1)

	popup.read().write(`no: $(true) "it" a|b \n`).press("Return")
	s.gets(first, "answered", `no: $(true) "it" a|b \n`)
	notifications.WaitOnScreen(2)
	s.nextDialog("R&D_new · Zed").read().write("second").click(sendButton)
	s.gets(second, "answered", "second")
	s.nextDialog("shop · Kiro").read().press("Down", "Return")
	if result := s.ReadResult(harness.Receive(t, "the third answer", third)); result.Status != "answered" || !strings.HasPrefix(result.Feedback, "Looks good") {
		t.Errorf("the third agent got %s", result.Text)
	}
	tray.Item("No questions waiting")
	notifications.WaitOnScreen(0)
}

func TestFinishAndDismissApproveNothing(t *testing.T) {
	s := sit(t)
	shim := s.Shim("Cursor")
	call := shim.Ask("Delete the old branch?")
	s.nextDialog().read().press("Down", "Down", "Down", "Return")
	s.gets(call, "finished", "")
	call = shim.Ask("Delete the other branch?")
	s.nextDialog().read().write("don't deploy yet").press("Escape")
	s.gets(call, "dismissed", "")
}

func TestLaterKeepsTheQuestionInTheTray(t *testing.T) {
	s := sit(t)
	shim := s.Shim("Cursor")
	first := shim.Ask("Deploy?")
	s.nextDialog().write("don't deploy yet").click(laterButton)
	second := shim.Ask("Rename?")
	s.nextDialog("Rename?").read().click(sendButton)
	s.gets(second, "finished", "")
	s.tray().Click("Deploy?")
	s.nextDialog("Deploy?").read().write("now").click(sendButton)
	s.gets(first, "answered", "now")
}

func TestOptionsAndOwnWordsInAnyLocale(t *testing.T) {
	s := sit(t)
	s.Env = append(s.Env, "LANG=", "LC_ALL=C")
	call := s.Shim("Cursor").Ask("选择 & go?", "--force", "a|b", "<i>数据库")
	s.nextDialog("选择 &amp; go?").read().press("Right", "space", "Down", "Down", "space", "Down", "space").click(sendButton)
	s.nextDialog("--force; <i>数据库").read().write("but keep the flag").click(sendButton)
	s.gets(call, "answered", "--force; <i>数据库\n\nbut keep the flag")
}

func TestKeysMeantForTheEditorReachIt(t *testing.T) {
	s := sit(t)
	shim := s.Shim("Cursor")
	s.PID()
	s.desktop.Launch("zenity", "--text-info", "--editable", "--title=editor")
	editor := s.desktop.WaitWindow("editor")
	harness.Eventually(t, "the editor's focus", editor.Active)

	s.desktop.Xdotool("key", "space")
	s.desktop.Launch("xdotool", "key", "--delay", "100", "--repeat", "12", "space", "Return")
	began := time.Now()
	call := shim.Ask("Deploy?")
	s.nextDialog()
	if waited := time.Since(began); waited < 2*time.Second || !call.Pending() {
		t.Errorf("the pop-up came after %v, in the middle of the typing", waited)
	}
}

func TestALongQuestionStaysOnTheScreen(t *testing.T) {
	s := sit(t)
	summary := strings.Repeat("A long line, of ordinary words, that needs more than one row of the window to be read in full. ", 300)
	var options []string
	for i := range 60 {
		options = append(options, fmt.Sprint("选项", i, strings.Repeat(" 很长", i)))
	}
	shim := s.Shim("Cursor")
	for _, options := range [][]string{nil, options} {
		shim.Ask(summary, options...)
		popup := s.nextDialog("There is more")
		harness.Eventually(t, "the pop-up to be drawn", popup.Painted)
		if bounds := popup.Bounds(); !bounds.In(image.Rect(0, 0, 1366, 768)) || bounds.Dx() > 800 {
			t.Errorf("the pop-up is at %v", bounds)
		}
		s.Run("answer", s.WaitOpen(1)[0].ID, "from the terminal")
		popup.WaitClosed()
	}
}

func TestAKilledDaemonGoesUnnoticed(t *testing.T) {
	s := sit(t)
	call := s.Shim("Cursor").Ask("Deploy?")
	popup := s.nextDialog().read().write("half ")
	s.Kill()
	s.tray().Item("Deploy?")
	popup.write("and ")
	s.Run("restart")
	s.tray().Item("Deploy?")
	s.dialogsOnScreen(1)
	popup.write("half").click(sendButton)
	s.gets(call, "answered", "half and half")
	harness.Eventually(t, "the journal to go", func() bool {
		journals, err := os.ReadDir(filepath.Join(s.Dirs.Run, "dialogs"))
		return err == nil && len(journals) == 0
	})
}

func TestAnAnswerGivenWithNoDaemonIsDelivered(t *testing.T) {
	s := sit(t)
	shim := s.Shim("Cursor")
	call := shim.Ask("Deploy?")
	popup := s.nextDialog().read()
	// A running shim would start the next daemon at once.
	harness.Must(t, shim.Process.Signal(syscall.SIGSTOP))
	s.Kill()
	popup.write("in the dark").click(sendButton)
	harness.Must(t, shim.Process.Signal(syscall.SIGCONT))
	s.gets(call, "answered", "in the dark")
}

func TestACrashedDialogIsNoAnswer(t *testing.T) {
	s := sit(t)
	call := s.Shim("Cursor").Ask("Deploy?")
	popup := s.nextDialog()
	harness.Must(t, syscall.Kill(popup.PID(), syscall.SIGKILL))
	harness.Eventually(t, "the daemon to notice", func() bool {
		log, _ := os.ReadFile(s.Dirs.LogFile())
		return strings.Contains(string(log), "the native dialog failed")
	})
	s.tray().Click("Deploy?")
	s.nextDialog().read().write("again").click(sendButton)
	s.gets(call, "answered", "again")
}

func TestWordsOutliveACancelledCall(t *testing.T) {
	s := sit(t)
	notifications := s.desktop.StartNotifications()
	shim := s.Shim("Cursor")
	call := shim.Ask("Deploy?")
	popup := s.nextDialog().read().write("careful ")
	call.Cancel()
	s.desktop.WaitWindow("Cursor stopped waiting")
	popup.write("words").click(sendButton)
	notifications.Wait("Cursor stopped waiting; your answer is saved")
	s.gets(shim.Ask("Deploy?"), "answered", "careful words")
	if !call.Pending() {
		t.Error("the cancelled call got a response")
	}
}

func TestAShortWaitLeavesTheQuestionOnScreen(t *testing.T) {
	s := sit(t)
	shim := s.Shim("Cursor")
	call := shim.Feedback(harness.Args{"summary": "Deploy?", "timeout": 1})
	popup := s.nextDialog()
	call = shim.Feedback(harness.Args{"question_id": s.gets(call, "waiting", "").QuestionID})
	popup.read().write("yes").click(sendButton)
	s.gets(call, "answered", "yes")
}

func TestTypingStopsAnAutoReply(t *testing.T) {
	s := sit(t)
	harness.Must(t, os.WriteFile(filepath.Join(s.Dirs.Config, "auto_reply_loop.txt"), []byte("4|carry on\n"), 0o600))
	shim := s.Shim("Cursor")
	call := shim.Ask("Deploy?")
	s.nextDialog("Auto-reply in", "carry on").read().write("no, wa")
	s.nextDialog("--entry-text=no, wa", "auto-reply is off").read().press("End").write("it").click(sendButton)
	s.gets(call, "answered", "no, wait")

	call = shim.Ask("And now?")
	s.gets(call, "auto_replied", "carry on")
	s.dialogsOnScreen(0)
}
