package backup

import (
	"net/http"
	"path/filepath"

	"traybridge/internal/question"
	"traybridge/internal/web"
)

// Serve adds the settings page's routes. Each answers with List.
func (k Keeper) Serve(inbox web.Inbox) {
	route := func(pattern string, change func(*http.Request) (path string, err error)) {
		inbox.Mount(pattern, web.JSON(func(request *http.Request) (any, error) {
			_, err := change(request)
			return k.List(), err
		}))
	}
	route("GET /api/backups", func(*http.Request) (string, error) { return "", nil })
	route("POST /api/backups", func(*http.Request) (string, error) { return k.Create("") })
	route("POST /api/backups/restore/{name}", func(request *http.Request) (string, error) {
		return k.Restore(filepath.Join(k.folder(), filepath.Base(request.PathValue("name"))))
	})
	route("POST /api/backups/upload/{name}", func(request *http.Request) (string, error) {
		return k.restore(request.Body, question.Excerpt(request.PathValue("name"), 100))
	})
}
