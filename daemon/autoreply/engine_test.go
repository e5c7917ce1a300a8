package autoreply

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/daemon/queue"
	"traybridge/daemon/store"
	"traybridge/internal/question"
)

// world is an engine on the real queue and store, under a fake clock.
type world struct {
	*testing.T
	dir     string
	engine  *Engine
	queue   *queue.Queue
	store   *store.Store
	notices []string
	cancel  func()
}

func inWorld(t *testing.T, oneShots, loop string, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, dir: t.TempDir()}
		write(t, filepath.Join(w.dir, OneShotFile), oneShots)
		write(t, filepath.Join(w.dir, LoopFile), loop)
		w.start()
		defer w.stop()
		test(w)
	})
}

func (w *world) start() {
	var err error
	w.store, err = store.Open(filepath.Join(w.dir, "store.db"))
	must(w.T, err)
	w.engine = New(w.dir, func(_, body string) { w.notices = append(w.notices, body) })
	w.queue, err = queue.New(w.store, queue.Hooks{Countdown: w.engine.Plan, Observe: w.engine.Observe})
	must(w.T, err)
	ctx, cancel := context.WithCancel(w.Context())
	w.cancel = cancel
	w.engine.begin(ctx, w.queue)
	synctest.Wait()
}

func (w *world) stop() {
	w.cancel()
	w.engine.Wait()
	w.queue.Close()
	_ = w.store.Close()
}

func (w *world) put(request question.Request) string {
	request.ID = question.NewID()
	if request.Source == "" {
		request.Source = question.Blocking
	}
	if _, err := w.queue.Ask(request, time.Hour); err != nil {
		w.Error(err)
	}
	return request.ID
}

func (w *world) ask(asker string) string {
	defer synctest.Wait()
	return w.put(question.Request{Asker: asker})
}

func (w *world) pass(seconds time.Duration) {
	time.Sleep(seconds * time.Second)
	synctest.Wait()
}

func (w *world) edit(name, text string) {
	write(w.T, filepath.Join(w.dir, name), text)
	w.engine.Reload()
}

func (w *world) answer(id, text string) {
	_, err := w.queue.Answer(id, question.Reply{Text: text, From: question.Terminal})
	must(w.T, err)
}

// expect takes "open", "TEXT in 5s", or "STATUS TEXT".
func (w *world) expect(id, want string) {
	w.Helper()
	if got := w.state(id); got != want {
		w.Fatalf("got %q, want %q", got, want)
	}
}

func (w *world) state(id string) string {
	synctest.Wait()
	q, err := w.queue.Get(id)
	must(w.T, err)
	switch {
	case !q.Open():
		return string(q.Outcome.Status) + " " + q.Answer()
	case q.Countdown != nil:
		return fmt.Sprint(q.Countdown.Text, " in ", time.Until(q.Countdown.At))
	}
	return "open"
}

func (w *world) expectOneShots(want string) {
	w.Helper()
	synctest.Wait()
	got, _ := os.ReadFile(filepath.Join(w.dir, OneShotFile))
	left, _ := filepath.Glob(filepath.Join(w.dir, stagedPrefix+"*"))
	if string(got) != want || len(left) > 0 {
		w.Fatalf("the file holds %q, want %q; staged: %v", got, want, left)
	}
}

func TestOneShotsComeFirstThenTheLoopForEachShim(t *testing.T) {
	inWorld(t, utf16("# keep\r\n0|once\r\nbad\r\n"), "0|one\n0|two\n5|three\n", func(w *world) {
		w.expect(w.ask("a"), "auto_replied once")
		w.expectOneShots(utf16("# keep\r\nbad\r\n"))
		w.expect(w.ask("a"), "auto_replied one")
		w.expect(w.ask("b"), "auto_replied one")
		w.expect(w.ask("a"), "auto_replied two")
		third := w.ask("a")
		w.pass(4)
		w.expect(third, "three in 1s")
		w.pass(1)
		w.expect(third, "auto_replied three")
		w.expect(w.ask("a"), "auto_replied one")

		w.expect(w.ask("b"), "auto_replied two")
		w.answer(w.ask("b"), "mine")
		w.expect(w.ask("b"), "auto_replied one")
		w.expect(w.ask("a"), "auto_replied two")
		if len(w.notices) != 1 || !strings.Contains(w.notices[0], "line 3") {
			w.Errorf("the bad line should be reported once: %q", w.notices)
		}
	})
}

