//go:build darwin || windows

package dialogs

import "strings"

// A form's text scrolls, but past this length it reads better in the inbox, with its formatting.
const (
	comfortableLines   = 25
	comfortableColumns = 90
)

func available() bool { return true }

func fits(prompt Prompt) bool {
	lines := 0
	for line := range strings.Lines(prompt.Text) {
		lines += 1 + len(line)/comfortableColumns
	}
	return lines <= comfortableLines
}

// certain has no time to gain: these programs end as soon as they have printed.
func certain(Prompt, string) (Result, bool) { return Result{}, false }
