package images

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/version"
)

// Consent is a click that an image still needs or, sent back, one that it has had.
type Consent struct {
	Host string `json:"host"`
	// Private hosts are on this machine or its network. They take a click every time.
	Private bool `json:"private,omitempty"`
}

func (c *Consent) Error() string { return "loading from " + c.Host + " needs the user's consent" }

// download is one attempt to load an image from the web.
type download struct {
	address  *url.URL
	clicks   []Consent
	timeout  time.Duration
	maxBytes int64
}

// RoundTrip carries each hop of a redirect. The address is judged as it is dialled,
// after DNS, and no proxy is used, since a proxy would dial out of our sight.
func (d *download) RoundTrip(request *http.Request) (*http.Response, error) {
	needed := Consent{Host: hostOf(request.URL), Private: true}
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		dialled, err := netip.ParseAddrPort(address)
		if err == nil && !isPublic(dialled.Addr()) && !slices.Contains(d.clicks, needed) {
			return &needed
		}
		return err
	}}
	transport := http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10}
	return transport.RoundTrip(request)
}

func (l *Library) fetch(ctx context.Context, d *download, path string) error {
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	err := l.receiveDownload(ctx, d, path)
	if consent, needed := errors.AsType[*Consent](err); needed {
		return consent
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return i18n.NewError("images.timed_out", "host", hostOf(d.address), "limit", d.timeout)
	}
	if failed, is := errors.AsType[*url.Error](err); is {
		return i18n.NewError("images.not_loaded", "host", hostOf(d.address), "cause", failed.Err)
	}
	return err
}

func (l *Library) receiveDownload(ctx context.Context, d *download, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "image/png,image/jpeg,image/gif,image/webp,image/bmp")
	request.Header.Set("User-Agent", "traybridge/"+version.Version)
	response, err := (&http.Client{Transport: d, CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	host, limit := hostOf(d.address), min(d.maxBytes, question.MaxImageBytes)
	contentType := response.Header.Get("Content-Type")
	switch {
	case response.StatusCode != http.StatusOK:
		return i18n.NewError("images.not_loaded", "host", host, "cause", question.Excerpt(response.Status, 60))
	case !strings.HasPrefix(strings.ToLower(contentType), "image/"):
		return i18n.NewError("images.wrong_type", "host", host, "type", question.Excerpt(contentType, 60))
	case response.ContentLength > limit:
		return tooLarge(sourceName(d.address.String()), limit)
	}
	return l.keepShown(path, sourceName(d.address.String()), response.Body, limit)
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const mostRedirects = 5
	if len(earlier) > mostRedirects {
		return i18n.NewError("images.redirects")
	}
	next.Header.Del("Referer") // the first URL is not the next host's business
	return nil
}
