package inbox

import (
	"context"
	"log/slog"
	"time"
)

// pruneTogether lets questions that ended close together go in one write.
const pruneTogether = time.Minute

// Retain applies history.keep_days until ctx ends. It has a timer only while there is something to delete later.
func (s *Server) Retain(ctx context.Context) {
	for ctx.Err() == nil {
		settingsChanged := s.parts.Settings.Changed()
		var queueChanged <-chan struct{}
		var due <-chan time.Time
		if days := s.parts.Settings.Get().History.KeepDays; days > 0 {
			// Also catches up after the machine slept, which timers do not count.
			queueChanged = s.parts.Queue.Changed()
			if next, err := s.prune(time.Duration(days) * 24 * time.Hour); err != nil {
				slog.Warn("cannot prune the history", "error", err)
			} else if !next.IsZero() {
				due = time.After(time.Until(next) + pruneTogether)
			}
		}
		select {
		case <-settingsChanged:
		case <-queueChanged:
		case <-due:
		case <-ctx.Done():
		}
	}
}

// prune returns when the next question falls due; zero if the history is empty.
func (s *Server) prune(keep time.Duration) (next time.Time, err error) {
	history, limit := s.parts.History, time.Now().Add(-keep)
	oldest, err := history.OldestEnd()
	if err == nil && !oldest.IsZero() && oldest.Before(limit) {
		if err = history.Prune(limit); err == nil {
			oldest, err = history.OldestEnd()
		}
	}
	if err != nil || oldest.IsZero() {
		return time.Time{}, err
	}
	return oldest.Add(keep), nil
}
