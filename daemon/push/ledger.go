package push

import (
	"log/slog"
	"strings"

	"traybridge/internal/files"
	"traybridge/internal/question"
)

// ledger is the open questions that one service has been given, kept in a file so
// that a restart does not push them again.
type ledger struct {
	path string
	ids  map[string]bool // nil until first needed
}

func (l *ledger) has(id string) bool {
	if l.ids == nil {
		l.load()
	}
	return l.ids[id]
}

func (l *ledger) load() {
	text, err := files.ReadTextIfExists(l.path)
	if err != nil {
		slog.Warn("cannot read which questions were pushed", "error", err)
	}
	l.ids = map[string]bool{}
	for id := range strings.FieldsSeq(text) {
		l.ids[id] = true
	}
}

// add also forgets the questions that are no longer open.
func (l *ledger) add(id string, open []*question.Question) {
	kept := map[string]bool{}
	var text strings.Builder
	for _, asked := range open {
		if asked.ID == id || l.has(asked.ID) {
			kept[asked.ID] = true
			text.WriteString(asked.ID + "\n")
		}
	}
	l.ids = kept
	if err := files.Replace(l.path, []byte(text.String())); err != nil {
		slog.Warn("cannot note that a question was pushed", "error", err)
	}
}
