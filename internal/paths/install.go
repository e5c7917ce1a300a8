package paths

import "path/filepath"

// InstallRecord lists what `traybridge install` changed in the clients' settings. Those
// belong to the account and not to one daemon, so no variable moves it.
func InstallRecord(goos, home string) string {
	return filepath.Join(usualDirs(goos, home, func(string) string { return "" }).Run, "installed.json")
}
