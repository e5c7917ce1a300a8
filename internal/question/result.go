package question

import "time"

// Wait is one call's wait for an outcome.
type Wait struct {
	// Ask puts the question first; asking again with the same id does nothing.
	Ask *Request `json:"ask,omitempty"`
	// ID names the question when Ask is nil.
	ID  string        `json:"id,omitempty"`
	For time.Duration `json:"for"`
	// Retry marks a call that repeats an earlier one's arguments without naming its id.
	Retry bool `json:"retry,omitempty"`
	// Summary is the text, if any, that came with ID.
	Summary string `json:"summary,omitempty"`
}

// Image is a picture for the agent, encoded as PNG or JPEG.
type Image struct {
	MIME string `json:"mime"`
	Data []byte `json:"data"`
}

// Result is what an asker learns from a wait or a poll.
type Result struct {
	ID string `json:"id"`
	// Status is empty while the question is open.
	Status      Status   `json:"status,omitempty"`
	Feedback    string   `json:"feedback,omitempty"`
	Selected    []string `json:"selected,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
	Images      []Image  `json:"images,omitempty"`
	// PathsOnly counts the images that did not fit the result.
	PathsOnly  int    `json:"paths_only,omitempty"`
	Logs       string `json:"logs,omitempty"`
	SuffixMode string `json:"suffix_mode,omitempty"`

	// Shown is the start of what the human really saw, when Wait.Summary differs from it.
	Shown string `json:"shown,omitempty"`
	// Stale: a retry, or a new summary, met an outcome that was handed over already.
	// The call is a new question.
	Stale bool `json:"stale,omitempty"`

	// EndTurn: the agent has waited max_waits times. Unreachable: no surface can show the question.
	EndTurn     bool `json:"end_turn,omitempty"`
	Unreachable bool `json:"unreachable,omitempty"`
	// AnswerCommand is what the user types to answer.
	AnswerCommand string `json:"answer_command,omitempty"`

	// For polled questions.
	Key          string        `json:"key,omitempty"`
	ExpiresIn    time.Duration `json:"expires_in,omitempty"`
	PollInterval time.Duration `json:"poll_interval,omitempty"`
}