func TestRulesAnswerOnlyLocalBlockingCalls(t *testing.T) {
	inWorld(t, "0|once\n", "0|loop\n", func(w *world) {
		for _, request := range []question.Request{{Source: question.Script}, {Source: question.Polled}, {Remote: true}} {
			w.expect(w.put(request), "open")
		}
		w.expectOneShots("0|once\n")
	})
}

func TestRacingQuestionsShareOutTheOneShots(t *testing.T) {
	inWorld(t, "0|same\n0|same\n0|other\n", "", func(w *world) {
		ids := make([]string, 20)
		var askers sync.WaitGroup
		for i := range ids {
			askers.Go(func() { ids[i] = w.put(question.Request{Asker: fmt.Sprint(i)}) })
		}
		askers.Wait()
		count := map[string]int{}
		for _, id := range ids {
			count[w.state(id)]++
		}
		if count["auto_replied same"] != 2 || count["auto_replied other"] != 1 || count["open"] != 17 {
			w.Error(count)
		}
		w.expectOneShots("")
	})
}

func TestAnUnusedOneShotPassesOn(t *testing.T) {
	inWorld(t, "10|once\n", "", func(w *world) {
		first, second := w.ask("a"), w.ask("b")
		w.pass(9)
		w.expect(second, "open")
		w.answer(first, "mine")
		w.expect(second, "once in 10s")
		w.queue.Cancel(second)
		w.expect(second, "open")

		w.put(question.Request{Conversation: "c"})
		successor := w.put(question.Request{Conversation: "c"})
		w.expectOneShots("10|once\n")
		w.pass(10)
		w.expect(successor, "auto_replied once")
		w.expectOneShots("")
	})
}

func TestTypingStopsTheCountdownForGood(t *testing.T) {
	inWorld(t, "", "5|go\n", func(w *world) {
		erased, spaced, stopped := w.ask("a"), w.ask("b"), w.ask("c")
		w.pass(3)
		for _, step := range [][2]string{{erased, "n"}, {erased, ""}, {spaced, " "}} {
			_, err := w.queue.SaveDraft(step[0], question.Reply{Text: step[1], From: question.Inbox})
			must(w.T, err)
		}
		must(w.T, w.engine.StopCountdown(stopped))
		w.edit(LoopFile, "0|at once\n")
		for range 2 {
			w.pass(60)
			for _, id := range []string{erased, spaced, stopped} {
				w.queue.Poll(id, time.Hour)
				w.expect(id, "open")
			}
			w.stop()
			w.start()
		}
	})
}

func TestEditsReachWaitingQuestionsUnlessTheirDialogIsOpen(t *testing.T) {
	inWorld(t, "", "", func(w *world) {
		listed, inDialog := w.ask("a"), w.ask("b")
		w.pass(30)
		w.edit(LoopFile, "10|old\n")
		w.expect(inDialog, "old in 10s")
		release := w.queue.HoldForDialog(inDialog)
		w.pass(2)
		w.edit(LoopFile, "# a comment changes nothing\n10|old\n")
		w.expect(listed, "old in 8s")
		w.edit(LoopFile, "20|new\n")
		w.expect(listed, "new in 20s")
		w.pass(9)
		w.expect(inDialog, "old in -1s")
		release()
		w.expect(inDialog, "auto_replied old")

		// Deleted, and the watcher has yet to say so.
		write(w.T, filepath.Join(w.dir, LoopFile), "")
		w.pass(60)
		w.expect(listed, "open")
	})
}

