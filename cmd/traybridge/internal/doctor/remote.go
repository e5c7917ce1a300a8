package doctor

import (
	"context"
	"slices"

	"traybridge/daemon"
	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
	"traybridge/internal/web"
)

// checkRemote says nothing of a listener or push service that is not set up, and sends no push.
func (r *report) checkRemote(ctx context.Context, client *rpc.Client) {
	l := r.on("remote")
	var overview daemon.RemoteOverview
	if err := client.Call(ctx, daemon.MethodRemote, nil, &overview); err != nil {
		l.add(Broken, err)
		return
	}
	add := func(level Level, failure *web.Failure) {
		r.findings = append(r.findings, Finding{l.id, l.title, level, failure.Message, failure.Hint})
	}
	if overview.Problem != nil {
		add(Broken, overview.Problem)
	} else if overview.Address != "" {
		l.fine(i18n.T("remote.listening", "address", overview.Address, "url", overview.URL+"/mcp"))
	}
	for _, service := range overview.Push {
		if service.Problem != nil {
			add(Broken, service.Problem)
		} else {
			l.fine(i18n.T("push.ready", "service", service.Service))
		}
	}
	for _, advice := range overview.Advice {
		// Without a push service, no phone is meant to get in.
		if len(overview.Push) > 0 || !slices.Contains([]string{"remote.advice.off", "remote.advice.loopback", "push.not_set_up"}, advice.Key) {
			add(Warning, advice)
		}
	}
}
