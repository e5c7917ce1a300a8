package remote

import (
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Each secret has an allowance of its own, and is checked before anything is
// counted. Callers without one share a third, so they cannot use up anybody else's.
const (
	// The most open questions, each polled every five seconds.
	agentRate, agentBurst       = 1000, 10_000
	pageRate, pageBurst         = 5, 60
	strangerRate, strangerBurst = 2, 50

	// bodyTimeout is enough for the largest photo on a poor mobile connection.
	bodyTimeout = 5 * time.Minute
	// strangerTimeout is for the body of a request that has shown no key, which is only discarded.
	strangerTimeout = 10 * time.Second
	// pruneAt is how many pages' allowances are kept before the full ones are dropped.
	pruneAt = 256
)

type allowances struct {
	agents, strangers *rate.Limiter

	mu    sync.Mutex
	pages map[string]*rate.Limiter
}

func newAllowances() *allowances {
	return &allowances{
		agents: rate.NewLimiter(agentRate, agentBurst), strangers: rate.NewLimiter(strangerRate, strangerBurst),
		pages: map[string]*rate.Limiter{},
	}
}

func (a *allowances) page(id string) *rate.Limiter {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pages[id] == nil {
		if len(a.pages) >= pruneAt {
			maps.DeleteFunc(a.pages, func(_ string, allowance *rate.Limiter) bool { return allowance.Tokens() >= pageBurst })
		}
		a.pages[id] = rate.NewLimiter(pageRate, pageBurst)
	}
	return a.pages[id]
}

// spent reports whether a request is one too many, and if so says when to come back.
func spent(w http.ResponseWriter, allowance *rate.Limiter) bool {
	if allowance.Allow() {
		return false
	}
	w.Header().Set("Retry-After", "1")
	return true
}

// withDeadline keeps a caller from holding a connection with a body that never comes.
func withDeadline(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(strangerTimeout))
		next.ServeHTTP(w, r)
	})
}

// limitBody bounds a request's body in size and time. Call done once it is read:
// a deadline left in place would end a long wait.
func limitBody(w http.ResponseWriter, r *http.Request, limit int64) (done func()) {
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	controller := http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Now().Add(bodyTimeout))
	return func() { _ = controller.SetReadDeadline(time.Time{}) }
}
