package inbox

import (
	"slices"

	"traybridge/internal/desktop"
)

// arrange changes the list of windows, or which has the focus.
func (s *Server) arrange(change func()) {
	s.mu.Lock()
	change()
	s.mu.Unlock()
	s.changed.Fire()
}

func (s *Server) remove(w *window) {
	s.windows = slices.DeleteFunc(s.windows, func(other *window) bool { return other == w })
}

func (s *Server) noteFocus(w *window, focused bool) {
	s.arrange(func() {
		if w.focused = focused; focused {
			s.remove(w)
			s.windows = append(s.windows, w)
		}
	})
}

func (s *Server) allWindows() []*window {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.windows)
}

// front returns the window that was used last, or nil.
func (s *Server) front() *window {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.windows) == 0 {
		return nil
	}
	return s.windows[len(s.windows)-1]
}

// Connected reports whether any window is open.
func (s *Server) Connected() bool { return s.front() != nil }

// Focused reports whether a window has the keyboard. It asks the desktop too, because
// a busy browser is late to say that it has lost it.
func (s *Server) Focused() bool { return s.pageFocused() && !desktop.WindowIsBehind(titles()) }

// pageFocused is what the pages last said.
func (s *Server) pageFocused() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.windows, func(w *window) bool { return w.focused })
}

// Audible reports whether a window will sound for a new question. Browsers keep a page
// silent until it has been clicked or typed in.
func (s *Server) Audible() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.windows, func(w *window) bool { return w.audible })
}

// Changed returns a channel that is closed when Connected or Focused may have changed.
func (s *Server) Changed() <-chan struct{} { return s.changed.Next() }
