package doctor

import (
	"traybridge/config"
	"traybridge/daemon/survey"
	"traybridge/internal/i18n"
)

// brokenIf grades a missing part by whether the user's settings rely on it.
func brokenIf(reliedOn bool) Level {
	if reliedOn {
		return Broken
	}
	return Warning
}

// checkDesktop is told whether a window or a phone can show a question all the same.
func (r *report) checkDesktop(s survey.Survey, reachable bool) {
	if !s.Desktop {
		r.on("desktop").add(brokenIf(!reachable && s.Popup != config.PopupNever), i18n.NewError("doctor.desktop.none"))
		return
	}
	r.on("desktop").fine(i18n.T("doctor.desktop.fine"))
	checkPopup(r.on("popup"), s)
	if s.Browser {
		r.on("browser").fine(i18n.T("doctor.browser.fine"))
	} else {
		r.on("browser").add(brokenIf(s.Popup == config.PopupInbox), i18n.NewError("doctor.browser.none"))
	}
	checkTray(r.on("tray"), s)
	checkNotifications(r.on("notifications"), s)
}

func checkPopup(l link, s survey.Survey) {
	level := brokenIf(s.Popup == config.PopupAuto || s.Popup == config.PopupNative)
	switch {
	case !s.Dialogs:
		l.add(level, i18n.NewError("doctor.popup.no_zenity"))
	case s.ZenityProblem != "":
		l.add(level, i18n.NewError("doctor.popup.broken", "path", s.Zenity, "cause", s.ZenityProblem))
	case s.Zenity != "":
		l.fine(i18n.T("doctor.version", "path", s.Zenity, "version", s.ZenityVersion))
	default:
		l.fine(i18n.T("doctor.popup.fine"))
	}
}

func checkTray(l link, s survey.Survey) {
	switch {
	case s.Tray:
		l.fine(i18n.T("doctor.tray.fine"))
	case s.OS == "darwin":
		l.add(Warning, i18n.NewError("doctor.tray.no_cgo"))
	case s.BusProblem != "":
		l.add(Warning, i18n.NewError("doctor.bus.none", "cause", s.BusProblem))
	case s.GNOME:
		l.add(Warning, i18n.NewError("doctor.tray.gnome"))
	default:
		l.add(Warning, i18n.NewError("doctor.tray.no_host"))
	}
}

func checkNotifications(l link, s survey.Survey) {
	switch {
	case !s.Notifications:
		l.fine(i18n.T("doctor.notifications.off"))
	case s.OS != "linux":
		l.fine(i18n.T("doctor.notifications.system"))
	case s.BusProblem != "":
		l.add(Warning, i18n.NewError("doctor.bus.none", "cause", s.BusProblem))
	case s.Notifier:
		l.fine(i18n.T("doctor.notifications.fine"))
	default:
		l.add(Warning, i18n.NewError("doctor.notifications.none"))
	}
}
