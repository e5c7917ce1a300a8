package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"traybridge/internal/question"
)

// defaultWait ends a call before the 60 s at which most clients cut it.
const defaultWait = 50 * time.Second

// client is what follows from an MCP client's name.
type client struct {
	name string
	wait time.Duration
}

var knownClients = map[string]client{
	// At 120 s Claude Code moves a call to the background, where an answer no longer counts as the user's.
	"claude-code":           {"Claude Code", 110 * time.Second},
	"gemini-cli-mcp-client": {"Gemini CLI", 550 * time.Second},
	// Progress resets opencode's 60 s timer.
	"opencode":           {"opencode", time.Hour},
	"codex-mcp-client":   {name: "Codex"},
	"cursor-vscode":      {name: "Cursor"},
	"claude-ai":          {name: "Claude"},
	"visual studio code": {name: "VS Code"},
	"@cline/core":        {name: "Cline"},
	"windsurf-client":    {name: "Windsurf"},
}

// clientOf asks per call, since the 2026-07-28 protocol has no handshake.
func clientOf(ctx context.Context) client {
	var name string
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		name = info.ClientInfo.Name
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		name = session.GetClientInfo().Name
	}
	known := knownClients[strings.ToLower(name)]
	return client{cmp.Or(known.name, question.Excerpt(name, 80), "Agent"), cmp.Or(known.wait, defaultWait)}
}
