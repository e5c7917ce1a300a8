package main

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
	"traybridge/internal/tools"
	"traybridge/internal/version"
)

// shim is the real mcp-shim, run as an IDE runs it.
type shim struct{ *client.Client }

// startShim adds environment to this process's own. The caller closes the shim.
func startShim(ctx context.Context, clientName string, environment ...string) (shim, error) {
	program, err := rpc.FindProgram("mcp-shim")
	if err != nil {
		return shim{}, err
	}
	session, err := client.NewStdioMCPClient(program, environment)
	if err != nil {
		return shim{}, i18n.NewError("error.cannot_start", "program", program, "cause", err)
	}
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: clientName, Version: version.Version}
	if _, err := session.Initialize(ctx, hello); err != nil {
		return shim{}, i18n.NewError("error.cannot_start", "program", program, "cause", errors.Join(err, session.Close()))
	}
	return shim{session}, nil
}

// feedback calls interactive_feedback and returns its text. A result marked isError is an error.
func (s shim) feedback(ctx context.Context, arguments map[string]any) (string, error) {
	result, err := s.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tools.FeedbackTool, Arguments: arguments}})
	if err != nil {
		return "", err
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}
