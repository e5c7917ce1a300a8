// Package question holds the types that every part of traybridge shares, and
// their pure logic. The JSON names are the store's format and the socket's.
package question

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
	"time"
)

// Source is the way a question was asked.
type Source string

// The ways to ask.
const (
	Blocking Source = "blocking" // interactive_feedback
	Polled   Source = "polled"   // ask_question
	Script   Source = "script"   // traybridge ask
)

// Request is what the asker says. It never changes once asked.
type Request struct {
	// ID is made by the asker, so that asking again after a reconnect is asking once.
	ID     string `json:"id"`
	Source Source `json:"source"`
	// Summary is Markdown as displayed: option blocks have moved to Groups.
	Summary string  `json:"summary"`
	Groups  []Group `json:"groups,omitempty"`
	// Images are paths and URLs, as the agent wrote them.
	Images []string `json:"images,omitempty"`
	// Project is a folder on this machine. For a remote caller it is only a label.
	Project string `json:"project,omitempty"`
	// Client is the asker's name for people, such as "Cursor".
	Client string `json:"client"`
	// Asker identifies one shim process, script or remote session.
	Asker        string `json:"asker"`
	Conversation string `json:"conversation,omitempty"`
	// Remote questions get no local file, command, project setting or auto-reply.
	Remote bool `json:"remote,omitempty"`
	// TTL is how long the question stays open; nil leaves that to the settings.
	TTL       *time.Duration `json:"ttl,omitempty"`
	Overrides Overrides      `json:"overrides,omitzero"`
	// Fallback is what a poller reads after expiry. It is fixed when asked, since an outcome never changes.
	Fallback string `json:"fallback,omitempty"`
}

// Overrides are settings from one shim's environment, for its questions alone.
type Overrides struct {
	Icon                string        `json:"icon,omitempty"`
	RemoteImageTimeout  time.Duration `json:"remote_image_timeout,omitempty"`
	RemoteImageMaxBytes int64         `json:"remote_image_max_bytes,omitempty"`
}

// Asked is a request as the queue accepted it.
type Asked struct {
	Request
	// Key is the secret that polls this question and opens its answer page.
	Key       string    `json:"key"`
	AskedAt   time.Time `json:"asked_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Attendance is what is known of the asker.
type Attendance string

// Only the first two raise pop-ups, and only the last leads to Abandoned.
const (
	Attending Attendance = "attending" // in a call, between two waits, or polling
	Parked    Attendance = "parked"    // holds the id, and may collect in a later turn
	Left      Attendance = "left"      // holds the id, but its shim has ended
	Gone      Attendance = "gone"      // its call was cancelled, or died with its shim
)

// State is the part of a question that changes.
type State struct {
	Agent      Attendance `json:"agent"`
	AgentSince time.Time  `json:"agent_since"`
	// Waits counts the calls that came back as waiting.
	Waits int `json:"waits,omitempty"`
	// Draft is unsent. It stays after the question ends, unless it was what got sent.
	Draft   Reply    `json:"draft,omitzero"`
	Outcome *Outcome `json:"outcome,omitempty"`
	// HandedOver is true once the outcome was written to the agent.
	HandedOver bool `json:"handed_over,omitempty"`
	// Late holds replies that reached no agent because the question had ended.
	Late []Reply `json:"late,omitempty"`
	// Successor is the question that superseded this one.
	Successor string `json:"successor,omitempty"`
}

// Countdown announces an auto-reply. It is not stored.
type Countdown struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	// Instant rules give the human no time, so surfaces do not announce the question.
	Instant bool `json:"instant,omitempty"`
}

// Question is one immutable snapshot: a change makes a new value, so comparing
// pointers tells whether a question changed.
type Question struct {
	Asked
	State
	Countdown *Countdown `json:"-"`
}

// NewID returns a random id, short enough for a model to copy and a person to type.
func NewID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// Open reports whether the question can still be answered.
func (q *Question) Open() bool { return q.Outcome == nil }

// AgentWaiting reports whether an agent would get an answer now.
func (q *Question) AgentWaiting() bool { return q.Agent == Attending && !q.HandedOver }

// Announced reports whether surfaces should show the question at all.
func (q *Question) Announced() bool {
	return q.Open() && (q.Countdown == nil || !q.Countdown.Instant)
}

// WantsAttention reports whether the question may raise a pop-up or a push.
func (q *Question) WantsAttention() bool {
	return q.Announced() && (q.Agent == Attending || q.Agent == Parked)
}

// LocalProject is the folder whose settings, files and commands apply: none for a remote caller.
func (r *Request) LocalProject() string {
	if r.Remote {
		return ""
	}
	return r.Project
}

// ProjectName is the last element of Project, in either system's spelling.
func (r *Request) ProjectName() string {
	trimmed := strings.TrimRight(r.Project, `/\`)
	if trimmed == "" {
		return r.Project
	}
	separators := "/"
	if !strings.HasPrefix(trimmed, "/") {
		separators = `/\`
	}
	return trimmed[strings.LastIndexAny(trimmed, separators)+1:]
}

// Origin is "PROJECT · CLIENT" on one line, for titles and menus.
func (r *Request) Origin() string {
	client := Excerpt(r.Client, 40)
	if r.Project == "" {
		return client
	}
	return Excerpt(r.ProjectName(), 60) + " · " + client
}

// Thread is equal for the turns of one conversation. Questions without a
// conversation id share one thread for each asker and project.
func (r *Request) Thread() string {
	return r.Asker + "\x00" + r.Project + "\x00" + r.Conversation
}

// AgentMessage is the catalogue key, with {client}, that tells the truth about the
// agent: whether it waits, and whether it has the outcome.
func (q *Question) AgentMessage() string {
	switch {
	case q.HandedOver:
		return "agent.handed_over"
	case q.Open() && q.AgentWaiting():
		return "agent.waiting"
	case q.AgentWaiting():
		return "agent.on_its_way"
	case q.Answer() != "":
		return "agent.saved"
	default:
		return "agent.stopped"
	}
}
