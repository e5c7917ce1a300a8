package notify

import "os/exec"

func hideConsole(*exec.Cmd) {}
