package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestFoldersDoNotDependOnWhoStartsTheDaemon(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("XDG variables apply on Linux")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv(HomeVariable, "")
	start := func(xdg string) Dirs {
		t.Setenv("XDG_CONFIG_HOME", xdg)
		t.Setenv("XDG_DATA_HOME", xdg)
		dirs, err := Find()
		if err != nil || dirs.Create() != nil || dirs.Record() != nil {
			t.Fatal(dirs, err)
		}
		return dirs
	}
	first := start(filepath.Join(home, "xdg"))
	if first.Config != filepath.Join(home, "xdg", "traybridge") || first.Run != filepath.Join(home, ".local", "state", "traybridge") {
		t.Errorf("first start: %+v", first)
	}
	for _, xdg := range []string{"", "relative", filepath.Join(home, "sandbox")} {
		if got := start(xdg); got != first {
			t.Errorf("with %q: %+v", xdg, got)
		}
	}
	moved := filepath.Join(home, "moved")
	if err := os.Rename(filepath.Join(home, "xdg"), moved); err != nil {
		t.Fatal(err)
	}
	if got := start(moved); got.Data != filepath.Join(moved, "traybridge") {
		t.Errorf("after a move: %+v", got)
	}
}

func TestUsualFoldersOfOtherSystems(t *testing.T) {
	for goos, want := range map[string]string{"darwin": "h/Library/Application Support/traybridge", "windows": "h/AppData/Roaming/traybridge"} {
		if got := usualDirs(goos, "h", func(string) string { return "" }).Config; got != filepath.FromSlash(want) {
			t.Errorf("%s: %s", goos, got)
		}
	}
}
