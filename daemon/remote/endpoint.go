package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/tools"
)

// newEndpoint serves /mcp.
func newEndpoint(backend tools.Backend) http.Handler {
	transport := tools.NewHTTP(partingBackend{backend})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := readMessage(w, r)
		switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
		case tooLarge:
			refuse(w, http.StatusRequestEntityTooLarge, i18n.NewError("remote.message_too_large", "limit", question.MaxMessageBytes>>20))
		case err != nil:
			refuse(w, http.StatusBadRequest, i18n.NewError("remote.message_cut"))
		default:
			transport.Serve(w, r, body)
		}
	})
}

func readMessage(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > question.MaxMessageBytes {
		return nil, &http.MaxBytesError{Limit: question.MaxMessageBytes}
	}
	defer limitBody(w, r, question.MaxMessageBytes)()
	return io.ReadAll(r.Body)
}

// partingBackend ends a wait early when its listener closes. A remote agent has no
// shim to reconnect for it, so it needs the question's id to carry on afterwards.
type partingBackend struct{ tools.Backend }

func (b partingBackend) Wait(ctx context.Context, wait question.Wait) (question.Result, error) {
	waiting, cutShort := context.WithCancel(ctx)
	defer cutShort()
	defer context.AfterFunc(listenerOf(ctx).open, cutShort)()
	result, err := b.Backend.Wait(waiting, wait)
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		wait.For = time.Nanosecond
		return b.Backend.Wait(ctx, wait)
	}
	return result, err
}
