package push

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"traybridge/internal/i18n"
)

const (
	pushoverServer   = "https://api.pushover.net"
	pushoverPath     = "/1/messages.json"
	pushoverURLChars = 512
)

type pushover struct{ url, token, user string }

func (pushover) name() string { return "Pushover" }

func (p pushover) configured() bool { return p.token != "" || p.user != "" }

func (p pushover) missing() string {
	switch {
	case p.token == "":
		return "push.pushover.token"
	case p.user == "":
		return "push.pushover.user"
	}
	return ""
}

func (p pushover) request(ctx context.Context, m message) (*http.Request, error) {
	form := url.Values{"token": {p.token}, "user": {p.user}, "title": {m.title}, "message": {m.body}}
	if m.link != "" && len(m.link) <= pushoverURLChars {
		form.Set("url", m.link)
		form.Set("url_title", m.linkTitle)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, cmp.Or(p.url, pushoverServer), strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	if strings.Trim(request.URL.Path, "/") == "" {
		request.URL.Path = pushoverPath
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request, nil
}

// judge follows Pushover's rules: only a 5xx or silence may be repeated, and 429
// means that the month's messages are used up.
func (p pushover) judge(response *http.Response, body []byte) *failure {
	answer := decode[struct {
		Status int      `json:"status"`
		Errors []string `json:"errors"`
	}](body)
	switch {
	case response.StatusCode == http.StatusOK && answer.Status == 1:
		return nil
	case response.StatusCode == http.StatusTooManyRequests:
		spent := &failure{err: i18n.NewError("push.quota", "service", p.name())}
		if reset, err := strconv.ParseInt(response.Header.Get("X-Limit-App-Reset"), 10, 64); err == nil {
			spent.notBefore = time.Unix(reset, 0)
		}
		return spent
	}
	return rejected(p, response, strings.Join(answer.Errors, "; "))
}
