package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"traybridge/config"
	"traybridge/daemon"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

func newConfigCommand() *cobra.Command {
	command := newCommand("config", "help.config", "traybridge config set popup inbox", cobra.NoArgs, nil)
	var project string
	var asJSON bool
	get := newCommand("get [KEY]", "help.config_get", "traybridge config get\ntraybridge config get suffix_mode --project .", cobra.MaximumNArgs(1),
		func(ctx context.Context, args []string) error {
			return getSetting(ctx, strings.Join(args, ""), project, asJSON)
		})
	get.Flags().BoolVar(&asJSON, "json", false, i18n.T("flag.json"))
	set := newCommand("set KEY VALUE", "help.config_set", "traybridge config set expire_after 2h\ntraybridge config set run_command 'npm test' --project .", cobra.ExactArgs(2),
		func(ctx context.Context, args []string) error { return setSetting(ctx, args[0], &args[1], project) })
	unset := newCommand("unset KEY", "help.config_unset", "traybridge config unset language --project .", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error { return setSetting(ctx, args[0], nil, project) })
	for _, keyed := range []*cobra.Command{get, set, unset} {
		keyed.ValidArgsFunction = completeSetting
		keyed.Flags().Func("project", i18n.T("flag.project"), func(dir string) (err error) {
			project, err = filepath.Abs(dir)
			return err
		})
	}
	command.AddCommand(get, set, unset,
		newCommand("path", "help.config_path", `$EDITOR "$(traybridge config path)"`, cobra.NoArgs, printSettingsPath),
		newCommand("backup [FILE]", "help.config_backup", "traybridge config backup\ntraybridge config backup ~/traybridge.zip", cobra.MaximumNArgs(1), backUpSettings),
		newCommand("restore [FILE]", "help.config_restore", "traybridge config restore ~/traybridge.zip", cobra.MaximumNArgs(1), restoreSettings),
	)
	return command
}

func settingsFile() (config.File, error) {
	dirs, err := paths.Find()
	return config.File{Path: dirs.ConfigFile()}, err
}

// settingsInForce has a running daemon read its files, so that a change has applied on return.
func settingsInForce(ctx context.Context, project string) (report config.Report, err error) {
	client, err := newClient()
	if err != nil {
		return report, err
	}
	defer client.Close()
	if running, err := client.Dial(ctx); err == nil && running.Protocol == rpc.Protocol {
		err = client.Call(ctx, daemon.MethodSettings, daemon.SettingsQuery{Project: project}, &report)
		return report, err
	}
	file, err := settingsFile()
	settings, problem := config.Load(file.Path)
	return settings.Report(project, problem), err
}

func printProblems(report config.Report) {
	for _, problem := range report.Problems {
		fmt.Fprintln(os.Stderr, question.Printable(problem))
	}
}

func getSetting(ctx context.Context, key, project string, asJSON bool) error {
	report, err := settingsInForce(ctx, project)
	if err != nil {
		return err
	}
	printProblems(report)
	field, unknown := config.Lookup(key)
	switch {
	case field.ProjectOnly && project == "":
		return i18n.NewError("config.project_only", "key", field.Key)
	case unknown == nil && asJSON:
		return printJSON(report.Values[field.Key])
	case unknown == nil:
		fmt.Println(report.Text[field.Key])
		return nil
	}
	fields := slices.DeleteFunc(slices.Clone(config.Fields()), func(field config.Field) bool {
		return (key != "" && !strings.HasPrefix(field.Key, strings.ToLower(key)+".")) || (field.ProjectOnly && project == "")
	})
	if len(fields) == 0 {
		return unknown
	}
	return listSettings(report, fields, asJSON)
}

// listSettings hides secrets, since a listing ends up in bug reports. Naming a key shows it.
func listSettings(report config.Report, fields []config.Field, asJSON bool) error {
	listed := map[string]any{}
	for _, field := range fields {
		text := report.Text[field.Key]
		if listed[field.Key] = report.Values[field.Key]; field.Secret && text != "" {
			text, listed[field.Key] = "********", "********"
		}
		if variable := report.Origins[field.Key].Variable; variable != "" {
			text += "  # $" + variable
		}
		if !asJSON {
			fmt.Println(strings.TrimSpace(field.Key + ": " + question.Printable(text)))
		}
	}
	if asJSON {
		return printJSON(listed)
	}
	return nil
}

func setSetting(ctx context.Context, key string, value *string, project string) error {
	field, err := config.Lookup(key)
	if err != nil {
		return err
	}
	if info, err := os.Stat(project); project != "" && value != nil && (err != nil || !info.IsDir()) {
		return i18n.NewError("config.no_folder", "path", project)
	}
	if field.Kind == config.Path && value != nil && *value != "" && !strings.HasPrefix(*value, "~") {
		if *value, err = filepath.Abs(*value); err != nil {
			return err
		}
	}
	file, err := settingsFile()
	if err != nil {
		return err
	}
	_ = file.Seed() // or the file would never get its list of keys; Apply reports a failure to write
	if err := file.Apply(map[string]*string{key: value}, project); err != nil {
		return err
	}
	report, err := settingsInForce(ctx, project)
	printProblems(report)
	if variable := report.Origins[field.Key].Variable; variable != "" {
		fmt.Fprintln(os.Stderr, i18n.T("config.overridden", "variable", variable, "key", field.Key))
	}
	return err
}

func completeSetting(command *cobra.Command, args []string, _ string) (words []string, _ cobra.ShellCompDirective) {
	for _, field := range config.Fields() {
		switch {
		case len(args) == 0:
			words = append(words, field.Key)
		case len(args) > 1 || args[0] != field.Key || command.Name() != "set":
		case field.Kind == config.Path:
			return nil, cobra.ShellCompDirectiveDefault
		case field.Kind == config.Bool:
			words = []string{"true", "false"}
		default:
			words = field.Choices
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

func printSettingsPath(context.Context, []string) error {
	file, err := settingsFile()
	if err != nil {
		return err
	}
	// The next step is an editor, which should find the keys waiting.
	_ = file.Seed()
	fmt.Println(file.Path)
	return nil
}
