package tools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// errNoReply is the same for a wrong key and an unknown id, so that it tells a stranger nothing.
var errNoReply = errors.New("no question has this question_id and auth_key; check both, or ask again with ask_question")

type pollFields struct {
	Interval     int64  `json:"poll_interval_seconds"`
	Instructions string `json:"poll_instructions"`
	Tool         string `json:"reply_tool"`
	Template     string `json:"reply_resource_template"`
}

type ticket struct {
	QuestionID string `json:"question_id"`
	AuthKey    string `json:"auth_key"`
	Status     string `json:"status"`
	ExpiresIn  int64  `json:"expires_in_seconds"`
	*pollFields
}

type pollResult struct {
	// Answered only means "stop polling".
	Answered bool       `json:"answered"`
	Status   string     `json:"status"`
	Reply    *pollReply `json:"reply,omitempty"`
	Next     string     `json:"next,omitempty"`
	Logs     string     `json:"logs,omitempty"`
	*pollFields
}

type pollReply struct {
	Answer      string   `json:"answer"`
	Selected    []string `json:"selected,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
}

func wholeSeconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }

func howToPoll(result question.Result) *pollFields {
	interval := wholeSeconds(result.PollInterval)
	return &pollFields{Interval: interval, Tool: ReplyTool, Template: replyTemplate, Instructions: fmt.Sprintf(
		"Call get_reply with question_id and auth_key every %d seconds until `answered` is true. Only status `answered` is the user's reply.", interval)}
}

func (t *toolset) ask(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	given := fieldsOf(call)
	text := given.text("question", "summary", "message", "prompt")
	if text == "" {
		return mcp.NewToolResultError("The argument `question` is missing. Call again with the text to ask."), nil
	}
	request := t.fromCaller(ctx, readText(text, given.options("preset_answers", "predefined_options", "options", "choices")))
	request.Source, request.Project = question.Polled, t.options.WorkDir
	if ttl, valid := given.seconds("ttl_seconds"); valid {
		request.TTL = &ttl
	}
	result, err := t.backend.Post(ctx, request)
	if err != nil {
		return failure(err), nil
	}
	return mcp.NewToolResultText(encode(ticket{result.ID, result.Key, "pending", wholeSeconds(result.ExpiresIn), howToPoll(result)})), nil
}

func (t *toolset) reply(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	given := fieldsOf(call)
	text, images, err := t.poll(ctx, given.word("question_id"), given.word("auth_key"))
	if err != nil {
		return mcp.NewToolResultError(err.Error()), nil
	}
	return withImages(text, images), nil
}

func (t *toolset) replyResource(ctx context.Context, read mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	id, key, _ := strings.Cut(strings.TrimPrefix(read.Params.URI, "resource://get_reply/"), "/")
	text, _, err := t.poll(ctx, id, key)
	if errors.Is(err, errNoReply) {
		return nil, server.NewHandlerError(noSuchResource{err, mcp.IsModernProtocol(server.RequestProtocolVersion(ctx))})
	} else if err != nil {
		return nil, err
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: read.Params.URI, MIMEType: "application/json", Text: text}}, nil
}

// noSuchResource has its era's code, where the library would report an internal error.
type noSuchResource struct {
	error
	modern bool
}

func (e noSuchResource) JSONRPCError() mcp.JSONRPCError {
	code := mcp.RESOURCE_NOT_FOUND
	if e.modern {
		code = mcp.INVALID_PARAMS
	}
	return mcp.NewJSONRPCError(mcp.NewRequestId(nil), code, e.Error(), nil)
}

func (t *toolset) poll(ctx context.Context, id, key string) (string, []question.Image, error) {
	result, err := t.backend.Poll(ctx, id, key)
	switch {
	case i18n.HasKey(err, question.ErrUnknown):
		return "", nil, errNoReply
	case err != nil:
		return "", nil, errors.New(explain(err))
	case result.Status == "":
		return encode(pollResult{Status: "pending", pollFields: howToPoll(result)}), nil, nil
	}
	exchangeOf(ctx).conclude(func(written bool) {
		if written {
			t.backend.Settle(id, true)
		}
	})
	return encode(pollResult{
		Answered: true, Status: string(result.Status), Next: afterPolling(result), Logs: result.Logs,
		Reply: &pollReply{result.Feedback, result.Selected, result.Attachments},
	}), result.Images, nil
}

// afterPolling must not talk over the fallback answer, which may say to go on.
func afterPolling(result question.Result) string {
	if result.Status == question.Expired && result.Feedback != "" {
		return "Nobody answered in time. " + dontAskAgain + " `reply.answer` is the user's standing text for this case: " +
			"follow it, but do not take it as approval of anything risky."
	}
	return afterOutcome[result.Status] + aboutImages(result)
}
