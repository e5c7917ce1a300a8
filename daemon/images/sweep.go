package images

import (
	"context"
	"log/slog"
	"time"

	"traybridge/config"
)

const day = 24 * time.Hour

// Days is the age of files that are n days old. It stops at a century, short of overflowing.
func Days(n int) time.Duration { return time.Duration(min(n, 36500)) * day }

// expired selects the files past images.keep_days, as their own project sets it.
// expires is false when everything is kept for ever.
func expired(settings *config.Settings) (how Cleaning, expires bool) {
	how.keep = func(project string) time.Duration { return Days(settings.For(project).Images.KeepDays) }
	for _, project := range append(settings.Projects(), "") {
		if keep := how.keep(project); keep > 0 && (!expires || keep < how.OlderThan) {
			how.OlderThan, expires = keep, true
		}
	}
	return how, expires
}

// MethodClean is the daemon's JSON-RPC method from CleanRequest to Cleaned.
const MethodClean = "images.clean"

// CleanRequest is a user's wish to clean now.
type CleanRequest struct {
	// Days nil follows the settings; 0 takes all.
	Days   *int `json:"days,omitempty"`
	DryRun bool `json:"dry_run,omitempty"`
}

// CleanOnRequest carries out a CleanRequest.
func (l *Library) CleanOnRequest(request CleanRequest, settings *config.Settings) (Cleaned, error) {
	how, expires := expired(settings)
	switch {
	case request.Days != nil:
		how = Cleaning{OlderThan: Days(*request.Days)}
	case !expires:
		return Cleaned{}, nil
	}
	how.DryRun = request.DryRun
	return l.Clean(how)
}

// Settings are the ones in force.
type Settings interface {
	Get() *config.Settings
	Changed() <-chan struct{}
}

// Sweep cleans files as they expire, until ctx ends. While there are none, no timer runs.
func (l *Library) Sweep(ctx context.Context, settings Settings) {
	for {
		settingsChanged := settings.Changed()
		var due <-chan time.Time
		var filesChanged <-chan struct{}
		if how, expires := expired(settings.Get()); expires {
			if _, err := l.Clean(how); err != nil {
				slog.Warn("cannot clean temporary images", "error", err)
			}
			filesChanged = l.Changed()
			if wait, found := l.untilDue(how.OlderThan); found {
				due, filesChanged = time.After(wait), nil // newer files expire later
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
