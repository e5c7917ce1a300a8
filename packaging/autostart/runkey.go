package autostart

import (
	"errors"
	"regexp"
	"strings"
)

const (
	runPath = `Software\Microsoft\Windows\CurrentVersion\Run`
	// Task Manager's Startup page keeps its switches here.
	approvedPath = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	valueName    = "traybridge"
)

// values is the part of HKEY_CURRENT_USER that the login start needs.
type values interface {
	text(path, name string) (value string, found bool)
	binary(path, name string) []byte
	setText(path, name, value string) error
	// delete succeeds when the value is missing.
	delete(path, name string) error
}

// runKey is a value under the user's Run key.
type runKey struct{ values }

func (runKey) place() string { return `HKCU\` + runPath + `\` + valueName }

func (k runKey) read() ([]string, State) {
	line, found := k.text(runPath, valueName)
	if !found {
		return nil, Absent
	}
	if approval := k.binary(approvedPath, valueName); len(approval) > 0 && approval[0]&1 == 1 {
		return nil, Disabled
	}
	command := regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(line, -1)
	for i, word := range command {
		command[i] = strings.Trim(word, `"`)
	}
	return command, On
}

func (k runKey) write(command []string) error {
	return errors.Join(k.setText(runPath, valueName, commandLine(command)), k.delete(approvedPath, valueName))
}

func (k runKey) remove() error {
	return errors.Join(k.delete(runPath, valueName), k.delete(approvedPath, valueName))
}

// commandLine quotes every path. Windows paths hold no quotation mark, so only a
// backslash before the closing one needs care.
func commandLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		if !strings.HasPrefix(word, "--") {
			word = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
		}
		words[i] = word
	}
	return strings.Join(words, " ")
}
