package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBrowserCommandLines(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"firefox", "google-chrome", "flatpak", "my browser"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	for line, want := range map[string]string{
		"firefox %u":                              "firefox|URL",
		"firefox --profile /a/knowledge":          "firefox|--profile|/a/knowledge|URL",
		"google-chrome":                           "google-chrome|--app=URL",
		"google-chrome --app=%s":                  "google-chrome|--app=URL",
		`google-chrome "--profile=A B" %U`:        "google-chrome|--profile=A B|--app=URL",
		"flatpak run com.brave.Browser @@u %U @@": "flatpak|run|com.brave.Browser|--app=URL",
		"my browser":                              "my browser|URL",
		"not-installed %s":                        "",
		"":                                        "",
	} {
		if got := strings.Join(commandFor(line, "URL"), "|"); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
