//go:build linux

package desktop

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
	"golang.org/x/sync/errgroup"

	"traybridge/e2e/harness"
	"traybridge/internal/question"
)

// fill opens questions that nobody answers.
func (s *seat) fill(count int) {
	client := s.Client()
	var posts errgroup.Group
	posts.SetLimit(50)
	for range count {
		posts.Go(func() error {
			_, err := client.Post(s.T.Context(), question.Request{ID: question.NewID(), Summary: "One of many", Client: "Fleet", Asker: "fleet"})
			return err
		})
	}
	harness.Must(s.T, posts.Wait())
}

// painted looks more often than Eventually does, since the moment is what is measured.
func (s *seat) painted(title string) harness.Window {
	for giveUp := time.Now().Add(harness.Patience); time.Now().Before(giveUp); time.Sleep(2 * time.Millisecond) {
		if found := s.desktop.Windows(title); len(found) > 0 && found[0].Painted() {
			return found[0]
		}
	}
	s.T.Fatalf("no window called %s was painted", title)
	return harness.Window{}
}

// rest lets the last repeat's work end, and the pause in typing pass.
func rest() { time.Sleep(1200 * time.Millisecond) }

func eachSize(b *testing.B, run func(s *seat, b *testing.B, summary string)) {
	const sentence = "The tests pass, and the migration is ready. Shall I deploy it to staging now?\n"
	for _, size := range []struct {
		name  string
		lines int
	}{{"2-lines", 2}, {"20-lines", 20}} {
		b.Run(size.name, func(b *testing.B) {
			s := newSeat(b)
			s.desktop.StartNotifications()
			run(s, b, strings.Repeat(sentence, size.lines))
		})
	}
}

func (s *seat) answerElsewhere(call *harness.Call, popup harness.Window) {
	s.Run("answer", s.WaitOpen(1)[0].ID, "yes")
	s.gets(call, "answered", "yes")
	popup.WaitClosed()
}

func (s *seat) timeZenity(timings *harness.Timings, args ...string) {
	rest()
	start := time.Now()
	zenity, _ := s.desktop.Launch("zenity", args...)
	window := s.painted("bare")
	timings.Since(start)
	harness.Must(s.T, zenity.Signal(syscall.SIGTERM))
	window.WaitClosed()
}

// BenchmarkCallToPopup takes turns with zenity started directly: as a bare `--entry` with the
// same text, and with all of the pop-up's arguments.
func BenchmarkCallToPopup(b *testing.B) {
	eachSize(b, func(s *seat, b *testing.B, summary string) {
		shim := s.Shim("Cursor")
		s.tray()
		var ours, bare, same harness.Timings
		for b.Loop() {
			rest()
			start := time.Now()
			call := shim.Ask(summary)
			popup := s.painted(titleMark)
			ours.Since(start)
			args := popup.CommandLine()[1:]
			s.answerElsewhere(call, popup)

			s.timeZenity(&same, append(args, "--title=bare")...)
			s.timeZenity(&bare, "--entry", "--title=bare", "--text="+summary)
		}
		ours.Report(b, "popup", 50)
		same.Report(b, "same-dialog", 50)
		bare.Report(b, "bare-zenity", 50)
	})
}

// BenchmarkColdStartToPopup runs from starting the shim, with no daemon, to the painted pop-up.
func BenchmarkColdStartToPopup(b *testing.B) {
	eachSize(b, func(s *seat, b *testing.B, summary string) {
		var timings harness.Timings
		for b.Loop() {
			rest()
			start := time.Now()
			shim := s.Shim("Cursor")
			call := shim.Ask(summary)
			popup := s.painted(titleMark)
			timings.Since(start)
			s.answerElsewhere(call, popup)
			shim.Close()
			s.Run("stop")
		}
		timings.Report(b, "cold-start", 50)
	})
}

// BenchmarkMouseSendToResult runs from the button's release to the agent's result, which is on disk first.
func BenchmarkMouseSendToResult(b *testing.B) {
	eachSize(b, func(s *seat, b *testing.B, summary string) {
		harness.Must(b, xtest.Init(s.desktop.X))
		mouse := func(event byte) {
			harness.Must(b, xtest.FakeInputChecked(s.desktop.X, event, xproto.ButtonIndex1, 0, 0, 0, 0, 0).Check())
		}
		shim := s.Shim("Cursor")
		var timings harness.Timings
		for b.Loop() {
			call := shim.Ask(summary)
			s.nextDialog().write("yes").pointAt(sendButton)
			mouse(xproto.ButtonPress)
			rest()
			start := time.Now()
			mouse(xproto.ButtonRelease)
			timings = append(timings, s.gets(call, "answered", "yes").At.Sub(start))
		}
		timings.Report(b, "send", 50)
	})
}
