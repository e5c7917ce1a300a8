package remote

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"traybridge/internal/i18n"
)

// forAgents lets in the holders of the API key, before any of the body is read.
func (s *Server) forAgents(limits *allowances, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		known := hasKey(r, listenerOf(r.Context()).key)
		allowance := limits.strangers
		if known {
			allowance = limits.agents
		}
		switch {
		case spent(w, allowance):
			refuse(w, http.StatusTooManyRequests, i18n.NewError("remote.too_many_requests"))
		case !known:
			w.Header().Set("WWW-Authenticate", `Bearer realm="traybridge"`)
			refuse(w, http.StatusUnauthorized, i18n.NewError("remote.wrong_key"))
		case foreignOrigin(r.Header.Get("Origin"), s.publicURL()):
			refuse(w, http.StatusForbidden, i18n.NewError("remote.foreign_origin"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// hasKey takes either header: a proxy in front may use Authorization for itself.
func hasKey(r *http.Request, key string) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	inBearer := sameSecret(strings.TrimSpace(token), key) && strings.EqualFold(scheme, "Bearer")
	return sameSecret(r.Header.Get("X-API-Key"), key) || inBearer
}

// foreignOrigin recognises a web page from elsewhere. The Host is no guide here:
// tunnels, containers and proxies each give the listener another name.
func foreignOrigin(origin string, public *url.URL) bool {
	if origin == "" {
		return false
	}
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" {
		return true
	}
	onTheWeb := page.Scheme == "http" || page.Scheme == "https"
	return onTheWeb && !isLoopback(page.Hostname()) && !strings.EqualFold(page.Host, public.Host)
}

// refuse answers as JSON-RPC, which MCP clients show, and in English, as all text for agents is.
func refuse(w http.ResponseWriter, status int, err error) {
	cause, hint := i18n.English.Explain(err)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(mcp.NewJSONRPCError(mcp.NewRequestId(nil), mcp.INVALID_REQUEST, strings.TrimSpace(cause+" "+hint), nil))
}
