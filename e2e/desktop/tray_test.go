//go:build linux

package desktop

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"traybridge/e2e/harness"
	"traybridge/packaging/icons"
)

func (s *seat) toggle(label string, want bool) {
	s.T.Helper()
	tray := s.tray()
	tray.Click(label)
	harness.Eventually(s.T, fmt.Sprint(label, " to be ", want), func() bool { return tray.Item(label).Checked == want })
}

func TestPauseThenQuit(t *testing.T) {
	s := sit(t)
	notifications := s.desktop.StartNotifications()
	s.toggle("Pause pop-ups", true)
	call := s.Shim("Cursor").Ask("Deploy?")
	s.tray().Item("Deploy?")
	notifications.WaitOnScreen(1)
	s.dialogsOnScreen(0)

	notifications.Click()
	popup := s.nextDialog("Deploy?").write("x")
	s.tray().Click("Quit")
	s.gets(call, "dismissed", "")
	popup.WaitClosed()
	harness.Eventually(t, "the daemon to end", func() bool { return s.Try("status").Code == 1 })
}

func TestTheTraysSwitches(t *testing.T) {
	s := sit(t)
	harness.Must(t, os.WriteFile(filepath.Join(s.Dirs.Config, "auto_reply_loop.txt"), []byte("0|carry on\n"), 0o600))
	for _, on := range []bool{true, false} {
		s.toggle("Start at login", on)
		if _, err := os.Stat(filepath.Join(s.Home, ".config", "autostart", "traybridge.desktop")); (err == nil) != on {
			t.Errorf("switched to %v: %v", on, err)
		}
	}
	s.toggle("Pause auto-replies", true)
	call := s.Shim("Cursor").Ask("Deploy?")
	s.nextDialog("Send")

	tray := s.tray()
	tray.Click("Language > 简体中文")
	tray.Item("1 个问题等待回答")
	s.nextDialog("发送", "结束任务")
	tray.Click("繁體中文")
	s.nextDialog("傳送").read().write("ok").click(sendButton)
	s.gets(call, "answered", "ok")
	if language := strings.TrimSpace(s.Run("config", "get", "language")); language != "zh-TW" || !tray.Item("繁體中文").Checked {
		t.Errorf("the language is %s, and the menu %v", language, tray.Items())
	}
}

func (s *seat) picture(name string, shade color.Color) string {
	picture, path := image.NewNRGBA(image.Rect(0, 0, 32, 32)), filepath.Join(s.Home, name)
	draw.Draw(picture, picture.Rect, image.NewUniform(shade), image.Point{}, draw.Src)
	harness.Must(s.T, os.WriteFile(path, icons.Encode(picture), 0o600))
	return path
}

func TestIconsAndTemporaryImages(t *testing.T) {
	s := sit(t)
	s.Configure("popup: never\n")
	notifications, tray := s.desktop.StartNotifications(), s.tray()
	shows := func(what string, x, y int, argb [4]byte) {
		t.Helper()
		harness.Eventually(t, what, func() bool { return tray.Pixel(x, y) == argb })
	}
	shows("our icon", 32, 8, [4]byte{0xff, 0x3b, 0x6c, 0xf0})
	red := s.picture("red.png", color.NRGBA{R: 0xff, A: 0x80})
	s.Run("config", "set", "icon", red)
	shows("the custom icon, half clear", 32, 8, [4]byte{0x80, 0xff, 0, 0})

	s.Env = append(s.Env, "INTERACTIVE_FEEDBACK_ICON="+s.picture("green.png", color.NRGBA{G: 0xff, A: 0xff}))
	call := s.Shim("Cursor").Ask("Which?")
	shows("the shim's icon", 32, 8, [4]byte{0xff, 0, 0xff, 0})
	shows("the badge", 28, 44, [4]byte{0xff, 0xff, 0xb3, 0})

	s.Run("answer", s.WaitOpen(1)[0].ID, "this", "--attach", red)
	saved := call.Result().Attachments[0]
	tray.Item("Temporary images: 1")
	tray.Click("> Older than 7 days")
	notifications.Wait("Deleted 0 temporary images")
	tray.Click("> All")
	tray.Item("Temporary images: 0")
	if _, err := os.Stat(saved); err == nil {
		t.Errorf("%s is still there", saved)
	}
	s.Run("config", "set", "icon", s.Dirs.ConfigFile())
	notifications.Wait("Cannot use the icon")
	s.dialogsOnScreen(0)
}

func TestADaemonGainsADesktop(t *testing.T) {
	s := sit(t)
	notifications := s.desktop.StartNotifications()
	full := s.Env
	s.Env = slices.DeleteFunc(slices.Clone(full), func(variable string) bool { return slices.Contains(s.desktop.Env, variable) })
	// A dead address keeps the daemon off the bus of whoever runs the tests.
	s.Env = append(s.Env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(s.Home, "none"))
	shim := s.Shim("Codex")
	call := shim.Ask("Anyone there?")
	id, pid := s.WaitOpen(1)[0].ID, s.PID()

	s.Env = full
	s.Run()
	s.desktop.Tray(pid).Item("Anyone there?")
	notifications.Wait("Anyone there?")
	s.nextDialog("Anyone there?")
	s.Run("answer", id, "yes")
	s.gets(call, "answered", "yes")
	shim.Ask("From a stripped shim")
	s.nextDialog("From a stripped shim")
}

func TestAHungNotificationServerHoldsUpNothing(t *testing.T) {
	s := sit(t)
	dunst := s.desktop.StartNotifications().Process
	harness.Must(t, dunst.Signal(syscall.SIGSTOP))
	defer dunst.Signal(syscall.SIGCONT) //nolint:errcheck // it is killed otherwise
	call := s.Shim("Cursor").Ask("Deploy?")
	s.tray().Item("Deploy?")
	s.nextDialog().read().write("yes").click(sendButton)
	s.gets(call, "answered", "yes")
}

func TestABusyQueue(t *testing.T) {
	s := sit(t)
	notifications, tray := s.desktop.StartNotifications(), s.tray()
	s.fill(1000)
	tray.Item("1000 questions waiting")
	tray.Item("988 more in the inbox")
	notifications.Wait("1000 questions waiting")
	s.desktop.WaitWindow("(+999 waiting)")
	s.dialogsOnScreen(1)
	if items, sent := len(tray.Items()), len(notifications.Sent()); items > 40 || sent > 30 {
		t.Errorf("%d tray items and %d notifications", items, sent)
	}
}

func TestLoggingOutAndIn(t *testing.T) {
	t.Parallel()
	harness.Need(t, "zenity")
	app := newApp(t)
	var pid int
	for _, session := range []string{"first", "second"} {
		t.Run(session, func(t *testing.T) {
			s := &seat{App: app, desktop: harness.NewDesktop(t)}
			notifications := s.desktop.StartNotifications()
			app.Env = append(app.Env, s.desktop.Env...)
			if pid == 0 {
				pid = app.PID()
			}
			app.Shim("Cursor").Ask(session)
			s.nextDialog("--text=first")
			notifications.Wait(session)
			s.desktop.Tray(pid).Item("Cursor: " + session)
		})
	}
}
