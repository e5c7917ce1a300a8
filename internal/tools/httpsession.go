package tools

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"traybridge/internal/question"
)

const (
	// sessionRandomChars is the least that rand.Text returns.
	sessionRandomChars = 26
	maxSessionChars    = 512
	rememberedEndings  = 256
)

// httpSession is a session id of the protocol's older era, or "" for none. It holds
// all that is known of its client, RANDOM.NAME, so a session outlives the daemon.
type httpSession string

func newHTTPSession(clientName string) httpSession {
	return httpSession(rand.Text() + "." + base64.RawURLEncoding.EncodeToString([]byte(question.Excerpt(clientName, 80))))
}

func (s httpSession) clientName() (name string, wellFormed bool) {
	random, encoded, found := strings.Cut(string(s), ".")
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	return string(decoded), found && err == nil && len(random) >= sessionRandomChars && len(s) <= maxSessionChars
}

// asker makes each request without a session an asker of its own. Nothing in one
// tells two agents apart, and matching a retry to the wrong one would cross their answers.
func (s httpSession) asker() string {
	if s == "" {
		return "http:" + rand.Text()
	}
	return "http:" + string(s)
}

// introduce tells the library's session, which lasts for one request, who its client is.
func (s httpSession) introduce(ctx context.Context, _ *http.Request) context.Context {
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		name, _ := s.clientName()
		session.SetClientInfo(mcp.Implementation{Name: name})
	}
	return ctx
}

// Generate, Validate and Terminate make a session the library's manager for one
// request, whose session id HTTP.Serve has dealt with.
func (s httpSession) Generate() string             { return string(s) }
func (httpSession) Validate(string) (bool, error)  { return false, nil }
func (httpSession) Terminate(string) (bool, error) { return false, nil }

// endedSessions remembers the latest few sessions that their clients deleted.
type endedSessions struct {
	mu     sync.Mutex
	latest []httpSession
}

func (e *endedSessions) add(session httpSession) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.latest = append(e.latest[max(0, len(e.latest)+1-rememberedEndings):], session)
}

func (e *endedSessions) has(session httpSession) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Contains(e.latest, session)
}
