// Package notify announces questions, and the daemon's warnings, as desktop notifications.
package notify

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"traybridge/config"
	"traybridge/daemon/markdown"
	"traybridge/internal/desktop"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	// At most burst questions in any burstWindow get a notification each. The rest
	// share one, which is brought up to date every summaryGap at most.
	burst       = 5
	burstWindow = 10 * time.Second
	summaryGap  = 2 * time.Second

	summaryKey     = "summary"
	questionPrefix = "question:"
)

// Parts are the rest of the daemon, as notifications see it.
type Parts struct {
	Queue interface {
		Changed() <-chan struct{}
		Open() []*question.Question
	}
	Settings func() *config.Settings
	// Open shows a question, or with "" all of them. It does not block.
	Open func(id string)
	// Yield lets a pop-up go first.
	Yield func()
	// SoundTaken reports whether another surface plays the sound.
	SoundTaken func() bool
	// Icon returns a PNG file for a custom icon, or for the default one.
	Icon func(custom string) string
}

// Notifier is ready to use as its zero value, and keeps the first few notices until Run.
type Notifier struct {
	once  sync.Once
	queue chan message
}

func (n *Notifier) notices() chan message {
	n.once.Do(func() { n.queue = make(chan message, 8) })
	return n.queue
}

// Notice shows a warning, even when questions are not announced. fixed stands in for
// it on Windows, and must hold nothing but the catalogue's words and numbers. Notice
// never blocks: in a flood, the later ones are dropped.
func (n *Notifier) Notice(title, body, fixed string) {
	select {
	case n.notices() <- message{key: "notice:" + title, title: title, body: body, fixed: fixed}:
	default:
	}
}

// Run announces the questions asked after since, until ctx ends. Earlier ones were
// announced by an earlier daemon.
func (n *Notifier) Run(ctx context.Context, parts Parts, since time.Time) {
	on := newSystem(func(key string) {
		if id, single := strings.CutPrefix(key, questionPrefix); single {
			parts.Open(id)
		} else if key == summaryKey {
			parts.Open("")
		}
	})
	a := announcer{Parts: parts, system: on, since: since, known: map[string]fate{}}
	defer on.close()
	defer a.update(nil) // nobody would hear a click any more
	for {
		queue, session := parts.Queue.Changed(), desktop.Changed()
		var due <-chan time.Time
		if wait := a.update(parts.Queue.Open()); wait > 0 {
			due = time.After(wait)
		}
		select {
		case notice := <-n.notices():
			notice.icon = parts.Icon(parts.Settings().Icon)
			a.show(notice)
		case <-queue:
			parts.Yield()
		case <-session:
		case <-due:
		case <-ctx.Done():
			return
		}
		select {
		case <-session:
			a.retryUndelivered()
		default:
		}
	}
}

// fate is what was done about an open question.
type fate int

const (
	passedOver fate = iota + 1
	undelivered
	single
	summarised
)

type announcer struct {
	Parts
	system system
	since  time.Time
	known  map[string]fate
	// recent has the times of the latest notifications for single questions.
	recent      []time.Time
	lastSummary time.Time
	// summaryCount is the number in the summary on show, or 0.
	summaryCount int
	failing      bool
}

// update returns how soon it has more to do without a change.
func (a *announcer) update(open []*question.Question) time.Duration {
	var fresh []*question.Question
	waiting, inSummary := 0, 0
	still := make(map[string]fate, len(open))
	for _, asked := range open {
		if !asked.Announced() {
			continue
		}
		waiting++
		switch known := a.known[asked.ID]; {
		case known == 0 && (asked.AskedAt.Before(a.since) || !a.Settings().Notifications):
			still[asked.ID] = passedOver
		case known == 0:
			fresh = append(fresh, asked)
		case known == summarised:
			inSummary++
			fallthrough
		default:
			still[asked.ID] = known
		}
	}
	for id, known := range a.known {
		if known == single && still[id] == 0 {
			a.system.withdraw(questionPrefix + id)
		}
	}
	a.known = still
	if inSummary == 0 && a.summaryCount > 0 {
		a.system.withdraw(summaryKey)
		a.summaryCount = 0
	}

	a.recent = slices.DeleteFunc(a.recent, func(at time.Time) bool { return time.Since(at) >= burstWindow })
	if len(fresh)+len(a.recent) <= burst {
		for _, asked := range fresh {
			a.recent = append(a.recent, time.Now())
			a.record(single, a.show(a.about(asked)), asked)
		}
		return 0
	}
	if wait := summaryGap - time.Since(a.lastSummary); wait > 0 {
		return wait
	}
	a.record(summarised, a.show(a.summary(waiting, fresh[len(fresh)-1])), fresh...)
	a.lastSummary, a.summaryCount = time.Now(), waiting
	return 0
}

func (a *announcer) record(how fate, delivered bool, questions ...*question.Question) {
	if !delivered {
		how = undelivered
	}
	for _, asked := range questions {
		a.known[asked.ID] = how
	}
}

func (a *announcer) retryUndelivered() {
	for id, known := range a.known {
		if known == undelivered {
			delete(a.known, id)
			a.recent = nil
		}
	}
}

func (a *announcer) about(asked *question.Question) message {
	settings := a.Settings()
	language := settings.For(asked.LocalProject()).Lang()
	return message{
		key: questionPrefix + asked.ID, title: asked.Origin(), body: markdown.Excerpt(asked.Summary, 200),
		fixed: language.T("notify.question"), action: language.T("notify.open"),
		icon: a.Icon(cmp.Or(asked.Overrides.Icon, settings.Icon)), sound: settings.Sound && !a.SoundTaken(),
	}
}

func (a *announcer) summary(waiting int, latest *question.Question) message {
	m := a.about(latest)
	m.key, m.title, m.body = summaryKey, i18n.T("tray.waiting", "n", waiting), i18n.T("notify.latest", "origin", latest.Origin())
	m.fixed, m.sound = m.title, m.sound && a.summaryCount == 0
	return m
}

func (a *announcer) show(m message) (delivered bool) {
	// The bus refuses a whole message for one NUL or stray byte.
	m.title = question.Excerpt(m.title, 150)
	m.body = question.Printable(strings.ToValidUTF8(m.body, "\uFFFD"))
	err := a.system.show(m)
	if err != nil && !a.failing {
		slog.Info("no desktop notifications", "error", err)
	}
	a.failing = err != nil
	return err == nil
}
