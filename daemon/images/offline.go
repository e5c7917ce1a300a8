package images

import (
	"context"
	"net/http"
	"os"
	"slices"
	"strings"

	"traybridge/config"
	"traybridge/daemon/markdown"
	"traybridge/internal/question"
)

// Offline has an entry for each image of a question: its name if ServeOffline has it, else "".
func (l *Library) Offline(request *question.Request) []string {
	sources := allSources(request)
	names := make([]string, len(sources))
	for i, source := range sources[:min(len(sources), question.MaxImages)] {
		if _, err := l.showOffline(request, source); err == nil {
			names[i] = sourceName(source)
		}
	}
	return names
}

// ServeOffline serves image number index of Offline.
func (l *Library) ServeOffline(w http.ResponseWriter, r *http.Request, request *question.Request, index int) {
	picture(func(*http.Request) (*os.File, error) {
		sources := allSources(request)
		if index < 0 || index >= min(len(sources), question.MaxImages) {
			return nil, os.ErrNotExist
		}
		path, err := l.showOffline(request, sources[index])
		if err != nil {
			return nil, err
		}
		return os.Open(path)
	}).ServeHTTP(w, r)
}

func allSources(request *question.Request) []string {
	return slices.Concat(request.Images, markdown.Images(request.Summary))
}

// showOffline refuses even a download that the user allowed in the inbox: the agent
// may hold the answer page's key, and would read through it what it cannot reach.
func (l *Library) showOffline(request *question.Request, source string) (string, error) {
	if source = strings.TrimSpace(source); hasScheme(source, "http://") || hasScheme(source, "https://") {
		return "", os.ErrPermission
	}
	return l.show(context.Background(), request, source, config.Images{Remote: config.RemoteImagesNever}, nil)
}
