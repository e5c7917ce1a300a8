package backup

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/config"
	"traybridge/internal/i18n"
)

const good, broken, rules = "popup: never # mine\n", "popup: [\n", "5|继续\r\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newKeeper(t *testing.T) Keeper {
	k := Keeper{Settings: config.File{Path: filepath.Join(t.TempDir(), "config.yaml")}, RuleFiles: []string{"rules.txt"}}
	k.RestoreRules = func(name, text string) error { return os.WriteFile(k.beside(name), []byte(text), 0o600) }
	put(t, k, good, rules)
	return k
}

func put(t *testing.T, k Keeper, settings, rules string) {
	must(t, os.WriteFile(k.Settings.Path, []byte(settings), 0o600))
	must(t, k.RestoreRules("rules.txt", rules))
}

func expect(t *testing.T, k Keeper, settings, rules string) {
	t.Helper()
	if got, err := k.present(); !maps.Equal(got, map[string]string{"config.yaml": settings, "rules.txt": rules}) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestARestoreBringsBackEveryFileAndCanBeUndone(t *testing.T) {
	k := newKeeper(t)
	first, err := k.Create("")
	must(t, err)
	if second, err := k.Create(""); err != nil || second == first || k.List()[0].Path != second {
		t.Errorf("a second backup: %s, %v", second, err)
	}
	if _, err := k.Create(first); !i18n.HasKey(err, "config.backup_exists") {
		t.Errorf("overwriting a file: %v", err)
	}
	put(t, k, "", "0|later\n")
	replaced, err := k.Restore(first)
	must(t, err)
	expect(t, k, good, rules)
	_, err = k.Restore(replaced)
	must(t, err)
	expect(t, k, "", "0|later\n")
}

func TestBrokenSettingsAreKeptOnlyByARestore(t *testing.T) {
	k := newKeeper(t)
	plain, err := k.Create(filepath.Join(t.TempDir(), "mine.yaml"))
	must(t, err)
	put(t, k, broken, "0|stays\n")
	if _, err := k.Create(""); !i18n.HasKey(err, config.ErrBroken) {
		t.Error(err)
	}
	replaced, err := k.Restore(plain)
	must(t, err)
	expect(t, k, good, "0|stays\n")
	if kept, _ := os.ReadFile(replaced); !strings.Contains(string(kept), broken) {
		t.Errorf("kept %q", kept)
	}
}

func TestWhatCannotBeRestoredChangesNothing(t *testing.T) {
	k := newKeeper(t)
	zipped := func(settings, rules string) string {
		return string(pack(map[string]string{"old/config.yaml": settings, "old/rules.txt": rules}))
	}
	for _, c := range [][3]string{
		{"a.yaml", broken, "line 1"},
		{"a.yaml", "", "no traybridge settings"},
		{"a.yaml", "services: {web: {image: nginx}}\n", "no traybridge settings"},
		{"a.zip", string(pack(map[string]string{"rules.txt": "0|x"})), "no traybridge settings"},
		{"a.zip", zipped(broken, "0|x"), "line 1"},
		{"a.zip", zipped(good, "0|x")[:100], "not a valid zip"},
		{"a.zip", strings.Replace(zipped(good, "0|x"), "0|x", "9|x", 1), "checksum"},
		{"a.zip", zipped(good, strings.Repeat("x", config.MaxFileBytes+1)), "too large"},
	} {
		if _, err := k.restore(strings.NewReader(c[1]), c[0]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.40q: %v, want %s", c[1], err, c[2])
		}
	}
	if expect(t, k, good, rules); len(k.List()) > 0 {
		t.Error(k.List())
	}
}
