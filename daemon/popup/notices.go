package popup

import (
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// tell gives a notice about a question. body is called again without the client's own name.
func (p *Popups) tell(about *question.Question, language i18n.Language, body func(client string) string) {
	p.parts.Notice(about.Origin(), body(about.Client), body(language.T("popup.an_agent")))
}

func (p *Popups) reportStale(asked *question.Question, language i18n.Language) {
	p.tell(asked, language, func(client string) string {
		return staleNote(asked, client, language) + "\n" + language.T("popup.stale")
	})
}

// reportUncollected tells the human when no agent came for their answer.
func (p *Popups) reportUncollected(answered *question.Question, language i18n.Language) {
	if answered.AgentWaiting() || answered.Answer() == "" {
		return
	}
	time.AfterFunc(reconnectTime-time.Since(answered.AgentSince), func() {
		if now, err := p.parts.Queue.Get(answered.ID); err == nil && !now.HandedOver && !now.AgentWaiting() {
			p.tell(now, language, func(client string) string {
				return language.T("agent.saved", "client", question.Excerpt(client, 40)) + "\n" + language.T("popup.in_history")
			})
		}
	})
}

func (p *Popups) reportTooLate(ended *question.Question, language i18n.Language) {
	p.tell(ended, language, func(client string) string {
		if ended.Successor != "" {
			return language.T("popup.late.superseded")
		}
		return language.T("popup.late", "status", staleNote(ended, client, language))
	})
}

func staleNote(asked *question.Question, client string, language i18n.Language) string {
	if asked.Open() {
		return language.T("agent.stopped", "client", question.Excerpt(client, 40))
	}
	return language.T("status." + string(asked.Outcome.Status))
}

func say(key string) func(i18n.Language) string {
	return func(language i18n.Language) string { return language.T(key) }
}
