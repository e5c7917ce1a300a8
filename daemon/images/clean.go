package images

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Questions tell which files are still needed.
type Questions interface {
	Open() []*question.Question
	History(question.Search) (question.Page, error)
}

// Cleaning says what to delete.
type Cleaning struct {
	// OlderThan 0 takes everything that is not needed.
	OlderThan time.Duration
	DryRun    bool
	// keep, if set, spares a project's files up to a greater age; 0 is for ever.
	keep func(project string) time.Duration
}

// Cleaned is what a cleaning deleted, or would have.
type Cleaned struct {
	Count int   `json:"count"`
	Bytes int64 `json:"bytes"`
	// Kept counts the files that were old enough but are still needed.
	Kept  int      `json:"kept"`
	Paths []string `json:"paths,omitempty"`
}

// entry is one folder: an attachment, or the images that one question showed.
type entry struct {
	folder string
	paths  []string // without the prepared forms
	bytes  int64    // with them
	saved  time.Time
}

func (l *Library) entries() []entry {
	var all []entry
	for _, parent := range []string{attachedFolder, shownFolder} {
		folders, _ := os.ReadDir(filepath.Join(l.dir, parent)) // missing until first used
		for _, folder := range folders {
			all = append(all, readEntry(filepath.Join(l.dir, parent, folder.Name())))
		}
	}
	return all
}

func readEntry(folder string) entry {
	e := entry{folder: folder}
	var touched time.Time
	_ = filepath.WalkDir(folder, func(path string, found fs.DirEntry, err error) error {
		if err != nil {
			return nil // deleted meanwhile
		}
		info, err := found.Info()
		switch {
		case err != nil:
		case path == folder:
			touched = info.ModTime()
		case !found.IsDir():
			e.bytes += info.Size()
			if filepath.Dir(path) == folder && !strings.HasSuffix(path, incomingFile) {
				e.paths = append(e.paths, path)
				if info.ModTime().After(e.saved) {
					e.saved = info.ModTime()
				}
			}
		}
		return nil
	})
	if e.saved.IsZero() {
		e.saved = touched
	}
	return e
}

// Usage returns the number of temporary files and the space that they take. It reads the folder.
func (l *Library) Usage() (count int, bytes int64) {
	for _, e := range l.entries() {
		count, bytes = count+len(e.paths), bytes+e.bytes
	}
	return count, bytes
}

// Clean deletes temporary files, except those of an open question, of a draft, or of
// an answer that its agent has yet to collect.
func (l *Library) Clean(how Cleaning) (Cleaned, error) {
	due := slices.DeleteFunc(l.entries(), func(e entry) bool {
		return how.OlderThan > 0 && time.Since(e.saved) < how.OlderThan
	})
	if len(due) == 0 {
		return Cleaned{}, nil
	}
	oldest := slices.MinFunc(due, func(a, b entry) int { return a.saved.Compare(b.saved) })
	uses, err := l.uses(oldest.saved)
	if err != nil {
		return Cleaned{}, err
	}
	var cleaned Cleaned
	for _, e := range due {
		use, named := uses[e.folder]
		if how.keep != nil {
			if keep := how.keep(use.project); keep == 0 || time.Since(e.saved) < keep {
				continue
			}
		}
		// A new file that no question names is on its way into one.
		const onItsWay = time.Minute
		if use.needed || !named && time.Since(e.saved) < onItsWay {
			cleaned.Kept += len(e.paths)
			continue
		}
		if !how.DryRun {
			if failure := l.remove(e.folder); failure != nil {
				err = errors.Join(err, i18n.NewError("images.not_cleaned", "cause", failure))
				continue
			}
		}
		cleaned.Count, cleaned.Bytes = cleaned.Count+len(e.paths), cleaned.Bytes+e.bytes
		cleaned.Paths = append(cleaned.Paths, e.paths...)
	}
	l.changed.Fire()
	return cleaned, err
}

func (l *Library) remove(folder string) error {
	defer l.folders.lock(folder)()
	return os.RemoveAll(folder)
}

// use is what a question makes of a folder.
type use struct {
	project string
	needed  bool
}

// uses covers each folder that a question names. The open questions come first, so
// that one which ends meanwhile is seen at least once.
func (l *Library) uses(since time.Time) (map[string]use, error) {
	uses := map[string]use{}
	note := func(q *question.Question) {
		mark := func(reply question.Reply, need bool) {
			for _, attachment := range reply.Attachments {
				folder := filepath.Dir(attachment.Path)
				uses[folder] = use{q.LocalProject(), need || uses[folder].needed}
			}
		}
		uses[l.shownFolderOf(q.ID)] = use{q.LocalProject(), q.Open()}
		mark(q.Draft, true)
		if !q.Open() {
			mark(q.Outcome.Reply, !q.HandedOver)
		}
		for _, late := range q.Late {
			mark(late, false)
		}
	}
	for _, open := range l.questions.Open() {
		note(open)
	}
	// A draft can gain a file after its question has ended, but hardly a day after.
	since = since.Add(-day)
	for search := (question.Search{Limit: 500}); ; {
		page, err := l.questions.History(search)
		if err != nil {
			return nil, err
		}
		for _, ended := range page.Questions {
			if ended.Outcome.At.Before(since) {
				return uses, nil
			}
			note(ended)
		}
		if search.After = page.Next; page.Next == "" {
			return uses, nil
		}
	}
}
