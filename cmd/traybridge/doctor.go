package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"traybridge/cmd/traybridge/internal/doctor"
	"traybridge/internal/columns"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/packaging/clients"
)

func newDoctorCommand() *cobra.Command {
	var asJSON bool
	command := newCommand("doctor", "help.doctor", "traybridge doctor\ntraybridge doctor --json", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		dirs, errDirs := paths.Find()
		system, errSystem := clients.Here()
		daemon, errClient := newClient()
		if err := errors.Join(errDirs, errSystem, errClient); err != nil {
			return err
		}
		defer daemon.Close()
		findings := doctor.Examine(ctx, doctor.Parts{Dirs: dirs, System: system, Daemon: daemon, Feedback: feedbackThroughNewShim})
		if asJSON {
			if err := printJSON(findings); err != nil {
				return err
			}
		} else {
			printFindings(findings)
		}
		if len(titlesAt(doctor.Broken, findings)) > 0 {
			return exitStatus(1)
		}
		return nil
	})
	command.Flags().BoolVar(&asJSON, "json", false, i18n.T("flag.json"))
	return command
}

func feedbackThroughNewShim(ctx context.Context, arguments map[string]any) (string, error) {
	agent, err := startShim(ctx, "traybridge doctor")
	if err != nil {
		return "", err
	}
	defer agent.Close()
	return agent.feedback(ctx, arguments)
}

func titlesAt(level doctor.Level, findings []doctor.Finding) []string {
	var titles []string
	for _, finding := range findings {
		if finding.Level == level {
			titles = append(titles, finding.Title)
		}
	}
	return slices.Compact(titles)
}

func printFindings(findings []doctor.Finding) {
	width := 0
	for _, finding := range findings {
		width = max(width, columns.Of(finding.Title))
	}
	marks := map[doctor.Level]string{doctor.Fine: markFine, doctor.Warning: markWarning, doctor.Broken: markBroken}
	for _, finding := range findings {
		printLine(marks[finding.Level] + finding.Title + strings.Repeat(" ", width+2-columns.Of(finding.Title)) + finding.Detail)
		if finding.Cure != "" {
			printLine(strings.Repeat(" ", width+4) + markHint + finding.Cure)
		}
	}
	fmt.Println()
	switch broken := titlesAt(doctor.Broken, findings); {
	case len(broken) > 0:
		fmt.Println(i18n.T("doctor.broken", "links", strings.Join(broken, ", ")))
	case len(titlesAt(doctor.Warning, findings)) > 0:
		fmt.Println(i18n.T("doctor.warnings"))
	default:
		fmt.Println(i18n.T("doctor.well"))
	}
}
