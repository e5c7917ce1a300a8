package inbox

import (
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
	"traybridge/internal/web"
	"traybridge/packaging/icons"
)

// pageSettings is what a window needs to draw itself: no secrets, and nothing left to resolve.
func pageSettings(settings *config.Settings) map[string]any {
	values := settings.Values()
	own := []string{}
	for _, field := range config.Fields() {
		if field.Secret {
			delete(values, field.Key)
		}
		if settings.Origin(field.Key).Project {
			own = append(own, field.Key)
		}
	}
	values["ownKeys"] = own
	values["lang"] = settings.Lang()
	values["quickReplies"] = append([]config.QuickReply{}, settings.VisibleQuickReplies()...)
	return values
}

// setting is one control of the settings page.
type setting struct {
	config.Field
	Value   any           `json:"value"`
	Origin  config.Origin `json:"origin"`
	Problem *web.Failure  `json:"problem,omitempty"`
}

func (s *Server) getSettings(r *http.Request) (any, error) {
	project := r.FormValue("project")
	all := s.parts.Settings.Get()
	chosen := all.For(project)
	values := chosen.Values()
	fields := []setting{}
	for _, field := range config.Fields() {
		if (project == "" && !field.ProjectOnly) || (project != "" && field.PerProject) {
			fields = append(fields, setting{field, values[field.Key], chosen.Origin(field.Key), web.Describe(s.problemWith(field.Key))})
		}
	}
	return message{"fields": fields, "projects": s.knownProjects(all), "file": s.parts.Settings.Path}, nil
}

// problemWith finds what is wrong with a value that is valid but does not work.
func (s *Server) problemWith(key string) (err error) {
	switch icon := s.parts.Settings.Get().Icon; {
	case key == "inbox.port":
		_, _ = s.listen()
		s.site.mu.Lock()
		defer s.site.mu.Unlock()
		err = s.site.problem
	case key == "icon" && icon != "":
		_, err = icons.Load(icon)
	}
	return err
}

// knownProjects lists the folders with settings of their own, then those that agents asked from lately.
func (s *Server) knownProjects(settings *config.Settings) []string {
	const recent, most = 100, 50
	folders := settings.Projects()
	page, _ := s.parts.History.History(question.Search{Limit: recent})
	seen := map[string]bool{}
	for _, questions := range [][]*question.Question{s.parts.Queue.Open(), page.Questions} {
		for _, q := range questions {
			folder := q.LocalProject()
			if filepath.IsAbs(folder) && !seen[folder] && len(seen) < most {
				if seen[folder] = true; config.FindFolder(folder, folders) < 0 {
					folders = append(folders, folder)
				}
			}
		}
	}
	return folders
}

// findFolder checks a project's folder as it was typed or pasted.
func findFolder(r *http.Request) (any, error) {
	path := strings.Trim(r.FormValue("path"), "\" \t")
	if home, err := paths.UserHome(); err == nil && strings.HasPrefix(filepath.ToSlash(path), "~/") {
		path = home + path[1:]
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() || !filepath.IsAbs(path) {
		return nil, i18n.NewError("config.no_folder", "path", question.Excerpt(path, 200))
	}
	return message{"path": filepath.Clean(path)}, nil
}

func (s *Server) setSetting(r *http.Request) (any, error) {
	change, err := web.Read[struct {
		Key, Project string
		Value        *string // nil unsets
	}](r)
	if err != nil {
		return nil, err
	}
	return nil, s.parts.Settings.Apply(map[string]*string{change.Key: change.Value}, change.Project)
}

// ownIcon is the icon that a question's shim asked for.
func ownIcon(q *question.Question) string {
	if q.Remote {
		return ""
	}
	return q.Overrides.Icon
}

// serveIcon sends the custom icon, or a question's own, as a PNG whatever the file held.
func (s *Server) serveIcon(w http.ResponseWriter, r *http.Request) {
	path := s.parts.Settings.Get().Icon
	if q, err := s.parts.Queue.Get(r.FormValue("question")); err == nil && ownIcon(q) != "" {
		path = ownIcon(q)
	}
	icon, err := icons.Load(path)
	if err != nil {
		web.WriteError(w, err)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_ = png.Encode(w, icon)
}
