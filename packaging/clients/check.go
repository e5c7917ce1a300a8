package clients

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	d.Warnings = c.warnings(e.File)
	x := examination{c, s, &d}
	x.program(c.launchIn(e.Document), server)
	x.timeOut(e.Document)
	x.permissions(e)
	return d
}

// examination adds what it finds in one entry to a Diagnosis.
type examination struct {
	Client
	system System
	*Diagnosis
}

func (x examination) fault(key string, args ...any) {
	x.Faults = append(x.Faults, x.finding(x.Path, key, args...))
}

func (x examination) warn(key string, args ...any) {
	x.Warnings = append(x.Warnings, x.finding(x.Path, key, args...))
}

func (x examination) program(l launch, server Server) {
	switch _, err := x.system.LookPath(l.program); {
	case err != nil:
		x.fault("doctor.client.no_program", "program", l.program)
	case !filepath.IsAbs(l.program):
		x.warn("doctor.client.relative", "program", l.program)
	case !autostart.SameFile(l.program, server.Shim):
		x.warn("doctor.client.other_program", "program", l.program)
	}
	if filepath.Clean(l.home) != filepath.Clean(server.Home) {
		x.warn("doctor.client.other_home", "theirs", cmp.Or(l.home, `""`), "ours", cmp.Or(server.Home, `""`))
	}
}

func (x examination) timeOut(d *configfile.Document) {
	t, key := x.timing, x.entry(x.timing.key)
	wait, _, given := cutWait(x.launchIn(d).args)
	x.Wait = cmp.Or(wait, tools.DefaultWait(t.announced))
	timeout, plausible := t.usual, true
	if t.key != "" && d.Has(key) {
		timeout, plausible = t.read(d.Get(key))
	}
	_, isNumber := d.Get(key).(float64)
	setting := t.key + " = " + string(d.Literal(key))
	switch limit := t.limit(x.system, 0); {
	case !plausible && !isNumber:
		x.fault("doctor.client.not_number", "setting", setting)
	case !plausible && t.unit == time.Millisecond:
		x.fault("doctor.client.milliseconds", "setting", setting, "duration", timeout)
	case !plausible:
		x.fault("doctor.client.seconds", "setting", setting, "least", shortest.Seconds(), "most", int(t.most.Seconds()))
	case given && wait == 0:
		x.fault("doctor.client.bad_wait")
	case timeout > 0 && x.Wait >= timeout && !t.progressRenews:
		x.fault("doctor.client.wait_too_long", "wait", x.Wait, "limit", timeout)
	case limit > 0 && wait >= limit:
		x.warn("doctor.client.wait_over_ceiling", "wait", wait, "limit", limit)
	}
}

// permissions rehearses what install adds beyond the command and its timing.
func (x examination) permissions(e *editor) {
	if x.extras != nil {
		x.extras(e, x.system)
	}
	missing := e.settings
	if x.approvals != nil {
		second := x.edit(x.approvals(x.system), x.approve)
		if second.err != nil {
			x.Faults = append(x.Faults, second.err)
		} else {
			missing, x.Warnings = append(missing, second.settings...), append(x.Warnings, x.formatWarnings(second.File)...)
		}
	}
	for i, setting := range missing {
		missing[i], _, _ = strings.Cut(setting, " ")
	}
	if len(missing) > 0 && x.alias == "" {
		x.warn("doctor.client.incomplete", "keys", strings.Join(missing, ", "))
	}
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
