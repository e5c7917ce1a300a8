package tools

import (
	"context"

	"github.com/mark3labs/mcp-go/server"
)

const progressMethod = "notifications/progress"

// exchange is one request's line back to its client.
type exchange struct {
	// alive ends when the client cancels the request or goes away.
	alive    context.Context
	progress func(params map[string]any)
	// conclude has its argument called once, with whether the result went to the client.
	conclude func(func(written bool))
}

type exchangeKey struct{}

// exchangeOf returns the stdio transport's exchange. Over HTTP the library writes
// the result, so a request that is still connected counts as served.
func exchangeOf(ctx context.Context) *exchange {
	if line, onStdio := ctx.Value(exchangeKey{}).(*exchange); onStdio {
		return line
	}
	return &exchange{
		alive: ctx,
		progress: func(params map[string]any) {
			_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, progressMethod, params) // a tick may be missed
		},
		conclude: func(settle func(bool)) { settle(ctx.Err() == nil) },
	}
}
