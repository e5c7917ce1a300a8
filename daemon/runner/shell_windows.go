package runner

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// commandVariable carries the command past the outer shell, which would read its quotes and operators.
const commandVariable = "TRAYBRIDGE_COMMAND"

// shellCommand runs a command in cmd.exe, on a console of its own whose code page is
// UTF-8. Go, Node and git write UTF-8 whatever the page, so no other suits every program.
// cmd.exe reads the page as it starts, hence the second one.
func shellCommand(_ context.Context, command string) *exec.Cmd {
	system, _ := windows.GetSystemDirectory() // without it, PATH finds the programs
	shell := filepath.Join(system, "cmd.exe")
	cmd := exec.Command(shell)
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:on /s /c "` +
		filepath.Join(system, "chcp.com") + ` 65001 >nul & ` + shell + ` /d /s /c "!` + commandVariable + `!""`}
	// Python would write to a pipe in the system's page, not the console's.
	cmd.Env = append(os.Environ(), commandVariable+"="+oneLine(command), "PYTHONIOENCODING=utf-8")
	return cmd
}

// oneLine joins a command's lines, since cmd.exe would silently drop all but the first.
func oneLine(command string) string {
	var lines []string
	for line := range strings.Lines(command) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "& ")
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
