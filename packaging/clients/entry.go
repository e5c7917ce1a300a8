package clients

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/packaging/clients/configfile"
)

// launch is what an entry starts.
type launch struct {
	program string
	args    []string
	home    string
}

func (c Client) homeVariable() configfile.Path {
	return c.entry(cmp.Or(c.environment, "env"), paths.HomeVariable)
}

func (c Client) launchIn(d *configfile.Document) launch {
	var l launch
	l.home, _ = d.Get(c.homeVariable()).(string)
	if words := d.Strings(c.entry("command")); c.commandIsList && len(words) > 0 {
		l.program, l.args = words[0], words[1:]
	} else {
		l.program, _ = d.Get(c.entry("command")).(string)
		l.args = d.Strings(c.entry("args"))
	}
	return l
}

// isShim goes by the file's name, in either system's spelling.
func (l launch) isShim() bool {
	name := l.program[strings.LastIndexAny(l.program, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(name), ".exe") == "mcp-shim"
}

// isRemote reports an entry that reaches traybridge over HTTP.
func (c Client) isRemote(d *configfile.Document) bool {
	return slices.ContainsFunc([]string{"url", "httpUrl", "serverUrl"}, func(key string) bool { return d.Has(c.entry(key)) })
}

// register makes the entry start the server.
func (c Client) register(e *editor, s System, server Server) {
	if c.isRemote(e.Document) {
		e.err = i18n.NewError("install.error.remote", "path", e.Path())
		return
	}
	current := c.launchIn(e.Document)
	args := current.args
	if !current.isShim() {
		args = nil // they were meant for another program
	}
	theirWait, others, _ := cutWait(args)
	timeout, wait := c.timing.settle(s, e.Get(c.entry(c.timing.key)), theirWait)
	if wait != theirWait {
		args = append([]string{waitFlag, inSeconds(wait)}, others...)
	}

	if c.kind != "" {
		e.set(c.entry("type"), c.kind)
	}
	if c.commandIsList {
		e.set(c.entry("command"), append([]string{server.Shim}, args...))
	} else {
		e.set(c.entry("command"), server.Shim)
		e.set(c.entry("args"), args)
	}
	if c.timing.key != "" {
		e.set(c.entry(c.timing.key), int64(timeout/c.timing.unit))
	}
	if c.extras != nil {
		c.extras(e, s)
	}
	if server.Home != "" {
		e.set(c.homeVariable(), server.Home)
	}
}

// warnings names what may keep a correct entry from working.
func (c Client) warnings(f *configfile.File) []error {
	var warnings []error
	warn := func(key string, args ...any) {
		warnings = append(warnings, i18n.NewError(key, append(args, "client", c.Name, "path", f.Path())...))
	}
	if f.IsUTF16() {
		warn("install.warning.utf16")
	}
	if c.strict && !json.Valid([]byte(f.Text())) {
		warn("install.warning.strict")
	}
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
