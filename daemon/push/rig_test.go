package push

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/config"
	"traybridge/daemon/push/pushtest"
	"traybridge/daemon/queue"
	"traybridge/daemon/store"
	"traybridge/internal/question"
	"traybridge/internal/wake"
)

// The rig's transport serves these in memory, so that the clock can be synctest's.
const (
	pushoverHost = "127.0.0.1:1"
	ntfyHost     = "127.0.0.1:2"
)

// rig is a Pusher on a real queue, in a synctest bubble.
type rig struct {
	*testing.T
	queue    *queue.Queue
	pusher   *Pusher
	stop     func()
	pushover pushtest.Pushover
	dir      string
	changed  wake.Signal

	mu       sync.Mutex
	settings *config.Settings
	desktop  bool
	ntfy     http.HandlerFunc
	notices  []string
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, dir: t.TempDir(), settings: config.Defaults(), desktop: true}
		r.settings.Language = "en"
		r.settings.Push.Pushover = config.Pushover{URL: "http://" + pushoverHost, Token: pushtest.Token, User: pushtest.User}
		saved, err := store.Open(filepath.Join(r.dir, "store.db"))
		r.must(err)
		defer saved.Close()
		r.queue, err = queue.New(saved, queue.Hooks{})
		r.must(err)
		defer r.queue.Close()
		r.start()
		defer func() { r.stop() }()
		test(r)
		if breaches := r.pushover.Breaches(); len(breaches) > 0 {
			t.Errorf("broke Pushover's rules: %q", breaches)
		}
	})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) start() {
	r.pusher = New(Parts{
		Queue: r.queue, Settings: r, Dir: r.dir,
		Desktop: Desktop{Present: r.hasDesktop, Changed: r.Changed},
		Link: func(asked *question.Question) string {
			return "http://127.0.0.1:3/answer_question/" + asked.Key + "/" + asked.ID
		},
		Notice: func(_, body string) { r.change(func() { r.notices = append(r.notices, body) }) },
	})
	r.pusher.client.Transport = r
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.pusher.Run(ctx) })
	r.stop = func() {
		cancel()
		running.Wait()
	}
}

func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	r.mu.Lock()
	ntfy := r.ntfy
	r.mu.Unlock()
	response := httptest.NewRecorder()
	switch {
	case request.URL.Host == pushoverHost:
		r.pushover.ServeHTTP(response, request)
	case request.URL.Host == ntfyHost && ntfy != nil:
		ntfy(response, request)
	default:
		return nil, errors.New("connection refused")
	}
	result := response.Result()
	result.Request = request
	return result, request.Context().Err()
}

func (r *rig) Get() *config.Settings {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.settings
}

func (r *rig) hasDesktop() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.desktop
}

func (r *rig) Changed() <-chan struct{} { return r.changed.Next() }

func (r *rig) change(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	r.changed.Fire()
}

func (r *rig) set(edit func(*config.Push)) {
	r.change(func() {
		edited := *r.settings
		edit(&edited.Push)
		r.settings = &edited
	})
}

func (r *rig) useNtfy(server http.HandlerFunc) {
	r.change(func() { r.ntfy = server })
	r.set(func(push *config.Push) {
		push.Ntfy = config.Ntfy{URL: "http://" + ntfyHost, Topic: "secret-topic", Token: "tk_test"}
	})
}

func (r *rig) ask(source question.Source, summary string) *question.Question {
	asked, err := r.queue.Ask(question.Request{ID: question.NewID(), Source: source, Summary: summary, Client: "Cursor"}, 100*time.Hour)
	r.must(err)
	return asked
}

// pass moves the bubble's clock.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) wantPushed(count int) {
	r.Helper()
	synctest.Wait()
	if got := len(r.pushover.Messages()); got != count {
		r.Fatalf("%d messages were delivered, want %d", got, count)
	}
}
