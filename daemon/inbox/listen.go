package inbox

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Free ports are picked below the range that systems lend to outgoing connections,
// one of which could hold the kept port when the next daemon starts.
const firstPort, portCount = 20000, 12000

// kept is what one daemon leaves the next, so that an open window carries on.
type kept struct {
	Port   int    `json:"port"`
	Secret string `json:"secret"`
	// Watched is true while a window is connected.
	Watched bool `json:"watched,omitempty"`
}

// site is the listener, which follows the setting inbox.port.
type site struct {
	mu      sync.Mutex
	kept    kept
	server  *http.Server
	socket  net.Listener
	problem error
}

func (s *Server) recall() {
	if data, err := os.ReadFile(s.parts.StateFile); err == nil {
		_ = json.Unmarshal(data, &s.site.kept) // unreadable: windows sign in again
	}
	if s.site.kept.Watched {
		s.screen.returningUntil = time.Now().Add(reconnectPatience)
	}
}

// Start listens if a window may be waiting or a port is set, and follows the
// settings from then on. An inbox that was never opened costs nothing.
func (s *Server) Start() {
	follow := func() (changed <-chan struct{}) {
		changed = s.parts.Settings.Changed()
		s.site.mu.Lock()
		needed := s.site.kept.Port != 0
		s.site.mu.Unlock()
		if needed || s.parts.Settings.Get().Inbox.Port != 0 {
			if _, err := s.listen(); err != nil {
				slog.Warn("the inbox cannot listen", "error", err)
			}
		}
		return changed
	}
	go func(changed <-chan struct{}) {
		for {
			select {
			case <-changed:
				changed = follow()
			case <-s.ctx.Done():
				return
			}
		}
	}(follow())
}

// listen returns the address in use, after moving to the port that the settings name.
func (s *Server) listen() (address string, err error) {
	site := &s.site
	site.mu.Lock()
	defer site.mu.Unlock()
	if s.ctx.Err() != nil {
		return "", i18n.NewError(question.ErrClosed)
	}
	wanted := s.parts.Settings.Get().Inbox.Port
	site.problem = nil
	if site.socket != nil && (wanted == 0 || wanted == site.kept.Port) {
		return site.socket.Addr().String(), nil
	}
	socket, err := listenOn(cmp.Or(wanted, site.kept.Port))
	if err != nil && wanted != 0 {
		// The inbox is where this gets put right, so it must still open.
		site.problem = i18n.NewError("inbox.port_taken", "port", wanted, "cause", err)
		if site.socket != nil {
			return site.socket.Addr().String(), nil
		}
		socket, err = listenOn(site.kept.Port)
	}
	for tries := 0; err != nil && tries < 20; tries++ {
		socket, err = listenOn(0)
	}
	if err != nil {
		return "", i18n.NewError("inbox.no_port", "cause", err)
	}
	s.serve(socket)
	return socket.Addr().String(), nil
}

func listenOn(port int) (net.Listener, error) {
	return net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(cmp.Or(port, firstPort+mathrand.IntN(portCount))))
}

// serve makes socket the one listener. site.mu is held.
func (s *Server) serve(socket net.Listener) {
	site := &s.site
	port, oldPort := socket.Addr().(*net.TCPAddr).Port, site.kept.Port
	next := kept{Port: port, Secret: site.kept.Secret}
	if port != oldPort || next.Secret == "" {
		// Whoever has the old port now can read what its pages stored.
		next.Secret = rand.Text()
	}
	s.keep(next)
	s.keys.use(next.Secret)

	if site.server == nil {
		site.server = &http.Server{
			Handler:           s.handler(),
			ReadHeaderTimeout: time.Minute,
			ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		}
	}
	if site.socket != nil {
		_ = site.socket.Close()
		go s.moveWindows(oldPort)
	}
	site.socket = socket
	go func(server *http.Server) { _ = server.Serve(socket) }(site.server) // ends when the socket is closed
}

func (s *Server) moveWindows(from int) {
	for _, w := range s.allWindows() {
		if link, err := s.SignInURL(""); err == nil {
			w.tell(message{"type": "moved", "from": from, "url": link})
		}
	}
}

// keep saves the state if it is new. site.mu is held.
func (s *Server) keep(next kept) {
	if next == s.site.kept {
		return
	}
	s.site.kept = next
	data, _ := json.Marshal(next)
	if err := files.Replace(s.parts.StateFile, data); err != nil {
		slog.Warn("inbox windows will have to sign in again after a restart", "error", err)
	}
}

// noteWatched leaves the note as it is while the daemon stops, since the windows stay open.
func (s *Server) noteWatched() {
	s.site.mu.Lock()
	defer s.site.mu.Unlock()
	if s.ctx.Err() == nil {
		next := s.site.kept
		next.Watched = s.Connected()
		s.keep(next)
	}
}

func (site *site) close() {
	site.mu.Lock()
	defer site.mu.Unlock()
	if site.server != nil {
		_ = site.server.Close()
		_ = site.socket.Close()
	}
}
