package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"traybridge/internal/tidy"
)

// HTTP carries MCP over streamable HTTP, in both eras of the protocol. The library
// does the framing; this adds who is asking, and whether a result reached them.
type HTTP struct {
	server *server.MCPServer
	ended  endedSessions

	mu       sync.Mutex
	inFlight map[httpCall]*httpRunning
}

type httpCall struct {
	session httpSession
	id      string
}

type httpRunning struct {
	cancel context.CancelFunc
	// concluded: only writing the result and settling remain before done.
	concluded atomic.Bool
	done      <-chan struct{}
}

type askerKey struct{}

// NewHTTP returns the transport, for callers that are already authenticated.
func NewHTTP(backend Backend) *HTTP {
	return &HTTP{
		server:   NewServer(backend, Options{Asker: func(ctx context.Context) string { return ctx.Value(askerKey{}).(string) }}),
		inFlight: map[httpCall]*httpRunning{},
	}
}

// Serve answers one request, whose body has been read.
func (h *HTTP) Serve(w http.ResponseWriter, r *http.Request, body []byte) {
	body = bytes.TrimPrefix(body, []byte("\ufeff")) // as PowerShell sends a file
	var message envelope
	_ = json.Unmarshal(body, &message) // the server reports what is wrong
	session, valid := h.sessionOf(r, message.Method, body)
	switch {
	case r.Method != http.MethodPost && (r.Method != http.MethodDelete || session == ""):
		// No stream to GET: the server says nothing unasked.
		w.Header().Set("Allow", http.MethodPost)
		w.WriteHeader(http.StatusMethodNotAllowed)
	case !valid:
		http.Error(w, "This session has ended. Start a new one.", http.StatusNotFound)
	case r.Method == http.MethodDelete:
		h.ended.add(session)
		h.cancel(func(call httpCall) bool { return call.session == session })
	case message.Method == mcp.MethodNotificationCancelled:
		// Without a session the id could be any agent's, so only a closed connection cancels.
		h.cancel(func(call httpCall) bool { return call == httpCall{session, string(message.Params.RequestID)} })
		w.WriteHeader(http.StatusAccepted)
	default:
		h.handle(w, r, body, httpCall{session, string(message.ID)})
	}
}

func (h *HTTP) sessionOf(r *http.Request, method mcp.MCPMethod, body []byte) (session httpSession, valid bool) {
	switch {
	case mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)):
		return "", true
	case method == mcp.MethodInitialize:
		var initialize mcp.InitializeRequest
		_ = json.Unmarshal(body, &initialize) // the server reports what is wrong
		return newHTTPSession(initialize.Params.ClientInfo.Name), true
	}
	session = httpSession(r.Header.Get(server.HeaderKeySessionID))
	_, wellFormed := session.clientName()
	return session, session == "" || (wellFormed && !h.ended.has(session))
}

func (h *HTTP) handle(w http.ResponseWriter, r *http.Request, body []byte, call httpCall) {
	defer tidy.Soon()
	alive, cancel := context.WithCancel(r.Context())
	defer cancel()
	running := &httpRunning{cancel: cancel, done: alive.Done()}
	defer h.track(alive, call, running)()

	response := &httpResponse{ResponseWriter: w, alive: alive}
	settle := func(bool) {}
	ctx := context.WithValue(context.WithValue(alive, askerKey{}, call.session.asker()), exchangeKey{}, &exchange{
		alive: alive, progress: response.progress,
		conclude: func(f func(bool)) {
			settle = f
			running.concluded.Store(true)
		},
	})
	// Nothing of a session is kept between its requests, so there is nothing to sweep.
	defer h.server.UnregisterSession(ctx, string(call.session))
	server.NewStreamableHTTPServer(h.server, server.WithSessionIdManager(call.session), server.WithHTTPContextFunc(call.session.introduce)).
		Handle(response, &server.HTTPRequest{Method: r.Method, URL: r.URL, Header: r.Header, Body: body, Context: ctx})
	settle(response.finish())
}

// track first lets the session's finished calls settle: a client that has read a
// result and repeats its arguments at once must find that call over.
func (h *HTTP) track(ctx context.Context, call httpCall, running *httpRunning) (untrack func()) {
	if call.session == "" || call.id == "" {
		return func() {}
	}
	for _, other := range h.matching(func(other httpCall) bool { return other.session == call.session }) {
		if other.concluded.Load() {
			select {
			case <-other.done:
			case <-ctx.Done():
			}
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.inFlight[call] != nil { // the library refuses an id in use
		return func() {}
	}
	h.inFlight[call] = running
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.inFlight, call)
	}
}

func (h *HTTP) matching(matches func(httpCall) bool) (found []*httpRunning) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for call, running := range h.inFlight {
		if matches(call) {
			found = append(found, running)
		}
	}
	return found
}

func (h *HTTP) cancel(matches func(httpCall) bool) {
	for _, running := range h.matching(matches) {
		running.cancel()
	}
}
