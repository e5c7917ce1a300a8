package main

import (
	"fmt"

	"traybridge/internal/columns"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/packaging/clients"
)

// The marks that begin a line of install, uninstall and doctor.
const (
	markFine    = "✓ "
	markWarning = "! "
	markBroken  = "✗ "
	markHint    = "→ "
)

const settingColumns = 110

// printLine keeps control characters in other programs' files away from the terminal.
func printLine(line string) { fmt.Println(question.Printable(line)) }

// changeReport prints what install or uninstall does, and counts it.
type changeReport struct {
	dryRun            bool
	changes, failures int
}

// section prints the outcomes under a title, and reports whether any file changed.
func (r *changeReport) section(title string, outcomes ...clients.Outcome) (changed bool) {
	if len(outcomes) == 0 {
		return false
	}
	before := r.changes
	fmt.Println(title)
	for _, outcome := range outcomes {
		switch {
		case outcome.Err != nil:
			r.failures++
			printProblem(markBroken, outcome.Err)
		case outcome.Action != clients.Unchanged:
			r.changes++
			printLine("  " + markFine + i18n.T(r.actionKey(outcome.Action), "path", outcome.Path))
		case len(outcome.Warnings) == 0:
			printLine("  " + markFine + i18n.T("install.unchanged", "path", outcome.Path))
		}
		for _, setting := range outcome.Settings {
			if !r.dryRun { // whose lines are for copying
				setting = columns.Cut(setting, settingColumns)
			}
			printLine("      " + setting)
		}
		if outcome.Backup != "" {
			printLine("    " + i18n.T("install.backup", "path", outcome.Backup))
		}
		for _, warning := range outcome.Warnings {
			printProblem(markWarning, warning)
		}
	}
	fmt.Println()
	return r.changes > before
}

func (r *changeReport) actionKey(action clients.Action) string {
	key := "install." + string(action)
	if r.dryRun {
		key += ".dry"
	}
	return key
}

func printProblem(mark string, problem error) {
	cause, hint := i18n.Current().Explain(problem)
	printLine("  " + mark + cause)
	if hint != "" {
		printLine("    " + markHint + hint)
	}
}

func (r *changeReport) end() error {
	if r.dryRun {
		fmt.Println(i18n.T("install.dry_run"))
	}
	if r.failures > 0 {
		return i18n.NewError("install.error.some", "n", r.failures)
	}
	return nil
}
