package config

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// MaxFileBytes bounds each of the files that people edit.
const MaxFileBytes = 1 << 20

// Defaults returns the settings of an empty file.
func Defaults() *Settings {
	settings, _ := parse("", "")
	return settings
}

// Load reads the file once. The settings are always usable: when the file is broken
// they are the last good ones. The error is for the user to see, and never fatal:
// the line that breaks the file (ErrBroken), or else the first of Warnings.
func Load(path string) (*Settings, error) {
	settings, _, err := read(path)
	if err != nil {
		return lastGood(path), err
	}
	return settings, settings.firstWarning()
}

// CheckBackup says why the text of a file called name cannot be restored.
func CheckBackup(text, name string) error {
	if _, problem := parse(text, name); problem != nil {
		return problem.in(name, "config.bad_backup")
	}
	// Unknown keys are only warnings, so any YAML file would pass.
	entries, _ := parseEntries(text)
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e entry) bool { return e.key == projectsKey || fieldIndex(e.key) >= 0 }) {
		return i18n.NewError("config.not_settings", "path", name)
	}
	return nil
}

func (s *Settings) firstWarning() error {
	if len(s.warnings) == 0 {
		return nil
	}
	return s.warnings[0]
}

func read(path string) (settings *Settings, text string, err error) {
	if text, err = ReadText(path); err != nil {
		return nil, "", err
	}
	settings, problem := parse(text, path)
	if problem != nil {
		return nil, text, problem.in(path, ErrBroken)
	}
	return settings, text, nil
}

// ReadText reads the settings or a file beside them. A missing one is empty.
func ReadText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxFileBytes {
		return "", i18n.NewError("config.too_large", "path", path)
	}
	text, err := files.ReadTextIfExists(path)
	if err != nil {
		return "", i18n.NewError("config.unreadable", "path", path, "cause", err)
	}
	return text, nil
}

// WriteText replaces such a file, in the encoding that it has.
func WriteText(path, text string) error {
	data := files.EncodeLike(path, text)
	if len(data) > MaxFileBytes {
		return i18n.NewError("config.too_large", "path", path)
	}
	if err := files.Replace(path, data); err != nil {
		return i18n.NewError("config.unwritable", "path", path, "cause", err)
	}
	return nil
}

func lastGoodPath(path string) string { return hiddenBeside(path, ".last-good") }

func hiddenBeside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

func lastGood(path string) *Settings {
	if settings, _, err := read(lastGoodPath(path)); err == nil {
		return settings
	}
	return Defaults()
}

// keepAsLastGood lets the settings outlive a restart with a broken file.
func keepAsLastGood(path, text string) {
	if kept, _ := files.ReadTextIfExists(lastGoodPath(path)); kept == text {
		return
	}
	if err := files.Replace(lastGoodPath(path), []byte(text)); err != nil {
		slog.Warn("cannot keep a copy of the settings", "error", err)
	}
}
