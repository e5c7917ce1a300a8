package inbox

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

// module reaches one of the page's own modules.
const module = `(await import(document.querySelector('script[type=module]').src.replace('main.js', 'lib/' + %s)))`

func token(page *harness.Page) string {
	return page.Eval(module+".currentToken()", "secret.js").(string)
}

// request takes headers as pairs of a name and a value.
func request(t *testing.T, method, url, body string, headers ...string) (status int, header http.Header, text string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	harness.Must(t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host, r.Close = r.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(r)
	harness.Must(t, err)
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(content)
}

func TestGuards(t *testing.T) {
	t.Parallel()
	s := open(t)
	call := s.ask("A private matter")
	id, base, signedIn := s.app.List()[0].ID, origin(s.Page), "Bearer "+token(s.Page)
	secret := s.Eval("localStorage.secret").(string)
	status, _, text := request(t, "GET", base+"/api/questions/"+id, "", "Authorization", signedIn)
	expect(t, "signed in", status == http.StatusOK && strings.Contains(text, "private matter"), true)

	for _, route := range []string{
		"GET /api/live", "GET /api/questions/" + id, "GET /api/questions/" + id + "/turns", "GET /api/history", "DELETE /api/history",
		"GET /api/history/export?format=json", "GET /api/settings", "POST /api/settings", "GET /api/icon", "GET /api/any/feature",
	} {
		method, path, _ := strings.Cut(route, " ")
		for name, refused := range map[string]struct {
			status  int
			headers []string
		}{
			"no secret":         {401, nil},
			"an empty secret":   {401, []string{"Authorization", "Bearer "}},
			"the stored secret": {401, []string{"Authorization", "Bearer " + secret}},
			"a foreign host":    {403, []string{"Authorization", signedIn, "Host", "inbox.example"}},
			"a lookalike host":  {403, []string{"Authorization", signedIn, "Host", "localhost.example:80"}},
			"another port":      {403, []string{"Authorization", signedIn, "Origin", "http://127.0.0.1:1"}},
			"no origin":         {403, []string{"Authorization", signedIn, "Origin", "null"}},
			"another site":      {403, []string{"Authorization", signedIn, "Sec-Fetch-Site", "same-site"}},
		} {
			status, _, _ := request(t, method, base+path, `{"key":"sound","value":"false"}`, refused.headers...)
			expect(t, route+" with "+name, status, refused.status)
		}
	}
	s.waitSetting("true", "sound")

	_, header, text := request(t, "GET", base+"/", "")
	expect(t, "the public page holds data", strings.Contains(text, "private") || strings.Contains(text, secret), false)
	policy := header.Get("Content-Security-Policy")
	expect(t, policy, strings.Contains(policy, "default-src 'none'") && strings.Contains(policy, "frame-ancestors 'none'") && !strings.Contains(policy, "unsafe"), true)
	expect(t, "cookies", fmt.Sprint(s.Call("Network.getCookies", harness.Args{})["cookies"]), "[]")
	info, err := os.Stat(filepath.Join(s.app.Dirs.Data, "inbox.json"))
	harness.Must(t, err)
	expect(t, "the secret's file", info.Mode().Perm(), 0o600)

	// A page cannot name a file, even when signed in.
	s.Eval(module+`.call('answer', {id: %s, text: 'yes', attachments: [{name: 'x', path: %s}]})`, "live.js", id, s.app.Dirs.ConfigFile())
	expect(t, "attachments", len(call.Result().Attachments), 0)

	s.app.Run("restart")
	status, _, _ = request(t, "GET", base+"/api/history", "", "Authorization", signedIn)
	expect(t, "the last daemon's token", status, http.StatusUnauthorized)
}

func TestSignInLinkWorksOnce(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.ask("A private matter")
	link := s.link()
	request(t, "GET", link, "") // a preview spends nothing
	first := harness.OpenPage(t, link)
	showing(first, "A private matter")
	expect(t, "the code is still in the address", first.Eval("location.href.includes('code')"), any(false))

	second := harness.OpenPage(t, link)
	second.WaitFor(".banner", "not signed in")
	expect(t, "shown when signed out", strings.Contains(second.Text("body"), "private"), false)
	second.Eval(`location.href = %s`, s.link())
	showing(second, "A private matter")
}

func TestPageOfAnotherOriginGetsNothing(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.ask("A private matter")
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>other</title>") }))
	defer other.Close()
	page, base := s.NewWindow(other.URL), origin(s.Page)
	expect(t, "a read", page.Eval(`fetch(%s + '/api/history', {credentials: 'include'}).then(() => 'read', () => 'refused')`, base), any("refused"))
	expect(t, "a socket, even with the token", page.Eval(`new Promise((done) => Object.assign(
		new WebSocket(%s.replace('http', 'ws') + '/api/live', ['traybridge', %s]), {onopen: () => done('open'), onerror: () => done('refused')}))`,
		base, token(s.Page)), any("refused"))
}
