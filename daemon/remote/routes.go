package remote

import (
	"embed"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const (
	mcpPath    = "/mcp"
	healthPath = "/healthz"
	// Everything that answering needs lies under pagePath, so a proxy can expose that alone.
	pagePath = "/answer_question/"
)

//go:embed assets
var assets embed.FS

func (s *Server) routes() http.Handler {
	limits := newAllowances()
	pages := &pages{parts: s.parts, limits: limits}
	mux := http.NewServeMux()
	mux.Handle(mcpPath, s.forAgents(limits, newEndpoint(s.parts.Backend)))
	mux.HandleFunc("GET "+pagePath+"{key}/{id}", pages.forKeyHolder(pages.show))
	mux.HandleFunc("POST "+pagePath+"{key}/{id}", pages.forKeyHolder(pages.submit))
	mux.HandleFunc("GET "+pagePath+"{key}/{id}/images/{index}", pages.forKeyHolder(pages.image))
	mux.HandleFunc("GET "+pagePath+"assets/page.css", func(w http.ResponseWriter, _ *http.Request) {
		serveAsset(w, "text/css", "page.css", s.parts.Stylesheet())
	})
	mux.HandleFunc("GET "+pagePath+"assets/page.js", func(w http.ResponseWriter, _ *http.Request) {
		serveAsset(w, "text/javascript", "page.js", nil)
	})
	mux.HandleFunc("GET "+healthPath, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Accept"), "text/html") {
			pages.reached(w, r) // the link in a test push
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"status":"ok"}`+"\n")
	})
	return withDeadline(withPrivacy(s.withoutPrefix(mux)))
}

func serveAsset(w http.ResponseWriter, contentType, name string, before []byte) {
	content, _ := assets.ReadFile("assets/" + name) // embedded
	w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	_, _ = w.Write(before)
	_, _ = w.Write(content)
}

// withPrivacy keeps a page's address, which is its key, out of caches, search
// engines and Referer headers, and lets the page load nothing from elsewhere.
func withPrivacy(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Robots-Tag", "noindex, nofollow")
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "+
			"img-src 'self' blob: data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		next.ServeHTTP(w, r)
	})
}

// withoutPrefix lets a proxy either strip the path of public_url or pass it on.
func (s *Server) withoutPrefix(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		prefix := strings.TrimRight(s.publicURL().Path, "/")
		if _, pattern := mux.Handler(r); pattern == "" && prefix != "" {
			http.StripPrefix(prefix, mux).ServeHTTP(w, r)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (s *Server) publicURL() *url.URL {
	if public, err := url.Parse(s.parts.Settings.Get().Remote.PublicURL); err == nil {
		return public
	}
	return &url.URL{}
}
