package push

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"traybridge/internal/i18n"
)

// ntfyDailyLimit is the error code for a day's messages used up. ntfy.sh bans addresses that keep trying.
const ntfyDailyLimit = 42908

// ntfy has no default server: a topic set before its own server would send questions to a public one.
type ntfy struct{ url, topic, token string }

// newNtfy also takes the address that ntfy's apps show, which ends in the topic.
func newNtfy(address, topic, token string) ntfy {
	if server, err := url.Parse(strings.TrimRight(address, "/")); err == nil {
		if parent, last := path.Split(server.Path); last != "" && (topic == "" || topic == last) {
			server.Path = parent
			address, topic = server.String(), last
		}
	}
	return ntfy{url: address, topic: topic, token: token}
}

func (ntfy) name() string { return "ntfy" }

func (n ntfy) configured() bool { return n != ntfy{} }

func (n ntfy) missing() string {
	switch {
	case n.url == "":
		return "push.ntfy.url"
	case n.topic == "":
		return "push.ntfy.topic"
	}
	return ""
}

// request publishes as JSON, so that no text of an agent's ends up in a header.
func (n ntfy) request(ctx context.Context, m message) (*http.Request, error) {
	publication := map[string]any{"topic": n.topic, "title": m.title, "message": m.body}
	if m.link != "" {
		publication["click"] = m.link
		publication["actions"] = []map[string]any{{"action": "view", "label": m.linkTitle, "url": m.link, "clear": true}}
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // the whole body counts against a limit too
	if err := encoder.Encode(publication); err != nil {
		return nil, err
	}
	root := strings.TrimRight(n.url, "/") + "/"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, root, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if n.token != "" {
		request.Header.Set("Authorization", "Bearer "+n.token)
	}
	return request, nil
}

// judge treats 429 as temporary: ntfy's allowance refills by itself.
func (n ntfy) judge(response *http.Response, body []byte) *failure {
	answer := decode[struct {
		ID    string `json:"id"`
		Code  int    `json:"code"`
		Error string `json:"error"`
	}](body)
	switch {
	case response.StatusCode == http.StatusOK && answer.ID != "":
		return nil
	case response.StatusCode == http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		pause := time.Duration(seconds) * time.Second
		if answer.Code == ntfyDailyLimit {
			pause = max(pause, time.Hour)
		}
		return &failure{err: i18n.NewError("push.throttled", "service", n.name()), temporary: true, notBefore: time.Now().Add(pause)}
	}
	failed := rejected(n, response, answer.Error)
	// ntfy can forget a valid sign-in while it serves another request from the same address.
	failed.doubtful = response.StatusCode == http.StatusForbidden && response.Request.Header.Get("Authorization") != ""
	return failed
}
