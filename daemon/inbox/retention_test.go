package inbox

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/config"
	"traybridge/daemon/queue"
	"traybridge/daemon/store"
	"traybridge/internal/question"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEndedQuestionsGoWhenTheyFallDue(t *testing.T) {
	dir := t.TempDir()
	must(t, config.File{Path: filepath.Join(dir, "config.yaml")}.Set("history.keep_days", "2", ""))
	settings := config.Open(filepath.Join(dir, "config.yaml"))
	settings.Close()
	synctest.Test(t, func(t *testing.T) {
		history, err := store.Open(filepath.Join(dir, "store.db"))
		must(t, err)
		defer history.Close()
		questions, err := queue.New(history, queue.Hooks{})
		must(t, err)
		defer questions.Close()
		go New(Parts{Queue: questions, History: history, Settings: settings}).Retain(t.Context())

		const day = 24 * time.Hour
		for id, ttl := range map[string]time.Duration{"early": time.Hour, "late": day, "open": 30 * day} {
			_, err := questions.Ask(question.Request{ID: id, Source: question.Polled}, ttl)
			must(t, err)
		}
		for _, step := range []struct {
			wait time.Duration
			kept string
		}{{2 * day, "early late open "}, {2 * time.Hour, "late open "}, {day, "open "}} {
			time.Sleep(step.wait)
			synctest.Wait()
			kept := ""
			for _, id := range []string{"early", "late", "open"} {
				if found, _ := history.Get(id); found != nil {
					kept += id + " "
				}
			}
			if kept != step.kept {
				t.Errorf("kept %q, want %q", kept, step.kept)
			}
		}
	})
}
