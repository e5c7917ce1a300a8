// Package push tells a phone, through Pushover or ntfy, that a question is waiting.
package push

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/wake"
)

// closeGrace lets a message in flight be noted as sent, so that a restart does not repeat it.
const closeGrace = time.Second

// Parts are what a Pusher needs of the daemon.
type Parts struct {
	Queue interface {
		Open() []*question.Question
		Get(id string) (*question.Question, error)
		Changed() <-chan struct{}
	}
	Settings interface {
		Get() *config.Settings
		Changed() <-chan struct{}
	}
	Desktop Desktop
	// Link returns a question's answer page, or "" when there is none.
	Link func(*question.Question) string
	// Notice tells the user of a failure.
	Notice func(title, body string)
	// Dir keeps the record of what was sent.
	Dir string
}

// Desktop tells whether a question can be shown on this machine first.
type Desktop struct {
	Present func() bool
	Changed func() <-chan struct{}
}

// Pusher watches the queue and pushes each waiting question once to every service.
type Pusher struct {
	parts    Parts
	client   *http.Client
	couriers []*courier
	changed  wake.Signal
}

// New returns a Pusher that sends nothing but tests until Run.
func New(parts Parts) *Pusher {
	p := &Pusher{parts: parts, client: newClient()}
	add := func(file string, pick func(*config.Settings) service) {
		p.couriers = append(p.couriers, &courier{
			pusher: p, pick: pick, pace: rate.NewLimiter(rate.Every(paceEvery), paceBurst),
			sent: ledger{path: filepath.Join(parts.Dir, file)},
		})
	}
	add("pushed-pushover.txt", func(s *config.Settings) service {
		return pushover{url: s.Push.Pushover.URL, token: s.Push.Pushover.Token, user: s.Push.Pushover.User}
	})
	add("pushed-ntfy.txt", func(s *config.Settings) service {
		return newNtfy(s.Push.Ntfy.URL, s.Push.Ntfy.Topic, s.Push.Ntfy.Token)
	})
	return p
}

// Run pushes until ctx ends.
func (p *Pusher) Run(ctx context.Context) {
	sends, cancelSends := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelSends()
	var running sync.WaitGroup
	for _, c := range p.couriers {
		running.Go(func() { c.run(ctx, sends) })
	}
	<-ctx.Done()
	defer time.AfterFunc(closeGrace, cancelSends).Stop()
	running.Wait()
}

// Reachable reports whether a service is set up and not known to refuse. One that is down for now counts.
func (p *Pusher) Reachable() bool {
	settings := p.parts.Settings.Get()
	return slices.ContainsFunc(p.couriers, func(c *courier) bool {
		to := c.pick(settings)
		return to.missing() == "" && !c.healthOf(to).refusing
	})
}

// Changed returns a channel that the next delivery or failure closes.
func (p *Pusher) Changed() <-chan struct{} { return p.changed.Next() }

// Report is how one service stands. Problem is nil when nothing is known to be wrong.
type Report struct {
	Service string
	Problem error
}

// Reports covers the services that the user has set up, wholly or in part.
func (p *Pusher) Reports() []Report {
	var reports []Report
	settings := p.parts.Settings.Get()
	for _, c := range p.couriers {
		if to := c.pick(settings); to.configured() {
			problem := incomplete(to)
			if problem == nil {
				problem = c.healthOf(to).problem
			}
			reports = append(reports, Report{Service: to.name(), Problem: problem})
		}
	}
	return reports
}

// Test sends one message to each service now. link lets the phone try the way back.
func (p *Pusher) Test(ctx context.Context, link string) ([]Report, error) {
	settings := p.parts.Settings.Get()
	language := settings.Lang()
	test := message{title: "traybridge", body: language.T("push.test"), link: link, linkTitle: language.T("push.test_link")}
	if link == "" {
		test.body = language.T("push.test_no_link")
	}
	var tests sync.WaitGroup
	for _, c := range p.couriers {
		if to := c.pick(settings); to.configured() {
			tests.Go(func() {
				c.sending.Lock()
				defer c.sending.Unlock()
				if failed := send(ctx, p.client, to, test); ctx.Err() == nil {
					c.record(to, "", failed)
				}
			})
		}
	}
	tests.Wait()
	reports := p.Reports()
	if len(reports) == 0 {
		return nil, i18n.NewError("push.not_set_up")
	}
	return reports, ctx.Err()
}
