//go:build unix

package macos

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Stand-ins for the compiler and Apple's tools, which make the files that the real ones would.
var fakeTools = map[string]string{
	"go":       `while [ "$1" != -o ]; do shift; done; mkdir -p "$2"; for p in traybridge mcp-shim; do echo "$p $GOARCH cgo=$CGO_ENABLED" >"$2/$p"; done`,
	"lipo":     `cat "$4" "$5" >"$3"`,
	"sips":     `cp "$4" "$6"`,
	"iconutil": `cat "$5"/*.png >"$4"`,
	"plutil":   `test -s "$2"`,
	"codesign": `test -e "$4"`,
}

func TestBundle(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("reading the property list needs Python")
	}
	tools, folder := t.TempDir(), filepath.Join(t.TempDir(), "out put")
	for name, body := range fakeTools {
		if err := os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	bundle := exec.Command("sh", "bundle.sh", "v1.2.3-rc1", folder)
	bundle.Env = append(os.Environ(), "PATH="+tools+":"+os.Getenv("PATH"))
	if output, err := bundle.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	contents := filepath.Join(folder, "traybridge.app", "Contents")
	const toJSON = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))"
	converted, err := exec.Command("python3", "-c", toJSON, filepath.Join(contents, "Info.plist")).CombinedOutput()
	var info struct {
		CFBundleExecutable, CFBundleIconFile, CFBundleVersion string
		LSUIElement                                           bool
	}
	if err != nil || json.Unmarshal(converted, &info) != nil || !info.LSUIElement || info.CFBundleVersion != "1.2.3" {
		t.Fatalf("Info.plist: %v: %s", err, converted)
	}
	for _, name := range []string{info.CFBundleExecutable, "mcp-shim"} {
		program, _ := os.ReadFile(filepath.Join(contents, "MacOS", name))
		if want := name + " arm64 cgo=1\n" + name + " amd64 cgo=1\n"; string(program) != want {
			t.Errorf("%s holds %q", name, program)
		}
	}
	if _, err := os.Stat(filepath.Join(contents, "Resources", info.CFBundleIconFile+".icns")); err != nil {
		t.Error(err)
	}
}
