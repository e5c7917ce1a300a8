package clients

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/packaging/clients/configfile"
)

// finding is a problem in one of the client's files.
func (c Client) finding(path, key string, args ...any) error {
	return i18n.NewError(key, append(args, "client", c.Name, "id", c.ID, "path", path)...)
}

// formatWarnings names what we read in a file, but its client may not.
func (c Client) formatWarnings(f *configfile.File) (warnings []error) {
	if f.IsUTF16() {
		warnings = append(warnings, c.finding(f.Path(), "install.warning.utf16"))
	} else if c.strict && f.HasByteOrderMark() {
		warnings = append(warnings, c.finding(f.Path(), "install.warning.bom"))
	}
	if c.strict && f.Text() != "" && !json.Valid([]byte(f.Text())) {
		warnings = append(warnings, c.finding(f.Path(), "install.warning.strict"))
	}
	return warnings
}

// warnings names what may keep a correct entry from working.
func (c Client) warnings(f *configfile.File) []error {
	warnings := c.formatWarnings(f)
	warn := func(key string, args ...any) { warnings = append(warnings, c.finding(f.Path(), key, args...)) }
	if switchedOff(f.Get(c.entry())) {
		warn("install.warning.disabled")
	}
	if l := c.launchIn(f.Document); c.placeholder != "" && strings.Contains(l.program+"\n"+l.home, c.placeholder) {
		warn("install.warning.placeholder", "text", c.placeholder)
	}
	for _, name := range c.rivals(f.Document) {
		warn("install.warning.clash", "name", name)
	}
	return warnings
}

func switchedOff(entry any) bool {
	fields, _ := entry.(map[string]any)
	return fields["disabled"] == true || fields["enabled"] == false
}

// rivals names the other servers that offer an interactive_feedback tool, as far as
// their entries tell. A model would choose between theirs and ours at random.
func (c Client) rivals(d *configfile.Document) []string {
	telltale := regexp.MustCompile(`(?i)interactive[-_ ]?feedback|feedback[-_]enhanced|[/\\"]mcp-shim\b`)
	var names []string
	collect := func(table any, suffix string) {
		servers, _ := table.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(servers)) {
			entry := servers[name]
			if name != ServerName && name != c.alias && !switchedOff(entry) && telltale.MatchString(name+string(configfile.Encode(entry))) {
				names = append(names, name+suffix)
			}
		}
	}
	collect(d.Get(configfile.Path{c.servers}), "")
	// Claude Code keeps each project's own servers in the same file.
	projects, _ := d.Get(configfile.Path{"projects"}).(map[string]any)
	for _, folder := range slices.Sorted(maps.Keys(projects)) {
		project, _ := projects[folder].(map[string]any)
		collect(project[c.servers], " ("+folder+")")
	}
	return names
}
