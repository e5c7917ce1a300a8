// Command floor is the least that an mcp-go server can be: the benchmarks' baseline.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	floor := server.NewMCPServer("floor", "1")
	floor.AddTool(mcp.NewTool("nothing"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(""), nil
	})
	_ = server.ServeStdio(floor)
}
