package inbox

import (
	"maps"
	"reflect"
	"slices"

	"traybridge/config"
	"traybridge/internal/question"
	"traybridge/internal/web"
)

const (
	// maxWatched is the question on screen and a few whose answers are on their way.
	maxWatched = 16
	// maxAheadBytes keeps the rendering of a long question from holding up a draft.
	maxAheadBytes = 16 << 10
)

// known is what a window has been told, so that it is sent only what is new.
type known struct {
	settings *config.Settings
	problem  error
	open     []*question.Question
	rows     map[string]listed
	watched  map[string]*watched
}

type listed struct {
	source *question.Question
	row    row
}

type watched struct {
	state    state
	settings *config.Settings
}

func (k *known) watch(ids []string) {
	// All are told afresh: the page may have dropped what it knew.
	k.watched = map[string]*watched{}
	for _, id := range ids[:min(len(ids), maxWatched)] {
		k.watched[id] = &watched{}
	}
}

// catchUp sends states before the list, so that a window knows how a question ended when its row goes.
func (w *window) catchUp() {
	live := w.server.parts.Settings
	settings, problem, open := live.Get(), live.Problem(), w.server.parts.Queue.Open()
	if settings != w.known.settings || !reflect.DeepEqual(problem, w.known.problem) {
		w.known.settings, w.known.problem = settings, problem
		w.tell(message{"type": "settings", "settings": pageSettings(settings), "problem": web.Describe(problem)})
	}
	for id, told := range w.known.watched {
		w.sendState(id, told)
	}
	if w.known.rows == nil || !slices.Equal(open, w.known.open) {
		w.sendList(open)
	}
}

func (w *window) sendState(id string, told *watched) {
	q, err := w.server.parts.Queue.Get(id)
	if err != nil {
		delete(w.known.watched, id)
		w.tell(message{"type": "gone", "id": id, "error": web.Describe(err)})
		return
	}
	news := message{}
	if current := stateOf(q); !reflect.DeepEqual(current, told.state) {
		told.state, news["state"] = current, current
	}
	if told.settings != w.known.settings {
		told.settings, news["settings"] = w.known.settings, pageSettings(w.known.settings.For(q.LocalProject()))
	}
	if len(news) > 0 {
		news["type"], news["id"] = "question", id
		w.tell(news)
	}
}

func (w *window) sendList(open []*question.Question) {
	whole := w.known.rows == nil
	before, after := w.known.rows, make(map[string]listed, len(open))
	changed := []row{}
	var first *question.Question
	for _, q := range open {
		if !q.Announced() {
			continue
		}
		entry := before[q.ID]
		if entry.source == nil && (first == nil || (q.AgentWaiting() && !first.AgentWaiting())) {
			first = q
		}
		if entry.source != q {
			next := rowOf(q, entry.row.Excerpt)
			if next != entry.row {
				changed = append(changed, next)
			}
			entry = listed{q, next}
		}
		after[q.ID] = entry
		delete(before, q.ID)
	}
	w.known.open, w.known.rows = open, after
	if whole || len(changed)+len(before) > 0 {
		removed := slices.AppendSeq([]string{}, maps.Keys(before))
		w.tell(message{"type": "list", "whole": whole, "changed": changed, "removed": removed, "ahead": w.ahead(first)})
	}
}

// ahead is the new question that the window is likely to show, so that it can in the very next frame.
func (w *window) ahead(q *question.Question) message {
	if q == nil || len(q.Summary) > maxAheadBytes {
		return nil
	}
	return message{"question": w.server.detailWithTurns(q), "state": stateOf(q), "settings": pageSettings(w.known.settings.For(q.LocalProject()))}
}
