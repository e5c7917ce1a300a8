package config

import (
	"fmt"
	"sync"
	"sync/atomic"

	"traybridge/internal/filewatch"
	"traybridge/internal/wake"
)

// Live follows the settings file. It is safe for concurrent use.
type Live struct {
	File
	watcher *filewatch.Watcher
	changed wake.Signal
	current atomic.Pointer[snapshot]
	loading sync.Mutex
}

type snapshot struct {
	settings *Settings
	text     string
	problem  error
}

// Open loads the file and follows its changes until Close. It cannot fail: see Problem.
func Open(path string) *Live {
	live := &Live{}
	live.File = File{Path: path, saved: live.Reload}
	live.watcher = filewatch.Start([]string{path}, live.Reload)
	live.Reload()
	return live
}

// Get returns the settings in force.
func (l *Live) Get() *Settings { return l.current.Load().settings }

// Problem is what Load would report about the file as it is now, or nil.
func (l *Live) Problem() error { return l.current.Load().problem }

// Changed returns a channel that the next change of Get or Problem closes.
func (l *Live) Changed() <-chan struct{} { return l.changed.Next() }

// Reload reads the file now.
func (l *Live) Reload() {
	l.loading.Lock()
	defer l.loading.Unlock()
	before := l.current.Load()
	settings, text, problem := read(l.Path)
	switch {
	case problem == nil:
		keepAsLastGood(l.Path, text)
		problem = settings.firstWarning()
	case before != nil:
		settings = before.settings
	default:
		settings = lastGood(l.Path)
	}
	if before != nil && before.text == text && fmt.Sprint(before.problem) == fmt.Sprint(problem) {
		return
	}
	l.current.Store(&snapshot{settings, text, problem})
	l.changed.Fire()
}

// Close stops following the file.
func (l *Live) Close() { l.watcher.Close() }
