package popup

import (
	"slices"
	"strings"
	"testing"
	"time"

	"traybridge/config"
	"traybridge/dialogs"
	"traybridge/internal/question"
)

func (d *fakeDialog) says(part string) {
	d.stage.Helper()
	if !strings.Contains(strings.Join(d.Notes, "\n"), part) {
		d.stage.Fatalf("notes %q lack %q", d.Notes, part)
	}
}

func TestQuickReplies(t *testing.T) {
	for name, c := range map[string]struct {
		result dialogs.Result
		status question.Status
		answer string
	}{
		"label":           {send("Ship"), question.Answered, "Ship it now."},
		"label and more":  {send("Ship later"), question.Answered, "Ship later"},
		"exact words":     {send("  no\n"), question.Answered, "  no\n"},
		"Finish":          {send("Finish"), question.Finished, ""},
		"nothing":         {send(""), question.Finished, ""},
		"Finish button":   {dialogs.Result{Action: dialogs.Finish}, question.Finished, ""},
		"Finish by words": {dialogs.Result{Action: dialogs.Finish, Text: "don't"}, question.Answered, "don't"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				s.configure(func(c *config.Settings) {
					c.QuickReplies = []config.QuickReply{{ID: "ship", Label: "Ship", Text: "Ship it now."}, {ID: "looks_good"}, {ID: "needs_adjustment"}}
				})
				id := s.ask("q")
				window := s.onScreen("q")
				var labels []string
				for _, quick := range window.QuickReplies {
					labels = append(labels, quick.Label)
				}
				if want := []string{"Looks good", "Needs adjustment", "Finish", "Ship"}; !slices.Equal(labels, want) {
					s.Errorf("drop-down %q, want %q", labels, want)
				}
				window.end(c.result)
				s.ended(id, c.status, c.answer)
			})
		})
	}
}

func TestStrayKeysEndNothing(t *testing.T) {
	for draft, result := range map[string]dialogs.Result{"": send(" "), "ls": send("ls"), "Esc": {Action: dialogs.Closed}} {
		play(t, func(s *stage) {
			draft = strings.TrimPrefix(draft, "Esc")
			id := s.ask("q")
			s.pass(900 * time.Millisecond)
			s.onScreen("q").endNow(result)
			s.stillOpen(id, draft)
			s.onScreen()
			s.pass(typingPause)
			back := s.onScreen("q")
			back.says("Nothing was sent")
			if back.Draft != draft {
				s.Errorf("came back with %q, want %q", back.Draft, draft)
			}
		})
	}
}

func TestTicksSurviveTheStepToWords(t *testing.T) {
	play(t, func(s *stage) {
		id := s.ask("q", options("a", "b", "c"))
		s.onScreen("q").end(dialogs.Result{Action: dialogs.AddWords, Ticked: []int{0, 2}})
		s.stillOpen(id, "a; c")
		words := s.onScreen("q")
		words.says("a; c")
		words.end(dialogs.Result{Action: dialogs.Later})

		s.popups.Open(id)
		list := s.onScreen("q")
		if !slices.Equal(list.Ticked, []int{0, 2}) {
			s.Errorf("came back with %v ticked", list.Ticked)
		}
		list.end(dialogs.Result{Action: dialogs.AddWords, Ticked: []int{1}})
		s.onScreen("q").endNow(send("and hurry"))
		s.ended(id, question.Answered, "b\n\nand hurry")
	})
}

func TestADraftFromElsewhereIsNeitherLostNorSentUnseen(t *testing.T) {
	play(t, func(s *stage) {
		id := s.ask("q")
		file := question.Attachment{Name: "shot.png", Path: "/shot.png"}
		_, _ = s.queue.SaveDraft(id, question.Reply{Text: "from the inbox", Attachments: []question.Attachment{file}, From: question.Inbox})
		s.onScreen("q").endNow(send("stray"))
		s.stillOpen(id, "from the inbox\n\nstray")

		s.pass(typingPause)
		back := s.onScreen("q")
		back.says("shot.png")
		back.end(send("something else"))
		s.ended(id, question.Answered, "something else")
		if ended := s.get(id); !strings.Contains(ended.Draft.Text, "from the inbox") || len(ended.Outcome.Reply.Attachments) != 1 {
			s.Errorf("draft %+v, reply %+v", ended.Draft, ended.Outcome.Reply)
		}
	})
}

func TestRefusedWordsComeBackWithTheCause(t *testing.T) {
	play(t, func(s *stage) {
		id := s.ask("q")
		s.set(func() { s.diskFull = true })
		first := s.onScreen("q")
		first.end(send("precious"))
		back := s.onScreen("q")
		back.says("no space left on device")
		back.end(dialogs.Result{Action: dialogs.Later})
		s.popups.Open(id)
		again := s.onScreen("q")
		if again.Draft != "precious" || read(s, &first.forgotten) {
			s.Fatalf("draft %q, or the journal is gone", again.Draft)
		}
		s.set(func() { s.diskFull = false })
		again.end(send("precious"))
		s.ended(id, question.Answered, "precious")
		if !read(s, &first.forgotten) || !read(s, &again.forgotten) {
			s.Error("a journal was left behind")
		}
	})
}

func TestAutoReplyCountdown(t *testing.T) {
	for _, typed := range []string{"", "no, wai"} {
		play(t, func(s *stage) {
			s.popups.SetPaused(true)
			s.set(func() { s.hasLogs = true })
			id := s.ask("q")
			countdown := &question.Countdown{Text: "carry on", At: time.Now().Add(5 * time.Second)}
			s.queue.SetCountdown(id, countdown)
			s.popups.SetPaused(false)
			window := s.onScreen("q")
			window.says("in 5 s")
			window.says("carry on")
			window.says("output goes with your answer")
			s.pass(window.Timeout)
			window.endNow(dialogs.Result{Action: dialogs.TimedOut, Text: typed})
			s.pass(5 * time.Second)

			fired, _ := s.queue.AutoReply(id, countdown)
			if fired != (typed == "") {
				s.Fatalf("typed %q, and the rule fired: %v", typed, fired)
			}
			if fired {
				s.onScreen()
			} else if back := s.onScreen("q"); back.Draft != typed || back.Timeout != 0 {
				s.Errorf("came back with %q and a time-out of %v", back.Draft, back.Timeout)
			}
		})
	}
}

func TestQuittingClosesDialogsAndRestartingDoesNot(t *testing.T) {
	play(t, func(s *stage) {
		s.ask("q")
		s.stop()
		s.queue.Close()
		window := s.onScreen("q")
		window.end(send("typed across the restart"))
		if read(s, &window.forgotten) {
			s.Error("the journal was removed, though no queue has the words")
		}
	})
	play(t, func(s *stage) {
		s.ask("q")
		_ = s.queue.DismissAll()
		s.stop()
		s.onScreen()
	})
}

func TestGoingOnToOwnWordsStopsTheCountdown(t *testing.T) {
	play(t, func(s *stage) {
		s.popups.SetPaused(true)
		id := s.ask("q", options("a"))
		s.queue.SetCountdown(id, &question.Countdown{Text: "carry on", At: time.Now().Add(time.Minute)})
		s.popups.SetPaused(false)
		s.onScreen("q").end(dialogs.Result{Action: dialogs.AddWords})
		if words := s.onScreen("q"); words.Timeout != 0 || s.get(id).Countdown != nil {
			s.Errorf("a time-out of %v, and the countdown %+v", words.Timeout, s.get(id).Countdown)
		}
	})
}
