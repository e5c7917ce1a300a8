package web

import "context"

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
