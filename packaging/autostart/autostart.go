// Package autostart starts the daemon at login: through an XDG autostart entry, a
// LaunchAgent or the Windows Run key.
package autostart

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
)

// homeFlag stands in for TRAYBRIDGE_HOME, because the Run key cannot set a variable.
const homeFlag = "--home"

// State is what happens at the next login.
type State int

const (
	// Absent means that there is no entry.
	Absent State = iota
	// Disabled means that the user switched the entry off in the system's own settings.
	Disabled
	// Foreign means that the entry starts another copy of traybridge, or another home.
	Foreign
	// On means that the entry starts this daemon.
	On
)

// entry is one system's record of the command to run at login.
type entry interface {
	place() string
	// read returns the command with On, whatever it starts.
	read() ([]string, State)
	write(command []string) error
	remove() error
}

// Login is the login start of one daemon.
type Login struct {
	entry   entry
	command []string
}

// Enabled reports whether this daemon starts at login.
func Enabled() bool {
	login, err := Current()
	return err == nil && login.State() == On
}

// Set turns this daemon's login start on or off.
func Set(on bool) error {
	login, err := Current()
	if err != nil {
		return err
	}
	return login.Set(on)
}

// Current is the login start for this program, user and TRAYBRIDGE_HOME.
func Current() (Login, error) {
	home, err := paths.UserHome()
	if err != nil {
		return Login{}, err
	}
	program, err := os.Executable()
	if err != nil {
		return Login{}, err
	}
	command := []string{LastingPath(program)}
	if dir := os.Getenv(paths.HomeVariable); dir != "" {
		if dir, err = filepath.Abs(dir); err != nil {
			return Login{}, err
		}
		command = append(command, homeFlag, dir)
	}
	return Login{entryFor(runtime.GOOS, home, os.Getenv), command}, nil
}

// LastingPath is the path under which to record a program. A link on PATH is
// preferred to its target, because package managers move the target on each upgrade.
func LastingPath(program string) string {
	if link, err := exec.LookPath(filepath.Base(program)); err == nil && SameFile(link, program) {
		return link
	}
	return program
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func entryFor(goos, home string, getenv func(string) string) entry {
	switch goos {
	case "windows":
		return runKey{userRegistry{}}
	case "darwin":
		return launchAgent{entryFile(filepath.Join(home, "Library", "LaunchAgents", agentLabel+".plist"))}
	default:
		config := getenv("XDG_CONFIG_HOME")
		if !filepath.IsAbs(config) {
			config = filepath.Join(home, ".config")
		}
		return desktopEntry{entryFile(filepath.Join(config, "autostart", "traybridge.desktop"))}
	}
}

// Place names the file or registry value, for people.
func (l Login) Place() string { return l.entry.place() }

// State reads the entry. Other flags, or another path to the same program, still count as On.
func (l Login) State() State {
	command, state := l.entry.read()
	if state == On && (len(command) == 0 || !sameProgram(command[0], l.command[0]) || homeOf(command) != homeOf(l.command)) {
		return Foreign
	}
	return state
}

func sameProgram(recorded, program string) bool {
	found, _ := exec.LookPath(recorded)
	return recorded == program || SameFile(found, program)
}

func homeOf(command []string) string {
	if at := slices.Index(command, homeFlag); at >= 0 && at+1 < len(command) {
		return strings.TrimRight(command[at+1], `/\`)
	}
	return ""
}

// Set writes or removes the entry. One that is already right keeps the user's additions.
func (l Login) Set(on bool) error {
	var err error
	switch {
	case !on:
		err = l.entry.remove()
	case l.State() != On:
		err = l.entry.write(l.command)
	}
	if err != nil {
		return i18n.NewError("autostart.failed", "path", l.Place(), "cause", err)
	}
	return nil
}
