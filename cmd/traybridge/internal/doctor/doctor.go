// Package doctor checks each link between an agent and the human, and names the cure
// for a broken one.
package doctor

import (
	"context"
	"slices"

	"traybridge/config"
	"traybridge/daemon/autoreply"
	"traybridge/daemon/survey"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/rpc"
	"traybridge/internal/version"
	"traybridge/packaging/autostart"
	"traybridge/packaging/clients"
)

// Level is how well a link works.
type Level string

// The levels. A Broken link keeps questions or answers from arriving.
const (
	Fine    Level = "ok"
	Warning Level = "warning"
	Broken  Level = "broken"
)

// Finding is one line of the report.
type Finding struct {
	// Link is a fixed word for scripts, or a client's ID; Title is for people.
	Link   string `json:"link"`
	Title  string `json:"title"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

type report struct{ findings []Finding }

// link collects the findings on one link.
type link struct {
	*report
	id, title string
}

func (r *report) on(id string) link { return link{r, id, i18n.T("doctor.link." + id)} }

func (l link) fine(detail string) {
	l.findings = append(l.findings, Finding{Link: l.id, Title: l.title, Level: Fine, Detail: detail})
}

func (l link) add(level Level, problems ...error) {
	for _, problem := range problems {
		cause, cure := i18n.Current().Explain(problem)
		l.findings = append(l.findings, Finding{l.id, l.title, level, cause, cure})
	}
}

// Parts are what Examine looks at.
type Parts struct {
	Dirs   paths.Dirs
	System clients.System
	Daemon *rpc.Client
	// Feedback calls interactive_feedback through the real shim.
	Feedback func(ctx context.Context, arguments map[string]any) (string, error)
}

// Examine checks everything. It starts the daemon, as any call through the shim does.
func Examine(ctx context.Context, parts Parts) []Finding {
	r, dirs := &report{}, parts.Dirs
	_, notRunning := parts.Daemon.Dial(ctx)

	server, err := clients.ThisServer()
	if err != nil {
		r.on("shim").add(Broken, err)
	} else if r.checkShim(ctx, server.Shim) {
		r.checkRoundTrip(ctx, parts)
	}
	r.checkDaemon(ctx, parts.Daemon, notRunning != nil)
	r.checkSettings(dirs)
	r.checkLogin()
	r.checkClients(parts.System, server)
	for _, folder := range autoreply.NotImported(dirs.Config) {
		r.on("relay").add(Warning, i18n.NewError("doctor.relay", "path", folder))
	}
	return r.findings
}

func (r *report) checkDaemon(ctx context.Context, daemon *rpc.Client, startedNow bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	l := r.on("daemon")
	var status rpc.Status
	var surroundings survey.Survey
	var welcome rpc.Welcome
	err := daemon.Call(ctx, rpc.MethodStatus, nil, &status)
	if err == nil {
		welcome, err = daemon.Dial(ctx)
	}
	if err == nil {
		err = daemon.Call(ctx, survey.Method, nil, &surroundings)
	}
	switch {
	case err != nil:
		l.add(Broken, err)
		return
	case welcome.Version != version.Version:
		l.add(Warning, i18n.NewError("doctor.daemon.version", "version", welcome.Version, "own", version.Version))
	case startedNow:
		l.fine(i18n.T("doctor.daemon.started", "version", welcome.Version, "pid", welcome.PID))
	default:
		l.fine(i18n.T("doctor.daemon.fine", "version", welcome.Version, "pid", welcome.PID))
	}
	if welcome.Headless {
		r.on("desktop").fine(i18n.T("doctor.desktop.headless"))
	} else {
		r.checkDesktop(surroundings, status.Reachable)
	}
	r.checkRemote(ctx, daemon)
}

func (r *report) checkSettings(dirs paths.Dirs) {
	l := r.on("settings")
	switch settings, err := config.Load(dirs.ConfigFile()); {
	case err == nil:
		l.fine(dirs.ConfigFile())
	case slices.Contains(settings.Warnings(), err):
		l.add(Warning, settings.Warnings()...)
	default:
		l.add(Broken, err)
	}
	r.on("rules").add(Warning, autoreply.Problems(dirs.Config)...)
}

func (r *report) checkLogin() {
	l := r.on("login")
	login, err := autostart.Current()
	if err != nil {
		l.add(Warning, err)
		return
	}
	switch login.State() {
	case autostart.On:
		l.fine(login.Place())
	case autostart.Foreign:
		l.add(Warning, i18n.NewError("doctor.login.foreign", "path", login.Place()))
	default:
		l.add(Warning, i18n.NewError("doctor.login.absent"))
	}
}

func (r *report) checkClients(system clients.System, server clients.Server) {
	found := system.Found()
	if len(found) == 0 {
		r.on("clients").add(Warning, i18n.NewError("doctor.clients.none"))
	}
	for _, client := range found {
		l := link{r, client.ID, client.Name}
		for _, d := range client.Check(system, server) {
			l.add(Broken, d.Faults...)
			l.add(Warning, d.Warnings...)
			switch {
			case len(d.Faults)+len(d.Warnings) > 0:
			case !d.Registered:
				l.add(Warning, i18n.NewError("doctor.client.absent", "path", d.Path, "id", client.ID))
			case d.Wait == 0:
				l.fine(i18n.T("doctor.client.remote", "path", d.Path))
			default:
				l.fine(i18n.T("doctor.client.fine", "path", d.Path, "wait", d.Wait))
			}
		}
	}
}
