package images

import (
	"errors"
	"net/http"
	"os"
	"slices"
	"strconv"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/web"
)

func (rt *Routes) source(r *http.Request) (*question.Question, string, error) {
	asked, err := rt.Queue.Get(r.PathValue("id"))
	if err != nil {
		return nil, "", err
	}
	index, err := strconv.Atoi(r.PathValue("index"))
	if err != nil {
		return nil, "", i18n.NewError("images.gone")
	}
	source, err := sourceAt(&asked.Request, r.PathValue("list"), index)
	return asked, source, err
}

func (rt *Routes) openShown(r *http.Request) (*os.File, error) {
	asked, source, err := rt.source(r)
	if err != nil {
		return nil, err
	}
	return os.Open(rt.Library.shownPath(asked.ID, source))
}

// shownState is an agent's image that is ready, unless it Needs a click.
type shownState struct {
	Name  string   `json:"name"`
	Needs *Consent `json:"needs,omitempty"`
	// URL goes with Needs: the user should see what the request would carry.
	URL string `json:"url,omitempty"`
}

func (rt *Routes) loadShown(r *http.Request) (any, error) {
	body, err := web.Read[struct {
		Clicks []Consent `json:"clicks"`
		// Always is a host to trust from now on.
		Always string `json:"always"`
	}](r)
	if err != nil {
		return nil, err
	}
	asked, source, err := rt.source(r)
	if err != nil {
		return nil, err
	}
	if body.Always != "" {
		if err := rt.trust(body.Always, asked.LocalProject()); err != nil {
			return nil, err
		}
	}
	state := shownState{Name: sourceName(source)}
	_, err = rt.Library.show(r.Context(), &asked.Request, source, rt.Settings.Get().For(asked.LocalProject()).Images, body.Clicks)
	if consent, needed := errors.AsType[*Consent](err); needed {
		state.Needs, state.URL, err = consent, question.Excerpt(source, 2000), nil
	}
	return state, err
}

func (rt *Routes) trust(host, project string) error {
	hosts := rt.Settings.Get().For(project).Images.AllowedHosts
	if slices.Contains(hosts, host) {
		return nil
	}
	return rt.set("images.allowed_hosts", append(slices.Clip(hosts), host), project)
}
