//go:build unix

package dialogs

import (
	_ "embed"

	"traybridge/dialogs/form"
)

//go:embed osascript.js
var alertScript string

// alertProgram shows a prompt as a macOS alert.
func alertProgram(osascript string, prompt Prompt) (program, error) {
	f := formOf(prompt, "⌘↩")
	// An alert has no close box.
	f.Buttons = append(f.Buttons, form.Button{Label: prompt.say("popup.dismiss"), Action: Closed})
	return formProgram(f, osascript, "-l", "JavaScript", "-e", alertScript)
}
