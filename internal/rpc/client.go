package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/creachadair/jrpc2"

	"traybridge/internal/desktop/environ"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
	"traybridge/internal/version"
)

// Catalogue keys of the errors that callers tell apart.
const (
	ErrNotRunning = "error.not_running"
	errLost       = "error.connection_lost"
	errSilent     = "error.daemon_silent"
)

// patience bounds starting the daemon, and waiting for it to say hello.
const patience = 15 * time.Second

// Client connects on first use, and again after the daemon has gone.
type Client struct {
	// Asker is sent in the Hello.
	Asker string
	// Desktop is offered in the Hello: at first, this process's.
	Desktop map[string]string
	// Daemon is the program to start; empty means traybridge beside this program, else on PATH.
	Daemon string
	// PassVariables names variables that the daemon gets beyond the allow-list.
	PassVariables []string

	dirs paths.Dirs
	// connecting is a lock that a cancelled caller can stop waiting for.
	connecting chan struct{}
	last       atomic.Pointer[connection]
}

type connection struct {
	*jrpc2.Client
	welcome Welcome
	lost    chan struct{}
}

// NewClient does not connect yet.
func NewClient(dirs paths.Dirs) *Client {
	return &Client{Desktop: environ.Desktop(), dirs: dirs, connecting: make(chan struct{}, 1)}
}

// Close drops the connection, if there is one.
func (c *Client) Close() {
	if conn := c.last.Load(); conn != nil {
		_ = conn.Close()
	}
}

// Dial greets a running daemon of any version, and fails with ErrNotRunning if there is none.
func (c *Client) Dial(ctx context.Context) (Welcome, error) {
	conn, err := c.connect(ctx, c.dial)
	if err != nil {
		return Welcome{}, err
	}
	return conn.welcome, nil
}

// Call calls a method, starting the daemon if need be. params and result may be nil.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	conn, err := c.connect(ctx, c.dialOrStart)
	if err != nil {
		return err
	}
	if err := checkProtocol(conn.welcome); err != nil {
		_ = conn.Close() // the next call greets whichever daemon runs by then
		return err
	}
	return conn.call(ctx, method, params, result)
}

// Stop ends a running daemon of any version, and returns once it has let go of its files.
func (c *Client) Stop(ctx context.Context, stop Stop) error {
	conn, err := c.connect(ctx, c.dial)
	if err != nil {
		return err
	}
	ctx, cancel := c.untilHung(ctx, patience-replyGrace)
	defer cancel()
	if err := conn.call(ctx, MethodStop, stop, nil); err != nil && !i18n.HasKey(err, errLost) {
		return err
	}
	select {
	case <-conn.lost:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func checkProtocol(daemon Welcome) error {
	switch {
	case daemon.Protocol < Protocol:
		return i18n.NewError("error.daemon_older", "daemon", daemon.Version, "own", version.Version)
	case daemon.Protocol > Protocol:
		return i18n.NewError("error.daemon_newer", "daemon", daemon.Version, "own", version.Version)
	}
	return nil
}

func (c *Client) connect(ctx context.Context, open func(context.Context) (*connection, error)) (*connection, error) {
	select {
	case c.connecting <- struct{}{}:
		defer func() { <-c.connecting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if conn := c.last.Load(); conn != nil && !conn.IsStopped() {
		return conn, nil
	}
	ctx, cancel := c.untilHung(ctx, patience-replyGrace)
	defer cancel()
	conn, err := open(ctx)
	if err != nil {
		return nil, err
	}
	c.last.Store(conn)
	return conn, nil
}

func (c *Client) dial(ctx context.Context) (*connection, error) {
	socket, err := dial(ctx, c.dirs)
	if err != nil {
		return nil, i18n.NewError(ErrNotRunning, "cause", err)
	}
	if err := checkPeer(socket); err != nil {
		_ = socket.Close()
		return nil, i18n.NewError("error.foreign_daemon", "path", c.dirs.Run, "cause", err)
	}
	conn := &connection{lost: make(chan struct{})}
	// A list of long questions may pass the limit on requests.
	conn.Client = jrpc2.NewClient(newChannel(socket, math.MaxInt32-1), &jrpc2.ClientOptions{
		OnStop: func(*jrpc2.Client, error) { close(conn.lost) },
		OnCancel: func(client *jrpc2.Client, call *jrpc2.Response) {
			_ = client.Notify(context.Background(), methodCancel, []string{call.ID()})
		},
	})
	hello := Hello{Protocol: Protocol, Asker: c.Asker, Desktop: c.Desktop}
	if err := conn.call(ctx, MethodHello, hello, &conn.welcome); err != nil {
		_ = conn.Close()
		if i18n.HasKey(err, errLost) {
			err = i18n.NewError(ErrNotRunning, "cause", err) // it was on its way out
		}
		return nil, err
	}
	return conn, nil
}

func (conn *connection) call(ctx context.Context, method string, params, result any) error {
	if params != nil {
		const envelopeBytes = 256
		encoded, err := json.Marshal(params)
		if err != nil {
			return err
		}
		if len(encoded) > question.MaxMessageBytes-envelopeBytes {
			return i18n.NewError("limit.message")
		}
		params = json.RawMessage(encoded)
	}
	response, err := conn.Call(ctx, method, params)
	wire, _ := errors.AsType[*jrpc2.Error](err)
	switch {
	case err == nil && result != nil:
		return response.UnmarshalResult(result)
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case wire != nil && wire.Code == refusal:
		return decodeError(wire)
	case wire != nil && wire.Code == jrpc2.MethodNotFound:
		return i18n.NewError("error.daemon_older", "daemon", conn.welcome.Version, "own", version.Version)
	}
	_ = conn.Close()
	return i18n.NewError(errLost, "cause", err)
}
