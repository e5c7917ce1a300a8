package doctor

import (
	"strings"
	"testing"

	"traybridge/daemon/survey"
)

func TestAMissingPartIsGradedByTheSettings(t *testing.T) {
	for _, c := range []struct {
		change func(*survey.Survey)
		want   string
	}{
		{func(*survey.Survey) {}, ""},
		{func(s *survey.Survey) { s.Desktop = false }, "desktop broken: Run `traybridge doctor`"},
		{func(s *survey.Survey) { s.Desktop, s.Popup = false, "never" }, "desktop warning"},
		{func(s *survey.Survey) { s.Dialogs = false }, "popup broken: Install the package zenity"},
		{func(s *survey.Survey) { s.Dialogs, s.Popup = false, "inbox" }, "popup warning"},
		{func(s *survey.Survey) { s.ZenityProblem = "cannot open display" }, "popup broken"},
		{func(s *survey.Survey) { s.Browser = false }, "browser warning"},
		{func(s *survey.Survey) { s.Browser, s.Popup = false, "inbox" }, "browser broken"},
		{func(s *survey.Survey) { s.Tray = false }, "tray warning: Add a StatusNotifier"},
		{func(s *survey.Survey) { s.Tray, s.GNOME = false, true }, "tray warning: Install and enable the AppIndicator"},
		{func(s *survey.Survey) { s.Tray, s.OS = false, "darwin" }, "tray warning: Use traybridge.app"},
		{func(s *survey.Survey) { s.Notifier = false }, "notifications warning"},
		{func(s *survey.Survey) { s.Notifier, s.Notifications = false, false }, ""},
		{func(s *survey.Survey) { s.Notifier, s.OS = false, "windows" }, ""},
	} {
		s := survey.Survey{OS: "linux", Popup: "auto", Notifications: true, Desktop: true, Dialogs: true, Browser: true, Tray: true, Notifier: true}
		c.change(&s)
		r, got := &report{}, ""
		r.checkDesktop(s, false)
		for _, finding := range r.findings {
			if finding.Level != Fine {
				got += finding.Link + " " + string(finding.Level) + ": " + finding.Cure
			}
		}
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q, want %q", s, got, c.want)
		}
	}
}
