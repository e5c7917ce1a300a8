package remote

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

func TestAgentsNeedTheKey(t *testing.T) {
	r := newRig(t)
	key := <-r.generated
	asked := r.ask(question.Request{})
	for _, headers := range [][]string{
		nil, {"X-API-Key", ""}, {"X-API-Key", key + "x"}, {"X-API-Key", asked.Key}, {"Authorization", "Bearer "}, {"Authorization", "Basic " + key},
	} {
		r.want(r.mcp(headers...), http.StatusUnauthorized, "API key is missing or wrong")
	}
	for _, headers := range [][]string{{"X-API-Key", key}, {"Authorization", "bearer " + key}, {"X-API-Key", key, "Authorization", "Basic proxy"}} {
		r.want(r.mcp(headers...), http.StatusOK, `"traybridge"`)
	}
	r.set("remote.public_url", "https://ask.example")
	for origin, status := range map[string]int{
		"https://other.example": http.StatusForbidden, "null": http.StatusForbidden,
		"https://ask.example": http.StatusOK, "http://localhost:6274": http.StatusOK,
	} {
		r.want(r.mcp("X-API-Key", key, "Origin", origin), status)
	}
}

func TestNothingElseIsServed(t *testing.T) {
	r := newRig(t)
	key, base := <-r.generated, r.server.Status().URL
	for _, path := range []string{"/", "/api/questions", pagePath, pagePath + "assets/page.html", "/mcp/x"} {
		r.want(r.get(base+path, "X-API-Key", key), http.StatusNotFound)
	}
	r.want(r.get(base+healthPath), http.StatusOK, `{"status":"ok"}`)
	r.want(r.get(base+healthPath, "Accept", "text/html"), http.StatusOK, "This device can reach")
}

