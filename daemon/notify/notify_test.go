package notify

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
)

type board struct {
	onShow map[string]message
	shown  int
	down   bool
}

func (b *board) show(m message) error {
	if b.down {
		return errors.New("no server")
	}
	b.onShow[m.key] = m
	b.shown++
	return nil
}
func (b *board) withdraw(key string) { delete(b.onShow, key) }
func (b *board) close()              {}

func (b *board) has(t *testing.T, want ...string) {
	t.Helper()
	if keys := slices.Sorted(maps.Keys(b.onShow)); !slices.Equal(keys, want) {
		t.Fatalf("on show: %q, want %q", keys, want)
	}
}

func newAnnouncer(settings *config.Settings) (*announcer, *board) {
	b := &board{onShow: map[string]message{}}
	return &announcer{system: b, since: time.Now(), Parts: Parts{
		Settings: func() *config.Settings { return settings }, SoundTaken: func() bool { return false },
		Icon: func(custom string) string { return custom },
	}}, b
}

func asked(id string) *question.Question {
	request := question.Request{ID: id, Summary: "**Ship** it?\x00", Project: "/src/R&D_new", Client: "Cursor"}
	return &question.Question{Request: request, AskedAt: time.Now()}
}

func TestANotificationLastsAsLongAsItsQuestion(t *testing.T) {
	old := asked("old")
	old.AskedAt = old.AskedAt.Add(-time.Minute)
	a, b := newAnnouncer(config.Defaults())
	instant := asked("instant")
	instant.Countdown = &question.Countdown{Instant: true}
	open := []*question.Question{old, asked("a"), instant, asked("b")}
	a.update(open)
	a.update(open)
	b.has(t, "question:a", "question:b")
	if m := b.onShow["question:a"]; m.title != "R&D_new · Cursor" || m.body[:8] != "Ship it?" || b.shown != 2 {
		t.Errorf("%+v, shown %d times", m, b.shown)
	}
	a.update(open[2:])
	b.has(t, "question:b")
}

func TestAFloodSharesOneNotification(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := newAnnouncer(config.Defaults())
		var open []*question.Question
		var wait time.Duration
		for i := range 1000 {
			open = append(open, asked(fmt.Sprint(i)))
			time.Sleep(time.Millisecond)
			wait = a.update(open)
		}
		time.Sleep(wait)
		a.update(open)
		if title := b.onShow[summaryKey].title; b.shown != burst+2 || title != "1000 questions waiting" {
			t.Errorf("%d notifications, the last %q", b.shown, title)
		}
		a.update(nil)
		b.has(t)
	})
}

func TestSwitchedOff(t *testing.T) {
	settings := config.Defaults()
	settings.Notifications = false
	a, b := newAnnouncer(settings)
	open := []*question.Question{asked("a")}
	a.update(open)
	settings.Notifications = true
	a.update(open)
	b.has(t)
}

func TestUndeliveredOnesComeWithTheDesktop(t *testing.T) {
	a, b := newAnnouncer(config.Defaults())
	open := []*question.Question{asked("a")}
	b.down = true
	a.update(open)
	b.down = false
	a.retryUndelivered()
	a.update(open)
	b.has(t, "question:a")
}
