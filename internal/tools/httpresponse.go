package tools

import (
	"context"
	"fmt"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

// httpResponse writes progress itself, so that whatever the library writes is the
// result, and it knows whether that went out while the caller was still there.
type httpResponse struct {
	http.ResponseWriter
	alive context.Context
	// streaming: progress has made the response an event stream.
	started, streaming, written bool
}

func (r *httpResponse) progress(params map[string]any) {
	r.stream()
	_, _ = r.event([]byte(encode(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "method": progressMethod, "params": params}) + "\n"))
	r.Flush()
}

func (r *httpResponse) stream() {
	if !r.started {
		r.Header().Set("Content-Type", "text/event-stream")
		r.Header().Set("X-Accel-Buffering", "no") // or nginx holds progress back
		r.WriteHeader(http.StatusOK)
		r.streaming = true
	}
}

func (r *httpResponse) event(line []byte) (int, error) {
	_, err := fmt.Fprintf(r.ResponseWriter, "event: message\ndata: %s\n", line)
	return len(line), err
}

func (r *httpResponse) WriteHeader(status int) {
	if !r.started {
		r.started = true
		r.ResponseWriter.WriteHeader(status)
	}
}

// Write is given a result as one line of JSON.
func (r *httpResponse) Write(data []byte) (n int, err error) {
	r.WriteHeader(http.StatusOK)
	connected := r.alive.Err() == nil
	if r.streaming {
		n, err = r.event(data)
	} else {
		n, err = r.ResponseWriter.Write(data)
	}
	r.written = connected && err == nil
	return n, err
}

func (r *httpResponse) Flush() { _ = http.NewResponseController(r.ResponseWriter).Flush() }

func (*httpResponse) CanStream() bool { return true }

// finish reports whether the result went out. A cancelled request gets an empty stream.
func (r *httpResponse) finish() bool {
	r.stream()
	return r.written && http.NewResponseController(r.ResponseWriter).Flush() == nil
}
