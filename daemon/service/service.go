// Package service is what askers see of the queue: it applies the settings to a
// request, waits, and turns a question into a result.
package service

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"time"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	// unreachableWait gives a user at a terminal a moment, without holding up an agent for nobody.
	unreachableWait = 15 * time.Second
	shownLength     = 200
)

// Queue is the askers' side of the queue.
type Queue interface {
	Ask(request question.Request, ttl time.Duration) (*question.Question, error)
	Get(id string) (*question.Question, error)
	Wait(ctx context.Context, id string, limit time.Duration) (*question.Question, error)
	Poll(id string, interval time.Duration)
	Park(id string)
	Cancel(id string)
	HandOver(id string)
}

// Service is the tools' Backend inside the daemon.
type Service struct {
	Queue    Queue
	Settings func() *config.Settings
	// Admit moves bulky images out of a request before it is stored.
	Admit func(*question.Request)
	// Images encodes attachments for the agent within budget bytes.
	Images func(attachments []question.Attachment, settings config.Images, budget int) (images []question.Image, pathsOnly int)
	// Reachable reports whether a surface other than a terminal can show a question.
	Reachable func() bool
	// Command is how a user of this machine runs traybridge.
	Command func() string

	remote bool
}

// Remote is the view for callers on other machines. It marks their questions, and knows no others.
func (s Service) Remote() *Service {
	s.remote = true
	return &s
}

// Wait asks or resumes, and returns when the question has ended or the wait is over.
func (s *Service) Wait(ctx context.Context, wait question.Wait) (question.Result, error) {
	asked, err := s.target(wait)
	if err != nil {
		return question.Result{}, err
	}
	reworded := wait.Summary != "" && s.admitted(question.Request{ID: asked.ID, Summary: wait.Summary}).Summary != asked.Summary
	if asked.HandedOver && (wait.Retry || reworded) {
		return question.Result{Stale: true}, nil
	}
	if asked.Open() && asked.Waits == 0 && s.unreachable(asked) {
		wait.For = min(wait.For, unreachableWait)
	}
	if asked, err = s.Queue.Wait(ctx, asked.ID, wait.For); err != nil {
		return question.Result{}, err
	}
	result := s.result(asked)
	if reworded {
		result.Shown = question.Excerpt(asked.Summary, shownLength)
	}
	if asked.Open() {
		s.advise(asked, &result)
	}
	return result, nil
}

func (s *Service) target(wait question.Wait) (*question.Question, error) {
	if wait.Ask != nil {
		return s.Queue.Ask(s.admitted(*wait.Ask), s.Settings().ExpireAfter)
	}
	// A polled question's outcome takes its key.
	return s.find(wait.ID, func(found *question.Question) bool { return found.Source != question.Polled })
}

func (s *Service) admitted(request question.Request) question.Request {
	request.Remote = s.remote
	if request.Summary == "" {
		key := "question.default"
		if len(request.Groups) > 0 {
			key = "question.choose"
		}
		request.Summary = s.Settings().For(request.LocalProject()).Lang().T(key)
	}
	s.Admit(&request)
	return request
}

// find gives the same error for a question that is not the caller's as for none at all.
func (s *Service) find(id string, allowed func(*question.Question) bool) (*question.Question, error) {
	found, err := s.Queue.Get(id)
	if err == nil && (!allowed(found) || (s.remote && !found.Remote)) {
		return nil, i18n.NewError(question.ErrUnknown, "id", question.Excerpt(id, 40))
	}
	return found, err
}

func (s *Service) unreachable(open *question.Question) bool {
	return open.Countdown == nil && !s.Reachable()
}

// advise tells an agent whose wait is over whether to go on waiting.
func (s *Service) advise(open *question.Question, result *question.Result) {
	maxWaits := s.Settings().MaxWaits
	result.EndTurn = maxWaits > 0 && open.Waits >= maxWaits
	if result.Unreachable = s.unreachable(open); result.Unreachable {
		command := "traybridge"
		if !s.remote {
			command = s.Command()
		}
		result.AnswerCommand = command + " answer " + open.ID + ` "your reply"`
	}
	if (result.EndTurn || result.Unreachable) && open.Source == question.Blocking {
		s.Queue.Park(open.ID)
	}
}

// Post asks without waiting.
func (s *Service) Post(_ context.Context, request question.Request) (question.Result, error) {
	settings := s.Settings().Remote
	request.Source, request.Fallback = question.Polled, settings.FallbackAnswer
	asked, err := s.Queue.Ask(s.admitted(request), settings.QuestionTTL)
	if err != nil {
		return question.Result{}, err
	}
	s.Queue.Poll(asked.ID, settings.PollInterval)
	return question.Result{ID: asked.ID, Key: asked.Key, ExpiresIn: asked.ExpiresAt.Sub(asked.AskedAt), PollInterval: settings.PollInterval}, nil
}

// Poll looks at a posted question.
func (s *Service) Poll(_ context.Context, id, key string) (question.Result, error) {
	asked, err := s.find(id, func(found *question.Question) bool {
		return found.Source == question.Polled && subtle.ConstantTimeCompare([]byte(found.Key), []byte(key)) == 1
	})
	if err != nil {
		return question.Result{}, err
	}
	result := s.result(asked)
	result.PollInterval = s.Settings().Remote.PollInterval
	if result.Status == question.Expired {
		result.Feedback = asked.Fallback
	}
	s.Queue.Poll(id, result.PollInterval)
	return result, nil
}

// Settle records that an outcome was written to the agent, or that its call was cancelled.
func (s *Service) Settle(id string, handedOver bool) {
	if handedOver {
		s.Queue.HandOver(id)
	} else {
		s.Queue.Cancel(id)
	}
}

func (s *Service) result(asked *question.Question) question.Result {
	if asked.Open() {
		return question.Result{ID: asked.ID}
	}
	settings, reply := s.Settings().For(asked.LocalProject()), asked.Outcome.Reply
	result := question.Result{
		ID: asked.ID, Status: asked.Outcome.Status, Feedback: asked.Answer(), Selected: asked.Chosen(reply),
		Attachments: reply.Paths(), Logs: asked.Outcome.Logs, SuffixMode: settings.SuffixMode,
	}
	if len(reply.Attachments) == 0 {
		return result
	}
	images := settings.Images
	if asked.Remote {
		// A path on this machine means nothing there.
		images.Inline = true
		for i, attachment := range reply.Attachments {
			result.Attachments[i] = attachment.Name
		}
	}
	result.Images, result.PathsOnly = s.Images(reply.Attachments, images, question.MaxResultBytes-textBytes(result))
	return result
}

// textBytes is the size of a result's text block on the wire, where it is JSON inside a JSON string.
func textBytes(result question.Result) int {
	const adviceAndEnvelope = 2000
	once, _ := json.Marshal(result)
	twice, _ := json.Marshal(string(once))
	return len(twice) + adviceAndEnvelope
}
