package survey

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"traybridge/internal/desktop"
)

const patience = 10 * time.Second

func (s *Survey) addSystem(ctx context.Context) {
	s.GNOME = strings.Contains(strings.ToUpper(os.Getenv("XDG_CURRENT_DESKTOP")), "GNOME")
	s.addZenity(ctx)
	if err := s.addBus(ctx); err != nil {
		s.BusProblem = err.Error()
	}
}

// addZenity runs it, which finds missing libraries and a display that refuses us.
func (s *Survey) addZenity(ctx context.Context) {
	if s.Zenity, _ = exec.LookPath("zenity"); s.Zenity == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	run := exec.CommandContext(ctx, s.Zenity, "--version")
	run.WaitDelay = time.Second
	version, err := run.Output()
	s.ZenityVersion = strings.TrimSpace(string(version))
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && len(exit.Stderr) > 0 {
		s.ZenityProblem = strings.Join(strings.Fields(string(exit.Stderr)), " ")
	} else if err != nil {
		s.ZenityProblem = err.Error()
	}
}

func (s *Survey) addBus(ctx context.Context) error {
	bus, err := desktop.ConnectBus()
	if err != nil {
		return err
	}
	defer bus.Close()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var running, startable []string
	err = errors.Join(
		bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.ListNames", 0).Store(&running),
		bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.ListActivatableNames", 0).Store(&startable),
	)
	s.Tray = slices.Contains(running, "org.kde.StatusNotifierWatcher")
	s.Notifier = slices.Contains(slices.Concat(running, startable), "org.freedesktop.Notifications")
	return err
}
