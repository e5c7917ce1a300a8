// Package pushtest stands in for Pushover in tests.
package pushtest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
	"unicode/utf8"
)

// The credentials that the mock accepts: 30 letters and digits, like real ones.
const (
	Token = "appTokenForTests00000000000001"
	User  = "userKeyForTests000000000000001"
)

// Pushover enforces the message API's documented limits, and notes breaches of its
// rules for retries: never repeat a 4xx, and wait five seconds after a 5xx.
type Pushover struct {
	mu       sync.Mutex
	messages []url.Values
	requests []time.Time
	breaches []string

	refused   map[string]bool
	faults    int
	faultedAt time.Time
	resetAt   time.Time
}

// Fail answers the next n requests with a server error.
func (p *Pushover) Fail(n int) { p.locked(func() { p.faults = n }) }

// SpendQuota refuses every message until reset.
func (p *Pushover) SpendQuota(reset time.Time) { p.locked(func() { p.resetAt = reset }) }

// Messages returns the forms that were accepted.
func (p *Pushover) Messages() (messages []url.Values) {
	p.locked(func() { messages = p.messages })
	return messages
}

// Requests returns the time of every request, accepted or not.
func (p *Pushover) Requests() (times []time.Time) {
	p.locked(func() { times = p.requests })
	return times
}

// Breaches describes each request that broke a rule for retries.
func (p *Pushover) Breaches() (breaches []string) {
	p.locked(func() { breaches = p.breaches })
	return breaches
}

func (p *Pushover) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *Pushover) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/1/messages.json" || r.ParseForm() != nil {
		http.NotFound(w, r)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	form := r.PostForm
	p.requests = append(p.requests, time.Now())
	if p.refused[form.Encode()] {
		p.breaches = append(p.breaches, "repeated a refused message")
	}
	if time.Since(p.faultedAt) < 5*time.Second {
		p.breaches = append(p.breaches, "came back within five seconds of a server error")
	}
	switch problem := check(form); {
	case p.faults > 0:
		p.faults, p.faultedAt = p.faults-1, time.Now()
		http.Error(w, "try later", http.StatusInternalServerError)
	case problem != "":
		p.refuse(w, form, http.StatusBadRequest, problem)
	case time.Now().Before(p.resetAt):
		w.Header().Set("X-Limit-App-Reset", strconv.FormatInt(p.resetAt.Unix(), 10))
		p.refuse(w, form, http.StatusTooManyRequests, "message limit reached")
	default:
		p.messages = append(p.messages, form)
		_ = json.NewEncoder(w).Encode(map[string]any{"status": 1})
	}
}

func (p *Pushover) refuse(w http.ResponseWriter, form url.Values, status int, problem string) {
	if p.refused == nil {
		p.refused = map[string]bool{}
	}
	p.refused[form.Encode()] = true
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"status": 0, "errors": []string{problem}})
}

func check(form url.Values) (problem string) {
	for field, limit := range map[string]int{"message": 1024, "title": 250, "url": 512, "url_title": 100} {
		if value := form.Get(field); !utf8.ValidString(value) || utf8.RuneCountInString(value) > limit {
			return field + " is too long, or not UTF-8"
		}
	}
	switch {
	case form.Get("token") != Token:
		return "application token is invalid"
	case form.Get("user") != User:
		return "user identifier is invalid"
	case form.Get("message") == "":
		return "message cannot be blank"
	}
	return ""
}
