package autoreply

import (
	"context"
	"net/http"
	"strings"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/web"
)

// overview is what the settings page shows.
type overview struct {
	Paused   bool           `json:"paused"`
	Spinning int            `json:"spinning"`
	Files    []fileOverview `json:"files"`
	// Relay lists the folders that could be imported.
	Relay []string `json:"relay"`
}

type fileOverview struct {
	Name     string         `json:"name"`
	Path     string         `json:"path"`
	Text     string         `json:"text"`
	Rules    int            `json:"rules"`
	Problems []*web.Failure `json:"problems"`
}

// Serve adds the routes and the feed of the rule editor and the countdown.
func (e *Engine) Serve(inbox web.Inbox) {
	inbox.Feed("auto-reply", func(ctx context.Context, _ string, send func(any) error) error {
		return web.Follow(ctx, e.Changed, func() error { return send(e.overview()) })
	})
	for _, name := range []string{OneShotFile, LoopFile} {
		inbox.Mount("PUT /api/auto-reply/files/"+name, web.JSON(func(request *http.Request) (any, error) {
			body, err := web.Read[struct{ Before, Text string }](request)
			if err != nil {
				return nil, err
			}
			return nil, e.Save(name, body.Before, body.Text)
		}))
	}
	inbox.Mount("PUT /api/auto-reply/paused", web.JSON(func(request *http.Request) (any, error) {
		paused, err := web.Read[bool](request)
		if err != nil {
			return nil, err
		}
		defer e.Reload()
		return nil, SetPaused(e.dir, paused)
	}))
	inbox.Mount("POST /api/auto-reply/stop/{id}", web.JSON(func(request *http.Request) (any, error) {
		return nil, e.StopCountdown(request.PathValue("id"))
	}))
	inbox.Mount("POST /api/auto-reply/import", web.JSON(func(*http.Request) (any, error) {
		defer e.changed.Fire()
		defer e.Reload()
		e.mu.Lock()
		defer e.mu.Unlock()
		added, skipped := 0, []*web.Failure{}
		for _, folder := range NotImported(e.dir) {
			imported, err := Import(folder, e.dir)
			if err != nil {
				return nil, err
			}
			added, skipped = added+imported.OneShot+imported.Loop, append(skipped, describe(imported.Skipped)...)
		}
		return map[string]any{"added": added, "skipped": skipped}, nil
	}))
}

func (e *Engine) overview() overview {
	state := overview{Relay: append([]string{}, NotImported(e.dir)...)}
	for _, name := range []string{OneShotFile, LoopFile} {
		file := readRules(e.path(name), nil)
		state.Files = append(state.Files, fileOverview{name, e.path(name), asEdited(file.text), len(file.rules), describe(file.problems)})
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	state.Paused = e.paused
	for _, s := range e.shims {
		if s.spinning {
			state.Spinning++
		}
	}
	if e.stuck != nil {
		state.Files[0].Problems = append(state.Files[0].Problems, web.Describe(e.stuck))
	}
	return state
}

func describe(problems []error) []*web.Failure {
	failures := make([]*web.Failure, len(problems))
	for i, problem := range problems {
		failures[i] = web.Describe(problem)
	}
	return failures
}

// asEdited is text as a browser's text box holds it.
func asEdited(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string([]rune(text)))
}

// Save replaces a rule file that still reads as it did when the edit began. Saving
// over a newer one could bring back a one-shot rule that has fired.
func (e *Engine) Save(name, before, text string) error {
	defer e.Reload()
	e.mu.Lock()
	defer e.mu.Unlock()
	current := readRules(e.path(name), nil)
	switch {
	case current.text == "" && len(current.problems) > 0:
		return current.problems[0]
	case asEdited(current.text) != before:
		return i18n.NewError("autoreply.changed_meanwhile")
	}
	return config.WriteText(e.path(name), withEndingsOf(current.text, text))
}
