package clients

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/packaging/clients/configfile"
)

var server = Server{Shim: "/opt/traybridge/mcp-shim"}

// account is a home folder of any system. File names are relative to it, with slashes.
type account struct {
	System
	t         *testing.T
	variables map[string]string
}

func newAccount(t *testing.T, goos string) *account {
	a := &account{t: t, variables: map[string]string{}}
	a.System = System{
		OS: goos, Home: filepath.Join(t.TempDir(), "sam [home]"),
		Getenv: func(name string) string { return a.variables[name] },
		LookPath: func(program string) (string, error) {
			if !filepath.IsAbs(program) || !exists(program) {
				return "", exec.ErrNotFound
			}
			return program, nil
		},
	}
	a.must(os.Mkdir(a.Home, 0o700))
	return a
}

func (a *account) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *account) write(name, text string) {
	a.t.Helper()
	a.must(configfile.Write(a.home(name), []byte(text)))
}

func (a *account) read(name string) string {
	a.t.Helper()
	data, err := os.ReadFile(a.home(name))
	a.must(err)
	return string(data)
}

// replace edits a file as its user would.
func (a *account) replace(name, old, with string) {
	a.t.Helper()
	if !strings.Contains(a.read(name), old) {
		a.t.Fatalf("no %q in\n%s", old, a.read(name))
	}
	a.write(name, strings.Replace(a.read(name), old, with, 1))
}

func (a *account) value(name string, path ...string) string {
	return string(configfile.Encode(peek(a.home(name), path...)))
}

// snapshot holds every file, and every folder but those of the install record.
func (a *account) snapshot() map[string]string {
	all := map[string]string{}
	a.must(fs.WalkDir(os.DirFS(a.Home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = a.read(name)
		} else if !strings.HasPrefix(paths.InstallRecord(a.OS, a.Home), a.home(name)) {
			all[name] = "folder"
		}
		return err
	}))
	return all
}

func (a *account) wantUnchanged(before map[string]string) {
	a.t.Helper()
	if now := a.snapshot(); !maps.Equal(now, before) {
		a.t.Errorf("the home changed\nfrom %q\nto   %q", before, now)
	}
}

func (a *account) client(id string) Client {
	named, err := Named([]string{id})
	a.must(err)
	return named[0]
}

func (a *account) succeeded(outcomes []Outcome) []Outcome {
	a.t.Helper()
	for _, outcome := range outcomes {
		a.must(outcome.Err)
	}
	return outcomes
}

func (a *account) install(id string) []Outcome {
	a.t.Helper()
	return a.succeeded(a.client(id).Install(a.System, server, false))
}

func (a *account) uninstall(id string) []Outcome {
	a.t.Helper()
	return a.succeeded(a.client(id).Uninstall(a.System, false))
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func keys(errs ...[]error) string {
	var found []string
	for _, err := range slices.Concat(errs...) {
		found = append(found, err.(*i18n.Error).Key) //nolint:errorlint // they are never wrapped
	}
	return strings.Join(found, " ")
}
