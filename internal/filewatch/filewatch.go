// Package filewatch tells when files that people edit have been saved, without polling.
package filewatch

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle lets the writes of one save finish.
	settle = 40 * time.Millisecond
	// vanished is how long a file may be empty or missing in the middle of a save.
	vanished = 1500 * time.Millisecond
	maxLinks = 16
)

// Watcher follows files by name. It watches their folders, because most editors
// save by replacing the file.
type Watcher struct {
	events *fsnotify.Watcher
	paths  []string
	saved  func()
	done   chan struct{}
	// names holds every name that leads to a file: its own, its links' and their folders'.
	names []string
	// filled says which paths had content at the last report.
	filled []bool
}

// Start calls saved, from one goroutine, after any of the files changed. Where the
// system refuses to watch, it logs that and never calls.
func Start(paths []string, saved func()) *Watcher {
	w := &Watcher{paths: paths, saved: saved, done: make(chan struct{})}
	var err error
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		slog.Warn("edits by hand will need a restart", "files", paths, "error", err)
		return w
	}
	w.follow()
	w.filled = w.contents()
	go w.run()
	return w
}

// Close returns once no call of saved is running.
func (w *Watcher) Close() {
	if w.events != nil {
		_ = w.events.Close()
		<-w.done
	}
}

func (w *Watcher) run() {
	defer close(w.done)
	var due <-chan time.Time
	waited := false
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if slices.Contains(w.names, filepath.Clean(event.Name)) {
				due, waited = time.After(settle), false
			}
		case _, open := <-w.events.Errors: // whatever the error, events may have been dropped
			if !open {
				return
			}
			due = time.After(settle)
		case <-due:
			w.follow()
			filled := w.contents()
			if !waited && emptied(w.filled, filled) {
				due, waited = time.After(vanished), true
				continue
			}
			due, w.filled = nil, filled
			w.saved()
		}
	}
}

func (w *Watcher) contents() []bool {
	filled := make([]bool, len(w.paths))
	for i, path := range w.paths {
		info, err := os.Stat(path)
		filled[i] = err == nil && info.Size() > 0
	}
	return filled
}

func emptied(before, after []bool) bool {
	for i := range before {
		if before[i] && !after[i] {
			return true
		}
	}
	return false
}

// follow watches the folder of each file, and of each symlink on the way to it.
func (w *Watcher) follow() {
	w.names = nil
	for _, path := range w.paths {
		for range maxLinks {
			folder := w.watchFolderOf(path)
			target, err := os.Readlink(path)
			if err != nil {
				break
			}
			if path = target; !filepath.IsAbs(target) {
				path = filepath.Join(folder, target)
			}
		}
	}
}

// watchFolderOf climbs to a folder that exists, so that a deleted one is seen coming back.
func (w *Watcher) watchFolderOf(path string) string {
	for {
		parent := filepath.Dir(path)
		folder, err := filepath.EvalSymlinks(parent)
		if err == nil {
			w.names = append(w.names, folder, filepath.Join(folder, filepath.Base(path)))
			if err := w.events.Add(folder); err != nil {
				slog.Warn("cannot watch a folder", "path", folder, "error", err)
			}
		}
		if err == nil || parent == path {
			return folder
		}
		path = parent
	}
}
