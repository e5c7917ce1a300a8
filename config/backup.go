package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

const (
	backupPrefix   = "config-"
	replacedPrefix = "before-restore-"
)

// Backup is a copy of the file in the folder "backups" beside it.
type Backup struct {
	Name string    `json:"name"`
	Path string    `json:"path"`
	At   time.Time `json:"at"`
	// Replaced marks the copy that Restore took of what it replaced.
	Replaced bool `json:"replaced"`
}

func (f File) backupFolder() string { return filepath.Join(filepath.Dir(f.Path), "backups") }

// Backups lists the copies, newest first.
func (f File) Backups() []Backup {
	backups := []Backup{}
	entries, _ := os.ReadDir(f.backupFolder())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".yaml") {
			backups = append(backups, Backup{
				Name: entry.Name(), Path: filepath.Join(f.backupFolder(), entry.Name()),
				At: info.ModTime(), Replaced: strings.HasPrefix(entry.Name(), replacedPrefix),
			})
		}
	}
	slices.SortFunc(backups, func(a, b Backup) int {
		if a.At.Equal(b.At) {
			return strings.Compare(b.Name, a.Name)
		}
		return b.At.Compare(a.At)
	})
	return backups
}

// Backup copies the file, comments and all, and returns the copy's path. An empty
// destination, or a folder, gets a dated name. It overwrites nothing, and refuses
// a broken file, which could not be restored.
func (f File) Backup(destination string) (string, error) {
	_, text, err := read(f.Path)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(text) == "" {
		text = template()
	}
	if destination == "" {
		return keepDated(f.backupFolder(), backupPrefix, []byte(text))
	}
	if info, err := os.Stat(destination); err == nil && info.IsDir() {
		return keepDated(destination, backupPrefix, []byte(text))
	}
	return destination, writeNew(destination, []byte(text))
}

func keepDated(folder, prefix string, data []byte) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", i18n.NewError("config.unwritable", "path", folder, "cause", err)
	}
	stem := filepath.Join(folder, prefix+time.Now().Format("20060102-150405"))
	for path, n := stem+".yaml", 2; ; path, n = fmt.Sprintf("%s_%d.yaml", stem, n), n+1 {
		if err := writeNew(path, data); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return i18n.NewError("config.backup_exists", "path", path, "cause", err)
	}
	if err == nil {
		_, err = file.Write(data)
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			_ = os.Remove(path) // half a backup would restore as a whole one
		}
	}
	if err != nil {
		return i18n.NewError("config.unwritable", "path", path, "cause", err)
	}
	return nil
}

// Restore replaces the file with a backup: see RestoreText.
func (f File) Restore(source string) (replaced string, err error) {
	if _, err := os.Stat(source); err != nil {
		return "", i18n.NewError("config.unreadable", "path", source, "cause", err)
	}
	text, err := readText(source)
	if err != nil {
		return "", err
	}
	return f.RestoreText(text, source)
}

// RestoreText checks the text of a backup called name, then puts it in place. What
// was there, even if broken, is kept as a backup too, whose path it returns.
func (f File) RestoreText(text, name string) (replaced string, err error) {
	settings, problem := parse(text, name)
	if problem != nil {
		return "", problem.in(name, "config.bad_backup")
	}
	if strings.TrimSpace(text) == "" || settings.foreign {
		return "", i18n.NewError("config.not_settings", "path", name)
	}
	err = f.rewrite(func() (string, error) {
		old, err := os.ReadFile(f.Path)
		if os.IsNotExist(err) {
			return text, nil
		} else if err != nil {
			return "", i18n.NewError("config.unreadable", "path", f.Path, "cause", err)
		}
		replaced, err = keepDated(f.backupFolder(), replacedPrefix, old)
		return text, err
	})
	return replaced, err
}

// Seed gives a new user a file to edit, which sets nothing.
func (f File) Seed() error { return files.Seed(f.Path, template) }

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