func TestPauseOutlivesARestart(t *testing.T) {
	inWorld(t, "", "5|go\n", func(w *world) {
		id := w.ask("a")
		w.engine.SetPaused(true)
		w.expect(id, "open")
		w.stop()
		w.start()
		w.queue.Poll(id, time.Hour)
		w.pass(60)
		w.expect(id, "open")
		w.engine.SetPaused(false)
		w.expect(id, "go in 5s")
	})
}

func TestASpinningAgentIsPausedUntilAHumanAnswers(t *testing.T) {
	inWorld(t, "", "0|go\n", func(w *world) {
		for range 30 {
			w.expect(w.ask("steady"), "auto_replied go")
			w.pass(3)
		}
		for range spinCount {
			w.expect(w.ask("spinning"), "auto_replied go")
		}
		held := w.ask("spinning")
		w.pass(90)
		w.expect(held, "open")
		w.expect(w.ask("steady"), "auto_replied go")
		if len(w.notices) != 1 || !strings.Contains(w.notices[0], "25 auto-replies") {
			w.Error(w.notices)
		}
		w.answer(held, "stop that")
		w.expect(w.ask("spinning"), "auto_replied go")
	})
}

func TestACrashNeitherRepeatsNorLosesAOneShot(t *testing.T) {
	const file = "5|go\n5|go\n"
	for _, c := range []struct {
		answerSaved  bool
		edited, want string
	}{
		{false, file, file},
		{true, file, "5|go\n"},
		{true, "1|added meanwhile\n" + file, "1|added meanwhile\n5|go\n"},
	} {
		inWorld(t, file, "", func(w *world) {
			// The steps of fire, up to the crash.
			id := w.ask("a")
			must(w.T, w.engine.newRemoval(id, rule{5 * time.Second, "go"}).stage(file))
			if c.answerSaved {
				if fired, err := w.queue.AutoReply(id, w.queue.Open()[0].Countdown); !fired {
					w.Fatal(err)
				}
			}
			write(w.T, filepath.Join(w.dir, OneShotFile), c.edited)
			for range 2 {
				w.stop()
				w.start()
				w.expectOneShots(c.want)
			}
		})
	}
}

func TestAOneShotThatCannotBeDeletedDoesNotFire(t *testing.T) {
	inWorld(t, "5|go\n", "", func(w *world) {
		id := w.ask("a")
		obstacle := w.engine.newRemoval(id, rule{5 * time.Second, "go"}).staged
		must(w.T, os.MkdirAll(filepath.Join(obstacle, "full"), 0o700))
		w.pass(60)
		w.expect(id, "open")
		if !slices.ContainsFunc(w.notices, func(notice string) bool { return strings.Contains(notice, "cannot be deleted") }) {
			w.Error(w.notices)
		}
		must(w.T, os.RemoveAll(obstacle))
		w.engine.Reload()
		w.pass(5)
		w.expect(id, "auto_replied go")
	})
}

func TestSaveRefusesToBringAFiredRuleBack(t *testing.T) {
	inWorld(t, "0|once\r\n# a\r\n", "", func(w *world) {
		w.ask("a")
		if err := w.engine.Save(OneShotFile, "0|once\n# a\n", "0|once\n9|more\n"); err == nil {
			w.Error("saved over a newer file")
		}
		must(w.T, w.engine.Save(OneShotFile, "# a\n", "# a\n9|more\n"))
		w.expectOneShots("# a\r\n9|more\r\n")
	})
}

func TestAReturningAgentHasItsCountdownBeforeAnySurfaceLooks(t *testing.T) {
	inWorld(t, "", "5|go\n", func(w *world) {
		id := w.ask("a")
		w.stop()
		w.start()
		w.pass(60)
		w.expect(id, "open")
		w.queue.Poll(id, time.Hour)
		if w.queue.Open()[0].Countdown == nil {
			w.Fatal("a pop-up could open now, with no countdown")
		}
		w.pass(5)
		w.expect(id, "auto_replied go")
	})
}
