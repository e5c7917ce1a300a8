package remote

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"traybridge/config"
	"traybridge/daemon/images"
	"traybridge/daemon/queue"
	"traybridge/daemon/store"
	"traybridge/internal/question"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// rig is a Server on loopback, with real settings, queue and images.
type rig struct {
	*testing.T
	dir       string
	settings  *config.Live
	queue     *queue.Queue
	images    *images.Library
	server    *Server
	stop      func()
	client    *http.Client
	notices   chan string
	generated chan string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, dir: t.TempDir(), notices: make(chan string, 10), generated: make(chan string, 10)}
	r.client = &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	r.settings = config.Open(filepath.Join(r.dir, "config.yaml"))
	t.Cleanup(func() { r.settings.Close() })
	r.set("remote.listen", "127.0.0.1:0")
	r.set("language", "en")
	saved, err := store.Open(filepath.Join(r.dir, "store.db"))
	r.must(err)
	t.Cleanup(func() { _ = saved.Close() })
	r.queue, err = queue.New(saved, queue.Hooks{Logs: func(*question.Question) string { return "private output" }})
	r.must(err)
	t.Cleanup(r.queue.Close)
	r.images = images.New(filepath.Join(r.dir, "images"), nil)
	r.start()
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) start() {
	r.server = New(Parts{
		Settings: r.settings, Queue: r.queue, Images: r.images, Stylesheet: func() []byte { return nil },
		KeyFile:      filepath.Join(r.dir, "remote.key"),
		KeyGenerated: func(key string) { r.generated <- key },
		Notice:       func(_, body string) { r.notices <- body },
	})
	r.must(r.server.Listen())
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.server.Run(ctx) })
	r.stop = func() {
		cancel()
		running.Wait()
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) set(key, value string) {
	r.Helper()
	r.must(r.settings.Set(key, value, ""))
}

func (r *rig) await(what string, reached func(Status) bool) Status {
	r.Helper()
	deadline := time.After(30 * time.Second)
	for {
		changed := r.server.Changed()
		if status := r.server.Status(); reached(status) {
			return status
		}
		select {
		case <-changed:
		case <-deadline:
			r.Fatalf("never saw %s: %+v", what, r.server.Status())
		}
	}
}

func (r *rig) ask(request question.Request, options ...string) *question.Question {
	request.ID, request.Client, request.Source = question.NewID(), "Cursor", question.Blocking
	if len(options) > 0 {
		request.Groups = []question.Group{{Predefined: true}}
	}
	for _, label := range options {
		request.Groups[0].Options = append(request.Groups[0].Options, question.Option{Label: label})
	}
	asked, err := r.queue.Ask(request, time.Hour)
	r.must(err)
	return asked
}

func (r *rig) latest(asked *question.Question) *question.Question {
	latest, err := r.queue.Get(asked.ID)
	r.must(err)
	return latest
}

type response struct {
	status int
	header http.Header
	body   string
}

// do takes headers as pairs of name and value.
func (r *rig) do(method, address string, body io.Reader, headers ...string) response {
	r.Helper()
	request, err := http.NewRequestWithContext(r.Context(), method, address, body)
	r.must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	answer, err := r.client.Do(request)
	r.must(err)
	defer answer.Body.Close()
	text, _ := io.ReadAll(answer.Body)
	return response{answer.StatusCode, answer.Header, string(text)}
}

func (r *rig) get(address string, headers ...string) response {
	r.Helper()
	return r.do(http.MethodGet, address, nil, headers...)
}

func (r *rig) mcp(headers ...string) response {
	r.Helper()
	return r.do(http.MethodPost, r.server.Status().LocalURL+mcpPath, strings.NewReader(initialize), append(headers, "Content-Type", "application/json")...)
}

func (r *rig) post(asked *question.Question, form url.Values) response {
	r.Helper()
	return r.do(http.MethodPost, r.server.Link(asked), strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

// postPhoto sends what a browser does, the words first.
func (r *rig) postPhoto(asked *question.Question, text, name string, photo []byte) response {
	r.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	r.must(form.WriteField("custom_answer", text))
	file, err := form.CreateFormFile("photo", name)
	r.must(err)
	_, _ = file.Write(photo)
	r.must(form.Close())
	return r.do(http.MethodPost, r.server.Link(asked), &body, "Content-Type", form.FormDataContentType())
}

func (r *rig) want(got response, status int, contents ...string) {
	r.Helper()
	if got.status != status {
		r.Errorf("status %d, want %d: %.600s", got.status, status, got.body)
	}
	for _, content := range contents {
		if !strings.Contains(got.body, content) {
			r.Errorf("no %q in %.3000s", content, got.body)
		}
	}
}

func smallPNG() []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 8, 8)))
	return data.Bytes()
}
