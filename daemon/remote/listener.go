package remote

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"time"

	"traybridge/internal/i18n"
)

// closeGrace is for the results that are being written when a listener closes.
const closeGrace = 500 * time.Millisecond

// binding is the settings that take a new listener to change.
type binding struct{ address, certFile, keyFile, apiKey string }

func (b binding) encrypted() bool { return b.certFile != "" || b.keyFile != "" }

// listener is one binding, being served.
type listener struct {
	binding
	bound *net.TCPAddr
	// key is the API key in force: the setting, or else the generated one.
	key    string
	socket net.Listener
	server *http.Server
	// open ends first, so that waiting calls can return their question's id.
	open context.Context
	shut context.CancelFunc
}

type listenerKey struct{}

// listenerOf returns the listener that accepted a request.
func listenerOf(ctx context.Context) *listener { return ctx.Value(listenerKey{}).(*listener) }

func (s *Server) listen(wanted binding) (*listener, error) {
	l := &listener{binding: wanted}
	l.server = &http.Server{
		Handler:           s.handler(),
		BaseContext:       func(net.Listener) context.Context { return context.WithValue(context.Background(), listenerKey{}, l) },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		// Failed handshakes are any passer-by's to cause, so they stay out of the usual log.
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	if wanted.encrypted() {
		certificate, err := loadCertificate(wanted.certFile, wanted.keyFile)
		if err != nil {
			return nil, err
		}
		l.server.TLSConfig = &tls.Config{GetCertificate: certificate.get}
	}
	socket, err := net.Listen("tcp", wanted.address)
	if err != nil {
		return nil, i18n.NewError("remote.cannot_listen", "address", wanted.address, "cause", err)
	}
	if l.key, err = s.keyFor(wanted.apiKey); err != nil {
		_ = socket.Close()
		return nil, err
	}
	l.socket, l.bound = socket, socket.Addr().(*net.TCPAddr)
	l.open, l.shut = context.WithCancel(context.Background())
	go l.serve()
	return l, nil
}

func (l *listener) serve() {
	if l.encrypted() {
		_ = l.server.ServeTLS(l.socket, "", "") // ends with close
	} else {
		_ = l.server.Serve(l.socket)
	}
}

func (l *listener) close() {
	l.shut()
	ctx, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_ = l.server.Shutdown(ctx)
	_ = l.server.Close()
	_ = l.socket.Close() // in case serve has yet to start: the next listener may want the port at once
}
