package images

import (
	"context"
	"log/slog"
	"time"
)

const day = 24 * time.Hour

// Days is the age of files that are n days old. It stops at a century, short of overflowing.
func Days(n int) time.Duration { return time.Duration(min(n, 36500)) * day }

// Sweep cleans files as they come of age, until ctx ends. keepDays returns the
// setting (0 keeps everything) and a channel that closes when it may have changed.
// While the library is empty no timer runs.
func (l *Library) Sweep(ctx context.Context, keepDays func() (int, <-chan struct{})) {
	for {
		days, settingsChanged := keepDays()
		var due <-chan time.Time
		var filesChanged <-chan struct{}
		if days > 0 {
			if _, err := l.Clean(Cleaning{OlderThan: Days(days)}); err != nil {
				slog.Warn("cannot clean temporary images", "error", err)
			}
			filesChanged = l.Changed()
			if wait, found := l.untilDue(Days(days)); found {
				due, filesChanged = time.After(wait), nil // newer files come of age later
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-settingsChanged:
		case <-filesChanged:
		case <-due:
		}
	}
}

// untilDue is a day at most: timers stand still while a laptop sleeps, and an
// overdue file may cease to be needed.
func (l *Library) untilDue(keep time.Duration) (wait time.Duration, found bool) {
	wait = day
	for _, e := range l.entries() {
		found = true
		if left := time.Until(e.saved.Add(keep)); left > 0 {
			wait = min(wait, left)
		}
	}
	return wait, found
}
