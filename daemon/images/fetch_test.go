package images

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
)

func TestAddressClassification(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := isPublic(netip.MustParseAddr(address)); got != want {
				t.Errorf("isPublic(%s) = %v", address, got)
			}
		}
	}
}

// This decides before any request or look-up, so nothing is contacted.
func TestWhichImagesTakeAClick(t *testing.T) {
	public := Consent{Host: "img.example"}
	for _, c := range []struct {
		source string
		images config.Images
		clicks []Consent
		want   *Consent
	}{
		{"https://IMG.example:443/a.png?secret", config.Defaults().Images, nil, &public},
		{"https://trusted.example@img.example/a.png", config.Images{AllowedHosts: []string{"trusted.example"}}, nil, &public},
		{"https://img.example/a.png", config.Images{}, []Consent{{Host: "other.example"}}, &public},
		{"https://img.example/a.png", config.Images{}, []Consent{public}, nil},
		{"https://img.example/a.png", config.Images{AllowedHosts: []string{"Img.example"}}, nil, nil},
		{"https://img.example/a.png", config.Images{Remote: config.RemoteImagesAlways}, nil, nil},
		{"http://localhost:3000/a.png", config.Images{Remote: config.RemoteImagesAlways}, nil, &Consent{"localhost:3000", true}},
		{"http://[fe80::1]/a.png", config.Images{AllowedHosts: []string{"[fe80::1]"}}, nil, &Consent{"[fe80::1]", true}},
	} {
		_, err := allowDownload(&question.Request{}, c.source, c.images, c.clicks)
		if got, _ := errors.AsType[*Consent](err); (err == nil) != (c.want == nil) || err != nil && (got == nil || *got != *c.want) {
			t.Errorf("%s: %v, want %v", c.source, err, c.want)
		}
	}
	_, err := allowDownload(&question.Request{}, "https://img.example/a.png", config.Images{Remote: config.RemoteImagesNever}, []Consent{public})
	wantError(t, err, "images.remote_off", "img.example")
}

type site struct {
	*httptest.Server
	requests atomic.Int32
	click    Consent
}

func newSite(t *testing.T) *site {
	s, picture := &site{}, redPNG(t)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if r.Referer() != "" {
			t.Error("a redirect passed the first URL on")
		}
		w.Header().Set("Content-Type", "image/png")
		switch r.URL.Path {
		case "/redirect":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/missing":
			http.NotFound(w, r)
		case "/html":
			w.Header().Set("Content-Type", "text/html")
			_, _ = w.Write(picture)
		case "/fake":
			_, _ = w.Write([]byte("not a picture"))
		case "/endless":
			for _, err := w.Write(picture); err == nil; _, err = w.Write(make([]byte, 4096)) {
				w.(http.Flusher).Flush()
			}
		case "/stalls":
			_, _ = w.Write(picture[:50])
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			_, _ = w.Write(picture)
		}
	}))
	t.Cleanup(s.Close)
	s.click = Consent{Host: s.Listener.Addr().String(), Private: true}
	return s
}

func TestEachPrivateHostTakesItsOwnClick(t *testing.T) {
	l, first, second := newLibrary(t), newSite(t), newSite(t)
	settings := config.Defaults().Images
	settings.Remote, settings.RemoteTimeout = config.RemoteImagesAlways, time.Minute
	source, clicks := first.URL+"/redirect?to="+second.URL+"/a.png", []Consent(nil)
	for _, next := range []*site{first, second} {
		_, err := l.show(t.Context(), &question.Request{}, source, settings, clicks)
		if needed, _ := errors.AsType[*Consent](err); needed == nil || *needed != next.click || next.requests.Load() > 0 {
			t.Fatalf("got %v and %d requests, want a click for %s first", err, next.requests.Load(), next.click.Host)
		}
		clicks = append(clicks, next.click)
	}
	for range 2 {
		path, err := l.show(t.Context(), &question.Request{}, source, settings, clicks)
		if must(t, err); !bytes.Equal(readFile(t, path), redPNG(t)) || second.requests.Load() != 1 {
			t.Errorf("other bytes, or %d requests", second.requests.Load())
		}
	}
}

// The click was for a public host, but its name turns out to lead to this machine.
func TestANameThatResolvesToAPrivateAddressIsStoppedAtTheDial(t *testing.T) {
	l, s := newLibrary(t), newSite(t)
	address, err := url.Parse(strings.Replace(s.URL, "127.0.0.1", "localhost", 1))
	must(t, err)
	err = l.fetch(t.Context(), &download{address, []Consent{{Host: address.Host}}, time.Minute, 1000}, l.shownPath("q", "a"))
	if needed, _ := errors.AsType[*Consent](err); needed == nil || *needed != (Consent{address.Host, true}) || s.requests.Load() > 0 {
		t.Errorf("got %v after %d requests", err, s.requests.Load())
	}
}

func TestAFailedDownloadSaysWhyAndLeavesNothing(t *testing.T) {
	l, s := newLibrary(t), newSite(t)
	for path, want := range map[string][2]string{
		"/missing": {"images.not_loaded", "404"}, "/html": {"images.wrong_type", "text/html"}, "/fake": {"images.not_an_image", "fake"},
		"/loop": {"images.not_loaded", "redirects"}, "/endless": {"images.too_large", "5 KB"}, "/stalls": {"images.timed_out", "50ms"},
		"/redirect?to=file:///a.png": {"images.not_loaded", "file"},
	} {
		request := question.Request{Overrides: question.Overrides{RemoteImageMaxBytes: 5000, RemoteImageTimeout: time.Minute}}
		if path == "/stalls" {
			request.Overrides.RemoteImageTimeout = 50 * time.Millisecond
		}
		_, err := l.show(t.Context(), &request, s.URL+path, config.Defaults().Images, []Consent{s.click})
		wantError(t, err, want[0], want[1])
	}
	if left := filesUnder(l.dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
