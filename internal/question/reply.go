package question

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Status is how a question ended.
type Status string

// A question ends once, in one of these.
const (
	Answered    Status = "answered"
	Finished    Status = "finished"
	Dismissed   Status = "dismissed"
	Expired     Status = "expired"
	Superseded  Status = "superseded"
	Abandoned   Status = "abandoned"
	AutoReplied Status = "auto_replied"
)

// Surface is where a reply was given.
type Surface string

// The surfaces.
const (
	Popup    Surface = "popup"
	Inbox    Surface = "inbox"
	Terminal Surface = "terminal"
	Phone    Surface = "phone"
	Rule     Surface = "rule"
)

// Local reports whether a human at this machine used the surface.
func (s Surface) Local() bool { return s == Popup || s == Inbox || s == Terminal }

// Attachment is a file that goes with a reply.
type Attachment struct {
	Name string `json:"name"`
	// Path is absolute, and what the agent is told.
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Width and Height are set for images only.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}

// Reply is what the human typed, ticked and attached, sent or not.
type Reply struct {
	Text string `json:"text,omitempty"`
	// Selected indexes Request.Options, from 0.
	Selected    []int        `json:"selected,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	From        Surface      `json:"from,omitempty"`
}

// Empty reports whether the reply says nothing.
func (r Reply) Empty() bool {
	return strings.TrimSpace(r.Text) == "" && len(r.Selected) == 0 && len(r.Attachments) == 0
}

// Covers reports whether r holds everything that other does.
func (r Reply) Covers(other Reply) bool {
	return strings.Contains(r.Text, other.Text) && subset(other.Selected, r.Selected) && subset(other.Attachments, r.Attachments)
}

func subset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(item T) bool { return !slices.Contains(whole, item) })
}

// WithWords adds the text and files of other to r, without repeating any. Ticks
// stay behind: they mean nothing, or something else, on another question.
func (r Reply) WithWords(other Reply) Reply {
	switch {
	case strings.Contains(other.Text, r.Text):
		r.Text = other.Text
	case !strings.Contains(r.Text, other.Text):
		r.Text += "\n\n" + other.Text
	}
	for _, attachment := range other.Attachments {
		if !slices.Contains(r.Attachments, attachment) {
			r.Attachments = append(slices.Clip(r.Attachments), attachment)
		}
	}
	return r
}

// Outcome is the end of a question. It never changes.
type Outcome struct {
	Status Status `json:"status"`
	// Reply has content for Answered and AutoReplied only.
	Reply Reply `json:"reply,omitzero"`
	// Logs is the output of the command run for this question.
	Logs string    `json:"logs,omitempty"`
	At   time.Time `json:"at"`
}

// Chosen returns the labels that a reply ticked.
func (r *Request) Chosen(reply Reply) []string {
	var labels []string
	for index, option := range r.Options() {
		if slices.Contains(reply.Selected, index) {
			labels = append(labels, option.Label)
		}
	}
	return labels
}

// Feedback writes a reply as the agent reads it: the choices, a blank line, the typed words.
func (r *Request) Feedback(reply Reply) string {
	var predefined, lines []string
	index, number := 0, 0
	for _, group := range r.Groups {
		if !group.Predefined {
			number++
		}
		for _, option := range group.Options {
			switch {
			case !slices.Contains(reply.Selected, index):
			case group.Predefined:
				predefined = append(predefined, option.Label)
			default:
				lines = append(lines, fmt.Sprintf("[%d] %s. %s", number, option.Key, option.Label))
			}
			index++
		}
	}
	if len(predefined) > 0 {
		lines = slices.Insert(lines, 0, strings.Join(predefined, "; "))
	}
	choices := strings.Join(lines, "\n")
	if choices == "" || reply.Text == "" {
		return choices + reply.Text
	}
	return choices + "\n\n" + reply.Text
}

// Answer is the Feedback of the outcome: empty while open, and when nothing was said.
func (q *Question) Answer() string {
	if q.Open() {
		return ""
	}
	return q.Feedback(q.Outcome.Reply)
}
