package daemon

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"traybridge/daemon/push"
	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
	"traybridge/internal/web"
)

// The methods behind `traybridge remote`.
const (
	MethodRemote       = "remote"         // → RemoteOverview
	MethodRemoteKey    = "remote.key"     // → string
	MethodRemoteNewKey = "remote.new_key" // → string
	MethodRemoteTest   = "remote.test"    // → []PushReport
	MethodRemoteLink   = "remote.link"    // rpc.Poll, of which the ID → string
)

// RemoteOverview is what the settings page and the command line show of the listener and the pushes.
type RemoteOverview struct {
	// Address is empty while nothing listens.
	Address  string `json:"address,omitempty"`
	URL      string `json:"url,omitempty"`
	LocalURL string `json:"local_url,omitempty"`
	// KeyIsSet: the API key is a setting, not the generated one.
	KeyIsSet bool           `json:"key_is_set"`
	Problem  *web.Failure   `json:"problem,omitempty"`
	Advice   []*web.Failure `json:"advice,omitempty"`
	Push     []PushReport   `json:"push,omitempty"`
}

// PushReport is how one push service stands.
type PushReport struct {
	Service string       `json:"service"`
	Problem *web.Failure `json:"problem,omitempty"`
}

// Print writes the overview for a terminal.
func (o RemoteOverview) Print(w io.Writer) {
	if o.Address != "" {
		fmt.Fprintln(w, i18n.T("remote.listening", "address", o.Address, "url", o.URL+"/mcp"))
	}
	for _, failure := range append([]*web.Failure{o.Problem}, o.Advice...) {
		printFailure(w, failure)
	}
	for _, report := range o.Push {
		report.Print(w, "push.ready")
	}
}

// Print writes the problem, or else the message for success.
func (r PushReport) Print(w io.Writer, successKey string) {
	if r.Problem == nil {
		fmt.Fprintln(w, i18n.T(successKey, "service", r.Service))
	}
	printFailure(w, r.Problem)
}

func printFailure(w io.Writer, failure *web.Failure) {
	if failure != nil {
		fmt.Fprintf(w, "%s\n  %s\n", failure.Message, failure.Hint)
	}
}

func (d *Daemon) serveRemoteControls() {
	d.rpc.Handle(MethodRemote, func(context.Context) (RemoteOverview, error) { return d.remoteOverview(), nil })
	d.rpc.Handle(MethodRemoteKey, func(context.Context) (string, error) { return d.remote.Key() })
	d.rpc.Handle(MethodRemoteNewKey, func(context.Context) (string, error) { return d.remote.NewKey() })
	d.rpc.Handle(MethodRemoteTest, d.testPush)
	d.rpc.Handle(MethodRemoteLink, d.answerLink)

	d.inbox.Mount("GET /api/remote/key", web.JSON(func(*http.Request) (any, error) { return d.remote.Key() }))
	d.inbox.Mount("POST /api/remote/key", web.JSON(func(*http.Request) (any, error) { return d.remote.NewKey() }))
	d.inbox.Mount("POST /api/remote/test", web.JSON(func(r *http.Request) (any, error) { return d.testPush(r.Context()) }))
	d.inbox.Feed("remote", d.followRemote)
}

func (d *Daemon) followRemote(ctx context.Context, _ string, send func(any) error) error {
	for {
		settings, listener, pushes := d.settings.Changed(), d.remote.Changed(), d.pusher.Changed()
		if err := send(d.remoteOverview()); err != nil {
			return err
		}
		select {
		case <-settings:
		case <-listener:
		case <-pushes:
		case <-ctx.Done():
			return nil
		}
	}
}

func (d *Daemon) remoteOverview() RemoteOverview {
	status := d.remote.Status()
	overview := RemoteOverview{
		Address: status.Address, URL: status.URL, LocalURL: status.LocalURL, Problem: web.Describe(status.Problem),
		KeyIsSet: d.settings.Get().Remote.APIKey != "", Push: describeReports(d.pusher.Reports()),
	}
	if len(overview.Push) == 0 {
		status.Advice = append(status.Advice, i18n.NewError("push.not_set_up"))
	}
	for _, advice := range status.Advice {
		overview.Advice = append(overview.Advice, web.Describe(advice))
	}
	return overview
}

func describeReports(reports []push.Report) (described []PushReport) {
	for _, report := range reports {
		described = append(described, PushReport{report.Service, web.Describe(report.Problem)})
	}
	return described
}

func (d *Daemon) testPush(ctx context.Context) ([]PushReport, error) {
	reports, err := d.pusher.Test(ctx, d.remote.TestLink())
	return describeReports(reports), err
}

func (d *Daemon) answerLink(_ context.Context, named rpc.Poll) (string, error) {
	asked, err := d.queue.Get(named.ID)
	if err != nil {
		return "", err
	}
	link := d.remote.Link(asked)
	if link == "" {
		return "", cmp.Or(d.remote.Status().Problem, i18n.NewError("remote.advice.off"))
	}
	return link, nil
}