func TestAnOversizedMessageIsRefusedUnread(t *testing.T) {
	r := newRig(t)
	connection, err := net.Dial("tcp", r.server.Status().Address)
	r.must(err)
	defer connection.Close()
	_, err = io.WriteString(connection, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nX-API-Key: "+<-r.generated+"\r\nContent-Length: 67108865\r\n\r\n")
	r.must(err)
	answer, _ := io.ReadAll(connection)
	if !strings.HasPrefix(string(answer), "HTTP/1.1 413") || !strings.Contains(string(answer), "64 MiB") {
		t.Errorf("got %s", answer)
	}
}

type deadlineRecorder struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (d *deadlineRecorder) SetReadDeadline(deadline time.Time) error {
	d.deadline = deadline
	return nil
}

func TestOnlyAKeyHolderMayWaitWithoutADeadline(t *testing.T) {
	r := newRig(t)
	current, _ := r.server.state()
	for _, key := range []string{current.key, "wrong"} {
		request := httptest.NewRequestWithContext(context.WithValue(t.Context(), listenerKey{}, current), http.MethodPost, mcpPath, strings.NewReader(initialize))
		request.Header.Set("X-API-Key", key)
		connection := &deadlineRecorder{ResponseRecorder: httptest.NewRecorder()}
		if r.server.handler().ServeHTTP(connection, request); connection.deadline.IsZero() != (key == current.key) {
			t.Errorf("with the key %q the deadline is %v", key, connection.deadline)
		}
	}
}

func TestNobodyUsesUpAnothersAllowance(t *testing.T) {
	r := newRig(t)
	key, noisy, quiet := <-r.generated, r.ask(question.Request{}), r.ask(question.Request{})
	exhaust := func(request func() response) {
		for range 1000 {
			if got := request(); got.status == http.StatusTooManyRequests && got.header.Get("Retry-After") != "" {
				return
			}
		}
		t.Fatal("1,000 requests were not limited")
	}
	exhaust(func() response { return r.mcp("X-API-Key", "guess") })
	exhaust(func() response { return r.get(r.server.Link(noisy)) })
	r.want(r.mcp("X-API-Key", key), http.StatusOK)
	r.want(r.get(r.server.Link(quiet)), http.StatusOK)
	r.want(r.get(r.server.Status().URL+healthPath), http.StatusOK)
}

func TestTheKeysOwnAllowanceIsLargeButLimited(t *testing.T) {
	r := newRig(t)
	current, _ := r.server.state()
	synctest.Test(t, func(t *testing.T) {
		served := 0
		guarded := r.server.forAgents(newAllowances(), http.HandlerFunc(func(http.ResponseWriter, *http.Request) { served++ }))
		request := httptest.NewRequestWithContext(context.WithValue(t.Context(), listenerKey{}, current), http.MethodPost, mcpPath, nil)
		request.Header.Set("X-API-Key", current.key)
		var last *httptest.ResponseRecorder
		for range 10_001 {
			last = httptest.NewRecorder()
			guarded.ServeHTTP(last, request)
		}
		if served != 10_000 || last.Code != http.StatusTooManyRequests {
			t.Errorf("served %d, then answered %d", served, last.Code)
		}
	})
}

func TestTheGeneratedKeyIsKeptUntilReplaced(t *testing.T) {
	r := newRig(t)
	key := <-r.generated
	info, err := os.Stat(r.server.parts.KeyFile)
	r.must(err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key's file has mode %v", info.Mode())
	}
	r.stop()
	r.must(os.WriteFile(r.server.parts.KeyFile, []byte("\ufeff"+key+"\r\n\r\n"), 0o600))
	r.start()
	if kept, _ := r.server.Key(); kept != key || len(r.generated) > 0 {
		t.Errorf("the key became %q", kept)
	}

	fresh, err := r.server.NewKey()
	r.must(err)
	r.want(r.mcp("X-API-Key", key), http.StatusUnauthorized)
	r.want(r.mcp("X-API-Key", fresh), http.StatusOK)

	r.set("remote.api_key", "short")
	r.await("the new key", func(status Status) bool { return slices.Contains(adviceOf(status), "short_key") })
	r.want(r.mcp("X-API-Key", fresh), http.StatusUnauthorized)
	r.want(r.mcp("X-API-Key", "short"), http.StatusOK)
	if _, err := r.server.NewKey(); !i18n.HasKey(err, "remote.key_is_set") {
		t.Errorf("replacing a configured key gave %v", err)
	}
}

func TestTheListenerMovesWaitsForItsPortAndStops(t *testing.T) {
	r := newRig(t)
	first := r.server.Status().Address
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	second := taken.Addr().String()
	r.set("remote.listen", second)
	if notice := <-r.notices; !strings.Contains(notice, "Cannot listen on "+second) || r.server.Status().Problem == nil {
		t.Errorf("the user was told %q", notice)
	}
	if r.server.Link(r.ask(question.Request{})) != "" {
		t.Errorf("there are still links, to %s", first)
	}
	r.must(taken.Close())
	r.await("the freed port", func(status Status) bool { return status.Address == second })
	r.want(r.get("http://"+second+healthPath), http.StatusOK)

	r.set("remote.listen", "")
	r.await("no listener", func(status Status) bool { return slices.Equal(adviceOf(status), []string{"off"}) })
	freed, err := net.Listen("tcp", second)
	r.must(err)
	r.must(freed.Close())
}

func TestAProxyMayKeepOrStripThePrefix(t *testing.T) {
	r := newRig(t)
	r.set("remote.public_url", "https://ask.example/tray/bridge/")
	asked, local := r.ask(question.Request{}), r.server.Status().LocalURL
	path := pagePath + asked.Key + "/" + asked.ID
	if link := r.server.Link(asked); link != "https://ask.example/tray/bridge"+path {
		t.Errorf("the link is %s", link)
	}
	for _, prefix := range []string{"", "/tray/bridge"} {
		r.want(r.get(local+prefix+path), http.StatusOK, `href="../assets/page.css"`)
		r.want(r.get(local+prefix+pagePath+"assets/page.css"), http.StatusOK)
		r.want(r.do(http.MethodPost, local+prefix+mcpPath, nil), http.StatusUnauthorized)
	}
}

// issue writes a new self-signed pair, and makes the rig's client trust that alone.
func (r *rig) issue(written time.Time) {
	public, private, err := ed25519.GenerateKey(nil)
	r.must(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	r.must(err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	r.must(err)
	roots := x509.NewCertPool()
	for name, block := range map[string]*pem.Block{"cert.pem": {Type: "CERTIFICATE", Bytes: certDER}, "key.pem": {Type: "PRIVATE KEY", Bytes: keyDER}} {
		text, path := string(pem.EncodeToMemory(block)), filepath.Join(r.dir, name)
		roots.AppendCertsFromPEM([]byte(text))
		r.must(os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
		r.must(os.Chtimes(path, written, written))
	}
	r.client.Transport = &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots}}
}

func TestTLSNeverFallsBackAndFollowsRenewals(t *testing.T) {
	r := newRig(t)
	r.set("remote.tls_cert", filepath.Join(r.dir, "cert.pem"))
	r.await("half a pair refused", func(status Status) bool { return i18n.HasKey(status.Problem, "remote.tls_incomplete") })
	r.set("remote.tls_key", filepath.Join(r.dir, "key.pem"))
	r.await("missing files refused", func(status Status) bool { return i18n.HasKey(status.Problem, "remote.tls_unreadable") })

	r.issue(time.Now().Add(-time.Hour))
	health := r.await("TLS", func(status Status) bool { return strings.HasPrefix(status.URL, "https://") }).URL + healthPath
	r.want(r.get(health), http.StatusOK)
	r.issue(time.Now().Add(-time.Minute))
	r.want(r.get(health), http.StatusOK)
	r.must(os.WriteFile(filepath.Join(r.dir, "key.pem"), nil, 0o600))
	r.want(r.get(health), http.StatusOK)
}

func adviceOf(status Status) (kinds []string) {
	for _, advice := range status.Advice {
		known, _ := errors.AsType[*i18n.Error](advice)
		kinds = append(kinds, strings.TrimPrefix(known.Key, "remote.advice."))
	}
	return kinds
}

func TestStatusSaysWhatKeepsAPhoneOut(t *testing.T) {
	for _, c := range []struct{ listen, public, guess, url, advice string }{
		{"127.0.0.1:80", "", "", "http://127.0.0.1:80", "loopback"},
		{"[::1]:80", "", "", "http://[::1]:80", "loopback"},
		{"127.0.0.1:80", "https://ask.example/", "", "https://ask.example", ""},
		{"127.0.0.1:80", "http://localhost:80", "", "http://localhost:80", "loopback"},
		{"100.64.0.7:80", "", "", "http://100.64.0.7:80", "unencrypted"},
		{"0.0.0.0:80", "", "192.168.1.5", "http://192.168.1.5:80", "guessed unencrypted"},
		{":80", "", "", "http://127.0.0.1:80", "loopback"},
	} {
		host, _, _ := net.SplitHostPort(c.listen)
		bound := &net.TCPAddr{IP: net.ParseIP(host), Port: 80}
		if host == "" {
			bound.IP = net.IPv6unspecified
		}
		status := describe(&listener{address: c.listen, bound: bound, key: rand.Text()}, c.public, func() string { return c.guess })
		if status.URL != c.url || strings.Join(adviceOf(status), " ") != c.advice {
			t.Errorf("%+v gave %s and %q", c, status.URL, adviceOf(status))
		}
	}
}
