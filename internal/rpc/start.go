package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/creachadair/jrpc2"
	"github.com/gofrs/flock"

	"traybridge/internal/desktop/environ"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
)

// DetachedFlag tells the daemon that its standard output is for ReportStart.
const DetachedFlag = "detached"

const startRetry = 10 * time.Millisecond

// ReportStart tells the client that started the daemon to dial now, or why not.
func ReportStart(w io.Writer, failure error) {
	var report error
	if failure != nil {
		report = encodeError(failure)
	}
	_ = json.NewEncoder(w).Encode(report) // the client may be gone
}

// Restart replaces a running daemon of any version, keeping its questions. It holds
// the turn throughout, so that no waiting shim starts an older program first.
func (c *Client) Restart(ctx context.Context) error {
	turn, err := c.turnToStart()
	if err != nil {
		return err
	}
	defer turn.Close()
	_, _ = turn.TryLock() // taken only if someone is starting one right now
	if err := c.Stop(ctx, Stop{Keep: true}); err != nil && !i18n.HasKey(err, ErrNotRunning) {
		return err
	}
	return c.start(ctx)
}

// turnToStart is not what makes the daemon single: its own lock does that. This one
// spares the machine fifty starts when fifty shims find the daemon dead.
func (c *Client) turnToStart() (*flock.Flock, error) {
	if err := os.MkdirAll(c.dirs.Run, 0o700); err != nil {
		return nil, i18n.NewError("error.folder", "path", c.dirs.Run, "cause", err)
	}
	return flock.New(filepath.Join(c.dirs.Run, "start.lock")), nil
}

func (c *Client) dialOrStart(ctx context.Context) (*connection, error) {
	if conn, err := c.dial(ctx); !i18n.HasKey(err, ErrNotRunning) {
		return conn, err
	}
	turn, err := c.turnToStart()
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	for {
		mine, lockErr := turn.TryLock()
		if conn, err := c.dial(ctx); !i18n.HasKey(err, ErrNotRunning) {
			return conn, err
		}
		if mine || lockErr != nil {
			if err := c.start(ctx); err != nil {
				return nil, err
			}
			if conn, err := c.dial(ctx); !i18n.HasKey(err, ErrNotRunning) {
				return conn, err
			}
		}
		if err := sleep(ctx, startRetry); err != nil {
			return nil, err
		}
	}
}

// start returns nil when it is worth dialling again.
func (c *Client) start(ctx context.Context) error {
	program := c.Daemon
	if program == "" {
		var err error
		if program, err = FindProgram("traybridge"); err != nil {
			return err
		}
	}
	var predecessor Welcome
	if last := c.last.Load(); last != nil {
		predecessor = last.welcome
	}
	args := []string{"--" + DetachedFlag}
	if predecessor.Headless {
		args = append(args, "--headless")
	}
	reports, output, err := os.Pipe()
	if err != nil {
		return i18n.NewError("error.cannot_start", "program", program, "cause", err)
	}
	defer reports.Close()
	err = spawnDetached(program, args, c.daemonEnvironment(predecessor), c.dirs.Run, output)
	_ = output.Close()
	if err != nil {
		return i18n.NewError("error.cannot_start", "program", program, "cause", err)
	}

	first := make(chan []byte, 1)
	go func() {
		line, _ := bufio.NewReader(reports).ReadBytes('\n')
		first <- line
	}()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case line := <-first:
		return readReport(program, line)
	}
}

func readReport(program string, line []byte) error {
	var failure *jrpc2.Error
	switch {
	case len(line) == 0:
		return nil // killed while starting
	case json.Unmarshal(line, &failure) != nil:
		return i18n.NewError("error.cannot_start", "program", program, "cause", strings.TrimSpace(string(line)))
	case failure != nil:
		return decodeError(failure)
	}
	return nil
}

// FindProgram looks for one of our two programs beside the running one, then on PATH.
func FindProgram(name string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return beside, nil
		}
	}
	found, err := exec.LookPath(name)
	if err != nil {
		return "", i18n.NewError("error.program_missing", "program", name)
	}
	return found, nil
}

var commonVariables = []string{
	"HOME", "PATH", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR", "GORACE",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
}

// daemonEnvironment is an allow-list: the daemon outlives the client and runs the
// user's commands, so it must not carry the client's API keys.
func (c *Client) daemonEnvironment(predecessor Welcome) []string {
	variables := environ.Desktop()
	maps.Copy(variables, predecessor.Desktop)
	for _, name := range slices.Concat(commonVariables, systemVariables, c.PassVariables) {
		if value, set := os.LookupEnv(name); set {
			variables[name] = value
		}
	}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TRAYBRIDGE_") {
			variables[name] = value
		}
	}
	if variables[paths.HomeVariable] != "" {
		variables[paths.HomeVariable] = c.dirs.Config // absolute, as the daemon runs in another folder
	}
	var environment []string
	for name, value := range variables {
		environment = append(environment, name+"="+value)
	}
	return environment
}
