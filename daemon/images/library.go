// Package images keeps the pictures and files that pass between human and agent.
//
// Each attachment has a folder of its own, attached/ID, with the saved copy and,
// hidden beside it, the forms prepared for the agent. What an agent showed lies in
// shown/QUESTION. The files are the only state, so a restart changes nothing.
package images

import (
	"crypto/rand"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync"

	"traybridge/internal/wake"
)

const (
	attachedFolder = "attached"
	shownFolder    = "shown"
	preparedFolder = ".prepared"
)

// Library is safe for concurrent use.
type Library struct {
	dir       string
	questions Questions
	changed   wake.Signal
	// decoding admits one decoded image at a time: each may take 200 MB.
	decoding sync.Mutex
	folders  folderLocks
}

// New returns the library in dir. It touches no file until it is used.
func New(dir string, questions Questions) *Library {
	return &Library{dir: dir, questions: questions}
}

// Changed returns a channel that closes when files are next added or deleted.
func (l *Library) Changed() <-chan struct{} { return l.changed.Next() }

func (l *Library) newFolder() (string, error) {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	folder := filepath.Join(l.dir, attachedFolder, hex.EncodeToString(id[:]))
	return folder, os.MkdirAll(folder, 0o700)
}

// owns tells our copies from the user's own files, which are never changed, served or deleted.
func (l *Library) owns(path string) bool {
	return path == filepath.Clean(path) && filepath.Dir(filepath.Dir(path)) == filepath.Join(l.dir, attachedFolder)
}

// folderLocks keeps readers out of a folder while its picture is replaced or deleted.
type folderLocks struct {
	mu   sync.Mutex
	held map[string]chan struct{}
}

func (f *folderLocks) lock(folder string) (unlock func()) {
	for {
		f.mu.Lock()
		released, taken := f.held[folder]
		if !taken {
			break
		}
		f.mu.Unlock()
		<-released
	}
	defer f.mu.Unlock()
	if f.held == nil {
		f.held = map[string]chan struct{}{}
	}
	released := make(chan struct{})
	f.held[folder] = released
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.held, folder)
		close(released)
	}
}
