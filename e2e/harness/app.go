package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

// App is one user's traybridge, in a home of its own and with no desktop unless
// its environment is given one. Its daemon starts on first use and ends with the test.
type App struct {
	T testing.TB
	// Home is HOME, and Dirs are under TRAYBRIDGE_HOME inside it.
	Home string
	Dirs paths.Dirs
	// Project is the working folder of every program.
	Project string
	// Env is the whole environment of the programs started from now on. Later entries win.
	Env []string
}

// New starts nothing yet. environment is added to Env.
func New(t testing.TB, environment ...string) *App {
	t.Helper()
	Program(t, "traybridge")
	home, err := os.MkdirTemp("", "tb")
	Must(t, err)
	own := filepath.Join(home, "traybridge")
	app := &App{
		T: t, Home: home, Project: filepath.Join(home, "shop"),
		Dirs: paths.Dirs{Config: own, Data: filepath.Join(own, "data"), Run: filepath.Join(own, "run")},
		Env: append([]string{
			"HOME=" + home, paths.HomeVariable + "=" + own, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8",
			"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(home, "race"),
		}, environment...),
	}
	Must(t, app.Dirs.Create())
	Must(t, os.Mkdir(app.Project, 0o700))
	t.Cleanup(app.cleanUp)
	return app
}

func (a *App) cleanUp() {
	if err := a.newClient().Stop(context.Background(), rpc.Stop{}); err != nil && !i18n.HasKey(err, rpc.ErrNotRunning) {
		a.T.Error("stopping the daemon:", err)
	}
	races, _ := filepath.Glob(filepath.Join(a.Home, "race.*"))
	for _, file := range races {
		report, _ := os.ReadFile(file)
		a.T.Errorf("data race:\n%s", report)
	}
	if log, _ := os.ReadFile(a.Dirs.LogFile()); a.T.Failed() || bytes.Contains(log, []byte("\ngoroutine ")) {
		a.T.Errorf("the daemon's log:\n%s", log)
	}
	_ = os.RemoveAll(a.Home)
}

// Configure writes config.yaml. Call it before the daemon starts; afterwards use `config set`.
func (a *App) Configure(yaml string) *App {
	a.T.Helper()
	Must(a.T, os.WriteFile(a.Dirs.ConfigFile(), []byte(yaml), 0o600))
	return a
}

// Command prepares "traybridge" or "mcp-shim".
func (a *App) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(Program(a.T, program), args...)
	command.Env, command.Dir, command.WaitDelay = slices.Clone(a.Env), a.Project, time.Second
	return command
}

// Output is how a command ended.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Start runs traybridge in the background, with input on its standard input.
func (a *App) Start(input string, args ...string) <-chan Output {
	a.T.Helper()
	var stdout, stderr strings.Builder
	command := a.Command("traybridge", args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	Must(a.T, command.Start())
	a.T.Cleanup(func() { _ = command.Process.Kill() })
	done := make(chan Output, 1)
	go func() {
		_ = command.Wait()
		done <- Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
	}()
	return done
}

// Try runs traybridge to its end.
func (a *App) Try(args ...string) Output {
	a.T.Helper()
	return Receive(a.T, fmt.Sprint("traybridge ", args), a.Start("", args...))
}

// Run runs traybridge, which must succeed, and returns its standard output.
func (a *App) Run(args ...string) string {
	a.T.Helper()
	output := a.Try(args...)
	if output.Code != 0 {
		a.T.Fatalf("traybridge %.200q: exit %d\n%s", args, output.Code, output.Stderr)
	}
	return output.Stdout
}

func (a *App) listings(args ...string) (listings []question.Listing) {
	a.T.Helper()
	Must(a.T, json.Unmarshal([]byte(a.Run(args...)), &listings))
	return listings
}

// List is `list --json`.
func (a *App) List() []question.Listing { return a.listings("list", "--json") }

// History is `history --json`.
func (a *App) History() []question.Listing { return a.listings("history", "--json") }

// WaitOpen waits until exactly n questions are open, and returns them as List does.
// It asks the daemon itself, since a program built with the race detector is slow to start.
func (a *App) WaitOpen(n int) (listings []question.Listing) {
	a.T.Helper()
	client := a.newClient()
	defer client.Close()
	var open []*question.Question
	Eventually(a.T, fmt.Sprint(n, " open questions"), func() bool {
		open = nil
		a.greet(client)
		return client.Call(a.T.Context(), rpc.MethodList, nil, &open) == nil && len(open) == n
	})
	for _, q := range open {
		listings = append(listings, q.Listing())
	}
	return listings
}

// newClient neither starts a daemon nor offers a desktop: both would be those of whoever runs the test.
func (a *App) newClient() *rpc.Client {
	client := rpc.NewClient(a.Dirs)
	client.Daemon, client.Desktop = filepath.Join(a.Home, "absent"), nil
	return client
}

// greet starts the daemon if need be.
func (a *App) greet(client *rpc.Client) (running rpc.Welcome) {
	a.T.Helper()
	Eventually(a.T, "the daemon", func() bool {
		var err error
		if running, err = client.Dial(context.Background()); err != nil {
			a.Run("list")
		}
		return err == nil
	})
	return running
}

// Client talks to the daemon directly, to fill a queue or time a step without a program's start-up.
func (a *App) Client() *rpc.Client {
	a.T.Helper()
	client := a.newClient()
	a.T.Cleanup(client.Close)
	a.greet(client)
	return client
}

// PID starts the daemon if need be, and returns its process id.
func (a *App) PID() int {
	a.T.Helper()
	client := a.newClient()
	defer client.Close()
	return a.greet(client).PID
}

// Kill ends the daemon as kill -9 does, and returns once it has gone or been replaced.
func (a *App) Kill() {
	a.T.Helper()
	pid := a.PID()
	process, err := os.FindProcess(pid)
	Must(a.T, err)
	Must(a.T, process.Kill())
	Eventually(a.T, "the daemon to die", func() bool {
		client := a.newClient()
		defer client.Close()
		running, err := client.Dial(context.Background())
		return err != nil || running.PID != pid
	})
}
