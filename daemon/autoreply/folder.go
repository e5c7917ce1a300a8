package autoreply

import (
	"os"
	"path/filepath"

	"traybridge/config"
	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// The files, which lie beside config.yaml. Rules are paused while the last one exists.
const (
	OneShotFile = "auto_reply_oneshot.txt"
	LoopFile    = "auto_reply_loop.txt"
	pausedFile  = "auto_reply_paused"
)

// Problems lists the lines of the rule files in dir that are skipped, and why.
func Problems(dir string) []error {
	return append(readRules(filepath.Join(dir, OneShotFile), nil).problems, readRules(filepath.Join(dir, LoopFile), nil).problems...)
}

// seedFiles creates the rule files that are missing, with a comment that explains them.
func seedFiles(dir string) error {
	for name, key := range map[string]string{OneShotFile: "autoreply.oneshot_comment", LoopFile: "autoreply.loop_comment"} {
		path := filepath.Join(dir, name)
		if err := files.Seed(path, func() string { return i18n.T(key) + i18n.T("autoreply.format_comment") }); err != nil {
			return i18n.NewError("config.unwritable", "path", path, "cause", err)
		}
	}
	return nil
}

// Paused reports whether the rules in dir are switched off.
func Paused(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, pausedFile))
	return err == nil
}

// SetPaused switches the rules in dir off or on. A running Engine notices.
func SetPaused(dir string, paused bool) (err error) {
	path := filepath.Join(dir, pausedFile)
	if paused {
		err = files.Replace(path, nil)
	} else if err = os.Remove(path); os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		return i18n.NewError("config.unwritable", "path", path, "cause", err)
	}
	return nil
}

// Count returns the number of rules in a file.
func Count(path string) int { return len(readRules(path, nil).rules) }

// Restore puts a backup's text in the place of a rule file in dir. If it holds a rule, all
// are paused first: it may be a one-shot that has fired since, and questions may be waiting.
func Restore(dir, name, text string) error {
	if len(parseRules(text, name).rules) > 0 {
		if err := SetPaused(dir, true); err != nil {
			return err
		}
	}
	return config.WriteText(filepath.Join(dir, name), text)
}
