// Command traybridge is the daemon and its command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
	"traybridge/internal/version"
)

// exitStatus ends the program with a status and no further message.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprint("exit status ", int(e)) }

func main() {
	if !runAsHelper(os.Args[1:]) {
		os.Exit(run())
	}
}

func run() int {
	useLanguage()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program outright
	err := newRoot().ExecuteContext(ctx)
	if status, quiet := errors.AsType[exitStatus](err); quiet || err == nil {
		return int(status)
	}
	if ctx.Err() != nil {
		const interrupted = 130
		return interrupted
	}
	report(err)
	return 1
}

func report(err error) {
	cause, hint := i18n.Current().Explain(err)
	fmt.Fprintln(os.Stderr, "traybridge:", question.Printable(cause))
	if hint != "" {
		fmt.Fprintln(os.Stderr, question.Printable(hint))
	}
}

func useLanguage() {
	if dirs, err := paths.Find(); err == nil {
		settings, _ := config.Load(dirs.ConfigFile()) // the daemon reports a broken file
		i18n.Use(settings.Lang())
	}
}

func newRoot() *cobra.Command {
	root := newServeCommand()
	root.Version = version.Version
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("traybridge {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().Func("home", i18n.T("flag.home"), func(dir string) error {
		dir, err := filepath.Abs(dir)
		err = errors.Join(err, os.Setenv(paths.HomeVariable, dir))
		useLanguage()
		return err
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(
		newAskCommand(), newListCommand(), newAnswerCommand(), newOpenCommand(), newHistoryCommand(),
		newStatusCommand(), newStopCommand(), newRestartCommand(),
		newConfigCommand(), newCleanCommand(), newAutoReplyCommand(), newImportCommand(), newRemoteCommand(),
		newInstallCommand(), newUninstallCommand(), newRulesCommand(), newDoctorCommand(), newDemoCommand(),
	)
	return root
}
