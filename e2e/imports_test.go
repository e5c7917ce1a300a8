// Package e2e holds the rules for the whole tree. Its folders drive the built programs.
package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

func under(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func underAny(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return under(path, folder) })
}

// mayImport is the layering; paths are relative to the module.
func mayImport(from, to string) bool {
	switch {
	case from == "internal/question":
		return false
	case strings.HasPrefix(to, from+"/"), under(to, "internal"), to == "packaging/windows" && under(from, "cmd"), under(from, "e2e"):
		return true
	case under(from, "cmd/mcp-shim"), under(from, "internal"), from == "config":
		return false
	case under(from, "dialogs"):
		return underAny(to, "dialogs", "packaging/icons")
	case under(from, "packaging"):
		return under(to, "packaging")
	case strings.HasPrefix(from, "daemon/"):
		// A child of daemon declares what it needs of its siblings. Markdown is only a library.
		own := strings.Join(strings.Split(from, "/")[:2], "/")
		return underAny(to, own, "daemon/markdown", "config", "dialogs", "packaging/icons")
	default:
		return !underAny(to, "cmd", "e2e")
	}
}

func TestImportsRunOneWay(t *testing.T) {
	for _, system := range []string{"linux", "windows", "darwin"} {
		list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
		list.Dir, list.Env, list.Stderr = harness.Root(), append(os.Environ(), "GOOS="+system), os.Stderr
		output, err := list.Output()
		harness.Must(t, err)
		for line := range strings.Lines(string(output)) {
			paths := strings.Fields(line)
			from := strings.TrimPrefix(paths[0], "traybridge/")
			for _, path := range paths[1:] {
				to, own := strings.CutPrefix(path, "traybridge/")
				standard := !own && !strings.Contains(strings.Split(path, "/")[0], ".")
				switch {
				case own && !mayImport(from, to), !standard && from == "internal/question":
					t.Errorf("%s: %s imports %s", system, from, to)
				case path == "C" && system != "darwin":
					t.Errorf("%s: %s uses cgo", system, from)
				}
			}
		}
	}
}
