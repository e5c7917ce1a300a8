package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/packaging/clients"
)

func newUninstallCommand() *cobra.Command {
	return newClientsCommand("uninstall", "help.uninstall", "traybridge uninstall\ntraybridge uninstall cursor", uninstall)
}

func uninstall(system clients.System, chosen []clients.Client, report *changeReport) error {
	everything := len(chosen) == 0
	if everything {
		chosen = clients.All()
	}
	for _, client := range chosen {
		report.section(client.Name, client.Uninstall(system, report.dryRun)...)
	}
	if everything {
		report.section(i18n.T("install.login"), setLogin(false, report.dryRun)...)
	}
	dirs, err := paths.Find()
	switch {
	case report.changes+report.failures == 0:
		fmt.Println(i18n.T("install.nothing_to_remove"))
	case everything && err == nil:
		printLine(i18n.T("install.data_stays", "config", dirs.Config, "data", dirs.Data))
	}
	return nil
}
