package inbox

import (
	"net/http"
	"os"
	"strings"
	"time"

	"traybridge/daemon/markdown"
	"traybridge/internal/paths"
	"traybridge/internal/question"
)

// The shapes that the page reads. static/lib/types.js describes the same ones.
// None holds a question's key, which opens its answer page.

const excerptLength = 140

// row is a line in the list of open questions, or in the history.
type row struct {
	ID           string          `json:"id"`
	Project      string          `json:"projectName"`
	Client       string          `json:"client"`
	Excerpt      string          `json:"excerpt"`
	At           int64           `json:"at"`
	AgentWaiting bool            `json:"agentWaiting"`
	HasDraft     bool            `json:"hasDraft,omitempty"`
	AutoReply    bool            `json:"autoReply,omitempty"`
	Status       question.Status `json:"status,omitempty"`
	Reply        string          `json:"reply,omitempty"`
}

// rowOf makes the excerpt only if none is given, since it never changes.
func rowOf(q *question.Question, excerpt string) row {
	if excerpt == "" {
		excerpt = markdown.Excerpt(q.Summary, excerptLength)
	}
	r := row{
		ID: q.ID, Project: question.Excerpt(q.ProjectName(), 60), Client: question.Excerpt(q.Client, 40), Excerpt: excerpt,
		At: q.AskedAt.UnixMilli(), AgentWaiting: q.AgentWaiting(), HasDraft: !q.Draft.Empty(), AutoReply: q.Countdown != nil,
	}
	if !q.Open() {
		r.At, r.Status, r.Reply = q.Outcome.At.UnixMilli(), q.Outcome.Status, markdown.OneLine(q.Answer(), excerptLength)
	}
	return r
}

// detail is the part of a question that never changes.
type detail struct {
	ID          string           `json:"id"`
	Project     string           `json:"project"`
	Folder      string           `json:"folder"`
	ProjectName string           `json:"projectName"`
	Client      string           `json:"client"`
	Remote      bool             `json:"remote"`
	Source      question.Source  `json:"source"`
	Summary     string           `json:"summary"`
	HTML        string           `json:"html"`
	ImageCount  int              `json:"imageCount"`
	Groups      []question.Group `json:"groups"`
	AskedAt     time.Time        `json:"askedAt"`
	HasTurns    bool             `json:"hasTurns"`
	HasIcon     bool             `json:"hasIcon"`
}

func detailOf(q *question.Question) detail {
	return detail{
		ID: q.ID, Project: q.Project, ProjectName: question.Excerpt(q.ProjectName(), 60), Client: question.Excerpt(q.Client, 40),
		Remote: q.Remote, Source: q.Source, Summary: q.Summary, HTML: markdown.HTML(q.Summary, markdown.Options{}),
		ImageCount: len(q.Images), Groups: append([]question.Group{}, q.Groups...), AskedAt: q.AskedAt,
		HasIcon: ownIcon(q) != "", Folder: shortFolder(q),
	}
}

// shortFolder writes the home folder as ~.
func shortFolder(q *question.Question) string {
	home, err := paths.UserHome()
	if rest, under := strings.CutPrefix(q.LocalProject(), home); err == nil && under && rest != "" && os.IsPathSeparator(rest[0]) {
		return "~" + question.Excerpt(rest, 200)
	}
	return question.Excerpt(q.Project, 200)
}

// state is the part that does.
type state struct {
	Open         bool                `json:"open"`
	AgentWaiting bool                `json:"agentWaiting"`
	AgentMessage string              `json:"agentMessage"`
	HandedOver   bool                `json:"handedOver"`
	Countdown    *question.Countdown `json:"countdown"`
	Draft        draft               `json:"draft"`
	Outcome      *outcome            `json:"outcome"`
	Late         []string            `json:"late"`
	Successor    string              `json:"successor"`
}

type draft struct {
	Text        string                `json:"text"`
	Selected    []int                 `json:"selected"`
	Attachments []question.Attachment `json:"attachments"`
}

type outcome struct {
	Status      question.Status       `json:"status"`
	At          time.Time             `json:"at"`
	From        question.Surface      `json:"from"`
	Answer      string                `json:"answer"`
	Attachments []question.Attachment `json:"attachments"`
	HasLogs     bool                  `json:"hasLogs"`
}

func stateOf(q *question.Question) state {
	s := state{
		Open: q.Open(), AgentWaiting: q.AgentWaiting(), AgentMessage: q.AgentMessage(), HandedOver: q.HandedOver,
		Countdown: q.Countdown, Late: []string{}, Successor: q.Successor,
		Draft: draft{q.Draft.Text, append([]int{}, q.Draft.Selected...), append([]question.Attachment{}, q.Draft.Attachments...)},
	}
	for _, late := range q.Late {
		s.Late = append(s.Late, q.Feedback(late))
	}
	if ended := q.Outcome; ended != nil {
		s.Outcome = &outcome{
			Status: ended.Status, At: ended.At, From: ended.Reply.From, Answer: q.Answer(),
			Attachments: append([]question.Attachment{}, ended.Reply.Attachments...), HasLogs: ended.Logs != "",
		}
	}
	return s
}

func (s *Server) getQuestion(r *http.Request) (any, error) {
	q, err := s.parts.Queue.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return s.detailWithTurns(q), nil
}

func (s *Server) detailWithTurns(q *question.Question) detail {
	shown := detailOf(q)
	turns, _ := s.parts.History.EarlierTurns(q, 1) // a damaged history must not hide the question
	shown.HasTurns = len(turns) > 0
	return shown
}

// getTurns returns the turns just before a question, oldest first.
func (s *Server) getTurns(r *http.Request) (any, error) {
	const turnsAtOnce = 5
	q, err := s.parts.Queue.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	earlier, err := s.parts.History.EarlierTurns(q, turnsAtOnce+1)
	if err != nil {
		return nil, err
	}
	turns := []message{}
	for _, turn := range earlier[max(0, len(earlier)-turnsAtOnce):] {
		turns = append(turns, message{"question": detailOf(turn), "state": stateOf(s.parts.Queue.Current(turn))})
	}
	return message{"turns": turns, "more": len(earlier) > turnsAtOnce}, nil
}
