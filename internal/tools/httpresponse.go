package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"
)

// httpResponse writes progress itself, so that whatever the library writes is the
// result, and it knows whether that went out while the caller was still there.
type httpResponse struct {
	http.ResponseWriter
	alive  context.Context
	status int
	// streaming: progress has made the response an event stream.
	started, streaming, written bool
}

func (r *httpResponse) progress(params map[string]any) {
	r.stream()
	_, _ = r.event([]byte(encode(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "method": progressMethod, "params": params}) + "\n"))
	r.Flush()
}

func (r *httpResponse) stream() {
	if r.status == 0 && !r.started {
		r.Header().Set("Content-Type", "text/event-stream")
		r.Header().Set("X-Accel-Buffering", "no") // or nginx holds progress back
		r.streaming = true
	}
	r.start()
}

func (r *httpResponse) event(line []byte) (int, error) {
	_, err := fmt.Fprintf(r.ResponseWriter, "event: message\ndata: %s\n", line)
	return len(line), err
}

func (r *httpResponse) WriteHeader(status int) { r.status = cmp.Or(r.status, status) }

// Write is given a result as one line of JSON, or else the events of a subscription.
func (r *httpResponse) Write(data []byte) (n int, err error) {
	connected := r.alive.Err() == nil
	if r.streaming {
		n, err = r.event(data)
	} else {
		if !r.started && r.Header().Get("Content-Type") == "application/json" {
			// Proxies written in Go now and then cut off a quick response of unknown length.
			r.Header().Set("Content-Length", strconv.Itoa(len(data)))
		}
		r.start()
		n, err = r.ResponseWriter.Write(data)
	}
	r.written = connected && err == nil
	return n, err
}

func (r *httpResponse) start() {
	if !r.started {
		r.started = true
		r.ResponseWriter.WriteHeader(cmp.Or(r.status, http.StatusOK))
	}
}

func (r *httpResponse) Flush() {
	r.start()
	_ = http.NewResponseController(r.ResponseWriter).Flush()
}

func (*httpResponse) CanStream() bool { return true }

// finish reports whether the result went out. A cancelled request gets an empty stream.
func (r *httpResponse) finish() bool {
	r.stream()
	return r.written && http.NewResponseController(r.ResponseWriter).Flush() == nil
}
