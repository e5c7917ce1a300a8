// Package quickreply serves the inbox's editor of quick replies.
package quickreply

import (
	"cmp"
	"net/http"
	"slices"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/web"
)

const repliesKey, visibleKey = "quick_replies", "visible_buttons"

// row is one line of the editor.
type row struct {
	config.QuickReply
	Visible bool `json:"visible"`
}

type list struct {
	Rows []row `json:"rows"`
	// Own is true when there is something to reset.
	Own bool `json:"own"`
}

// Serve adds the editor's routes. Each takes ?project=, which is empty for the global list.
func Serve(inbox web.Inbox, settings *config.Live) {
	route := func(method string, change func(*http.Request, string) error) {
		inbox.Mount(method+" /api/quick-replies", web.JSON(func(request *http.Request) (any, error) {
			project := request.URL.Query().Get("project")
			if err := change(request, project); err != nil {
				return nil, err
			}
			return show(settings.Get(), project), nil
		}))
	}
	route(http.MethodGet, func(*http.Request, string) error { return nil })
	route(http.MethodDelete, func(_ *http.Request, project string) error {
		return settings.Apply(map[string]*string{repliesKey: nil, visibleKey: nil}, project)
	})
	route(http.MethodPut, func(request *http.Request, project string) error {
		rows, err := web.Read[[]row](request)
		if err != nil {
			return err
		}
		replies, visible, err := toSettings(rows, settings.Get().For(project).Lang())
		if err != nil {
			return err
		}
		return settings.Apply(map[string]*string{repliesKey: value(replies, project), visibleKey: value(visible, project)}, project)
	})
}

func show(all *config.Settings, project string) list {
	settings := all.For(project)
	var shown list
	visible := settings.VisibleQuickReplies()
	for _, reply := range settings.AllQuickReplies() {
		shown.Rows = append(shown.Rows, row{reply, slices.Contains(visible, reply)})
	}
	for _, key := range []string{repliesKey, visibleKey} {
		origin := settings.Origin(key)
		shown.Own = shown.Own || (origin.Line > 0 && origin.Project == (project != ""))
	}
	return shown
}

// toSettings writes down only what differs from the built-in replies, so that the rest
// goes on following the language.
func toSettings(rows []row, language i18n.Language) (replies []config.QuickReply, visible []string, err error) {
	if len(rows) == 0 {
		return nil, nil, i18n.NewError("quick.keep_one")
	}
	builtIn := config.BuiltInQuickReplies(language)
	labels := map[string]bool{}
	for _, each := range rows {
		reply := each.QuickReply
		if reply.Label != "" && labels[reply.Label] {
			return nil, nil, i18n.NewError("config.reply_twice", "value", reply.Label)
		}
		labels[reply.Label] = true
		if at := slices.IndexFunc(builtIn, func(known config.QuickReply) bool { return known.ID == reply.ID }); at >= 0 {
			// A text left empty stands for the label, never for the built-in text, which may be an approval.
			reply.Label, reply.Text = unless(builtIn[at].Label, reply.Label), unless(builtIn[at].Text, cmp.Or(reply.Text, reply.Label))
		}
		replies = append(replies, reply)
		if each.Visible {
			visible = append(visible, reply.ID)
		}
	}
	switch len(visible) {
	case 0:
		visible = []string{config.NoButtons}
	case len(rows):
		visible = []string{}
	}
	if slices.EqualFunc(replies, builtIn, func(reply, known config.QuickReply) bool { return reply == config.QuickReply{ID: known.ID} }) {
		replies = []config.QuickReply{}
	}
	return replies, visible, nil
}

// value unsets an empty list, but for a project, where it overrules the global one.
func value[T any](list []T, project string) *string {
	if len(list) == 0 && project == "" {
		return nil
	}
	return new(config.Format(list))
}

func unless(usual, text string) string {
	if text == usual {
		return ""
	}
	return text
}
