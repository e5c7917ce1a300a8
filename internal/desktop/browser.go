package desktop

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Each system supplies browserCommand, startDetached, RaiseWindow, MinimiseWindow and WindowIsBehind.

// BrowserAvailable reports whether OpenBrowser has a desktop and a program to try.
func BrowserAvailable() bool {
	if !Present() {
		return false
	}
	if openerCommand("") != nil {
		return true
	}
	_, err := browserCommand("")
	return err == nil
}

// OpenBrowser shows url in the default browser, in a window of its own where the
// browser has such. The browser outlives this process, and may run for days: failed
// gets an error if it ends badly, and nothing otherwise.
func OpenBrowser(url string) (failed <-chan error) {
	failure := make(chan error, 1)
	go func() {
		command, err := browserCommand(url)
		if err == nil {
			var quickly bool
			if quickly, err = runBrowser(command); err != nil && quickly {
				if opener := openerCommand(url); opener != nil && !slices.Equal(opener, command) {
					_, err = runBrowser(opener)
				}
			}
		}
		if err != nil {
			failure <- err
		}
	}()
	return failure
}

// runBrowser tells a browser that could not start from one that crashed much later.
func runBrowser(command []string) (quickly bool, err error) {
	start := time.Now()
	browser, err := startDetached(exec.Command(command[0], command[1:]...))
	if err == nil {
		err = browser.Wait()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", command[0], err)
	}
	return time.Since(start) < 5*time.Second, err
}

// openerCommand is the system's own way to open an address, or nil.
func openerCommand(url string) []string {
	opener := map[string]string{"linux": "xdg-open", "darwin": "open"}[runtime.GOOS]
	if _, err := exec.LookPath(opener); err != nil {
		return nil
	}
	return []string{opener, url}
}

// isChromium reports whether a program, bundle or desktop entry is of a browser that takes --app.
func isChromium(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"chrome", "chromium", "brave", "edge", "msedge", "edgemac", "vivaldi", "thorium"}, word)
	})
}
