package inbox

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/web"
)

const linkLife = 10 * time.Minute

// keys decides who is signed in.
//
// A single-use link earns the secret, which the page keeps in its origin's storage:
// a cookie would go to every port of the host. The page never sends the secret. It
// sends a token derived from it and from this daemon's run, so a program that takes
// the port while the daemon is down learns nothing that a later daemon accepts.
type keys struct {
	mu     sync.Mutex
	secret string
	run    string
	links  map[string]link
}

type link struct {
	expires time.Time
	// launched links pass through a browser's arguments, where other users can read them.
	launched bool
}

func (k *keys) use(secret string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.secret != secret {
		k.secret, k.run = secret, rand.Text()
	}
}

func (k *keys) sign(purpose, value string) string {
	mac := hmac.New(sha256.New, []byte(k.secret))
	mac.Write([]byte(purpose + ":" + value))
	return hex.EncodeToString(mac.Sum(nil))
}

func (k *keys) accepts(token string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return hmac.Equal([]byte(token), []byte(k.sign("window", k.run)))
}

func (k *keys) newLink(launched bool) (code string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.links == nil {
		k.links = map[string]link{}
	}
	maps.DeleteFunc(k.links, func(_ string, old link) bool { return time.Now().After(old.expires) })
	code = rand.Text()
	k.links[code] = link{expires: time.Now().Add(linkLife).Round(0), launched: launched}
	return code
}

func (k *keys) redeem(code string, ownUser func() bool) (secret string, ok bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	found, known := k.links[code]
	if !known || time.Now().After(found.expires) || (found.launched && !ownUser()) {
		return "", false
	}
	delete(k.links, code)
	return k.secret, true
}

// SignInURL returns a link that signs one browser in, once, within ten minutes. target is as for Show.
func (s *Server) SignInURL(target string) (string, error) { return s.link(target, false) }

// link keeps the code in the fragment, so that fetching the address for a preview does not spend it.
func (s *Server) link(target string, launched bool) (string, error) {
	address, err := s.listen()
	if err != nil {
		return "", err
	}
	fragment := url.Values{"code": {s.keys.newLink(launched)}}
	if target != "" {
		fragment.Set("show", target)
	}
	if launched {
		fragment.Set("launched", "1")
	}
	return "http://" + address + "/#" + fragment.Encode(), nil
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	request, _ := web.Read[struct{ Code string }](r)
	secret, ok := s.keys.redeem(request.Code, func() bool { return fromOwnUser(r) })
	if !ok {
		web.Refuse(w, http.StatusUnauthorized, i18n.NewError("inbox.link_spent"))
		return
	}
	web.Write(w, http.StatusOK, message{"secret": secret})
}

// hello proves to a page that this daemon knows its secret, before the page says anything.
func (s *Server) hello(r *http.Request) (any, error) {
	s.keys.mu.Lock()
	defer s.keys.mu.Unlock()
	return map[string]string{
		"run":   s.keys.run,
		"proof": s.keys.sign("daemon", s.keys.run+":"+r.FormValue("challenge")),
		"build": assets().build,
	}, nil
}
