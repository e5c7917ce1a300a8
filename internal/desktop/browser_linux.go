package desktop

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"traybridge/internal/files"
)

// browserCommand follows $BROWSER, then the desktop's default browser, then xdg-open.
func browserCommand(url string) ([]string, error) {
	for _, line := range filepath.SplitList(os.Getenv("BROWSER")) {
		if command := commandFor(line, url); command != nil {
			return command, nil
		}
	}
	if entry := defaultBrowserEntry(); isChromium(entry) {
		if command := commandFor(execLine(entry), url); command != nil {
			return command, nil
		}
	}
	if opener := openerCommand(url); opener != nil {
		return opener, nil
	}
	for _, name := range []string{"x-www-browser", "chromium", "chromium-browser", "google-chrome", "firefox"} {
		if command := commandFor(name, url); command != nil {
			return command, nil
		}
	}
	return nil, errors.New("no browser was found")
}

// commandFor puts url into a command line, as $BROWSER and desktop entries write
// them. It returns nil if the program is not there.
func commandFor(line, url string) []string {
	words := []string{line}
	if !isProgram(line) {
		words, _ = shlex.Split(line)
	}
	if len(words) == 0 || !isProgram(words[0]) {
		return nil
	}
	// Flatpak wraps the address in @@u … @@.
	words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "@@") })
	if slices.ContainsFunc(words, isChromium) && !strings.Contains(line, "--app") {
		url = "--app=" + url
	}
	for i, word := range words {
		for _, placeholder := range []string{"%s", "%u", "%U"} {
			if strings.Contains(word, placeholder) {
				words[i] = strings.Replace(word, placeholder, url, 1)
				return words
			}
		}
	}
	return append(words, url)
}

func isProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

func defaultBrowserEntry() string {
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	defer cancel()
	command := exec.CommandContext(ctx, "xdg-settings", "get", "default-web-browser")
	command.WaitDelay = patience
	name, _ := command.Output()
	return strings.TrimSpace(string(name))
}

// execLine returns the first Exec of a desktop entry, which is its main action's.
func execLine(entry string) string {
	home, _ := os.UserHomeDir()
	own := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	shared := filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))
	for _, dir := range append([]string{own}, shared...) {
		text, _ := files.ReadText(filepath.Join(dir, "applications", entry))
		for line := range strings.Lines(text) {
			if command, found := strings.CutPrefix(line, "Exec="); found {
				return strings.TrimSpace(command)
			}
		}
	}
	return ""
}
