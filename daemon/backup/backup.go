// Package backup serves the settings page's backup and restore.
package backup

import (
	"net/http"

	"traybridge/config"
	"traybridge/internal/files"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/web"
)

// Serve adds the routes. Each answers with the list of backups.
func Serve(inbox web.Inbox, settings config.File) {
	route := func(pattern string, change func(*http.Request) error) {
		inbox.Mount(pattern, web.JSON(func(request *http.Request) (any, error) {
			if err := change(request); err != nil {
				return nil, err
			}
			return settings.Backups(), nil
		}))
	}
	route("GET /api/backups", func(*http.Request) error { return nil })
	route("POST /api/backups", func(*http.Request) error {
		_, err := settings.Backup("")
		return err
	})
	route("POST /api/backups/restore", func(request *http.Request) error {
		body, err := web.Read[restore](request)
		if err != nil {
			return err
		}
		return body.apply(settings)
	})
}

// restore names one of the backups, or brings a file's bytes along.
type restore struct {
	Name   string  `json:"name"`
	Upload *[]byte `json:"upload"`
}

func (r restore) apply(settings config.File) error {
	name := question.Excerpt(r.Name, 100)
	if r.Upload != nil {
		text, err := files.Text(*r.Upload)
		if err == nil {
			_, err = settings.RestoreText(text, name)
		}
		return err
	}
	for _, kept := range settings.Backups() {
		if kept.Name == r.Name {
			_, err := settings.Restore(kept.Path)
			return err
		}
	}
	return i18n.NewError("config.not_settings", "path", name)
}
