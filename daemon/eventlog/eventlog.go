// Package eventlog writes feedback_log.txt: a line for each question and each outcome.
package eventlog

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"traybridge/internal/files"
	"traybridge/internal/question"
)

const (
	rotateAt = 5 << 20
	// maxText keeps one huge message from rotating everything else away.
	maxText = 64 << 10
)

// Log is safe for concurrent use. It holds no file open, so the user may delete or move it.
type Log struct {
	mu             sync.Mutex
	path, previous string
	failing        bool
}

// New returns the log in dir.
func New(dir string) *Log {
	return &Log{path: filepath.Join(dir, "feedback_log.txt"), previous: filepath.Join(dir, "feedback_log.1.txt")}
}

// Observe is the queue's hook for saved changes.
func (l *Log) Observe(before, after *question.Question) {
	if before == nil {
		l.write(after.AskedAt, "AI_REQUEST", after.Summary)
	}
	if after.Open() {
		return
	}
	if before != nil && !before.Open() {
		for _, late := range after.Late[min(len(before.Late), len(after.Late)):] {
			l.write(time.Now(), "LATE_REPLY", describe(after, late))
		}
		return
	}
	switch outcome := after.Outcome; outcome.Status {
	case question.Answered:
		l.write(outcome.At, "USER_REPLY", describe(after, outcome.Reply))
	case question.AutoReplied:
		l.write(outcome.At, "AUTO_REPLY", outcome.Reply.Text)
	default:
		l.write(outcome.At, strings.ToUpper(string(outcome.Status)), question.Excerpt(after.Summary, 80))
	}
}

func describe(asked *question.Question, reply question.Reply) string {
	text := asked.Feedback(reply)
	for _, path := range reply.Paths() {
		text += " [" + path + "]"
	}
	return strings.TrimSpace(text)
}

func (l *Log) write(at time.Time, event, text string) {
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	// One line, whatever the text: an agent must not be able to forge an entry.
	text = strings.NewReplacer("\n", `\n`, "\u2028", `\n`, "\u2029", `\n`).Replace(question.Printable(text))
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.add(stamp(at) + " [" + event + "] " + text + "\n")
	if err != nil && !l.failing {
		slog.Warn("cannot write the feedback log", "error", err)
	}
	l.failing = err != nil
}

func stamp(at time.Time) string { return "[" + at.Local().Format(time.DateTime) + "]" }

func (l *Log) add(line string) error {
	if info, err := os.Stat(l.path); err == nil && info.Size()+int64(len(line)) > rotateAt {
		// Windows refuses while a viewer has the file open. The line matters more than the cap.
		_ = os.Rename(l.path, l.previous)
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}

// Clear empties the log and deletes its rotated part.
func (l *Log) Clear() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return errors.Join(unlessMissing(os.Truncate(l.path, 0)), unlessMissing(os.Remove(l.previous)))
}

// Prune drops the lines from before a time, so that the log keeps no more than the history.
func (l *Log) Prune(before time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return errors.Join(prune(l.previous, stamp(before)), prune(l.path, stamp(before)))
}

func prune(path, oldest string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return unlessMissing(err)
	}
	old := 0
	for line := range strings.Lines(string(data)) {
		if line >= oldest {
			break
		}
		old += len(line)
	}
	if old == 0 {
		return nil
	}
	return files.Replace(path, data[old:])
}

func unlessMissing(err error) error {
	if os.IsNotExist(err) {
		return nil
	}
	return err
}
