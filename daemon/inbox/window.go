package inbox

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"traybridge/internal/i18n"
	"traybridge/internal/web"
)

// sendPatience drops a window that has stopped reading. It reconnects when it wakes.
const sendPatience = time.Minute

// message goes from the daemon to a window.
type message map[string]any

// call goes from a window to the daemon, and is answered by a "reply" with its number.
type call struct {
	Number int    `json:"call"`
	Type   string `json:"type"`
	words
	IDs      []string `json:"ids"`
	Focused  bool     `json:"focused"`
	Feed     string   `json:"feed"`
	Argument string   `json:"argument"`
	// Subscription is the page's own name for a feed that it started.
	Subscription int `json:"subscription"`
}

// window is one connected page. One goroutine takes its calls and sends its
// changes, so a state never arrives after a newer one, nor a draft after its answer.
type window struct {
	server *Server
	conn   *websocket.Conn
	ctx    context.Context
	cancel context.CancelFunc
	known  known
	feeds  map[int]context.CancelFunc
	// These are guarded by the server's mu.
	focused, audible bool
}

func (s *Server) serveWindow(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"traybridge"}})
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(3 * web.MaxBodyBytes) // a draft comes with the texts that it replaces

	page := &window{server: s, conn: conn, feeds: map[int]context.CancelFunc{}, focused: r.FormValue("focused") == "true"}
	page.ctx, page.cancel = context.WithCancel(s.ctx)
	defer page.cancel()
	s.arrange(func() { s.windows = append(s.windows, page) })
	go s.noteWatched()
	defer s.noteWatched()
	defer s.arrange(func() { s.remove(page) })
	page.run()
}

func (w *window) run() {
	calls := make(chan call)
	go w.read(calls)
	var reply message
	for {
		queueChanged, settingsChanged := w.server.parts.Queue.Changed(), w.server.parts.Settings.Changed()
		w.catchUp()
		// After the changes, so that a caller finds the state that its call brought about.
		if reply != nil {
			w.tell(reply)
			reply = nil
		}
		select {
		case <-queueChanged:
		case <-settingsChanged:
		case next := <-calls:
			reply = message{"type": "reply", "call": next.Number, "error": web.Describe(w.handle(next))}
		case <-w.ctx.Done():
			return
		}
	}
}

func (w *window) read(calls chan<- call) {
	defer w.cancel()
	for {
		var next call
		if wsjson.Read(w.ctx, w.conn, &next) != nil {
			return
		}
		select {
		case calls <- next:
		case <-w.ctx.Done():
			return
		}
	}
}

func (w *window) handle(c call) error {
	s := w.server
	switch c.Type {
	case "draft":
		return s.saveDraft(c.words)
	case "answer":
		return s.answer(c.words)
	case "finish":
		return s.endUnanswered(c.words, s.parts.Queue.Finish)
	case "dismiss":
		return s.endUnanswered(c.words, s.parts.Queue.Dismiss)
	case "watch":
		w.known.watch(c.IDs)
	case "focus":
		s.noteFocus(w, c.Focused)
	case "audible":
		s.arrange(func() { w.audible = true })
	case "done":
		go s.stepAside()
	case "subscribe":
		return w.subscribe(c)
	case "unsubscribe":
		w.unsubscribe(c.Subscription)
	default:
		return i18n.NewError("web.bad_request", "cause", c.Type)
	}
	return nil
}

func (w *window) subscribe(c call) error {
	feed, known := w.server.feeds.Load(c.Feed)
	if !known {
		return i18n.NewError("web.bad_request", "cause", c.Feed)
	}
	w.unsubscribe(c.Subscription)
	ctx, cancel := context.WithCancel(w.ctx)
	w.feeds[c.Subscription] = cancel
	go func() {
		err := feed.(Feed)(ctx, c.Argument, func(value any) error {
			w.tell(message{"type": "feed", "subscription": c.Subscription, "value": value})
			return ctx.Err()
		})
		if err != nil && ctx.Err() == nil {
			w.tell(message{"type": "problem", "error": web.Describe(err)})
		}
	}()
	return nil
}

func (w *window) unsubscribe(subscription int) {
	if stop := w.feeds[subscription]; stop != nil {
		stop()
		delete(w.feeds, subscription)
	}
}

// tell may be called from any goroutine.
func (w *window) tell(m message) {
	ctx, cancel := context.WithTimeout(w.ctx, sendPatience)
	defer cancel()
	if wsjson.Write(ctx, w.conn, m) != nil {
		w.cancel()
	}
}
