package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"traybridge/internal/paths"
)

// For returns the settings of a project's folder: its own values, then the global
// ones. An empty or unlisted folder gets the global settings.
func (s *Settings) For(project string) *Settings {
	global := cmp.Or(s.global, s)
	if at := FindFolder(project, global.folders); at >= 0 {
		return global.projects[at]()
	}
	return global
}

// Projects lists the folders that have settings of their own, in the file's order.
func (s *Settings) Projects() []string { return append([]string{}, cmp.Or(s.global, s).folders...) }

// FindFolder returns the index of the first of the clean paths that is the same
// folder, or -1. The file system decides, so symlinks and letter case count as it counts them.
func FindFolder(folder string, among []string) int {
	if len(among) == 0 || !filepath.IsAbs(folder) {
		return -1
	}
	wanted := statLocal(folder)
	folder = filepath.Clean(folder)
	for i, other := range among {
		if other == folder || (wanted != nil && os.SameFile(wanted, statLocal(other))) {
			return i
		}
	}
	return -1
}

// statLocal leaves network shares alone: Windows would sign in to a host that an agent named.
func statLocal(folder string) os.FileInfo {
	if len(filepath.VolumeName(folder)) > len("C:") {
		return nil
	}
	info, _ := os.Stat(folder)
	return info
}

func expandHome(path string) string {
	rest, tilde := strings.CutPrefix(path, "~")
	if !tilde || (rest != "" && !os.IsPathSeparator(rest[0])) {
		return path
	}
	home, err := paths.UserHome()
	if err != nil {
		return path
	}
	return filepath.Join(home, rest)
}
