package clients

import (
	"os"
	"path/filepath"

	"traybridge/internal/paths"
	"traybridge/internal/rpc"
	"traybridge/packaging/autostart"
)

// Server is what a client is to start.
type Server struct {
	// Shim is the absolute path of mcp-shim.
	Shim string
	// Home is TRAYBRIDGE_HOME, or "".
	Home string
}

// ThisServer is the shim that belongs to the running program and its environment.
func ThisServer() (server Server, err error) {
	if home := os.Getenv(paths.HomeVariable); home != "" {
		if server.Home, err = filepath.Abs(home); err != nil {
			return server, err
		}
	}
	shim, err := rpc.FindProgram("mcp-shim")
	if err == nil {
		server.Shim = autostart.LastingPath(shim)
	}
	return server, err
}
