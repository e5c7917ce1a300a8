package remote

import (
	"html/template"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"traybridge/daemon/markdown"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(assets, "assets/page.html"))
})

// view is what the template shows. Without a Question it is a notice alone.
type view struct {
	i18n.Language
	Theme  string
	Assets string
	Notice *notice

	Question *question.Question
	// Images has a name for each image that can be shown, and "" for the others.
	Images []string
	// Form is what the fields hold. Refused is words that came too late.
	Form    question.Reply
	Refused string
}

type notice struct{ Kind, Text, Hint string }

func (p *pages) newView(r *http.Request, asked *question.Question) *view {
	settings := p.parts.Settings.Get()
	var images []string
	if asked != nil {
		settings, images = settings.For(asked.LocalProject()), p.parts.Images.Offline(&asked.Request)
	}
	v := &view{Language: settings.Lang(), Theme: settings.Theme, Assets: "../assets", Question: asked, Images: images}
	if preferred := r.Header.Get("Accept-Language"); settings.Language == "auto" && preferred != "" {
		first, _, _ := strings.Cut(strings.ReplaceAll(preferred, ";", ","), ",")
		v.Language = i18n.Match(first)
	}
	return v
}

func (v *view) failing(err error) *view {
	if isOurFault(err) {
		err = i18n.NewError("remote.page.not_saved")
	}
	cause, hint := v.Explain(err)
	v.Notice = &notice{Kind: "danger", Text: cause, Hint: hint}
	return v
}

func (v *view) filledWith(reply question.Reply) *view {
	v.Form = reply
	return v
}

// tooLate tells a second answer from a second tap on Send.
func (v *view) tooLate(reply question.Reply) *view {
	words := v.Question.Feedback(reply)
	switch {
	case reply.Empty():
	case v.Question.Outcome.Reply.From == question.Phone && words == v.Question.Answer() && len(reply.Attachments) == len(v.Question.Outcome.Reply.Attachments):
		v.Notice = &notice{Kind: "ok", Text: v.T("remote.page.sent_already")}
	default:
		v.Notice = &notice{Kind: "warn", Text: v.T("remote.page.too_late"), Hint: v.T("remote.page.too_late.hint")}
		v.Refused = words
	}
	return v
}

func (v *view) render(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = pageTemplate().Execute(w, v) // fails only when the browser has gone
}

// Summary is safe by construction: markdown.HTML keeps an agent's HTML as text and loads nothing.
func (v *view) Summary() template.HTML {
	return template.HTML(markdown.HTML(v.Question.Summary, markdown.Options{}))
}

// Withheld counts the agent's images that the page leaves out.
func (v *view) Withheld() (count int) {
	for _, name := range v.Images {
		if name == "" {
			count++
		}
	}
	return count
}

type optionGroup struct {
	Title   string
	Options []checkBox
}

type checkBox struct {
	question.Option
	Value  string
	Ticked bool
}

func (v *view) Groups() []optionGroup {
	values := optionValues(v.Question.Options())
	var groups []optionGroup
	index := 0
	for _, group := range v.Question.Groups {
		shown := optionGroup{Title: group.Title}
		for _, option := range group.Options {
			shown.Options = append(shown.Options, checkBox{option, values[index], slices.Contains(v.Form.Selected, index)})
			index++
		}
		groups = append(groups, shown)
	}
	return groups
}

// Agent tells the truth about the asker.
func (v *view) Agent() string {
	return v.T(v.Question.AgentMessage(), "client", question.Excerpt(v.Question.Client, 40))
}

// Expiry is a span, since only the page's script knows the phone's time zone.
func (v *view) Expiry() string {
	left := time.Until(v.Question.ExpiresAt)
	if left < 2*time.Hour {
		return v.T("remote.page.expires_minutes", "n", max(1, int(math.Round(left.Minutes()))))
	}
	return v.T("remote.page.expires_hours", "n", int(math.Round(left.Hours())))
}

func (v *view) Status() string { return v.T("status." + string(v.Question.Outcome.Status)) }

// CanFinish is false for a polled question, which is no task's last word.
func (v *view) CanFinish() bool { return v.Question.Source == question.Blocking }

// Limits are for the script, which refuses a photo before it is uploaded.
func (*view) Limits() map[string]int {
	return map[string]int{"photo": question.MaxImageBytes, "photos": question.MaxImages, "total": maxFormBytes - maxFieldBytes}
}
