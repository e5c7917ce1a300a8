package inbox

import (
	"net/http"
	"regexp"
	"strings"
	"sync"

	"traybridge/internal/i18n"
	"traybridge/internal/tidy"
	"traybridge/internal/web"
)

const apiPrefix = "/api/"

// Any port will do, since `ssh -L` may forward another one.
var loopbackHost = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$`)
})

// handler checks the Host, then the origin, then, for all that holds data, the secret.
func (s *Server) handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.servePage)
	routes.HandleFunc("GET /static/{build}/{path...}", serveAsset)
	routes.Handle("GET /hello", web.JSON(s.hello))
	routes.HandleFunc("POST /sign-in", s.signIn)
	routes.HandleFunc(apiPrefix, func(w http.ResponseWriter, r *http.Request) {
		if !s.keys.accepts(presentedToken(r)) {
			web.Refuse(w, http.StatusUnauthorized, i18n.NewError("inbox.signed_out"))
			return
		}
		s.api.ServeHTTP(w, r)
	})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !loopbackHost().MatchString(r.Host) {
			web.Refuse(w, http.StatusForbidden, i18n.NewError("inbox.foreign_host"))
			return
		}
		protect(w.Header(), r.Host)
		if !sameOrigin(r) {
			web.Refuse(w, http.StatusForbidden, i18n.NewError("inbox.foreign_origin"))
			return
		}
		routes.ServeHTTP(w, r)
		tidy.Soon()
	})
}

// sameOrigin lets another site do one thing: link to the page, which holds no data itself.
func sameOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return false
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return true
	default:
		return r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	}
}

func protect(header http.Header, host string) {
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "+
		"connect-src 'self' blob: ws://"+strings.Replace(host, "[::1]", "localhost", 1)+"; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

// presentedToken also looks among the subprotocols, the only header that a page can give a WebSocket.
func presentedToken(r *http.Request) string {
	if token, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); found {
		return token
	}
	_, token, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ",")
	return strings.TrimSpace(token)
}
