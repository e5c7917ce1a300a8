package rpc

import (
	"context"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// replyGrace is how long past a wait's end the daemon may take before it counts as hung.
const replyGrace = 5 * time.Second

// longestPause spaces out restarts of a daemon that keeps dying.
const longestPause = 500 * time.Millisecond

// Wait carries on across the death or restart of the daemon.
func (c *Client) Wait(ctx context.Context, wait question.Wait) (result question.Result, err error) {
	deadline := time.Now().Add(wait.For)
	err = c.persist(ctx, deadline, func(ctx context.Context) error {
		wait.For = min(wait.For, max(time.Until(deadline), time.Millisecond))
		return c.Call(ctx, MethodWait, wait, &result)
	})
	return result, err
}

// Post asks without waiting.
func (c *Client) Post(ctx context.Context, request question.Request) (result question.Result, err error) {
	err = c.persist(ctx, time.Now(), func(ctx context.Context) error { return c.Call(ctx, MethodPost, request, &result) })
	return result, err
}

// Poll looks at a posted question.
func (c *Client) Poll(ctx context.Context, id, key string) (result question.Result, err error) {
	err = c.persist(ctx, time.Now(), func(ctx context.Context) error { return c.Call(ctx, MethodPoll, Poll{ID: id, Key: key}, &result) })
	return result, err
}

// Settle never starts a daemon: one that has just quit must stay so. If the note is
// lost, the outcome only goes on showing as not collected.
func (c *Client) Settle(id string, handedOver bool) {
	if conn := c.last.Load(); conn != nil {
		_ = conn.Notify(context.Background(), MethodSettle, Settle{ID: id, HandedOver: handedOver})
	}
}

// persist repeats a call, which must be safe to repeat, while the daemon goes away under it.
func (c *Client) persist(ctx context.Context, due time.Time, call func(context.Context) error) error {
	ctx, cancel := c.untilHung(ctx, max(time.Until(due), patience-replyGrace))
	defer cancel()
	for pause := time.Duration(0); ; pause = min(2*pause+5*time.Millisecond, longestPause) {
		began := time.Now()
		if err := call(ctx); !i18n.HasKey(err, errLost) && !i18n.HasKey(err, question.ErrClosed) {
			return err
		}
		if time.Since(began) > longestPause {
			pause = 0 // only failures in quick succession back off
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// untilHung ends replyGrace after a reply was due. The grace starts when this process
// sees that: one suspended by Ctrl-Z wakes long after, with the reply still unread.
func (c *Client) untilHung(ctx context.Context, due time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		if sleep(ctx, due) == nil && sleep(ctx, replyGrace) == nil {
			cancel(c.silent())
		}
	}()
	return ctx, func() { cancel(nil) }
}

func (c *Client) silent() error { return i18n.NewError(errSilent, "path", c.dirs.LogFile()) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
