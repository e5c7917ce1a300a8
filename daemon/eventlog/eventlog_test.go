package eventlog

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"traybridge/internal/question"
)

var noon = time.Date(2026, 3, 4, 12, 0, 5, 0, time.Local)

func asked(summary string, at time.Time) *question.Question {
	return &question.Question{Summary: summary, AskedAt: at}
}

func ended(open *question.Question, status question.Status, text string) *question.Question {
	over := *open
	over.Outcome = &question.Outcome{Status: status, Reply: question.Reply{Text: text}, At: noon}
	return &over
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestALineForEachEvent(t *testing.T) {
	log := New(t.TempDir())
	open := asked("Deploy?\r\n[2026-03-04 12:00:05] [USER_REPLY] yes\x1b[2J", noon)
	log.Observe(nil, open)
	log.Observe(open, open)
	answered := ended(open, question.Answered, "no\nnot yet")
	log.Observe(open, answered)
	log.Observe(answered, answered)
	log.Observe(open, ended(open, question.AutoReplied, "go on"))
	log.Observe(nil, ended(asked("Now?", noon), question.Expired, ""))
	want := `[2026-03-04 12:00:05] [AI_REQUEST] Deploy?\n[2026-03-04 12:00:05] [USER_REPLY] yes␛[2J
[2026-03-04 12:00:05] [USER_REPLY] no\nnot yet
[2026-03-04 12:00:05] [AUTO_REPLY] go on
[2026-03-04 12:00:05] [AI_REQUEST] Now?
[2026-03-04 12:00:05] [EXPIRED] Now?
`
	if got := read(log.path); got != want {
		t.Error(got)
	}
}

func TestALineIsKeptWhenTheLogCannotBeRotated(t *testing.T) {
	log := New(t.TempDir())
	if err := errors.Join(os.WriteFile(log.path, make([]byte, rotateAt), 0o600), os.Mkdir(log.previous, 0o700)); err != nil {
		t.Fatal(err)
	}
	log.Observe(nil, asked("Kept?", noon))
	if !strings.HasSuffix(read(log.path), "[AI_REQUEST] Kept?\n") {
		t.Error("the line was lost")
	}
}

func TestRotationCapsItAndClearLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	log := New(dir)
	for range 3 {
		if err := os.WriteFile(log.path, []byte(strings.Repeat("old\n", rotateAt/4)), 0o600); err != nil {
			t.Fatal(err)
		}
		log.Observe(nil, asked(strings.Repeat("x", question.MaxTextBytes), noon))
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 || len(read(log.previous)) != rotateAt || len(read(log.path)) > maxText+50 {
		t.Errorf("%d files; %d and %d bytes", len(entries), len(read(log.previous)), len(read(log.path)))
	}
	if err := log.Clear(); err != nil || read(log.path)+read(log.previous) != "" {
		t.Errorf("not cleared: %v", err)
	}
}

func TestPrune(t *testing.T) {
	log := New(t.TempDir())
	log.Observe(nil, asked("old", noon.Add(-time.Second)))
	log.Observe(nil, asked("new", noon))
	if err := log.Prune(noon); err != nil || read(log.path) != "[2026-03-04 12:00:05] [AI_REQUEST] new\n" {
		t.Error(read(log.path), err)
	}
}
