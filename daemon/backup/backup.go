// Package backup copies the settings and the auto-reply rules into a zip file, and back.
package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"traybridge/config"
	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

const madePrefix, replacedPrefix, extension = "traybridge-", "before-restore-", ".zip"

// Keeper backs up one settings file and the rule files beside it.
type Keeper struct {
	Settings  config.File
	RuleFiles []string
	// RestoreRules puts the text of one of RuleFiles in place.
	RestoreRules func(name, text string) error
}

// Backup is a file in the folder "backups" beside the settings.
type Backup struct {
	Name string    `json:"name"`
	Path string    `json:"path"`
	At   time.Time `json:"at"`
	// Replaced marks the copy that Restore took of what it replaced.
	Replaced bool `json:"replaced"`
}

func (k Keeper) beside(name string) string { return filepath.Join(filepath.Dir(k.Settings.Path), name) }
func (k Keeper) folder() string            { return k.beside("backups") }
func (k Keeper) settingsName() string      { return filepath.Base(k.Settings.Path) }
func (k Keeper) names() []string           { return append([]string{k.settingsName()}, k.RuleFiles...) }

// List returns the backups, newest first.
func (k Keeper) List() []Backup {
	backups := []Backup{}
	entries, _ := os.ReadDir(k.folder())
	for _, entry := range slices.Backward(entries) {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == extension {
			backups = append(backups, Backup{
				Name: entry.Name(), Path: filepath.Join(k.folder(), entry.Name()),
				At: info.ModTime(), Replaced: strings.HasPrefix(entry.Name(), replacedPrefix),
			})
		}
	}
	slices.SortStableFunc(backups, func(a, b Backup) int { return b.At.Compare(a.At) })
	return backups
}

// Create returns the path of a new backup. An empty destination, or a folder, gets a dated
// name, and one named as YAML gets the settings alone. It overwrites nothing, and refuses
// broken settings, which could not be restored.
func (k Keeper) Create(destination string) (string, error) {
	_ = k.Settings.Seed() // an empty file would not pass for settings
	if _, err := config.Load(k.Settings.Path); i18n.HasKey(err, config.ErrBroken) {
		return "", err
	}
	texts, err := k.present()
	if err != nil {
		return "", err
	}
	switch info, err := os.Stat(destination); {
	case destination == "":
		return writeDated(k.folder(), madePrefix, pack(texts))
	case (err == nil && info.IsDir()) || os.IsPathSeparator(destination[len(destination)-1]):
		return writeDated(destination, madePrefix, pack(texts))
	case slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(destination))):
		return destination, writeNew(destination, []byte(texts[k.settingsName()]))
	default:
		return destination, writeNew(destination, pack(texts))
	}
}

// present reads the files as they are now, by name.
func (k Keeper) present() (texts map[string]string, err error) {
	texts = map[string]string{}
	for _, name := range k.names() {
		if texts[name], err = files.ReadTextIfExists(k.beside(name)); err != nil {
			return nil, i18n.NewError("config.unreadable", "path", k.beside(name), "cause", err)
		}
	}
	return texts, nil
}

// Restore checks a backup, or a plain settings file, then puts it in place. What was
// there, even if broken, is kept as a backup too, whose path it returns.
func (k Keeper) Restore(path string) (replaced string, err error) {
	source, err := os.Open(path)
	if err != nil {
		return "", i18n.NewError("config.unreadable", "path", path, "cause", err)
	}
	defer source.Close()
	return k.restore(source, path)
}

func (k Keeper) restore(source io.Reader, name string) (replaced string, err error) {
	texts, err := k.unpack(source, name)
	if err != nil {
		return "", err
	}
	old, err := k.present()
	if err == nil {
		replaced, err = writeDated(k.folder(), replacedPrefix, pack(old))
	}
	if err == nil {
		err = k.Settings.Replace(texts[k.settingsName()])
	}
	for _, file := range k.RuleFiles {
		if text, held := texts[file]; err == nil && held && text != old[file] {
			err = k.RestoreRules(file, text)
		}
	}
	return replaced, err
}

func writeDated(folder, prefix string, data []byte) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", i18n.NewError("config.unwritable", "path", folder, "cause", err)
	}
	stem := filepath.Join(folder, prefix+time.Now().Format("20060102-150405"))
	for path, n := stem+extension, 2; ; path, n = fmt.Sprintf("%s_%d%s", stem, n, extension), n+1 {
		if err := writeNew(path, data); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

func writeNew(path string, data []byte) error {
	switch err := files.Create(path, data); {
	case errors.Is(err, fs.ErrExist):
		return i18n.NewError("config.backup_exists", "path", path, "cause", err)
	case err != nil:
		return i18n.NewError("config.unwritable", "path", path, "cause", err)
	}
	return nil
}
