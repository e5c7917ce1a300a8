package clients

import (
	"cmp"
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
