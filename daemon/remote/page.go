package remote

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// pages serves each question's answer page. An agent that polls holds the page's
// key too, so a page never shows a draft, a late reply or a command's output.
type pages struct {
	parts  Parts
	limits *allowances
}

type pageHandler func(http.ResponseWriter, *http.Request, *question.Question)

// forKeyHolder gives a wrong key and an unknown id the same answer.
func (p *pages) forKeyHolder(next pageHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		asked, err := p.parts.Queue.Get(r.PathValue("id"))
		known := err == nil && sameSecret(r.PathValue("key"), asked.Key)
		allowance := p.limits.strangers
		if known {
			allowance = p.limits.page(asked.ID)
		}
		switch {
		case spent(w, allowance):
			p.newView(r, nil).failing(i18n.NewError("remote.too_many_requests")).render(w, http.StatusTooManyRequests)
		case !known:
			p.newView(r, nil).failing(i18n.NewError("remote.page.unknown")).render(w, http.StatusNotFound)
		default:
			next(w, r, asked)
		}
	}
}

func (p *pages) show(w http.ResponseWriter, r *http.Request, asked *question.Question) {
	p.newView(r, asked).render(w, http.StatusOK)
}

func (p *pages) image(w http.ResponseWriter, r *http.Request, asked *question.Question) {
	index, err := strconv.Atoi(r.PathValue("index"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	p.parts.Images.ServeOffline(w, r, &asked.Request, index)
}

func (p *pages) reached(w http.ResponseWriter, r *http.Request) {
	view := p.newView(r, nil)
	view.Assets = "." + pagePath + "assets"
	view.Notice = &notice{Kind: "ok", Text: view.T("remote.page.reached"), Hint: view.T("remote.page.reached.hint")}
	view.render(w, http.StatusOK)
}

func (p *pages) submit(w http.ResponseWriter, r *http.Request, asked *question.Question) {
	form := readForm(w, r, asked, p.parts.Images)
	if form.action == "draft" {
		p.saveDraft(w, asked, form)
		return
	}
	latest, err := p.offer(asked, form)
	switch {
	case err == nil:
		// Relative, so that it holds behind any proxy; reloading then sends nothing again.
		w.Header().Set("Location", "./"+url.PathEscape(asked.ID))
		w.WriteHeader(http.StatusSeeOther)
	case i18n.HasKey(err, question.ErrEnded):
		p.newView(r, latest).tooLate(form.reply).render(w, http.StatusConflict)
	default:
		p.sendBack(w, r, asked, form, err)
	}
}

func (p *pages) offer(asked *question.Question, form submission) (*question.Question, error) {
	switch {
	case form.problem != nil:
		return nil, form.problem
	case form.action == "finish":
		return p.parts.Queue.Finish(asked.ID, form.reply)
	case form.action == "dismiss":
		return p.parts.Queue.Dismiss(asked.ID, form.reply)
	case form.action != "" && form.action != "send":
		return nil, i18n.NewError("remote.page.unreadable")
	case form.reply.Empty():
		// At a desk this means Finish. In a pocket it is a stray touch.
		return nil, i18n.NewError("remote.page.empty")
	}
	return p.parts.Queue.Answer(asked.ID, form.reply)
}

// sendBack shows a refused form again, with its words and ticks.
func (p *pages) sendBack(w http.ResponseWriter, r *http.Request, asked *question.Question, form submission, problem error) {
	form.dropPhotos(p.parts.Images)
	if !form.reply.Empty() && !asked.Draft.Covers(form.reply) { // a cut form must not shorten the draft
		if latest, _ := p.keep(asked, form.reply); latest != nil {
			asked = latest
		}
	}
	view := p.newView(r, asked)
	if !asked.Open() {
		view.tooLate(form.reply).render(w, http.StatusConflict)
		return
	}
	view.failing(problem).filledWith(form.reply)
	if form.hasPhotos {
		view.Notice.Hint += " " + view.T("remote.page.choose_again")
	}
	view.render(w, statusOf(problem))
}

// saveDraft is called by the page's script as the human types, which also stops an auto-reply.
func (p *pages) saveDraft(w http.ResponseWriter, asked *question.Question, form submission) {
	form.dropPhotos(p.parts.Images)
	err := form.problem
	if err == nil {
		_, err = p.keep(asked, form.reply)
	}
	w.WriteHeader(statusOf(err))
}

// keep saves words as the draft, unless that would replace one begun at the desk.
func (p *pages) keep(asked *question.Question, words question.Reply) (*question.Question, error) {
	return p.parts.Queue.EditDraft(asked.ID, func(draft question.Reply) question.Reply {
		if draft.Empty() || draft.From == question.Phone {
			return words
		}
		return draft
	})
}

func statusOf(err error) int {
	known, _ := errors.AsType[*i18n.Error](err)
	switch {
	case err == nil:
		return http.StatusNoContent
	case known == nil || isOurFault(err):
		slog.Error("cannot take an answer from the page", "error", err)
		return http.StatusServiceUnavailable
	case known.Key == question.ErrEnded:
		return http.StatusConflict
	case slices.Contains([]string{errTooLarge, "limit.reply", "images.too_large"}, known.Key):
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusBadRequest
}

// isOurFault marks the errors whose text names this machine's files, and so stays off the page.
func isOurFault(err error) bool {
	known, _ := errors.AsType[*i18n.Error](err)
	return known == nil || slices.Contains([]string{question.ErrClosed, "error.store_io", "error.store_damaged"}, known.Key)
}
