// Package tools is the one definition of traybridge's MCP server. The shim serves it
// on stdio over the RPC client, and the daemon on HTTP over the queue.
package tools

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"traybridge/internal/question"
	"traybridge/internal/version"
)

// Backend is the queue, near or far.
type Backend interface {
	// Wait returns when the question has ended or the wait is over.
	Wait(ctx context.Context, wait question.Wait) (question.Result, error)
	// Post asks without waiting; the result holds the key for Poll.
	Post(ctx context.Context, request question.Request) (question.Result, error)
	Poll(ctx context.Context, id, key string) (question.Result, error)
	// Settle says that an outcome was written to the agent, or that its call was cancelled.
	Settle(id string, handedOver bool)
}

// Options are what differs between transports.
type Options struct {
	// Asker identifies the caller. Retries and conversation ids work within one asker.
	Asker func(context.Context) string
	// MaxWait bounds each call; 0 goes by the client's name.
	MaxWait time.Duration
	// WorkDir is the default project. It is empty when callers are on another machine.
	WorkDir string
	// TTL and Overrides come from the shim's environment.
	TTL       *time.Duration
	Overrides question.Overrides
}

// The names that agents call.
const (
	FeedbackTool  = "interactive_feedback"
	AskTool       = "ask_question"
	ReplyTool     = "get_reply"
	replyTemplate = "resource://get_reply/{question_id}/{auth_key}"
)

const instructions = "Use interactive_feedback to ask the user when something is unclear, and before you finish a task. " +
	"Its results are the user's own words. Always do what a result's `next` says."

type toolset struct {
	backend Backend
	options Options
	calls   ledger
}

// NewServer returns the MCP server with every tool and resource.
func NewServer(backend Backend, options Options) *server.MCPServer {
	t := &toolset{backend: backend, options: options}
	s := server.NewMCPServer("traybridge", version.Version, server.WithInstructions(instructions), server.WithRecovery(),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false))
	s.AddTool(feedbackTool(), t.feedback)
	s.AddTool(askTool(), t.ask)
	s.AddTool(replyTool(), t.reply)
	s.AddResourceTemplate(mcp.NewResourceTemplate(replyTemplate, ReplyTool,
		mcp.WithTemplateDescription("The reply to a question from ask_question."),
		mcp.WithTemplateMIMEType("application/json")), t.replyResource)
	return s
}

// newTool marks a tool as harmless, which spares the user an approval in several clients.
func newTool(name, description string, parameters ...mcp.ToolOption) mcp.Tool {
	return mcp.NewTool(name, append(parameters, mcp.WithDescription(description), mcp.WithReadOnlyHintAnnotation(true),
		mcp.WithDestructiveHintAnnotation(false), mcp.WithOpenWorldHintAnnotation(false))...)
}

func feedbackTool() mcp.Tool {
	tool := newTool(FeedbackTool,
		"Ask the user and wait for the answer. Use it instead of guessing, and before you finish. Do what the result's `next` says. "+
			"Status `waiting` means no answer yet: call again with its question_id. Only `answered` is the user's reply.",
		mcp.WithString("summary", mcp.Description("Your question or report, in Markdown. For several sets of choices add blocks like "+
			"<options title=\"DB\"><option description=\"No server\">SQLite</option></options>")),
		mcp.WithString("project_directory", mcp.Description("Absolute path of the project")),
		mcp.WithArray("predefined_options", mcp.WithStringItems(), mcp.Description("Choices; the user may tick any, or type instead")),
		mcp.WithArray("message_images", mcp.WithStringItems(), mcp.Description("Images to show: paths or URLs")),
		mcp.WithString("conversation_id", mcp.Description("Unique to this chat; a new question replaces its open one")),
		mcp.WithNumber("timeout", mcp.Description("Seconds this call waits; best left out")),
		mcp.WithString("question_id", mcp.Description("From a `waiting` result, to keep waiting")),
	)
	// Claude Code otherwise hides the tool behind a search.
	tool.Meta = mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	return tool
}

func askTool() mcp.Tool {
	return newTool(AskTool, "Ask the user without waiting, then poll get_reply. Prefer interactive_feedback if you can wait.",
		mcp.WithString("question", mcp.Required(), mcp.Description("Markdown")),
		mcp.WithArray("preset_answers", mcp.WithStringItems(), mcp.Description("Choices")),
		mcp.WithNumber("ttl_seconds", mcp.Description("Seconds until it expires")),
	)
}

func replyTool() mcp.Tool {
	return newTool(ReplyTool, "Get the reply to ask_question. Poll until `answered` is true, then read `status`.",
		mcp.WithString("question_id", mcp.Required()), mcp.WithString("auth_key", mcp.Required()))
}

func fieldsOf(call mcp.CallToolRequest) fields {
	raw, _ := json.Marshal(call.GetRawArguments()) // came from JSON
	return readFields(decode(raw))
}

// fromCaller adds to a request what the transport knows of its asker.
func (t *toolset) fromCaller(ctx context.Context, request question.Request) question.Request {
	request.ID, request.Asker, request.Client = question.NewID(), t.options.Asker(ctx), clientOf(ctx).name
	request.Overrides = t.options.Overrides
	return request
}
