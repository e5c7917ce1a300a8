package tools

import "context"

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

// exchangeOf returns what the transport, stdio or HTTP, put in a request's context.
func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }
