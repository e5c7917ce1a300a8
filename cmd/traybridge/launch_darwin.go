package main

import "traybridge/daemon/notify"

// runAsHelper does the work of a process that is not a command, and reports whether this is one.
func runAsHelper(args []string) bool {
	helper := len(args) == 1 && args[0] == notify.BannerCommand
	if helper {
		notify.ServeBanner()
	}
	return helper
}
