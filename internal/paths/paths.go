// Package paths says where traybridge keeps its files.
package paths

import (
	"cmp"
	"encoding/json"
	"os"
	"os/user"
	"path/filepath"
	"runtime"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// HomeVariable names a folder that holds everything, and so gives a separate daemon.
const HomeVariable = "TRAYBRIDGE_HOME"

const appFolder = "traybridge"

// Dirs are the folders of one daemon.
type Dirs struct {
	// Config holds what people edit or read: config.yaml, the rule files, feedback_log.txt.
	Config string `json:"config"`
	// Data holds the store, images and command output.
	Data string `json:"data"`
	// Run holds the lock and the socket. It follows from the home folder alone,
	// because clients strip XDG variables from the shim's environment.
	Run string `json:"-"`
}

// Find returns the folders for this process's environment. It creates nothing.
func Find() (Dirs, error) {
	if dir := os.Getenv(HomeVariable); dir != "" {
		dir, err := filepath.Abs(dir)
		return Dirs{Config: dir, Data: filepath.Join(dir, "data"), Run: filepath.Join(dir, "run")}, err
	}
	home, err := UserHome()
	if err != nil {
		return Dirs{}, err
	}
	usual := usualDirs(runtime.GOOS, home, func(string) string { return "" })
	wanted := usualDirs(runtime.GOOS, home, os.Getenv)
	var recorded Dirs
	if data, err := os.ReadFile(usual.record()); err == nil {
		_ = json.Unmarshal(data, &recorded) // an unreadable record counts as none
	}
	return Dirs{
		Config: choose(usual.Config, wanted.Config, recorded.Config),
		Data:   choose(usual.Data, wanted.Data, recorded.Data),
		Run:    usual.Run,
	}, nil
}

// UserHome works in an environment without HOME too.
func UserHome() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	account, err := user.Current()
	if err != nil {
		return "", i18n.NewError("error.no_home", "cause", err)
	}
	return account.HomeDir, nil
}

// choose keeps to the recorded folder, so that settings and history do not depend
// on who started the daemon. Only a folder that is both named and there overrules it.
func choose(usual, wanted, recorded string) string {
	if (wanted != usual && exists(wanted)) || !exists(recorded) {
		return wanted
	}
	return recorded
}

func exists(dir string) bool {
	_, err := os.Stat(dir)
	return err == nil
}

func usualDirs(goos, home string, getenv func(string) string) Dirs {
	under := func(variable string, fallback ...string) string {
		base := getenv(variable)
		if !filepath.IsAbs(base) {
			base = ""
		}
		return filepath.Join(cmp.Or(base, filepath.Join(home, filepath.Join(fallback...))), appFolder)
	}
	switch goos {
	case "darwin":
		base := filepath.Join(home, "Library", "Application Support", appFolder)
		return Dirs{Config: base, Data: filepath.Join(base, "data"), Run: filepath.Join(base, "run")}
	case "windows":
		return Dirs{
			Config: under("APPDATA", "AppData", "Roaming"),
			Data:   under("LOCALAPPDATA", "AppData", "Local"),
			Run:    filepath.Join(home, "AppData", "Local", appFolder, "run"),
		}
	default:
		return Dirs{
			Config: under("XDG_CONFIG_HOME", ".config"),
			Data:   under("XDG_DATA_HOME", ".local", "share"),
			Run:    filepath.Join(home, ".local", "state", appFolder),
		}
	}
}

// Create makes the folders, for their owner only.
func (d Dirs) Create() error {
	for _, dir := range []string{d.Config, d.Data, d.Run} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return i18n.NewError("error.folder", "path", dir, "cause", err)
		}
	}
	return nil
}

// Record notes the folders beside the lock. Only the lock's holder calls it.
func (d Dirs) Record() error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	if known, _ := os.ReadFile(d.record()); string(known) == string(data) {
		return nil
	}
	return files.Replace(d.record(), data)
}

func (d Dirs) record() string { return filepath.Join(d.Run, "folders.json") }

// ConfigFile is the settings file.
func (d Dirs) ConfigFile() string { return filepath.Join(d.Config, "config.yaml") }

// StoreFile holds the questions and the history.
func (d Dirs) StoreFile() string { return filepath.Join(d.Data, "store.db") }

// LogFile is the diagnostic log. Questions and replies stay out of it.
func (d Dirs) LogFile() string { return filepath.Join(d.Data, "daemon.log") }

// LockFile is held by the running daemon and never deleted.
func (d Dirs) LockFile() string { return filepath.Join(d.Run, "daemon.lock") }
