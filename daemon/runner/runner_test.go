//go:build unix

package runner

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// withProject returns a runner whose one project runs a command automatically.
func withProject(t *testing.T, command string) (*Runner, string) {
	home, project := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("SHELL", "/bin/sh")
	file := config.File{Path: filepath.Join(home, "config.yaml")}
	if err := file.Apply(map[string]*string{"run_command": &command, "execute_automatically": new("true")}, project); err != nil {
		t.Fatal(err)
	}
	settings, _ := config.Load(file.Path)
	r := New(filepath.Join(home, "commands"), func() *config.Settings { return settings })
	t.Cleanup(r.Close)
	return r, project
}

func arrive(r *Runner, request question.Request) *question.Question {
	request.ID = question.NewID()
	asked := &question.Question{Request: request}
	r.Observe(nil, asked)
	return asked
}

func finalLogs(t *testing.T, r *Runner, asked *question.Question) string {
	t.Helper()
	for {
		changed := r.Changed()
		if logs := r.Logs(asked); !strings.HasSuffix(logs, "[still running]") {
			return logs
		}
		select {
		case <-changed:
		case <-time.After(30 * time.Second):
			t.Fatal("the command did not end")
		}
	}
}

func TestOnlyALocalQuestionOfTheProjectRunsAnything(t *testing.T) {
	r, project := withProject(t, "true")
	for _, request := range []question.Request{{Project: project, Remote: true}, {Project: project, Source: question.Polled}, {Project: "."}, {}} {
		if _, err := r.Run(arrive(r, request), "true"); !i18n.HasKey(err, "runner.no_project") {
			t.Errorf("%+v: %v", request, err)
		}
	}
	arrive(r, question.Request{Project: filepath.Dir(project)})
	r.Observe(nil, &question.Question{
		Project: project, Countdown: &question.Countdown{Instant: true},
	})
	if runs := r.Runs(); len(runs) > 0 {
		t.Errorf("%+v", runs)
	}
}

func TestLogsAreTheLatestRunAndSayHowItEnded(t *testing.T) {
	r, project := withProject(t, "read line || echo no input; test -t 1 && echo terminal")
	asked := arrive(r, question.Request{Project: project})
	if logs := finalLogs(t, r, asked); !strings.HasSuffix(logs, "\nno input\nterminal\n[exit code 0]") {
		t.Error(logs)
	}
	if _, err := r.Run(asked, "printf 坏; kill -9 $$"); err != nil {
		t.Fatal(err)
	}
	if logs := finalLogs(t, r, asked); logs != "$ printf 坏; kill -9 $$\n坏\n[exit code 137]" {
		t.Error(logs)
	}
	if err := os.Remove(project); err != nil {
		t.Fatal(err)
	}
	if logs := finalLogs(t, r, arrive(r, question.Request{Project: project})); !strings.Contains(logs, "could not start") || !strings.Contains(logs, project) {
		t.Error(logs)
	}
}

func TestPastTheLimitARunIsRefusedByName(t *testing.T) {
	r, project := withProject(t, "sleep 600")
	var asked *question.Question
	for range maxRunning {
		asked = arrive(r, question.Request{Project: project})
	}
	if _, err := r.Run(asked, "true"); !i18n.HasKey(err, "runner.busy") {
		t.Error(err)
	}
	if logs := r.Logs(arrive(r, question.Request{Project: project})); !strings.Contains(logs, "8 commands are running") {
		t.Error(logs)
	}
}

func TestRunsOutliveTheDaemon(t *testing.T) {
	r, project := withProject(t, "seq 100000; exit 3")
	sent, withheld, ended := arrive(r, question.Request{Project: project}), arrive(r, question.Request{Project: project}), arrive(r, question.Request{Project: project})
	want := finalLogs(t, r, sent)
	if err := r.Withhold(r.Runs()[1].ID, true); err != nil {
		t.Fatal(err)
	}
	r.Close()

	next := New(r.dir, r.settings)
	defer next.Close()
	next.Recover(func(id string) bool { return id != ended.ID })
	if got := next.Logs(sent); got != want || !strings.HasSuffix(got, "\n100000\n[exit code 3]") {
		t.Errorf("%.200s", got)
	}
	if next.HasLogs(withheld) || len(next.Runs()) != 2 {
		t.Errorf("%+v", next.Runs())
	}
}

func TestADamagedJournalCountsAsNone(t *testing.T) {
	r, project := withProject(t, "echo again")
	if err := saveJSON(r.journalPath(), []any{Status{ID: "whole"}, "not a run"}); err != nil {
		t.Fatal(err)
	}
	r.Recover(func(string) bool { return true })
	if runs := r.Runs(); len(runs) > 0 {
		t.Errorf("%+v", runs)
	}
	if got := finalLogs(t, r, arrive(r, question.Request{Project: project})); got != "$ echo again\nagain\n[exit code 0]" {
		t.Error(got)
	}
}

func TestStopEndsTheWaitForASlowProfile(t *testing.T) {
	r, project := withProject(t, "echo ran")
	home := os.Getenv("HOME")
	if err := syscall.Mkfifo(filepath.Join(home, "reached"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, ".profile"), []byte("echo > ~/reached; sleep 600\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	asked := arrive(r, question.Request{Project: project})
	_, _ = os.ReadFile(filepath.Join(home, "reached"))
	_ = r.Stop(r.Runs()[0].ID)
	logs := finalLogs(t, r, asked)
	if run := r.Runs()[0]; logs != "$ echo ran\n[stopped before it finished]" || run.EndedAt.Sub(run.StartedAt) >= profileWait {
		t.Errorf("%q, %+v", logs, run)
	}
}
