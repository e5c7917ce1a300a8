package images

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

func reply(t *testing.T, l *Library, old time.Duration) question.Reply {
	attachment, err := l.Attach("notes.txt", strings.NewReader("12345"))
	must(t, err)
	age(t, attachment.Path, old)
	return question.Reply{Attachments: []question.Attachment{attachment}}
}

func answered(reply question.Reply, handedOver bool) *question.Question {
	return &question.Question{Outcome: &question.Outcome{Reply: reply, At: time.Now()}, HandedOver: handedOver}
}

func TestCleaningTakesOnlyWhatNobodyNeeds(t *testing.T) {
	questions := &book{}
	l := New(t.TempDir(), questions)
	drafted, uncollected, unsent := reply(t, l, Days(30)), reply(t, l, Days(30)), reply(t, l, Days(30))
	old, recent, orphan, arriving := reply(t, l, Days(8)), reply(t, l, 0), reply(t, l, Days(8)), reply(t, l, 0)
	own := writeFile(t, filepath.Join(t.TempDir(), "own.txt"), []byte("mine"))
	age(t, own, Days(30))
	old.Attachments = append(old.Attachments, question.Attachment{Path: own})
	open, dismissed := &question.Question{}, answered(question.Reply{}, true)
	open.ID, open.Draft, dismissed.ID, dismissed.Draft = "open", drafted, "dismissed", unsent
	*questions = book{open, dismissed, answered(uncollected, false), answered(old, true), answered(recent, true)}
	for _, id := range []string{"open", "dismissed"} {
		must(t, l.keepShown(l.shownPath(id, "a"), "a", bytes.NewReader(redPNG(t)), 1000))
		age(t, l.shownPath(id, "a"), Days(30))
	}

	for _, step := range []struct {
		how                Cleaning
		count, kept, after int
	}{
		{Cleaning{OlderThan: Days(7), DryRun: true}, 3, 4, 9},
		{Cleaning{OlderThan: Days(7)}, 3, 4, 6},
		{Cleaning{}, 1, 5, 5},
	} {
		cleaned, err := l.Clean(step.how)
		if after, _ := l.Usage(); err != nil || cleaned.Count != step.count || cleaned.Kept != step.kept || after != step.after {
			t.Errorf("%+v: %+v, leaving %d (%v)", step.how, cleaned, after, err)
		}
	}
	for _, path := range []string{drafted.Paths()[0], uncollected.Paths()[0], unsent.Paths()[0], arriving.Paths()[0], own, l.shownPath("open", "a")} {
		if !exists(path) {
			t.Errorf("%s was deleted", path)
		}
	}
	if exists(orphan.Paths()[0]) {
		t.Error("a file that no question names stays")
	}
}

type fixedSettings struct {
	*config.Settings
	reads chan struct{}
}

func (f fixedSettings) Changed() <-chan struct{} { return nil }

func (f fixedSettings) Get() *config.Settings {
	f.reads <- struct{}{}
	return f.Settings
}

func TestFilesExpireOnTimeAndAnEmptyLibrarySetsNoTimer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, settings := newLibrary(t), fixedSettings{config.Defaults(), make(chan struct{}, 100)}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go l.Sweep(ctx, settings)
		staysAsleep := func() {
			synctest.Wait()
			before := len(settings.reads)
			time.Sleep(Days(100))
			if len(settings.reads) != before {
				t.Fatal("the sweeper woke with nothing to clean")
			}
		}
		staysAsleep()
		path := writeFile(t, filepath.Join(l.dir, attachedFolder, "id", "a.txt"), []byte("a"))
		age(t, path, time.Hour)
		l.changed.Fire()
		time.Sleep(Days(7) - time.Hour - time.Second)
		if !exists(path) {
			t.Fatal("deleted early")
		}
		time.Sleep(2 * time.Second)
		if exists(path) {
			t.Fatal("not deleted after images.keep_days")
		}
		staysAsleep()
	})
}

func TestAProjectKeepsItsImagesForItsOwnTime(t *testing.T) {
	brief, forEver := t.TempDir(), t.TempDir()
	settings, err := config.Load(writeFile(t, filepath.Join(t.TempDir(), "config.yaml"),
		[]byte("projects:\n- {path: '"+brief+"', images: {keep_days: 1}}\n- {path: '"+forEver+"', images: {keep_days: 0}}\n")))
	must(t, err)
	for _, c := range []struct {
		project   string
		days, due int
	}{{brief, 2, 1}, {"", 2, 0}, {"", 8, 1}, {forEver, 400, 0}} {
		questions := &book{}
		l := New(t.TempDir(), questions)
		q := answered(reply(t, l, Days(c.days)), true)
		q.Project, *questions = c.project, book{q}
		if cleaned, err := l.CleanOnRequest(CleanRequest{}, settings); err != nil || cleaned.Count != c.due {
			t.Errorf("%+v: %+v, %v", c, cleaned, err)
		}
	}
}
