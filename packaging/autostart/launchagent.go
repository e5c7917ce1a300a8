package autostart

import (
	"encoding/xml"
	"os"
	"strings"
)

const agentLabel = "app.traybridge"

// launchAgent is a macOS LaunchAgent. It has no KeepAlive, so that Quit stays quit.
type launchAgent struct{ entryFile }

func (a launchAgent) read() ([]string, State) {
	data, err := os.ReadFile(a.place())
	if err != nil {
		return nil, Absent
	}
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	_ = xml.Unmarshal(data, &plist) // one that does not parse starts nothing
	return plist.Arguments, On
}

func (a launchAgent) write(command []string) error {
	var arguments strings.Builder
	for _, word := range command {
		arguments.WriteString("\t\t<string>")
		_ = xml.EscapeText(&arguments, []byte(word)) // a Builder never fails
		arguments.WriteString("</string>\n")
	}
	return a.save(xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>
	<string>` + agentLabel + `</string>
	<key>AssociatedBundleIdentifiers</key>
	<string>` + agentLabel + `</string>
	<key>ProgramArguments</key>
	<array>
` + arguments.String() + `	</array>
	<key>RunAtLoad</key>
	<true/>
	<key>LimitLoadToSessionType</key>
	<string>Aqua</string>
	<key>ProcessType</key>
	<string>Interactive</string>
	<key>AbandonProcessGroup</key>
	<true/>
</dict>
</plist>
`)
}
