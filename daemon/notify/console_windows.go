package notify

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func hideConsole(child *exec.Cmd) {
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
