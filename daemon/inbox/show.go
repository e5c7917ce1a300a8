package inbox

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"traybridge/internal/desktop"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	// reconnectPatience is longer than the page's longest pause between two tries.
	reconnectPatience = 2500 * time.Millisecond
	launchPatience    = 20 * time.Second
	focusPatience     = 500 * time.Millisecond
)

// screen is what is known of the one window on this desktop.
type screen struct {
	// mu is held while a window is brought up, so that two callers get one window.
	mu sync.Mutex
	// returningUntil is how long a window of the last daemon may take to come back.
	returningUntil time.Time
	// stalledUntil is how long to expect a browser that was started and has not connected.
	stalledUntil time.Time
	// offered is true when the window came up by itself, and so may go by itself.
	offered atomic.Bool
}

// CanOpen reports whether a window could be opened on this desktop.
func (s *Server) CanOpen() bool { return desktop.BrowserAvailable() }

// Show brings the inbox to the front because the user asked, at a question's id,
// "history", "settings", or "" for the questions. It returns once a window has it.
func (s *Server) Show(target string) error {
	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	s.screen.offered.Store(false)
	old := s.existingWindow()
	if old != nil {
		old.tell(message{"type": "show", "target": target})
		if s.Focused() || s.raise() || s.await(focusPatience, nil, s.Focused) == nil {
			return nil
		}
	}
	// A background tab, or any window on Wayland, cannot be raised: a new one takes its place.
	err := s.launch(target)
	if err == nil && old != nil {
		old.tell(message{"type": "retire"})
	}
	return err
}

// Offer brings the inbox to the front for a new question. It never takes a window
// away from a draft and never opens a second one; an error says that none came up.
func (s *Server) Offer(id string) error {
	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	if s.Focused() {
		return nil
	}
	if existing := s.existingWindow(); existing != nil {
		existing.tell(message{"type": "offer", "target": id})
		if !s.raise() {
			return i18n.NewError("inbox.cannot_raise")
		}
	} else if time.Now().Before(s.screen.stalledUntil) {
		return i18n.NewError("inbox.no_window")
	} else if err := s.launch(id); err != nil {
		return err
	}
	s.screen.offered.Store(true)
	return nil
}

// Hide minimises the window, as for a screenshot, and returns a function that brings it back.
func (s *Server) Hide() (restore func()) {
	if !s.Focused() || !desktop.MinimiseWindow(titles()) {
		return func() {}
	}
	_ = s.await(focusPatience, nil, func() bool { return !s.pageFocused() })
	return func() { s.raise() }
}

// stepAside gives the keyboard back to the editor once an offered window has done its job.
func (s *Server) stepAside() {
	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	wanted := slices.ContainsFunc(s.parts.Queue.Open(), (*question.Question).WantsAttention)
	if !wanted && s.screen.offered.Swap(false) && s.Focused() && desktop.MinimiseWindow(titles()) {
		// Until the page notices, a new question would count as seen.
		s.arrange(func() {
			for _, w := range s.windows {
				w.focused = false
			}
		})
	}
}

// titles are the page's title in each language, without the count.
func titles() (all []string) {
	for _, language := range i18n.Languages {
		all = append(all, language.T("inbox.title"))
	}
	return all
}

// raise believes only the page: a window manager may refuse, and another daemon's window has the same title.
func (s *Server) raise() bool {
	// A Chromium that was minimised gives its page the keyboard only on a second activation.
	for patience := 100 * time.Millisecond; patience < 3*time.Second && desktop.RaiseWindow(titles()); patience *= 3 {
		if s.await(patience, nil, s.pageFocused) == nil {
			return true
		}
	}
	return false
}

// existingWindow waits a moment for one that is open but has yet to find this daemon.
func (s *Server) existingWindow() *window {
	if !s.Connected() {
		patience := time.Until(s.screen.returningUntil)
		if desktop.RaiseWindow(titles()) {
			patience = reconnectPatience
		}
		_ = s.await(patience, nil, s.Connected)
	}
	front := s.front()
	if front != nil {
		s.screen.stalledUntil = time.Time{}
	}
	return front
}

func (s *Server) launch(target string) error {
	if !desktop.Present() {
		return i18n.NewError("inbox.no_desktop")
	}
	link, err := s.link(target, true)
	if err != nil {
		return err
	}
	before := s.allWindows()
	s.screen.stalledUntil = time.Time{}
	err = s.await(launchPatience, desktop.OpenBrowser(link), func() bool {
		return slices.ContainsFunc(s.allWindows(), func(w *window) bool { return !slices.Contains(before, w) })
	})
	if i18n.HasKey(err, "inbox.no_window") {
		s.screen.stalledUntil = time.Now().Add(linkLife)
	}
	return err
}

// await returns nil as soon as the windows meet a condition.
func (s *Server) await(patience time.Duration, browserFailed <-chan error, met func() bool) error {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	for {
		changed := s.Changed()
		if met() {
			return nil
		}
		select {
		case <-changed:
		case err := <-browserFailed:
			return i18n.NewError("inbox.no_browser", "cause", err)
		case <-ctx.Done():
			return i18n.NewError("inbox.no_window")
		}
	}
}
