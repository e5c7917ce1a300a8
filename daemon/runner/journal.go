package runner

import (
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"traybridge/internal/files"
)

func (r *Runner) journalPath() string { return filepath.Join(r.dir, "runs.json") }

// saveJournal lists the runs for the next daemon. r.mu is not held.
func (r *Runner) saveJournal() {
	r.saving.Lock()
	defer r.saving.Unlock()
	var err error
	if runs := r.Runs(); len(runs) == 0 {
		err = os.RemoveAll(r.journalPath())
	} else {
		err = saveJSON(r.journalPath(), runs)
	}
	if err != nil {
		slog.Warn("cannot save the list of commands", "error", err)
	}
}

func saveJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return files.Replace(path, data)
}

// Recover takes over from the last daemon: a question that is still open keeps its
// run, as the human was promised, and what a killed daemon left running is ended.
func (r *Runner) Recover(isOpen func(questionID string) bool) {
	var statuses []Status
	if data, err := os.ReadFile(r.journalPath()); err != nil || json.Unmarshal(data, &statuses) != nil {
		return // an unreadable journal counts as none
	}
	var interrupted []string
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, status := range statuses {
		if status.running() {
			status.EndedAt, status.Stopped = time.Now(), true
			interrupted = append(interrupted, status.ID)
		}
		if isOpen(status.Question) {
			kept := endedRun(status)
			kept.output.reload()
			r.runs = append(r.runs, kept)
		}
	}
	r.working.Go(func() {
		endLeftovers(interrupted)
		r.saveJournal()
	})
}

// reload fills the tail from the log, which has no colours.
func (o *output) reload() {
	log, err := os.Open(o.path)
	if err != nil {
		return // the command never started
	}
	defer log.Close()
	o.total, _ = log.Seek(0, io.SeekEnd)
	// The end of a log that reached its limit is not the end of the output.
	if o.incomplete = o.total > maxLogFile-readBytes; !o.incomplete {
		o.tail, _ = io.ReadAll(io.NewSectionReader(log, max(0, o.total-tailBytes), tailBytes))
	}
}
