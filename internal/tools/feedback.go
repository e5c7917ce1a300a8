package tools

import (
	"cmp"
	"context"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"traybridge/internal/question"
)

// progressEvery is well inside the 60 s timers that progress resets.
const progressEvery = 10 * time.Second

func (t *toolset) feedback(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	line := exchangeOf(ctx)
	args := readArguments(fieldsOf(call), t.options.WorkDir)
	request := t.fromCaller(ctx, args.request)
	request.TTL = t.options.TTL

	resumeWait := cmp.Or(t.options.MaxWait, clientOf(ctx).wait)
	asking := question.Wait{Ask: &request, For: min(cmp.Or(args.timeout, resumeWait), resumeWait)}
	attempt, err := t.calls.begin(line.alive, request.Asker, args.questionID, request.ID, args.fingerprint())
	if err != nil {
		return failure(err), nil
	}
	wait := asking
	switch {
	case args.questionID != "":
		wait = question.Wait{ID: args.questionID, Summary: request.Summary, For: resumeWait}
	case attempt.id != request.ID:
		// The text goes along in case the cancelled call never reached the daemon.
		again := request
		again.ID = attempt.id
		wait = question.Wait{Ask: &again, Retry: true, For: resumeWait}
	}

	stopProgress := reportProgress(line, call.Params.Meta)
	result, err := t.backend.Wait(ctx, wait)
	if err == nil && result.Stale {
		t.calls.redirect(attempt, request.ID, args.fingerprint())
		result, err = t.backend.Wait(ctx, asking)
	}
	stopProgress()

	ended := err == nil && result.Status != ""
	line.conclude(func(written bool) {
		t.calls.end(attempt, written, ended)
		if ended || (err == nil && !written) {
			t.backend.Settle(result.ID, written)
		}
	})
	if err != nil {
		return failure(err), nil
	}
	return withImages(FeedbackJSON(result), result.Images), nil
}

// reportProgress ticks until stop, which returns only when no tick can follow:
// progress after the result makes some clients drop the connection.
func reportProgress(line *exchange, meta *mcp.Meta) (stop func()) {
	if meta == nil || meta.ProgressToken == nil {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(progressEvery)
		defer ticker.Stop()
		for tick := 1; ; tick++ {
			select {
			case <-stopping:
				return
			case <-ticker.C:
				line.progress(map[string]any{"progressToken": meta.ProgressToken, "progress": tick, "message": "Waiting for the user"})
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
