package web

import (
	"context"
	"net/http"
)

// Inbox is where a feature adds what only a signed-in window may use.
type Inbox interface {
	Mount(pattern string, handler http.Handler)
	Feed(name string, feed func(ctx context.Context, argument string, send func(any) error) error)
}

// Follow is the body of a live feed: it calls send now and after each change, until ctx ends.
func Follow(ctx context.Context, changed func() <-chan struct{}, send func() error) error {
	for {
		next := changed()
		if err := send(); err != nil {
			return err
		}
		select {
		case <-next:
		case <-ctx.Done():
			return nil
		}
	}
}
