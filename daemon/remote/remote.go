// Package remote is the listener for whatever is not at this desk: MCP over HTTP
// for agents, and one answer page per question for phones.
package remote

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
	"traybridge/internal/tools"
	"traybridge/internal/wake"
)

// An address may be taken for a moment, or belong to a VPN that comes up after login.
const (
	firstRetry = time.Second
	maxRetry   = time.Minute
)

// Queue is what the answer page does with questions.
type Queue interface {
	Get(id string) (*question.Question, error)
	Answer(id string, reply question.Reply) (*question.Question, error)
	Finish(id string, unsent question.Reply) (*question.Question, error)
	Dismiss(id string, unsent question.Reply) (*question.Question, error)
	EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error)
}

// Images keeps what a phone attaches, and has those of an agent's images that need no download.
type Images interface {
	Attach(name string, content io.Reader) (question.Attachment, error)
	Discard(question.Attachment) error
	Offline(*question.Request) (names []string)
	ServeOffline(w http.ResponseWriter, r *http.Request, request *question.Request, index int)
}

// Parts are what a Server needs of the daemon.
type Parts struct {
	Settings interface {
		Get() *config.Settings
		Changed() <-chan struct{}
	}
	Queue Queue
	// Backend is the view for remote callers.
	Backend tools.Backend
	Images  Images
	// Stylesheet returns the inbox's.
	Stylesheet func() []byte
	// KeyFile keeps the generated API key.
	KeyFile string
	// KeyGenerated is told the key when it is first made.
	KeyGenerated func(key string)
	// Notice tells the user that the listener is down.
	Notice func(title, body string)
}

// Server follows the settings: it starts, moves, changes its key and stops with them.
type Server struct {
	parts   Parts
	handler func() http.Handler
	changed wake.Signal

	mu      sync.Mutex
	tried   binding
	current *listener
	problem error
	stopped bool
}

// New returns a Server that does nothing until Listen.
func New(parts Parts) *Server {
	s := &Server{parts: parts}
	s.handler = sync.OnceValue(s.routes)
	return s
}

// Listen makes the first attempt, if the settings ask for a listener. Run tries again after an error.
func (s *Server) Listen() error { return s.apply(false) }

// Run follows the settings until ctx ends, then stops listening.
func (s *Server) Run(ctx context.Context) {
	defer s.stop()
	var told string
	delay := firstRetry
	for {
		changed := s.parts.Settings.Changed()
		var retry <-chan time.Time
		if err := s.apply(true); err == nil {
			told, delay = "", firstRetry
		} else {
			retry, delay = time.After(delay), min(2*delay, maxRetry)
			if told != err.Error() {
				told = err.Error()
				s.report(err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
			delay = firstRetry
		case <-retry:
		}
	}
}

func (s *Server) report(err error) {
	slog.Error("the remote listener is down", "error", err)
	language := s.parts.Settings.Get().Lang()
	s.parts.Notice(language.T("remote.down"), language.Describe(err))
}

// apply replaces the listener when its settings have changed, which also cuts off the
// calls that an old key let in. With retry, it does so after a failure too.
func (s *Server) apply(retry bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings := s.parts.Settings.Get().Remote
	wanted := binding{address: settings.Listen, certFile: settings.TLSCert, keyFile: settings.TLSKey, apiKey: settings.APIKey}
	if !s.stopped && (wanted != s.tried || (retry && s.problem != nil)) {
		s.replace(wanted)
	}
	return s.problem
}

// replace needs s.mu held.
func (s *Server) replace(wanted binding) {
	defer s.changed.Fire()
	if s.current != nil {
		s.current.close()
	}
	s.tried, s.current, s.problem = wanted, nil, nil
	if wanted.address != "" {
		s.current, s.problem = s.listen(wanted)
	}
}

func (s *Server) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.replace(binding{})
}

// state is never behind the settings, so a push that one edit sets off has that edit's link.
func (s *Server) state() (*listener, error) {
	_ = s.apply(false) // read below, together with the listener
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current, s.problem
}

// Changed returns a channel that closes when the listener is next replaced.
func (s *Server) Changed() <-chan struct{} { return s.changed.Next() }
