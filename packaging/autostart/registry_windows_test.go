package autostart

import (
	"testing"

	"golang.org/x/sys/windows/registry"
)

// A key of its own, so that the tester's real login start is left alone.
func TestWindowsRegistry(t *testing.T) {
	const path, line = `Software\traybridge-test`, `"C:\中文 100%\traybridge.exe"`
	t.Cleanup(func() { _ = registry.DeleteKey(registry.CURRENT_USER, path) })
	var r userRegistry
	for _, err := range []error{r.delete(path, valueName), r.setText(path, valueName, line), r.delete(path, "missing")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := r.text(path, valueName); got != line {
		t.Errorf("got %s, want %s", got, line)
	}
	if err := r.delete(path, valueName); err != nil {
		t.Fatal(err)
	}
	if _, found := r.text(path, valueName); found {
		t.Error("the value is still there")
	}
}
