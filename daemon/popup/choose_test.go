package popup

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"traybridge/config"
	"traybridge/dialogs"
	"traybridge/internal/desktop"
	"traybridge/internal/question"
)

var long = strings.Repeat("word ", 400) + "end"

func (s *stage) wasOffered(want ...string) {
	s.Helper()
	s.pass(5 * time.Second)
	if offered := read(s, &s.offered); !slices.Equal(offered, want) {
		s.Fatalf("the inbox came up for %q, want %q", offered, want)
	}
}

func (s *stage) noticed(part string) {
	s.Helper()
	if notices := read(s, &s.notices); !strings.Contains(strings.Join(notices, "\n"), part) {
		s.Fatalf("notices %q lack %q", notices, part)
	}
}

func TestOneAtATimeOldestFirstAndLaterMovesOn(t *testing.T) {
	play(t, func(s *stage) {
		first, second, _ := s.ask("1"), s.ask("2"), s.ask("3")
		window := s.onScreen("1")
		if title := read(s, &window.title); title != "app · Cursor — traybridge (+2 waiting)" {
			s.Errorf("title %q", title)
		}
		window.end(dialogs.Result{Action: dialogs.Later})
		s.onScreen()
		s.pass(typingPause)
		s.onScreen("2").end(dialogs.Result{Action: dialogs.Closed})
		s.ended(second, question.Dismissed, "")
		s.pass(typingPause)
		s.onScreen("3").end(send(""))
		s.pass(time.Minute)
		s.onScreen()
		s.stillOpen(first, "")
		s.popups.Open(first)
		s.onScreen("1")
	})
}

func TestWaitsForAPauseInTyping(t *testing.T) {
	play(t, func(s *stage) {
		s.input()
		s.ask("1")
		for range 20 {
			s.pass(900 * time.Millisecond)
			s.onScreen()
			s.input()
		}
		s.pass(typingPause)
		s.onScreen("1")
	})
}

func TestPausedOrNeverShowsOnlyWhatIsAskedFor(t *testing.T) {
	for name, quiet := range map[string]func(*stage, bool){
		"paused": func(s *stage, on bool) { s.popups.SetPaused(on) },
		"never": func(s *stage, on bool) {
			s.configure(func(c *config.Settings) {
				c.Popup = map[bool]string{true: config.PopupNever, false: config.PopupAuto}[on]
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				quiet(s, true)
				_, second := s.ask("1"), s.ask("2")
				s.ask(long)
				s.wasOffered()
				s.onScreen()
				s.popups.Open(second)
				s.onScreen("2").end(send("yes"))
				s.pass(time.Minute)
				s.onScreen()
				quiet(s, false)
				s.onScreen("1")
			})
		})
	}
}

func TestChoiceOfSurface(t *testing.T) {
	image := func(r *question.Request) { r.Images = []string{"/a.png"} }
	twoGroups := func(r *question.Request) { options("a")(r); options("b")(r) }
	for name, c := range map[string]struct {
		mode, summary string
		change        func(*question.Request)
		inbox         bool
	}{
		"one group":      {config.PopupAuto, "q", options("a"), false},
		"long":           {config.PopupAuto, long, options(), true},
		"image":          {config.PopupAuto, "q", image, true},
		"Markdown image": {config.PopupAuto, "![](a.png)", options(), true},
		"two groups":     {config.PopupAuto, "q", twoGroups, true},
		"always inbox":   {config.PopupInbox, "q", options(), true},
		"always native":  {config.PopupNative, long, image, false},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				s.configure(func(settings *config.Settings) { settings.Popup = c.mode })
				if id := s.ask(c.summary, c.change); c.inbox {
					s.wasOffered(id)
					s.onScreen()
				} else {
					s.wasOffered()
					s.onScreen(c.summary)
				}
			})
		})
	}
}

func TestAFocusedInboxKeepsItsQuestions(t *testing.T) {
	play(t, func(s *stage) {
		s.set(func() { s.inboxFocused = true })
		s.ask("1")
		s.set(func() { s.inboxFocused = false })
		s.wasOffered()
		s.ask("2")
		s.onScreen("2")
	})
}

func TestTheInboxComesUpOnceForManyQuestions(t *testing.T) {
	play(t, func(s *stage) {
		first := s.ask(long)
		for range 20 {
			s.ask(long)
		}
		s.wasOffered(first)
	})
}

