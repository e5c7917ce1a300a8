package dialogs

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// scriptedZenity stands in for a human: the dialog prints what is passed to answer.
func scriptedZenity(t *testing.T) (answer func(string)) {
	dir := t.TempDir()
	keyboard := filepath.Join(dir, "keyboard")
	if err := syscall.Mkfifo(keyboard, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "zenity"), []byte("#!/bin/sh\nexec cat '"+keyboard+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("DISPLAY", "")
	return func(text string) {
		if err := os.WriteFile(keyboard, []byte(text+"\n"), 0); err != nil {
			t.Error(err)
		}
	}
}

func TestAnOrphanDeliversItsAnswer(t *testing.T) {
	for _, endsFirst := range []bool{false, true} {
		answer, journals := scriptedZenity(t), t.TempDir()
		opened, err := Open(Prompt{Text: "$(exit)", Memo: "mine"}, journals)
		if err != nil {
			t.Fatal(err)
		}
		_ = opened.output.Close() // as when its reader is killed
		answered := make(chan struct{})
		go func() { answer("words\n0"); close(answered) }()
		if <-answered; endsFirst {
			awaitEnd(opened.journal)
		}

		orphans := Orphans(journals)
		if len(orphans) != 1 || orphans[0].Prompt.Memo != "mine" {
			t.Fatalf("orphans: %+v", orphans)
		}
		if result, err := orphans[0].Wait(t.Context()); err != nil || result.Action != Send || result.Text != "words\n0" {
			t.Errorf("%+v, %v", result, err)
		}
		if orphans[0].Forget(); len(Orphans(journals)) > 0 {
			t.Error("the journal is still there")
		}
	}
}

func TestAClosedDialogIsNoAnswer(t *testing.T) {
	scriptedZenity(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := Ask(ctx, Prompt{}); err == nil || result.Action != "" {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestADialogOpensWithoutItsJournal(t *testing.T) {
	answer := scriptedZenity(t)
	opened, err := Open(Prompt{}, "/dev/null/unwritable")
	if err != nil {
		t.Fatal(err)
	}
	answer("words")
	if result, err := opened.Wait(t.Context()); err != nil || result.Text != "words" {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestABrokenJournalIsDropped(t *testing.T) {
	journals := t.TempDir()
	if err := os.WriteFile(filepath.Join(journals, "1.journal"), []byte(`{"prom`), 0o600); err != nil {
		t.Fatal(err)
	}
	if orphans := Orphans(journals); len(orphans) > 0 {
		t.Errorf("orphans: %+v", orphans)
	}
}
