// Package clients registers the shim with MCP clients, takes it out again, and checks
// what their settings say about it.
package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"traybridge/internal/paths"
)

// System is the user's account. Tests give it another system's name and any folder.
type System struct {
	OS       string
	Home     string
	Getenv   func(string) string
	LookPath func(string) (string, error)
}

// Here is the account that this process runs under.
func Here() (System, error) {
	home, err := paths.UserHome()
	return System{OS: runtime.GOOS, Home: home, Getenv: os.Getenv, LookPath: exec.LookPath}, err
}

func (s System) home(parts ...string) string {
	return filepath.Join(s.Home, filepath.Join(parts...))
}

// path is what a variable names, else the usual one.
func (s System) path(variable, usual string) string {
	if named := s.Getenv(variable); filepath.IsAbs(named) {
		return named
	}
	return usual
}

// folder is a path that is usually in the home.
func (s System) folder(variable string, usual ...string) string {
	return s.path(variable, s.home(usual...))
}

func (s System) xdg(parts ...string) string {
	return filepath.Join(s.folder("XDG_CONFIG_HOME", ".config"), filepath.Join(parts...))
}

// app is where desktop applications keep their settings.
func (s System) app(parts ...string) string {
	switch s.OS {
	case "darwin":
		return s.home("Library", "Application Support", filepath.Join(parts...))
	case "windows":
		return filepath.Join(s.folder("APPDATA", "AppData", "Roaming"), filepath.Join(parts...))
	default:
		return s.xdg(parts...)
	}
}

// place is a file that lists servers. It counts when one of its signs exists.
type place struct {
	file  string
	signs []string
}

// in is a file whose folder is sign enough.
func in(folder string, file ...string) place {
	return place{filepath.Join(folder, filepath.Join(file...)), []string{folder}}
}

func (p place) or(sign string) place {
	p.signs = append(p.signs, sign)
	return p
}

// subfolders lists the folders in parent whose names match. Unlike a glob, it takes
// brackets in the home's own path literally.
func subfolders(parent, pattern string) []string {
	var found []string
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if matches, _ := filepath.Match(pattern, entry.Name()); matches {
			found = append(found, filepath.Join(parent, entry.Name()))
		}
	}
	return found
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
