package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
)

const (
	// politeWait is how long a command has to clean up after Stop.
	politeWait = 1500 * time.Millisecond
	// drainWait bounds the wait for output that a stray background process holds open.
	drainWait = 500 * time.Millisecond
)

// Status is what a window shows of one run.
type Status struct {
	ID string `json:"id"`
	// Question is the one that the command was run for.
	Question  string    `json:"question"`
	Folder    string    `json:"folder"`
	Command   string    `json:"command"`
	Automatic bool      `json:"automatic,omitempty"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	ExitCode  int       `json:"exit_code"`
	Stopped   bool      `json:"stopped,omitempty"`
	// Failure says why the command could not start.
	Failure string `json:"failure,omitempty"`
	// Withheld: the human chose not to send the output.
	Withheld bool   `json:"withheld,omitempty"`
	LogPath  string `json:"log_path"`
}

func (s *Status) running() bool { return s.EndedAt.IsZero() }

// run is one command. Runner.mu guards Status and the flags.
type run struct {
	Status
	output output
	stop   context.CancelFunc
	done   chan struct{}
	// orphan: its question has ended or has a newer run. named: an agent was told its log's path.
	orphan, named bool
}

func endedRun(status Status) *run {
	return &run{Status: status, output: output{path: status.LogPath}, stop: func() {}}
}

// markOf is the variable by which every process of a run can be found.
func markOf(runID string) string { return "TRAYBRIDGE_RUN=" + runID }

// execute runs the command to its end, or until ctx ends.
func (r *run) execute(ctx context.Context) (code int, err error) {
	if _, err := os.Stat(r.Folder); err != nil {
		return 0, err // starting the shell would blame the shell
	}
	log, err := os.OpenFile(r.output.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	ours, theirs, err := openOutput()
	if err != nil {
		return 0, cmp.Or(err, log.Close())
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		r.output.collect(ours, log)
		_ = ours.Close()
	}()
	defer func() {
		select {
		case <-drained:
		case <-time.After(drainWait):
		}
	}()

	cmd := shellCommand(ctx, r.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.Folder, theirs, theirs
	cmd.Env = append(environment(cmd.Environ()), markOf(r.ID))
	var processes *tree
	if ctx.Err() == nil {
		processes, err = startTree(cmd, markOf(r.ID))
	}
	_ = theirs.Close()
	if processes == nil {
		return 0, err
	}
	defer processes.release()

	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // the state says it all
	}()
	select {
	case <-exited:
	case <-ctx.Done():
		processes.interrupt()
		select {
		case <-exited:
		case <-time.After(politeWait):
		}
		processes.kill()
		<-exited
	}
	return exitCode(cmd.ProcessState), nil
}

// environment keeps traybridge's own secrets from the command, whose output an
// agent reads, and keeps it from waiting for a key that nobody can press.
func environment(inherited []string) []string {
	var secrets []string
	for _, field := range config.Fields() {
		if field.Secret {
			secrets = append(secrets, field.Variables()...)
		}
	}
	return append(slices.DeleteFunc(inherited, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(secrets, name)
	}), unattended()...)
}

// report writes the run for the agent, which reads English whatever the user's language.
func report(status Status, printed *output) (text string, cut bool) {
	head := "$ " + question.Excerpt(strings.ReplaceAll(status.Command, "\n", " ↵ "), 500) + "\n"
	var foot string
	switch {
	case status.running():
		foot = "[still running]"
	case status.Failure != "":
		foot = "[could not start: " + status.Failure + "]"
	case status.Stopped:
		foot = "[stopped before it finished]"
	default:
		foot = fmt.Sprintf("[exit code %d]", status.ExitCode)
	}
	note := "[earlier output cut; the whole log is at " + status.LogPath + "]\n"
	printed.mu.Lock()
	if printed.incomplete {
		note = "[earlier output cut; its start is at " + status.LogPath + "]\n"
	}
	printed.mu.Unlock()

	text, cut = printed.plainTail(max(0, question.MaxLogBytes-len(head)-len(note)-len(foot)-1))
	if cut {
		head += note
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return head + text + foot, cut
}
