package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// Seed gives a new user a file to edit, which sets nothing.
func (f File) Seed() error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	return files.Seed(f.Path, template)
}

// template lists the global keys with their defaults, each on a comment line that works alone.
func template() string {
	var text strings.Builder
	text.WriteString(i18n.T("config.file_comment"))
	for _, field := range Fields() {
		if field.ProjectOnly {
			continue
		}
		value := field.Default
		switch {
		case field.Kind == List || field.Kind == Replies:
			value = "[]"
		case value == "":
			value = `""`
		}
		line := "# " + field.Key + ": " + value
		if field.Kind == Choice {
			line = fmt.Sprintf("%-28s# %s", line, strings.Join(field.Choices, " | "))
		}
		text.WriteString(line + "\n")
	}
	text.WriteString("# projects: [{path: ~/work/shop, run_command: npm test, execute_automatically: false}]\n\n")
	return text.String()
}
