package dialogs

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"traybridge/internal/i18n"
)

// A journal is a line of JSON with this header, a line with the process id, and
// then a copy of what launch delivers.
type header struct {
	Prompt  Prompt    `json:"prompt"`
	Started time.Time `json:"started"`
}

const journalPattern = "*.journal"

// startJournal returns nil when there can be no journal.
func (d *Dialog) startJournal(folder string) *os.File {
	if folder == "" {
		return nil
	}
	_ = os.MkdirAll(folder, 0o700) // CreateTemp names the cause
	journal, err := os.CreateTemp(folder, journalPattern)
	if err == nil {
		d.journal = journal.Name()
		head := header{d.Prompt, d.Started}
		head.Prompt.Text = ""
		if err = json.NewEncoder(journal).Encode(head); err == nil {
			return journal
		}
		_ = journal.Close()
		d.Forget()
	}
	slog.Warn("this dialog will not outlive the daemon", "error", err)
	return nil
}

// Orphans returns the dialogs that an earlier process left, oldest first, whether
// still on screen or ended since. Call it before opening any in the same folder.
func Orphans(folder string) []*Dialog {
	entries, _ := os.ReadDir(folder)
	var orphans []*Dialog
	for _, entry := range entries {
		if ours, _ := filepath.Match(journalPattern, entry.Name()); !ours {
			continue
		}
		d := &Dialog{journal: filepath.Join(folder, entry.Name())}
		head, pid, _ := readJournal(d.journal)
		if pid == 0 {
			d.Forget()
			continue
		}
		d.Prompt, d.Started = head.Prompt, head.Started
		if running(d.journal) {
			d.PID = pid // otherwise the id may be another program's by now
		}
		orphans = append(orphans, d)
	}
	slices.SortFunc(orphans, func(a, b *Dialog) int { return a.Started.Compare(b.Started) })
	return orphans
}

// readJournal gives no pid for a journal whose dialog never started.
func readJournal(path string) (head header, pid int, printed []byte) {
	head.Prompt.Language = i18n.English
	data, _ := os.ReadFile(path)
	parts := bytes.SplitN(data, []byte{'\n'}, 3)
	if len(parts) < 3 || json.Unmarshal(parts[0], &head) != nil {
		return head, 0, nil
	}
	pid, _ = strconv.Atoi(string(parts[1]))
	return head, pid, parts[2]
}

func (d *Dialog) awaitJournal() (Result, error) {
	awaitEnd(d.journal)
	_, _, printed := readJournal(d.journal)
	at := time.Now()
	if info, err := os.Stat(d.journal); err == nil {
		at = info.ModTime()
	}
	return d.conclude(printed, at)
}
