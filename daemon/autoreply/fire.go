package autoreply

import (
	"cmp"
	"encoding/hex"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// fire answers a question whose plan is due.
func (e *Engine) fire(w *waiting) {
	e.mu.Lock()
	due, id := w.plan, w.question.ID
	e.refresh()
	e.assign()
	if due == nil || w.plan != due || !due.due() || !w.question.Open() {
		e.mu.Unlock()
		return
	}
	due.firing = true
	oneShot, before := due.oneShot, e.oneShot.text
	e.mu.Unlock()

	var pending *removal
	var fired bool
	var stuck, err error
	if oneShot {
		pending = e.newRemoval(id, due.rule)
		stuck = pending.stage(before)
	}
	if stuck == nil {
		fired, err = e.queue.AutoReply(id, due.countdown)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if err != nil {
		slog.Error("cannot save an auto-reply", "error", err)
		w.stopped = true
	}
	if oneShot && stuck == nil {
		stuck = pending.finish(fired)
	}
	if stuck != nil {
		e.stuck, w.plan = e.cannotRemove(stuck), nil
	}
	due.firing = false
	if !w.question.Open() {
		e.drop(w)
	}
	e.refresh()
}

// removal deletes a one-shot rule exactly when it fires. The file's next text is
// written beside it under the question's id, then the answer is saved, then one
// rename both deletes the line and ends the removal. After a crash, the question's
// status says whether that rename is still owed.
type removal struct {
	rule   rule
	path   string
	staged string
	// before is the text that the staged file was made from.
	before string
}

const stagedPrefix = "." + OneShotFile + ".firing-"

func (e *Engine) realOneShotPath() string {
	target, _ := filepath.EvalSymlinks(e.path(OneShotFile))
	return cmp.Or(target, e.path(OneShotFile))
}

func (e *Engine) newRemoval(id string, spent rule) *removal {
	path := e.realOneShotPath()
	name := stagedPrefix + hex.EncodeToString([]byte(id)) + "-" + spent.delay.String()
	return &removal{rule: spent, path: path, staged: filepath.Join(filepath.Dir(path), name)}
}

func (r *removal) stage(text string) error {
	r.before = text
	return files.Replace(r.staged, files.EncodeLike(r.path, without(text, r.rule)))
}

func (r *removal) finish(fired bool) error {
	if !fired {
		return os.Remove(r.staged)
	}
	text, err := files.ReadTextIfExists(r.path)
	if err == nil && text == "" {
		return os.Remove(r.staged)
	}
	if err == nil && text != r.before {
		err = r.stage(text)
	}
	if err != nil {
		return err
	}
	return files.Rename(r.staged, r.path)
}

// finishRemovals settles what a crash, or a failure to write, left half done.
func (e *Engine) finishRemovals() error {
	entries, _ := os.ReadDir(filepath.Dir(e.realOneShotPath()))
	for _, entry := range entries {
		name, staged := strings.CutPrefix(entry.Name(), stagedPrefix)
		encodedID, written, _ := strings.Cut(name, "-")
		id, _ := hex.DecodeString(encodedID)
		delay, err := time.ParseDuration(written)
		if !staged || err != nil {
			continue
		}
		asked, err := e.queue.Get(string(id))
		if err != nil && !i18n.HasKey(err, question.ErrUnknown) {
			return e.cannotRemove(err)
		}
		fired := asked != nil && !asked.Open() && asked.Outcome.Status == question.AutoReplied
		spent := rule{delay: delay}
		if fired {
			spent.text = asked.Outcome.Reply.Text
		}
		if err := e.newRemoval(string(id), spent).finish(fired); err != nil {
			return e.cannotRemove(err)
		}
	}
	return nil
}

func (e *Engine) cannotRemove(cause error) error {
	return i18n.NewError("autoreply.stuck", "path", e.path(OneShotFile), "cause", cause)
}
