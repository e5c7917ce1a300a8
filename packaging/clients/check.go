package clients

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/tools"
	"traybridge/packaging/autostart"
	"traybridge/packaging/clients/configfile"
)

// Diagnosis is the state of our entry in one file.
type Diagnosis struct {
	Path string
	// Registered is false when the file has no entry of ours.
	Registered bool
	// Wait is how long a call lasts; 0 for a remote server.
	Wait time.Duration
	// Faults keep questions from arriving; Warnings may.
	Faults, Warnings []error
}

// Check reads the client's settings as the client would. It starts nothing.
func (c Client) Check(s System, server Server) []Diagnosis {
	var diagnoses []Diagnosis
	for _, path := range c.files(s) {
		diagnoses = append(diagnoses, c.checkFile(s, server, path))
	}
	return diagnoses
}

func (c Client) checkFile(s System, server Server, path string) Diagnosis {
	d := Diagnosis{Path: path}
	e := c.edit(path, func(*editor) {})
	if e.err != nil {
		d.Faults = []error{e.err}
		return d
	}
	c.alias = c.aliasIn(e.Document)
	if d.Registered = e.Has(c.entry()); !d.Registered || c.isRemote(e.Document) {
		return d
	}
	finding := func(key string, args ...any) error {
		return i18n.NewError(key, append(args, "client", c.Name, "id", c.ID, "path", path)...)
	}
	fault := func(key string, args ...any) { d.Faults = append(d.Faults, finding(key, args...)) }
	warn := func(key string, args ...any) { d.Warnings = append(d.Warnings, finding(key, args...)) }
	d.Warnings = c.warnings(e.File)

	l := c.launchIn(e.Document)
	switch _, err := s.LookPath(l.program); {
	case err != nil:
		fault("doctor.client.no_program", "program", l.program)
	case !filepath.IsAbs(l.program):
		warn("doctor.client.relative", "program", l.program)
	case !autostart.SameFile(l.program, server.Shim):
		warn("doctor.client.other_program", "program", l.program)
	}
	if filepath.Clean(l.home) != filepath.Clean(server.Home) {
		warn("doctor.client.other_home", "theirs", cmp.Or(l.home, `""`), "ours", cmp.Or(server.Home, `""`))
	}

	wait, _, given := cutWait(l.args)
	d.Wait = cmp.Or(wait, tools.DefaultWait(c.timing.announced))
	timeout, plausible := c.timing.usual, true
	key := c.entry(c.timing.key)
	if c.timing.key != "" && e.Has(key) {
		timeout, plausible = c.timing.read(e.Get(key))
	}
	_, isNumber := e.Get(key).(float64)
	setting := c.timing.key + " = " + string(e.Literal(key))
	switch limit := c.timing.limit(s, 0); {
	case !plausible && !isNumber:
		fault("doctor.client.not_number", "setting", setting)
	case !plausible && c.timing.unit == time.Millisecond:
		fault("doctor.client.milliseconds", "setting", setting, "duration", timeout)
	case !plausible:
		fault("doctor.client.seconds", "setting", setting, "least", shortest.Seconds(), "most", int(c.timing.most.Seconds()))
	case given && wait == 0:
		fault("doctor.client.bad_wait")
	case timeout > 0 && d.Wait >= timeout && !c.timing.progressRenews:
		fault("doctor.client.wait_too_long", "wait", d.Wait, "limit", timeout)
	case limit > 0 && wait >= limit:
		warn("doctor.client.wait_over_ceiling", "wait", wait, "limit", limit)
	}

	if missing := c.missingSettings(s, e); len(missing) > 0 && c.alias == "" {
		warn("doctor.client.incomplete", "keys", strings.Join(missing, ", "))
	}
	if c.approvals != nil {
		if err := c.edit(c.approvals(s), c.approve).err; err != nil {
			d.Faults = append(d.Faults, err)
		}
	}
	return d
}

// aliasIn finds a shim that the user registered under another name, if there is none under ours.
func (c Client) aliasIn(d *configfile.Document) string {
	if d.Has(c.entry()) {
		return ""
	}
	servers, _ := d.Get(configfile.Path{c.servers}).(map[string]any)
	for _, c.alias = range slices.Sorted(maps.Keys(servers)) {
		if c.launchIn(d).isShim() {
			return c.alias
		}
	}
	return ""
}

// missingSettings names the keys, beyond the command and its timing, that install would add to.
func (c Client) missingSettings(s System, e *editor) []string {
	if c.extras != nil {
		c.extras(e, s)
	}
	settings := e.settings
	if c.approvals != nil {
		settings = append(settings, c.edit(c.approvals(s), c.approve).settings...)
	}
	keys := make([]string, len(settings))
	for i, setting := range settings {
		keys[i], _, _ = strings.Cut(setting, " ")
	}
	return keys
}
