package popup

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/config"
	"traybridge/daemon/queue"
	"traybridge/dialogs"
	"traybridge/internal/desktop"
	"traybridge/internal/question"
	"traybridge/internal/wake"
)

// stage is a real queue and Popups, with a scripted screen, inbox and disk around them.
type stage struct {
	*testing.T
	queue  *queue.Queue
	popups *Popups
	stop   func()
	signal wake.Signal

	mu       sync.Mutex
	settings *config.Settings
	saved    map[string]*question.Question
	windows  []*fakeDialog
	notices  []string
	left     []dialog
	offered  []string
	// lastInput is zero on a desktop that does not tell.
	lastInput                                  time.Time
	diskFull, noDesktop, noDialogs             bool
	inboxFocused, inboxFails, noInbox, hasLogs bool
}

type fakeDialog struct {
	dialogs.Prompt
	started           time.Time
	result            chan dialogs.Result
	closed, forgotten bool
	title             string
	stage             *stage
}

func play(t *testing.T, scene func(*stage)) {
	synctest.Test(t, func(t *testing.T) {
		s := &stage{T: t, settings: config.Defaults(), saved: map[string]*question.Question{}, lastInput: time.Now().Add(-time.Hour)}
		s.settings.Language = "en"
		s.queue, _ = queue.New(disk{s}, queue.Hooks{})
		s.start()
		defer func() {
			s.stop()
			s.queue.Close()
			for _, window := range s.windows {
				close(window.result)
			}
		}()
		scene(s)
	})
}

func (s *stage) start() {
	s.popups = newOn(s, Parts{
		Queue: s.queue, Settings: s, Inbox: s,
		HasLogs:       func(*question.Question) bool { return read(s, &s.hasLogs) },
		Notice:        s.notice,
		StopCountdown: func(id string) error { s.queue.SetCountdown(id, nil); return nil },
		Icon:          func(custom string) string { return custom },
	})
	ctx, cancel := context.WithCancel(context.Background())
	go s.popups.Run(ctx)
	s.stop = func() { cancel(); <-s.popups.stopped }
	synctest.Wait()
}

func (s *stage) notice(_, body, fixed string) {
	if fixed == "" || strings.Contains(fixed, "Cursor") {
		s.Errorf("%q would be shown on Windows as %q", body, fixed)
	}
	s.locked(func() { s.notices = append(s.notices, body) })
}

func (s *stage) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func read[T any](s *stage, field *T) (value T) {
	s.locked(func() { value = *field })
	return value
}

// set changes the surroundings and lets the pop-ups react.
func (s *stage) set(change func()) {
	s.locked(change)
	s.signal.Fire()
	synctest.Wait()
}

func (s *stage) configure(change func(*config.Settings)) {
	s.set(func() {
		next := *s.settings
		change(&next)
		s.settings = &next
	})
}

func (s *stage) pass(d time.Duration) { time.Sleep(d); synctest.Wait() }
func (s *stage) input()               { s.locked(func() { s.lastInput = time.Now() }) }

func (s *stage) ask(summary string, changes ...func(*question.Request)) string {
	request := question.Request{ID: question.NewID(), Summary: summary, Client: "Cursor", Project: "/src/app", Asker: "shim"}
	for _, change := range changes {
		change(&request)
	}
	if _, err := s.queue.Ask(request, time.Hour); err != nil {
		s.Fatal(err)
	}
	s.pass(time.Millisecond)
	return request.ID
}

func options(labels ...string) func(*question.Request) {
	return func(r *question.Request) {
		group := question.Group{Predefined: true}
		for _, label := range labels {
			group.Options = append(group.Options, question.Option{Label: label})
		}
		r.Groups = append(r.Groups, group)
	}
}

func (s *stage) get(id string) *question.Question {
	asked, err := s.queue.Get(id)
	if err != nil {
		s.Fatal(err)
	}
	return asked
}

// onScreen checks the texts of the open dialogs, and returns the last of them.
func (s *stage) onScreen(want ...string) (last *fakeDialog) {
	s.Helper()
	synctest.Wait()
	var texts []string
	s.locked(func() {
		for _, window := range s.windows {
			if !window.closed {
				texts, last = append(texts, window.Text), window
			}
		}
	})
	if !slices.Equal(texts, want) {
		s.Fatalf("on screen: %q, want %q", texts, want)
	}
	return last
}

