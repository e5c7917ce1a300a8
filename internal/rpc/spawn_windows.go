package rpc

import (
	"io"
	"os"
	"os/exec"
	"slices"

	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
)

// RelaunchCommand, as the first argument, asks a program to call Relaunch with the others.
const RelaunchCommand = "relaunch"

var systemVariables = []string{"USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", "SSH_AUTH_SOCK"}

// spawnDetached starts a program behind a copy of itself that exits at once, since
// some clients end all of their server's descendants.
func spawnDetached(program string, args, environment []string, dir string, output *os.File) error {
	// Clients strip variables that Windows programs cannot do without, so the base is what a login would give.
	login, err := loginEnvironment()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, append([]string{RelaunchCommand}, args...)...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = slices.Concat(login, environment), dir, output, output
	if cmd, err = win32.StartDetached(cmd); err != nil {
		return err
	}
	return cmd.Wait()
}

// Relaunch starts this program again, detached, and does not wait for it. output is a file or nil.
func Relaunch(args []string, output io.Writer) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.Stdout, cmd.Stderr = output, output
	_, err = win32.StartDetached(cmd)
	return err
}

func loginEnvironment() ([]string, error) {
	var token windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE, &token); err != nil {
		return nil, err
	}
	defer token.Close()
	return token.Environ(false)
}
