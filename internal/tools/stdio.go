package tools

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"traybridge/internal/i18n"
	"traybridge/internal/lines"
	"traybridge/internal/question"
)

// drainFor lets quick calls finish after the end of input, as in `cat calls | mcp-shim`.
const drainFor = time.Second

// stdio carries MCP on two streams. The library's own transport hangs on a sixth
// blocked call, answers cancelled requests, lets progress follow a result, has no
// limit on a line, and cannot say whether a result was written.
type stdio struct {
	server    *server.MCPServer
	afterCall func()
	calls     sync.WaitGroup

	// mu orders writes, cancels and new requests against each other.
	mu       sync.Mutex
	out      io.Writer
	inFlight map[string]*inFlight
}

type inFlight struct {
	cancel   context.CancelFunc
	blocking bool
}

// envelope is the part of a message that the transport acts on.
type envelope struct {
	ID     json.RawMessage `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
	Params struct {
		Name      string          `json:"name"`
		RequestID json.RawMessage `json:"requestId"`
	} `json:"params"`
}

// ServeStdio serves until the input ends or ctx does. afterCall runs as each tool call ends.
func ServeStdio(ctx context.Context, mcpServer *server.MCPServer, in io.Reader, out io.Writer, afterCall func()) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	session := server.NewInProcessSession("stdio", nil)
	if err := mcpServer.RegisterSession(ctx, session); err != nil {
		return err
	}
	s := &stdio{server: mcpServer, afterCall: afterCall, out: out, inFlight: map[string]*inFlight{}}
	go s.forward(ctx, session.ClientNotifications())

	done := make(chan error, 1)
	go func() { done <- s.read(mcpServer.WithContext(ctx, session), bufio.NewReader(in)) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (s *stdio) forward(ctx context.Context, notifications <-chan mcp.JSONRPCNotification) {
	for {
		select {
		case notification := <-notifications:
			s.send(ctx, notification)
		case <-ctx.Done():
			return
		}
	}
}

func (s *stdio) read(ctx context.Context, in *bufio.Reader) error {
	for {
		line, err := lines.Read(in, question.MaxMessageBytes)
		tooLong, _ := errors.AsType[*lines.TooLongError](err)
		switch {
		case tooLong != nil:
			s.refuse(ctx, idOfOversized(tooLong), explain(i18n.NewError("limit.message")))
		case errors.Is(err, io.EOF):
			s.drain()
			return nil
		case err != nil:
			return err
		default:
			// PowerShell starts a pipe with a byte order mark.
			if line = bytes.Trim(line, " \t\r\n\ufeff"); len(line) > 0 {
				s.dispatch(ctx, line)
			}
		}
	}
}

func (s *stdio) dispatch(ctx context.Context, line []byte) {
	var message envelope
	_ = json.Unmarshal(line, &message) // the server reports what is wrong
	switch {
	case message.Method == "notifications/cancelled":
		s.mu.Lock()
		defer s.mu.Unlock()
		if call := s.inFlight[string(message.Params.RequestID)]; call != nil {
			call.cancel()
		}
	case message.ID != nil && (message.Method == mcp.MethodToolsCall || message.Method == mcp.MethodResourcesRead ||
		message.Method == mcp.MethodSubscriptionsListen):
		s.start(ctx, message, line)
	default:
		if response := s.server.HandleMessage(ctx, line); response != nil {
			s.send(ctx, response)
		}
	}
}

// start runs a request that may take long.
func (s *stdio) start(ctx context.Context, message envelope, line []byte) {
	id := string(message.ID)
	alive, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	_, taken := s.inFlight[id]
	if !taken {
		s.inFlight[id] = &inFlight{cancel, message.Params.Name == FeedbackTool || message.Method == mcp.MethodSubscriptionsListen}
	}
	s.mu.Unlock()
	if taken {
		cancel()
		s.refuse(ctx, nil, "Request id "+id+" is in use by a running request.")
		return
	}

	settle := func(bool) {}
	running := context.WithValue(alive, exchangeKey{}, &exchange{
		alive:    alive,
		conclude: func(f func(bool)) { settle = f },
		progress: func(params map[string]any) {
			s.send(alive, map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "method": progressMethod, "params": params})
		},
	})
	s.calls.Go(func() {
		defer s.afterCall()
		defer cancel()
		response := s.server.HandleMessage(running, line)
		// The client's next request waits for this lock, so it finds this one settled.
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.inFlight, id)
		settle(response != nil && s.write(alive, response))
	})
}

// drain cancels the waits at once, since an answer must not go to a client that has left.
func (s *stdio) drain() {
	s.mu.Lock()
	for _, call := range s.inFlight {
		if call.blocking {
			call.cancel()
		}
	}
	s.mu.Unlock()
	drained := make(chan struct{})
	go func() {
		s.calls.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-time.After(drainFor):
	}
}

func (s *stdio) send(ctx context.Context, message any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.write(ctx, message)
}

// write writes nothing for a cancelled request. s.mu is held.
func (s *stdio) write(ctx context.Context, message any) bool {
	return ctx.Err() == nil && json.NewEncoder(s.out).Encode(message) == nil
}

func (s *stdio) refuse(ctx context.Context, id json.RawMessage, why string) {
	s.send(ctx, map[string]any{
		"jsonrpc": mcp.JSONRPC_VERSION, "id": id, "error": map[string]any{"code": mcp.INVALID_REQUEST, "message": why},
	})
}

// idOfOversized finds the id, which clients put before or after the parameters, so
// that the refusal ends the right call.
func idOfOversized(line *lines.TooLongError) json.RawMessage {
	const id, other = `"id"\s*:\s*(-?\d+|"[^"\\]*")\s*`, `"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`
	if match := regexp.MustCompile(`^\s*\{\s*(?:` + other + `,\s*)*` + id).FindSubmatch(line.Head); match != nil {
		return match[1]
	}
	if match := regexp.MustCompile(id + `(?:,\s*` + other + `)*\}\s*$`).FindSubmatch(line.Tail); match != nil {
		return match[1]
	}
	return nil
}
