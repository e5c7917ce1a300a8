package tools

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// feedbackResult is in this order because some clients cut long text: the human's
// words come first and the logs last.
type feedbackResult struct {
	// Feedback is absent while waiting, since agents stop on an empty one.
	Feedback    *string  `json:"interactive_feedback,omitempty"`
	Status      string   `json:"status"`
	QuestionID  string   `json:"question_id,omitempty"`
	Selected    []string `json:"selected,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
	Question    string   `json:"question,omitempty"`
	Next        string   `json:"next,omitempty"`
	Logs        *string  `json:"logs,omitempty"`
}

// FeedbackJSON is the result object of interactive_feedback.
func FeedbackJSON(result question.Result) string {
	object := feedbackResult{Status: "waiting", QuestionID: result.ID, Question: result.Shown, Next: nextStep(result)}
	if result.Status != "" {
		object.Feedback, object.Status, object.QuestionID = &result.Feedback, string(result.Status), ""
		object.Selected, object.Attachments, object.Logs = result.Selected, result.Attachments, &result.Logs
	}
	return encode(object)
}

const dontAskAgain = "Do not ask again now."

var afterOutcome = map[question.Status]string{
	question.Finished:    "The user ended the task. " + dontAskAgain + " Do no more work; end your turn.",
	question.Dismissed:   "The question was closed without an answer. Nothing was approved. " + dontAskAgain + " Say what is still open and end your turn.",
	question.Expired:     "Nobody answered in time. Nothing was approved. " + dontAskAgain + " Say what is still open and end your turn.",
	question.Superseded:  "A newer question of this conversation replaced this one. Nothing was approved here. Use the result of the newer one.",
	question.Abandoned:   "This question was dropped after its call was cancelled. Nothing was approved. If you still need an answer, ask a new question.",
	question.AutoReplied: "No human read this: one of the user's auto-reply rules answered. Follow it, but do not take it as approval of anything risky.",
}

var afterAnswer = map[string]string{
	"force": "Act on the user's reply. When you are done, always call interactive_feedback again instead of ending your turn.",
	"smart": "Act on the user's reply. Call interactive_feedback again when you need a decision.",
}

func nextStep(result question.Result) string {
	var steps []string
	if result.Shown != "" {
		steps = append(steps, "Your new summary was never shown: this result is for the earlier question, which `question` quotes. "+
			"To ask the new one, call interactive_feedback without question_id.")
	}
	switch result.Status {
	case "":
		steps = append(steps, whileWaiting(result))
	case question.Answered:
		steps = append(steps, afterAnswer[result.SuffixMode])
	default:
		steps = append(steps, afterOutcome[result.Status])
	}
	return strings.TrimSpace(strings.Join(append(steps, aboutImages(result)), " "))
}

func aboutImages(result question.Result) string {
	if result.PathsOnly == 0 {
		return ""
	}
	return fmt.Sprintf("%d attached image(s) come as paths only: open them from `attachments`.", result.PathsOnly)
}

func whileWaiting(result question.Result) string {
	resume := fmt.Sprintf(`interactive_feedback with {"question_id":%q}`, result.ID)
	switch {
	case result.Unreachable:
		return "No answer: there is no desktop, inbox or phone to show the question on. Nothing was approved. Tell the user the question, " +
			"and that this command answers it: " + result.AnswerCommand + " Then end your turn. Later, collect the answer by calling " + resume + "."
	case result.EndTurn:
		return "Still no answer. Nothing was approved. Tell the user that the question is waiting in traybridge, and end your turn. " +
			"When the user is back, collect the answer by calling " + resume + "."
	default:
		return "No answer yet; the question is still open. Call " + resume + " now to keep waiting. Do not go on, guess, or end your turn."
	}
}

// withImages sets no structuredContent: clients drop the content when it is there.
func withImages(text string, images []question.Image) *mcp.CallToolResult {
	result := mcp.NewToolResultText(text)
	for _, image := range images {
		result.Content = append(result.Content, mcp.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.MIME))
	}
	return result
}

func failure(err error) *mcp.CallToolResult { return mcp.NewToolResultError(explain(err)) }

// explain gives a model the cause and the next step, in English whatever the user reads.
func explain(err error) string {
	cause, hint := i18n.English.Explain(err)
	switch {
	case i18n.HasKey(err, question.ErrUnknown):
		hint = "Check the id. To ask a new question, call again without question_id."
	case !isLimit(err):
		hint = "Nothing was approved. Tell the user this, and ask your question in the chat instead. " + hint
	}
	return strings.TrimSpace(cause + " " + hint)
}

func isLimit(err error) bool {
	keyed, ok := errors.AsType[*i18n.Error](err)
	return ok && strings.HasPrefix(keyed.Key, "limit.")
}
