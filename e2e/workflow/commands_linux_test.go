package workflow

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

func runAutomatically(app *harness.App, command string) {
	app.Run("config", "set", "run_command", command, "--project", ".")
	app.Run("config", "set", "execute_automatically", "true", "--project", ".")
}

// waitForOutput waits until the daemon has read a text from some command.
func waitForOutput(app *harness.App, part string) {
	app.T.Helper()
	harness.Eventually(app.T, "output with "+part, func() bool {
		logs, _ := filepath.Glob(filepath.Join(app.Dirs.Data, "commands", "*.log"))
		for _, log := range logs {
			if text := read(log); strings.Contains(text[max(0, len(text)-1000):], part) {
				return true
			}
		}
		return false
	})
}

// stubbornTree starts a child, one that ignores signals, and one that leaves both session and parent.
const stubbornTree = `sleep 600 & echo $! > pids
sh -c 'trap "" TERM HUP; echo $$ >> pids; exec sleep 600' &
(setsid sh -c 'echo $$ >> pids; exec sleep 600' &)
wait`

// waitForTree returns a function that waits for the processes to have ended.
func waitForTree(app *harness.App, count int) (waitEnded func()) {
	var pids []string
	harness.Eventually(app.T, "the processes", func() bool {
		pids = strings.Fields(read(filepath.Join(app.Project, "pids")))
		return len(pids) == count
	})
	return func() {
		app.T.Helper()
		for _, pid := range pids {
			harness.Eventually(app.T, "process "+pid+" to end", func() bool { return read("/proc/"+pid+"/cmdline") == "" })
		}
	}
}

func TestTheSavedCommandRunsOnceWithTheUsersPath(t *testing.T) {
	t.Parallel()
	harness.Need(t, "bash")
	app := harness.New(t, "PATH=/usr/bin:/bin", "SHELL=/bin/bash", "PUSHOVER_TOKEN=hush")
	write(t, filepath.Join(app.Home, ".profile"), ". ~/.bashrc\n")
	write(t, filepath.Join(app.Home, ".bashrc"), "case $- in *i*) ;; *) return;; esac\necho chatter\nPATH=~/tools:$PATH\n")
	write(t, filepath.Join(app.Home, "tools", "check"), "#!/bin/sh\necho x >> runs\nprintf '\\033[31m%s\\033[0m in %s\\n' \"run $(wc -l < runs)$PUSHOVER_TOKEN\" \"$PWD\" >&2\n")
	app.PID()
	runAutomatically(app, "check")
	shim := app.Shim("cursor")

	first := shim.Feedback(harness.Args{"summary": "Done?", "timeout": 1, "run_command": "touch injected"}).Result()
	resumed := shim.Feedback(harness.Args{"question_id": first.QuestionID})
	waitForOutput(app, "run 1")
	elsewhere := shim.Feedback(harness.Args{"summary": "Other?", "project_directory": app.Home})
	open := app.WaitOpen(2)
	app.Run("answer", open[1].ID, "fine")
	equal(t, elsewhere.Result().Logs, "")
	contains(t, answer(app, resumed, "see the log").Logs, "$ check\nrun 1 in "+app.Project+"\n[")

	app.Run("config", "set", "execute_automatically", "false", "--project", ".")
	equal(t, answer(app, shim.Ask("Again?"), "yes").Logs, "")
	entries, _ := os.ReadDir(app.Project)
	equal(t, len(entries), 1)
	equal(t, read(filepath.Join(app.Project, "runs")), "x\n")
}

func TestLongOutputGoesAsItsEndAndAPath(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	runAutomatically(app, "seq 100000")
	call := app.Shim("cursor").Ask("Done?")
	waitForOutput(app, "100000\n")
	logs := answer(app, call, "look").Logs
	contains(t, logs, "\n99999\n100000\n")
	path := regexp.MustCompile(`whole log is at (.*)\]`).FindStringSubmatch(logs)[1]
	equal(t, len(logs) <= 32_000, true)
	equal(t, strings.Count(read(path), "\n"), 100_000)

	harness.Eventually(t, "clearing to take the log", func() bool {
		app.Run("history", "clear")
		return read(path) == ""
	})
}

func TestCommandsEndWithTheDaemon(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	runAutomatically(app, stubbornTree)
	app.Shim("cursor").Ask("Done?")
	waitEnded := waitForTree(app, 3)
	app.Run("stop")
	waitEnded()

	harness.Must(t, os.Remove(filepath.Join(app.Project, "pids")))
	runAutomatically(app, "echo so far\n"+stubbornTree)
	call := app.Shim("cursor").Ask("Done?")
	waitEnded = waitForTree(app, 3)
	waitForOutput(app, "so far")
	app.Kill()
	waitEnded()
	contains(t, answer(app, call, "look").Logs, "\nso far\n[stopped before it finished]")
}

func TestAnAutomaticRunReplacesTheLastOne(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	runAutomatically(app, "echo $$ > pids; sleep 600")
	shim := app.Shim("cursor")
	call := shim.Ask("First?")
	waitEnded := waitForTree(app, 1)
	contains(t, answer(app, call, "go on").Logs, "[still running]")
	shim.Ask("Second?")
	waitEnded()
}