func (s *stage) ended(id string, status question.Status, answer string) {
	s.Helper()
	if asked := s.get(id); asked.Open() || asked.Outcome.Status != status || asked.Answer() != answer {
		s.Fatalf("outcome %+v, want %s %q", asked.Outcome, status, answer)
	}
}

func (s *stage) stillOpen(id, draft string) {
	s.Helper()
	if asked := s.get(id); !asked.Open() || asked.Feedback(asked.Draft) != draft {
		s.Fatalf("outcome %+v and draft %+v, want it open with %q", asked.Outcome, asked.Draft, draft)
	}
}

// end is the human's doing, after they have read the dialog.
func (d *fakeDialog) end(result dialogs.Result) {
	d.stage.pass(2 * time.Second)
	d.endNow(result)
}

func (d *fakeDialog) endNow(result dialogs.Result) {
	if !read(d.stage, &d.stage.lastInput).IsZero() {
		d.stage.input()
	}
	result.At = time.Now()
	d.result <- result
	synctest.Wait()
}

func (d *fakeDialog) SetTitle(title string) { d.stage.locked(func() { d.title = title }) }

func send(text string, ticked ...int) dialogs.Result {
	return dialogs.Result{Action: dialogs.Send, Text: text, Ticked: ticked}
}

func (s *stage) Get() *config.Settings      { return read(s, &s.settings) }
func (s *stage) Changed() <-chan struct{}   { return s.signal.Next() }
func (s *stage) changed() <-chan struct{}   { return s.signal.Next() }
func (s *stage) Focused() bool              { return read(s, &s.inboxFocused) }
func (s *stage) CanOpen() bool              { return !read(s, &s.noInbox) }
func (s *stage) Show(id string) error       { return s.Offer(id) }
func (s *stage) present() bool              { return !read(s, &s.noDesktop) }
func (s *stage) orphans() []dialog          { return s.left }
func (s *stage) fits(p dialogs.Prompt) bool { return !read(s, &s.noDialogs) && len(p.Text) < 1000 }

func (s *stage) raise(string) {}

func (s *stage) Offer(id string) error {
	time.Sleep(100 * time.Millisecond)
	if read(s, &s.inboxFails) {
		return errors.New("the browser did not start")
	}
	s.locked(func() { s.offered = append(s.offered, id) })
	return nil
}

func (s *stage) idle() (time.Duration, bool) {
	last := read(s, &s.lastInput)
	return time.Since(last), !last.IsZero()
}

func (s *stage) open(prompt dialogs.Prompt) (dialog, error) {
	if read(s, &s.noDialogs) {
		return dialog{}, errors.New("no dialog program")
	}
	d := &fakeDialog{Prompt: prompt, title: prompt.Title, started: time.Now(), result: make(chan dialogs.Result), stage: s}
	s.locked(func() { s.windows = append(s.windows, d) })
	return dialog{
		prompt: prompt, started: d.started,
		forget: func() { s.locked(func() { d.forgotten = true }) },
		window: func(context.Context) desktop.Window { return d },
		wait: func(ctx context.Context) (result dialogs.Result, err error) {
			defer s.locked(func() { d.closed = true })
			select {
			case result = <-d.result:
			case <-ctx.Done():
			}
			if result.Action == "" {
				err = errors.New("killed")
			}
			return result, err
		},
	}, nil
}

type disk struct{ *stage }

func (disk) OpenQuestions() ([]*question.Question, error) { return nil, nil }

func (disk) ClearHistory() error { return nil }

func (d disk) Get(id string) (found *question.Question, err error) {
	d.locked(func() {
		if saved := d.saved[id]; saved != nil {
			found = new(*saved)
		}
	})
	return found, nil
}

func (d disk) Save(questions []*question.Question) (err error) {
	d.locked(func() {
		if d.diskFull {
			err = errors.New("no space left on device")
			return
		}
		for _, each := range questions {
			d.saved[each.ID] = each
		}
	})
	return err
}
