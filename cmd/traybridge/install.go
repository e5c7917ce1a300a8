package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/packaging/autostart"
	"traybridge/packaging/clients"
)

func newInstallCommand() *cobra.Command {
	var noAutostart bool
	command := newClientsCommand("install", "help.install", "traybridge install\ntraybridge install codex cursor --dry-run",
		func(system clients.System, named []clients.Client, report *changeReport) error {
			return install(system, named, !noAutostart, report)
		})
	command.Flags().BoolVar(&noAutostart, "no-autostart", false, i18n.T("install.flag.no_autostart"))
	return command
}

// newClientsCommand makes a command that changes the settings of the clients it is given.
func newClientsCommand(name, helpKey, example string, change func(clients.System, []clients.Client, *changeReport) error) *cobra.Command {
	var report changeReport
	command := newCommand(name+" [CLIENT…]", helpKey, example, cobra.ArbitraryArgs, func(_ context.Context, ids []string) error {
		if user := os.Getenv("SUDO_USER"); user != "" && user != "root" && os.Geteuid() == 0 {
			return i18n.NewError("install.error.sudo", "user", user)
		}
		named, err := clients.Named(ids)
		if err != nil {
			return err
		}
		system, err := clients.Here()
		if err != nil {
			return err
		}
		if err := change(system, named, &report); err != nil {
			return err
		}
		return report.end()
	})
	command.ValidArgs = clients.IDs()
	command.Long += "\n\nCLIENT: " + strings.Join(command.ValidArgs, ", ")
	command.Flags().BoolVar(&report.dryRun, "dry-run", false, i18n.T("install.flag.dry_run"))
	return command
}

func install(system clients.System, chosen []clients.Client, atLogin bool, report *changeReport) error {
	server, err := clients.ThisServer()
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		chosen = system.Found()
	}
	if len(chosen) == 0 {
		fmt.Print(i18n.T("install.none_found", "known", strings.Join(clients.IDs(), ", ")), "\n\n")
	}
	var changed, steps []string
	for _, client := range chosen {
		if report.section(client.Name, client.Install(system, server, report.dryRun)...) {
			changed = append(changed, client.Name)
			for _, key := range client.Steps(system) {
				steps = append(steps, i18n.T(key, "client", client.Name))
			}
		}
	}
	if atLogin {
		report.section(i18n.T("install.login"), setLogin(true, report.dryRun)...)
	}
	if len(changed) > 0 && !report.dryRun {
		fmt.Println(i18n.T("install.steps"))
		fmt.Println("  -", i18n.T("install.step.restart", "clients", strings.Join(changed, ", ")))
		for _, step := range append(steps, i18n.T("install.step.rules"), i18n.T("install.step.demo")) {
			fmt.Println("  -", step)
		}
	}
	return nil
}

// setLogin returns no outcome when there is no entry and none is wanted.
func setLogin(on, dryRun bool) []clients.Outcome {
	login, err := autostart.Current()
	if err != nil {
		return []clients.Outcome{{Err: err}}
	}
	outcome := clients.Outcome{Path: login.Place(), Action: clients.Updated}
	switch state := login.State(); {
	case !on && state == autostart.Absent:
		return nil
	case !on:
		outcome.Action = clients.Deleted
	case state == autostart.Absent:
		outcome.Action = clients.Created
	case state == autostart.On:
		outcome.Action = clients.Unchanged
	}
	if !dryRun {
		outcome.Err = login.Set(on)
	}
	return []clients.Outcome{outcome}
}
