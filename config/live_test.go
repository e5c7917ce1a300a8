package config

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"traybridge/internal/i18n"
)

func open(t *testing.T, path string) *Live {
	live := Open(path)
	t.Cleanup(live.Close)
	return live
}

// await fails if the defaults ever show through on the way.
func await(t *testing.T, live *Live, what string, reached func() bool) {
	t.Helper()
	for {
		changed := live.Changed()
		if reached() {
			return
		}
		if live.Get().MaxWaits == Defaults().MaxWaits {
			t.Fatalf("%s: fell back to the defaults", what)
		}
		select {
		case <-changed:
		case <-time.After(30 * time.Second):
			t.Fatalf("%s: not noticed", what)
		}
	}
}

func TestEveryWayOfSavingIsNoticed(t *testing.T) {
	t.Parallel()
	path := fileWith(t, "max_waits: 100")
	elsewhere := filepath.Join(t.TempDir(), "dotfile.yaml")
	live := open(t, path)
	write := func(path, text string) { must(t, os.WriteFile(path, []byte(text), 0o600)) }
	replace := func(path, text string) {
		write(path+".new", text)
		must(t, os.Rename(path+".new", path))
	}
	// A slow editor leaves the file empty or missing for longer than the watcher's usual wait.
	slowly := func() {
		select {
		case <-live.Changed():
			t.Fatal("the middle of a save was applied")
		case <-time.After(150 * time.Millisecond):
		}
	}
	for n, way := range []struct {
		name string
		save func(text string)
	}{
		{"in place", func(text string) { write(path, text) }},
		{"by renaming", func(text string) { replace(path, text) }},
		{"empty first", func(text string) { write(path, ""); slowly(); write(path, text) }},
		{"deleted first", func(text string) { must(t, os.Remove(path)); slowly(); write(path, text) }},
		{"in a new folder", func(text string) {
			must(t, os.RemoveAll(filepath.Dir(path)))
			slowly()
			must(t, os.Mkdir(filepath.Dir(path), 0o700))
			write(path, text)
		}},
		{"as a symlink", func(text string) {
			write(elsewhere, text)
			must(t, os.Remove(path))
			if os.Symlink(elsewhere, path) != nil {
				t.Skip("this account cannot make symlinks")
			}
		}},
		{"behind the symlink", func(text string) { write(elsewhere, text) }},
		{"by renaming behind the symlink", func(text string) { replace(elsewhere, text) }},
	} {
		way.save("max_waits: " + Format(n))
		await(t, live, way.name, func() bool { return live.Get().MaxWaits == n })
	}
	must(t, live.Set("max_waits", "99", ""))
	if live.Get().MaxWaits != 99 || contents(t, elsewhere) != "max_waits: 99\n" {
		t.Errorf("Set gave %d and %q", live.Get().MaxWaits, contents(t, elsewhere))
	}
}

func TestAFileThatStaysDeletedGivesTheDefaults(t *testing.T) {
	t.Parallel()
	path := fileWith(t, "max_waits: 1")
	live := open(t, path)
	must(t, os.Remove(path))
	await(t, live, "deleting", func() bool { return live.Get().MaxWaits == 30 })
}

func TestABrokenFileKeepsTheLastGoodSettings(t *testing.T) {
	path := fileWith(t, "max_waits: 1")
	live := open(t, path)
	must(t, os.WriteFile(path, []byte("max_waits: 2\npopup: [\n"), 0o600))
	await(t, live, "breaking", func() bool { return live.Problem() != nil })
	for name, each := range map[string]*Live{"running": live, "restarted": open(t, path)} {
		if each.Get().MaxWaits != 1 || !i18n.HasKey(each.Problem(), ErrBroken) {
			t.Errorf("%s: %d, %v", name, each.Get().MaxWaits, each.Problem())
		}
	}
	must(t, os.WriteFile(path, []byte("max_waits: 2\n"), 0o600))
	await(t, live, "mending", func() bool { return live.Problem() == nil && live.Get().MaxWaits == 2 })
}
