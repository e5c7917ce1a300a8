package dialogs

import (
	"context"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"traybridge/internal/question"
	"traybridge/internal/win32"
	_ "traybridge/packaging/windows"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == WindowCommand {
		ServeWindow()
		return
	}
	os.Exit(m.Run())
}

const (
	wmClose = 0x0010
	wmChar  = 0x0102
	bmClick = 0x00F5
)

var findChild = win32.User32.Func("FindWindowExW")

// shown is an open dialog, worked through the messages that keys and clicks make.
type shown struct {
	*Dialog
	t      *testing.T
	window win32.Window
}

func show(t *testing.T, journals string, change func(*Prompt)) shown {
	t.Helper()
	prompt := Prompt{
		Title: "shop · Cursor — traybridge", Text: "Which one? 中文\n%s &b", Options: []string{"SQLite", "R&D"},
		QuickReplies: []QuickReply{{Label: "OK", Text: "Looks good."}, {Label: "Finish"}},
		Inbox:        true,
	}
	if change != nil {
		change(&prompt)
	}
	dialog, err := Open(prompt, journals)
	if err != nil {
		t.Fatal(err)
	}
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		if window, found := win32.FindWindow(func(w win32.Window) bool { return w.Process() == dialog.PID }); found {
			return shown{dialog, t, window}
		}
	}
	terminate(dialog.PID)
	t.Fatal("no window appeared")
	return shown{}
}

func child(parent, after win32.Window, class string, label *uint16) win32.Window {
	return win32.Window(findChild.Call(uintptr(parent), uintptr(after), uintptr(unsafe.Pointer(win32.Text(class))), uintptr(unsafe.Pointer(label))))
}

func (s shown) click(label string) {
	s.t.Helper()
	for _, parent := range []win32.Window{s.window, child(s.window, 0, "#32770", nil)} {
		if button := child(parent, 0, "Button", win32.Text(label)); button != 0 {
			button.Send(bmClick, 0, 0)
			return
		}
	}
	s.t.Errorf("no button %q", label)
	terminate(s.PID)
}

func (s shown) write(text string) {
	reply := child(s.window, child(s.window, 0, "Edit", nil), "Edit", nil)
	for _, letter := range text {
		reply.Send(wmChar, uintptr(letter), 0)
	}
}

func expect(ctx context.Context, t *testing.T, dialog *Dialog, want Result) {
	t.Helper()
	got, err := dialog.Wait(ctx)
	got.At = time.Time{}
	if !reflect.DeepEqual(got, want) || (err != nil) != (want.Action == "") {
		t.Errorf("got %q %.80q %v, %v", got.Action, got.Text, got.Ticked, err)
	}
}

func TestWindowsResults(t *testing.T) {
	long := strings.Repeat("a line of a log\n", question.MaxTextBytes/16-1)
	for name, test := range map[string]struct {
		prompt func(*Prompt)
		human  func(shown)
		want   Result
	}{
		"ticks, words and a quick reply": {
			human: func(s shown) { s.click("R&&D"); s.write("不要\rindex"); s.click("OK"); s.click("Send") },
			want:  Result{Action: Send, Text: "不要\nindex\nLooks good.", Ticked: []int{1}},
		},
		"Later keeps the draft": {
			prompt: func(p *Prompt) { p.Draft, p.Ticked = "half 🙂\na", []int{0} },
			human:  func(s shown) { s.write(" thought"); s.click("Later") },
			want:   Result{Action: Later, Text: "half 🙂\na thought", Ticked: []int{0}},
		},
		"closing keeps the words": {
			human: func(s shown) { s.write("wait"); s.window.Post(wmClose, 0, 0) },
			want:  Result{Action: Closed, Text: "wait"},
		},
		"a long reply is not cut": {
			prompt: func(p *Prompt) { p.Draft = long },
			human:  func(s shown) { s.write("!"); s.click("Send") },
			want:   Result{Action: Send, Text: long + "!"},
		},
		"Finish":    {human: func(s shown) { s.click("Finish") }, want: Result{Action: Finish}},
		"the inbox": {human: func(s shown) { s.click("Open inbox") }, want: Result{Action: OpenInbox}},
	} {
		t.Run(name, func(t *testing.T) {
			s := show(t, "", test.prompt)
			go test.human(s) // the dialog blocks while nobody reads a long report
			expect(t.Context(), t, s.Dialog, test.want)
		})
	}
}

func TestWindowsTimeout(t *testing.T) {
	got, err := Ask(t.Context(), Prompt{Draft: "kept", Timeout: time.Millisecond})
	if err != nil || got.Action != TimedOut || got.Text != "kept" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWindowsTerminatedDialogLeavesItsWords(t *testing.T) {
	s := show(t, "", nil)
	s.write("unsent")
	ended, end := context.WithCancel(t.Context())
	end()
	expect(ended, t, s.Dialog, Result{Text: "unsent"})
}

func TestWindowsOrphanDeliversOnce(t *testing.T) {
	journals := t.TempDir()
	s := show(t, journals, nil)
	s.write("before ")
	_ = s.output.Close() // as when the daemon dies
	orphans := Orphans(journals)
	if len(orphans) != 1 || orphans[0].PID != s.PID {
		terminate(s.PID)
		t.Fatalf("orphans: %+v", orphans)
	}
	go func() { s.write("after"); s.click("Send") }()
	expect(t.Context(), t, orphans[0], Result{Action: Send, Text: "before after"})
	if again := Orphans(journals); len(again) != 1 || again[0].PID != 0 {
		t.Errorf("once ended: %+v", again)
	}
	orphans[0].Forget()
	if left := Orphans(journals); len(left) != 0 {
		t.Errorf("once forgotten: %+v", left)
	}
}
