package runner

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"traybridge/config"
)

const (
	commandsKept = 30
	foldersKept  = 100
	// Logs that an agent may still read are kept this long, and up to this much together.
	logsKeptFor  = 7 * 24 * time.Hour
	logBytesKept = 512 << 20
)

// history is the file of commands that the human typed, newest first, for each folder.
type history struct {
	mu   sync.Mutex
	path string
}

type folderHistory struct {
	Folder   string   `json:"folder"`
	Commands []string `json:"commands"`
}

// take returns one folder's commands, and the history of all others.
func (h *history) take(folder string) (commands []string, others []folderHistory) {
	data, _ := os.ReadFile(h.path)
	_ = json.Unmarshal(data, &others) // an unreadable history counts as none
	folders := make([]string, len(others))
	for i, each := range others {
		folders[i] = each.Folder
	}
	at := config.FindFolder(folder, folders)
	if at < 0 {
		return []string{}, others
	}
	commands = others[at].Commands
	return commands, slices.Delete(others, at, at+1)
}

func (h *history) add(folder, command string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	commands, all := h.take(folder)
	commands = slices.Insert(slices.DeleteFunc(commands, func(old string) bool { return old == command }), 0, command)
	all = slices.Insert(all, 0, folderHistory{filepath.Clean(folder), commands[:min(len(commands), commandsKept)]})
	if err := saveJSON(h.path, all[:min(len(all), foldersKept)]); err != nil {
		slog.Warn("cannot save the command history", "error", err)
	}
}

// History returns the commands that the human ran in a folder, newest first.
func (r *Runner) History(folder string) []string {
	r.history.mu.Lock()
	defer r.history.mu.Unlock()
	commands, _ := r.history.take(folder)
	return commands
}

// Forget deletes the command history, and the logs of all runs that are over.
func (r *Runner) Forget() error {
	r.history.mu.Lock()
	defer r.history.mu.Unlock()
	r.saveJournal()
	err := os.RemoveAll(r.history.path)
	for _, path := range r.oldLogs() {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

func (r *Runner) pruneLogs() {
	var size int64
	for _, path := range slices.Backward(r.oldLogs()) {
		if info, err := os.Stat(path); err == nil {
			if size += info.Size(); size > logBytesKept || time.Since(info.ModTime()) > logsKeptFor {
				_ = os.Remove(path) // tried again before the next run
			}
		}
	}
}

// oldLogs lists the logs that no run holds, oldest first.
func (r *Runner) oldLogs() (paths []string) {
	entries, _ := os.ReadDir(r.dir)
	runs := r.Runs()
	for _, entry := range entries {
		path := filepath.Join(r.dir, entry.Name())
		if strings.HasSuffix(path, ".log") && !slices.ContainsFunc(runs, func(held Status) bool { return held.LogPath == path }) {
			paths = append(paths, path)
		}
	}
	return paths
}
