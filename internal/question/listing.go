package question

import "time"

// Listing is a question as `list --json`, `history --json` and exports show it.
type Listing struct {
	ID           string    `json:"id"`
	Summary      string    `json:"summary"`
	Project      string    `json:"project"`
	Client       string    `json:"client"`
	Options      []string  `json:"options"`
	AgentWaiting bool      `json:"agent_waiting"`
	AskedAt      time.Time `json:"asked_at"`
	Draft        string    `json:"draft,omitempty"`
	*Ending
}

// Ending is what history adds to a Listing.
type Ending struct {
	Status      Status    `json:"status"`
	Reply       string    `json:"reply"`
	Attachments []string  `json:"attachments,omitempty"`
	EndedAt     time.Time `json:"ended_at"`
	HandedOver  bool      `json:"handed_over"`
	LateReplies []string  `json:"late_replies,omitempty"`
}

// Listing returns the question's public form, which holds no secret.
func (q *Question) Listing() Listing {
	listing := Listing{
		ID: q.ID, Summary: q.Summary, Project: q.Project, Client: q.Client, Options: []string{},
		AgentWaiting: q.AgentWaiting(), AskedAt: q.AskedAt, Draft: q.Feedback(q.Draft),
	}
	for _, option := range q.Options() {
		listing.Options = append(listing.Options, option.Label)
	}
	if q.Open() {
		return listing
	}
	listing.Ending = &Ending{
		Status: q.Outcome.Status, Reply: q.Answer(), Attachments: q.Outcome.Reply.Paths(),
		EndedAt: q.Outcome.At, HandedOver: q.HandedOver,
	}
	for _, late := range q.Late {
		listing.LateReplies = append(listing.LateReplies, q.Feedback(late))
	}
	return listing
}

// Paths returns the path of each attachment.
func (r Reply) Paths() []string {
	var paths []string
	for _, attachment := range r.Attachments {
		paths = append(paths, attachment.Path)
	}
	return paths
}

// Search selects a page of history, newest first.
type Search struct {
	// Text matches questions that hold each of its words, in any letter case.
	Text string `json:"text,omitempty"`
	// After is the Next of the page before.
	After string `json:"after,omitempty"`
	// Limit must be positive. A page of very long questions may come back shorter.
	Limit int `json:"limit"`
}

// Page is a part of the history. Next is empty on the last one.
type Page struct {
	Questions []*Question `json:"questions"`
	Next      string      `json:"next,omitempty"`
}
