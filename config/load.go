package config

import (
	"log/slog"
	"os"
	"path/filepath"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

const maxFileBytes = 1 << 20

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

func (s *Settings) firstWarning() error {
	if len(s.warnings) == 0 {
		return nil
	}
	return s.warnings[0]
}

func read(path string) (settings *Settings, text string, err error) {
	if text, err = readText(path); err != nil {
		return nil, "", err
	}
	settings, problem := parse(text, path)
	if problem != nil {
		return nil, text, problem.in(path, ErrBroken)
	}
	return settings, text, nil
}

func readText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return "", i18n.NewError("config.too_large", "path", path)
	}
	text, err := files.ReadTextIfExists(path)
	if err != nil {
		return "", i18n.NewError("config.unreadable", "path", path, "cause", err)
	}
	return text, nil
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
