package runner

import (
	"context"
	"net/http"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
	"traybridge/internal/web"
)

const (
	// A window draws no faster than this, and under a flood is left time for typing.
	framePause = 16 * time.Millisecond
	floodPause = 300 * time.Millisecond
)

// panel is the state of one question's command panel.
type panel struct {
	Available bool    `json:"available"`
	Run       *Status `json:"run"`
	// Others are still going, and have no open question of their own.
	Others  []Status `json:"others"`
	History []string `json:"history"`
}

// Serve adds the command panel's routes and feeds. Apart from the settings, they are the only source of commands.
func (r *Runner) Serve(inbox web.Inbox, find func(id string) (*question.Question, error)) {
	inbox.Mount("POST /api/commands", web.JSON(func(request *http.Request) (any, error) {
		body, err := web.Read[struct{ Question, Command string }](request)
		if err != nil {
			return nil, err
		}
		asked, err := find(body.Question)
		if err != nil {
			return nil, err
		}
		return r.Run(asked, body.Command)
	}))
	inbox.Mount("POST /api/commands/{run}/stop", web.JSON(func(request *http.Request) (any, error) {
		return nil, r.Stop(request.PathValue("run"))
	}))
	inbox.Mount("POST /api/commands/{run}/withhold", web.JSON(func(request *http.Request) (any, error) {
		withheld, err := web.Read[bool](request)
		if err != nil {
			return nil, err
		}
		return nil, r.Withhold(request.PathValue("run"), withheld)
	}))
	inbox.Feed("command-panel", func(ctx context.Context, id string, send func(any) error) error {
		asked, err := find(id)
		if err != nil {
			return err
		}
		return web.Follow(ctx, r.Changed, func() error { return send(r.panel(asked)) })
	})
	inbox.Feed("commands", func(ctx context.Context, _ string, send func(any) error) error {
		return web.Follow(ctx, r.Changed, func() error { return send(r.Runs()) })
	})
	inbox.Feed("command-output", func(ctx context.Context, id string, send func(any) error) error {
		return r.Watch(ctx, id, func(update Update) error { return send(update) })
	})
}

func (r *Runner) panel(asked *question.Question) panel {
	if !takesCommands(asked) {
		return panel{}
	}
	state := panel{Available: true, Others: []Status{}, History: r.History(asked.Project)}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, each := range r.runs {
		switch status := each.Status; {
		case !each.orphan && each.Question == asked.ID:
			state.Run = &status
		case each.orphan && config.FindFolder(asked.Project, []string{each.Folder}) == 0:
			state.Others = append(state.Others, status)
		}
	}
	return state
}

// Watch sends a run's output as it comes, until ctx ends.
func (r *Runner) Watch(ctx context.Context, id string, send func(Update) error) error {
	var watched *output
	if r.with(id, func(found *run) { watched = &found.output }) != nil {
		return nil // over before the window looked
	}
	var at cursor
	return web.Follow(ctx, watched.changed.Next, func() error {
		first := at.seen == 0
		if !first && watched.size() == at.seen {
			return nil
		}
		update := watched.update(&at)
		update.First = first
		if err := send(update); err != nil || at.seen == 0 {
			return err
		}
		pause := framePause
		if len(update.Lines) > maxLines/10 || update.Skipped {
			pause = floodPause
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		return nil
	})
}
