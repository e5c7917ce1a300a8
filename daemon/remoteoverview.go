package daemon

import (
	"fmt"
	"io"

	"traybridge/daemon/push"
	"traybridge/internal/i18n"
	"traybridge/internal/web"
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
