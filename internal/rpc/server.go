package rpc

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"net"
	"sync"
	"time"

	"github.com/creachadair/jrpc2"
	"github.com/creachadair/jrpc2/handler"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
	"traybridge/internal/tidy"
)

// Server is the daemon's end.
type Server struct {
	// Greet answers each Hello.
	Greet func(Hello) Welcome
	// Farewell runs when a client that named an asker has gone and its calls have returned.
	Farewell func(asker string)

	listener net.Listener
	methods  handler.Map
	closing  context.Context
	close    context.CancelFunc
	clients  sync.WaitGroup
}

// Listen replaces a stale socket, so only the holder of the lock may call it.
// Clients that connect wait until Serve.
func Listen(dirs paths.Dirs) (*Server, error) {
	listener, err := listen(dirs)
	if err != nil {
		return nil, i18n.NewError("error.listen", "path", dirs.Run, "cause", err)
	}
	s := &Server{listener: listener, methods: handler.Map{}}
	s.closing, s.close = context.WithCancel(context.Background())
	return s, nil
}

// Handle adds a method before Serve. fn takes a context and optionally a parameter
// struct, and returns an error, optionally after a result.
func (s *Server) Handle(method string, fn any) {
	call := handler.New(fn)
	s.methods[method] = func(ctx context.Context, request *jrpc2.Request) (any, error) {
		defer tidy.Soon()
		result, err := call(ctx, request)
		if err != nil {
			return nil, encodeError(err)
		}
		return result, nil
	}
}

// Serve accepts clients in the background until Close.
func (s *Server) Serve() {
	s.clients.Go(func() {
		for {
			conn, err := s.listener.Accept()
			switch {
			case s.closing.Err() != nil || errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				slog.Warn("cannot accept a client", "error", err)
				time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
			default:
				s.clients.Go(func() { s.serveClient(conn) })
			}
		}
	})
}

// StopListening frees the socket for a successor. Connected clients stay.
func (s *Server) StopListening() { _ = s.listener.Close() }

// Close disconnects everyone and waits for their calls to return.
func (s *Server) Close() {
	s.close()
	s.StopListening()
	s.clients.Wait()
}

func (s *Server) serveClient(conn net.Conn) {
	defer conn.Close()
	if err := checkPeer(conn); err != nil {
		slog.Warn("refused a client", "error", err)
		return
	}
	defer context.AfterFunc(s.closing, func() { _ = conn.Close() })()
	client := &session{server: s}
	// By default two waiting calls would starve the connection, cancels included.
	options := &jrpc2.ServerOptions{Concurrency: math.MaxInt32, DisableBuiltin: true}
	_ = jrpc2.NewServer(client, options).Start(newChannel(conn, question.MaxMessageBytes)).Wait()
	if client.asker != "" {
		s.Farewell(client.asker)
	}
}

// session is one client's view of the methods.
type session struct {
	server *Server
	asker  string
}

func (c *session) Assign(_ context.Context, method string) jrpc2.Handler {
	switch method {
	case MethodHello:
		return handler.New(func(_ context.Context, hello Hello) Welcome {
			c.asker = hello.Asker
			return c.server.Greet(hello)
		})
	case methodCancel:
		return handler.New(func(ctx context.Context, ids [1]string) error {
			jrpc2.ServerFromContext(ctx).CancelRequest(ids[0])
			return nil
		})
	default:
		return c.server.methods[method]
	}
}