func TestEachSurfaceStandsInForTheOther(t *testing.T) {
	play(t, func(s *stage) {
		s.set(func() { s.inboxFails = true })
		s.ask(long)
		s.pass(time.Second)
		s.onScreen(long).end(dialogs.Result{Action: dialogs.OpenInbox})
		s.pass(time.Second)
		back := s.onScreen(long)
		if !slices.Contains(back.Notes, "the browser did not start") {
			s.Errorf("notes %q", back.Notes)
		}
		back.end(send("ok"))

		s.set(func() { s.inboxFails = false })
		crashed := s.ask("2")
		s.pass(typingPause)
		s.onScreen("2").end(dialogs.Result{Text: "half a thought"})
		s.wasOffered(crashed)
		s.stillOpen(crashed, "half a thought")
	})
}

func TestAQuestionWaitsForASurface(t *testing.T) {
	play(t, func(s *stage) {
		s.set(func() { s.noDesktop = true })
		id := s.ask("1")
		s.set(func() { s.noDesktop, s.noDialogs, s.noInbox = false, true, true })
		s.popups.Open(id)
		s.onScreen()
		s.noticed("no dialog program")
		s.set(func() { s.noDialogs = false })
		if window := s.onScreen("1"); window.Inbox {
			s.Error("offers an inbox that cannot open")
		}
	})
}

func TestWhenADialogIsClosed(t *testing.T) {
	endings := map[string]func(*stage, string){
		"cancelled":  func(s *stage, id string) { s.queue.Cancel(id); s.ask("2") },
		"superseded": func(s *stage, _ string) { s.ask("2", func(r *question.Request) { r.Conversation = "c" }) },
	}
	inputs := map[string]func(*stage){
		"none":    func(*stage) {},
		"typed":   (*stage).input,
		"unknown": func(s *stage) { s.set(func() { s.lastInput = time.Time{} }) },
	}
	for ending, end := range endings {
		for input, act := range inputs {
			t.Run(ending+"/"+input, func(t *testing.T) {
				play(t, func(s *stage) {
					id := s.ask("1", func(r *question.Request) { r.Conversation = "c" })
					first := s.onScreen("1")
					s.pass(time.Second)
					act(s)
					end(s, id)
					s.pass(5 * time.Second)
					if input == "none" {
						s.onScreen("2")
						return
					}
					s.onScreen("1", "2")
					s.noticed("still saved")
					first.end(send("my words"))
					if ending == "cancelled" {
						s.ended(id, question.Answered, "my words")
						s.noticed("Cursor stopped waiting; your answer is saved")
					} else {
						s.stillOpen(s.get(id).Successor, "my words")
						s.noticed("They are its draft now")
					}
				})
			})
		}
	}
}

func TestAnAnswerElsewhereClosesTheDialog(t *testing.T) {
	play(t, func(s *stage) {
		id := s.ask("1")
		s.input()
		_, _ = s.queue.Answer(id, question.Reply{Text: "yes", From: question.Terminal})
		s.onScreen()
	})
}

func TestAnAgentThatIsBackAtOnceKeepsItsDialog(t *testing.T) {
	play(t, func(s *stage) {
		id, _ := s.ask("1"), s.ask("2")
		first := s.onScreen("1")
		s.queue.Cancel(id)
		s.pass(time.Second)
		s.queue.Poll(id, time.Minute)
		s.pass(time.Minute)
		if s.onScreen("1") != first || len(read(s, &s.notices)) > 0 {
			s.Error("the human noticed")
		}
	})
}

func TestALanguageSwitchSparesTypedWords(t *testing.T) {
	play(t, func(s *stage) {
		s.ask("1")
		s.configure(func(c *config.Settings) { c.Language = "zh-CN" })
		chinese := s.onScreen("1")
		if chinese.Language != "zh-CN" {
			s.Errorf("the language is %s", chinese.Language)
		}
		s.pass(time.Second)
		s.input()
		s.configure(func(c *config.Settings) { c.Language = "en" })
		if s.onScreen("1") != chinese {
			s.Error("a dialog that may hold words was replaced")
		}
	})
}

func TestADialogThatDiedWithItsDesktopRaisesNothingAtLogin(t *testing.T) {
	play(t, func(s *stage) {
		s.stop()
		id := s.ask("from yesterday")
		s.queue.Cancel(id)
		s.left = []dialog{{
			prompt: dialogs.Prompt{Memo: `{"id":"` + id + `"}`, Language: "en"}, forget: func() {},
			wait:   func(context.Context) (dialogs.Result, error) { return dialogs.Result{}, errors.New("vanished") },
			window: func(context.Context) desktop.Window { return nil },
		}}
		s.input()
		s.start()
		s.wasOffered()
		s.onScreen()
		s.stillOpen(id, "")
	})
}

func TestARestartGivesTheInboxTimeToReconnect(t *testing.T) {
	play(t, func(s *stage) {
		s.stop()
		s.ask("1")
		s.start()
		s.pass(time.Second)
		s.set(func() { s.inboxFocused = true })
		s.pass(time.Minute)
		s.onScreen()
	})
}
