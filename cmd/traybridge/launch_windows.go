package main

import (
	"os"
	"unsafe"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"traybridge/daemon/notify"
	"traybridge/dialogs"
	"traybridge/internal/rpc"
	"traybridge/internal/win32"
	_ "traybridge/packaging/windows" // the manifest and the icon
)

var getConsoleProcessList = win32.Kernel32.Func("GetConsoleProcessList")

// runAsHelper does the work of a process that is not a command, and reports whether this is one.
func runAsHelper(args []string) bool {
	// cobra would refuse to run when Explorer starts us, as it does at login.
	cobra.MousetrapHelpText = ""
	switch {
	case len(args) == 1 && args[0] == dialogs.WindowCommand:
		dialogs.ServeWindow()
	case len(args) == 1 && args[0] == notify.BannerCommand:
		notify.ServeBanner()
	case len(args) > 0 && args[0] == rpc.RelaunchCommand:
		if err := rpc.Relaunch(args[1:], os.Stdout); err != nil {
			rpc.ReportStart(os.Stdout, err)
		}
	case (len(args) == 0 || len(args) == 2 && args[0] == "--home") && aloneInConsole():
		// Before Windows 11 24H2 the manifest cannot prevent that console. It closes as we leave.
		return rpc.Relaunch(args, nil) == nil
	default:
		return false
	}
	return true
}

// aloneInConsole is true of a console that was opened for this process, and false of a shell's.
func aloneInConsole() bool {
	var processes [2]uint32
	count := getConsoleProcessList.Call(uintptr(unsafe.Pointer(&processes)), uintptr(len(processes)))
	return uint32(count) == 1 && term.IsTerminal(int(os.Stdout.Fd()))
}
