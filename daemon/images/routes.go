package images

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/web"
)

// Queue is what the routes need of the queue.
type Queue interface {
	Open() []*question.Question
	Get(id string) (*question.Question, error)
	EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error)
}

// Routes are the library's part of the inbox's API.
type Routes struct {
	Library  *Library
	Queue    Queue
	Settings *config.Live
	Window   Window
}

// Mount registers each route. The caller puts them behind its guards.
func (rt *Routes) Mount(mount func(pattern string, handler http.Handler)) {
	mount("POST /api/images/{id}/attachments", web.JSON(rt.upload))
	mount("POST /api/images/{id}/links", web.JSON(rt.link))
	mount("DELETE /api/images/{id}/attachments", web.JSON(rt.detach))
	mount("GET /api/images/{id}/plan", web.JSON(rt.plan))
	mount("PUT /api/images/{id}/delivery", web.JSON(rt.setDelivery))
	mount("POST /api/images/{id}/shown/{list}/{index}", web.JSON(rt.loadShown))
	mount("GET /api/images/{id}/shown/{list}/{index}", picture(rt.openShown))
	mount("GET /api/images/saved", picture(rt.openSaved))
	mount("PUT /api/images/saved", web.JSON(rt.annotate))
	mount("POST /api/images/screenshot", http.HandlerFunc(rt.screenshot))
	mount("POST /api/images/clean", web.JSON(rt.clean))
}

// picture serves a file only if its bytes are an image's, and as that type.
type picture func(*http.Request) (*os.File, error)

func (open picture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	file, err := open(r)
	if err != nil {
		web.WriteError(w, i18n.NewError("images.gone"))
		return
	}
	defer file.Close()
	head := make([]byte, sniffBytes)
	n, _ := file.ReadAt(head, 0)
	format := sniff(head[:n])
	if format == "" {
		web.WriteError(w, i18n.NewError("images.gone"))
		return
	}
	w.Header().Set("Content-Type", "image/"+format)
	// A browser's cache would keep the pixels that the user covers next.
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.Copy(w, file) // fails only when the browser has gone
}

func (rt *Routes) openSaved(r *http.Request) (*os.File, error) {
	path := r.URL.Query().Get("path")
	if !rt.Library.owns(path) {
		return nil, os.ErrNotExist
	}
	defer rt.Library.folders.lock(filepath.Dir(path))()
	if r.URL.Query().Has("thumbnail") {
		path = (&saved{path: path}).prepared(thumbnailFile)
	}
	return os.Open(path)
}

// set changes the value that applies to a project: its own, or else the global one.
func (rt *Routes) set(key string, value any, project string) error {
	settings := rt.Settings.Get().For(project)
	if config.Format(settings.Values()[key]) == config.Format(value) {
		return nil
	}
	if !settings.Origin(key).Project {
		project = ""
	}
	return rt.Settings.Set(key, config.Format(value), project)
}

func (rt *Routes) clean(r *http.Request) (any, error) {
	request, err := web.Read[CleanRequest](r)
	if err != nil {
		return nil, err
	}
	return rt.Library.CleanOnRequest(request, rt.Settings.Get())
}

// Usage feeds a window the count and size of the temporary files.
func (rt *Routes) Usage(ctx context.Context, _ string, send func(any) error) error {
	return web.Follow(ctx, rt.Library.Changed, func() error {
		count, bytes := rt.Library.Usage()
		return send(map[string]any{"count": count, "bytes": bytes})
	})
}
