//go:build unix

package runner

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// profileWait bounds the user's start-up files.
const profileWait = 5 * time.Second

// shellCommand runs a command with the environment of a new terminal: the daemon's
// own may have been stripped by the client that started it.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	shell := userShell()
	environment := terminalEnvironment(ctx, shell)
	if environment == nil {
		return exec.Command(shell, "-l", "-c", command)
	}
	cmd := exec.Command(shell, "-c", command)
	cmd.Env = environment
	return cmd
}

// terminalEnvironment asks an interactive login shell, since version managers put
// themselves in .bashrc and .zshrc. The command gets a shell of its own, free of their chatter.
func terminalEnvironment(ctx context.Context, shell string) []string {
	const marker = "traybridge-environment:"
	ctx, cancel := context.WithTimeout(ctx, profileWait)
	defer cancel()
	probe := exec.CommandContext(ctx, shell, "-l", "-i", "-c", "echo "+marker+"; exec /usr/bin/env -0")
	probe.Env = append(os.Environ(), "SHELL="+shell)
	probe.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	probe.Cancel = func() error { return syscall.Kill(-probe.Process.Pid, syscall.SIGKILL) }
	probe.WaitDelay = 100 * time.Millisecond
	printed, _ := probe.Output() // the marker tells whether it worked
	_, variables, _ := bytes.Cut(printed, []byte(marker+"\n"))
	end := bytes.LastIndexByte(variables, 0)
	if end < 0 {
		return nil
	}
	return slices.DeleteFunc(strings.Split(string(variables[:end]), "\x00"), func(variable string) bool {
		return strings.HasPrefix(variable, "PWD=")
	})
}

func userShell() string {
	for _, shell := range []string{os.Getenv("SHELL"), accountShell()} {
		name := filepath.Base(shell)
		if _, err := exec.LookPath(shell); err == nil && name != "nologin" && name != "false" {
			return shell
		}
	}
	return "/bin/sh"
}

func accountShell() string {
	if runtime.GOOS == "darwin" {
		return "/bin/zsh"
	}
	accounts, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(strings.TrimSpace(line), ":"); len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) {
			return fields[6]
		}
	}
	return ""
}

// exitCode follows the shell: 128 plus the signal for a process that was killed.
func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
