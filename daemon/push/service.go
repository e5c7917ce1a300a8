package push

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/version"
)

const (
	requestTimeout   = 20 * time.Second
	maxResponseBytes = 16 << 10
)

// service is one provider with its settings. Values are comparable, so a change
// of settings shows as a different value.
type service interface {
	name() string
	// configured: the user has started to set it up. missing names what is still lacking.
	configured() bool
	missing() string
	request(ctx context.Context, m message) (*http.Request, error)
	// judge returns nil when the service accepted the message.
	judge(response *http.Response, body []byte) *failure
}

// failure is a message that was not accepted.
type failure struct {
	err error
	// temporary: the same message may be sent again.
	temporary bool
	// doubtful: a refusal that is believed only when it comes twice.
	doubtful bool
	// notBefore is when the service said to come back, if it did.
	notBefore time.Time
}

func newClient() *http.Client {
	return &http.Client{
		Timeout: requestTimeout,
		// A redirect would turn the POST into a GET, or carry the token elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func send(ctx context.Context, client *http.Client, to service, m message) *failure {
	if err := incomplete(to); err != nil {
		return &failure{err: err}
	}
	request, err := to.request(ctx, m)
	if err != nil {
		return &failure{err: unreachable(to, err)}
	}
	request.Header.Set("User-Agent", "traybridge/"+version.Version)
	response, err := client.Do(request)
	if err != nil {
		return &failure{err: unreachable(to, err), temporary: true}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes)) // a cut body is judged as it is
	return to.judge(response, body)
}

func incomplete(to service) error {
	if key := to.missing(); key != "" {
		return i18n.NewError("push.incomplete", "service", to.name(), "key", key)
	}
	return nil
}

// unreachable leaves the URL out: it may hold a password or the topic.
func unreachable(to service, err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return i18n.NewError("push.unreachable", "service", to.name(), "cause", err)
}

// rejected describes any other answer than acceptance. reason is the service's own, if it gave one.
func rejected(by service, response *http.Response, reason string) *failure {
	switch {
	case response.StatusCode >= http.StatusInternalServerError:
		return &failure{err: i18n.NewError("push.down", "service", by.name(), "status", response.Status), temporary: true}
	case reason == "":
		return &failure{err: i18n.NewError("push.wrong_server", "service", by.name(), "status", response.Status)}
	}
	return &failure{err: i18n.NewError("push.refused", "service", by.name(), "cause", question.Excerpt(reason, 200))}
}

// decode gives the zero value for a body that is not the service's JSON.
func decode[T any](body []byte) (value T) {
	_ = json.Unmarshal(body, &value)
	return value
}
