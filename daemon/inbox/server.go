// Package inbox serves the answer window on loopback: the page, its live
// connection, the history and the settings.
package inbox

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
	"traybridge/internal/wake"
	"traybridge/internal/web"
)

// Queue is what the inbox needs of the queue.
type Queue interface {
	Changed() <-chan struct{}
	Open() []*question.Question
	Get(id string) (*question.Question, error)
	Current(stored *question.Question) *question.Question
	EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error)
	Answer(id string, reply question.Reply) (*question.Question, error)
	Finish(id string, unsent question.Reply) (*question.Question, error)
	Dismiss(id string, unsent question.Reply) (*question.Question, error)
}

// History is what the inbox needs of the store.
type History interface {
	History(question.Search) (question.Page, error)
	EarlierTurns(q *question.Question, limit int) ([]*question.Question, error)
	OldestEnd() (time.Time, error)
	Prune(before time.Time) error
}

// Parts are what a Server is made of.
type Parts struct {
	Queue    Queue
	History  History
	Settings *config.Live
	// StateFile keeps the port and the secret from one daemon to the next.
	StateFile    string
	ClearHistory func() error
}

// Feed sends a feature's live state to one window until ctx ends. send blocks while
// the window is slow. A window that reconnects starts its feeds afresh.
type Feed = func(ctx context.Context, argument string, send func(any) error) error

// Server is safe for concurrent use.
type Server struct {
	parts   Parts
	api     *http.ServeMux
	feeds   sync.Map // name → Feed
	keys    keys
	site    site
	screen  screen
	changed wake.Signal

	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	windows []*window // the one last used comes last
}

// New returns a server that listens once Start or SignInURL gives it a reason to.
func New(parts Parts) *Server {
	s := &Server{parts: parts, api: http.NewServeMux()}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.recall()
	s.Mount("GET /api/live", http.HandlerFunc(s.serveWindow))
	s.Mount("GET /api/questions/{id}", web.JSON(s.getQuestion))
	s.Mount("GET /api/questions/{id}/turns", web.JSON(s.getTurns))
	s.Mount("GET /api/icon", http.HandlerFunc(s.serveIcon))
	s.Mount("GET /api/history", web.JSON(s.getHistory))
	s.Mount("DELETE /api/history", web.JSON(s.clearHistory))
	s.Mount("GET /api/history/export", http.HandlerFunc(s.exportHistory))
	s.Mount("GET /api/settings", web.JSON(s.getSettings))
	s.Mount("POST /api/settings", web.JSON(s.setSetting))
	s.Mount("GET /api/folder", web.JSON(findFolder))
	s.Feed("history", s.feedHistory)
	return s
}

// Mount serves a feature's routes to signed-in windows only. pattern is as for
// http.ServeMux, with a path under /api/.
func (s *Server) Mount(pattern string, handler http.Handler) {
	if !strings.Contains(pattern, apiPrefix) {
		panic("inbox: " + pattern + " is not under " + apiPrefix)
	}
	s.api.Handle(pattern, handler)
}

// Feed lets windows subscribe to a feature's live state by name.
func (s *Server) Feed(name string, feed Feed) { s.feeds.Store(name, feed) }

// Close disconnects the windows, which stay open and wait for the next daemon.
func (s *Server) Close() {
	s.cancel()
	s.site.close()
}
