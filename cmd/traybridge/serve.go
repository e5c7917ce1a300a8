package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"traybridge/daemon"
	"traybridge/daemon/tray"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/rpc"
)

func newServeCommand() *cobra.Command {
	var headless, detached bool
	command := newCommand("traybridge", "help.traybridge", "traybridge install\ntraybridge demo\ntraybridge --headless", cobra.NoArgs,
		func(ctx context.Context, _ []string) error {
			dirs, err := paths.Find()
			if err != nil {
				return err
			}
			options := daemon.Options{Dirs: dirs, Headless: headless}
			if detached {
				return serveDetached(ctx, options)
			}
			return serveInForeground(ctx, options)
		})
	command.Args = nil // cobra then suggests the command that was meant
	command.Flags().BoolVar(&headless, "headless", false, i18n.T("flag.headless"))
	command.Flags().BoolVar(&detached, rpc.DetachedFlag, false, "")
	_ = command.Flags().MarkHidden(rpc.DetachedFlag)
	return command
}

func runDaemon(ctx context.Context, options daemon.Options) (err error) {
	tray.WithMainThread(func() { err = daemon.Run(ctx, options) })
	return err
}

// serveDetached reports to the client that started it, and is silent otherwise.
func serveDetached(ctx context.Context, options daemon.Options) error {
	// That client reads one line, if it is still there at all.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	options.Console = io.Discard
	options.Ready = func() { rpc.ReportStart(os.Stdout, nil) }
	err := runDaemon(ctx, options)
	if i18n.HasKey(err, daemon.ErrRunning) {
		err = nil
	}
	rpc.ReportStart(os.Stdout, err)
	if err != nil {
		return exitStatus(1)
	}
	return nil
}

func serveInForeground(ctx context.Context, options daemon.Options) error {
	options.Console = os.Stdout
	options.Ready = func() { fmt.Println(i18n.T("daemon.started", "pid", os.Getpid())) }
	for giveUp := time.Now().Add(5 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		err := runDaemon(ctx, options)
		if !i18n.HasKey(err, daemon.ErrRunning) || time.Now().After(giveUp) {
			return err
		}
		// The hello offers it our desktop. One that does not answer is on its way out.
		if running, err := rpc.NewClient(options.Dirs).Dial(ctx); err == nil {
			fmt.Println(i18n.T("daemon.already_running", "pid", running.PID))
			return nil
		}
	}
}
