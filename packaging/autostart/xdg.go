package autostart

import (
	"slices"
	"strings"

	"github.com/google/shlex"

	"traybridge/internal/files"
)

var throughShell = []string{"/bin/sh", "-c", `exec "$@"`, "sh"}

// desktopEntry is an XDG autostart entry.
type desktopEntry struct{ entryFile }

func (d desktopEntry) read() ([]string, State) {
	text, err := files.ReadText(d.place())
	if err != nil {
		return nil, Absent
	}
	keys := map[string]string{}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		keys[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	if keys["Hidden"] == "true" || keys["X-GNOME-Autostart-enabled"] == "false" {
		return nil, Disabled
	}
	unescape := strings.NewReplacer(`%%`, `%`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\s`, " ")
	command, _ := shlex.Split(unescape.Replace(keys["Exec"])) // a line that does not split starts nothing
	if len(command) > len(throughShell) && slices.Equal(command[:len(throughShell)], throughShell) {
		command = command[len(throughShell):]
	}
	return command, On
}

func (d desktopEntry) write(command []string) error {
	return d.save(`[Desktop Entry]
Type=Application
Name=traybridge
Comment=Questions from your coding agents
Comment[zh_CN]=来自编程智能体的提问
Comment[zh_TW]=來自程式代理的提問
Icon=traybridge
Exec=` + execLine(command) + `
Terminal=false
StartupNotify=false
X-GNOME-Autostart-enabled=true
`)
}

// execLine applies the three layers of the Desktop Entry specification: quoting,
// field codes and string escapes.
func execLine(command []string) string {
	// A program's name may hold no "=", and GLib looks it up before it undoes "%%".
	if strings.ContainsAny(command[0], "%=") {
		command = slices.Concat(throughShell, command)
	}
	quote := strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`)
	words := make([]string, len(command))
	for i, word := range command {
		if strings.ContainsAny(word, " \t\n\r\"'\\><~|&;$*?#()`") {
			word = `"` + quote.Replace(word) + `"`
		}
		words[i] = word
	}
	escape := strings.NewReplacer(`%`, `%%`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	return escape.Replace(strings.Join(words, " "))
}
