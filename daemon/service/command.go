package service

import (
	"os"
	"os/exec"
	"runtime"
	"strings"

	"traybridge/internal/paths"
)

// OwnCommand is what a user types to reach this daemon from any terminal.
func OwnCommand() string {
	command := "traybridge"
	if _, err := exec.LookPath(command); err != nil {
		if self, err := os.Executable(); err == nil {
			command = quote(runtime.GOOS, self)
		}
	}
	if home := os.Getenv(paths.HomeVariable); home != "" {
		command += " --home " + quote(runtime.GOOS, home)
	}
	return command
}

func quote(goos, word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:"
	switch {
	case goos == "windows" && strings.Trim(word, plain+`\`) != "":
		return `"` + word + `"`
	case goos != "windows" && strings.Trim(word, plain) != "":
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}
