package core

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"traybridge/daemon/store"
	h "traybridge/e2e/harness"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

// settle is a measured interval, not a wait for a condition.
const settle = 3 * time.Second

// servers are the shim and what it is measured beside: a bare mcp-go server and, if PEER names one, another tool.
func servers(b *testing.B, app *h.App) map[string]func() *h.Shim {
	floor := filepath.Join(b.TempDir(), "floor")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", floor, "./testdata/floor")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	h.Must(b, build.Run())
	starters := map[string]func() *h.Shim{}
	for name, program := range map[string]string{"shim": h.Program(b, "mcp-shim"), "floor": floor, "peer": os.Getenv("PEER")} {
		if program != "" {
			starters[name] = func() *h.Shim {
				command := exec.Command(program)
				command.Env, command.Dir = app.Env, app.Project
				server := app.Attach(command).Initialize("bench")
				server.Request("tools/list", h.Args{}).Response()
				return server
			}
		}
	}
	return starters
}

func end(server *h.Shim) {
	_ = server.Process.Kill()
	<-server.Exited
}

func BenchmarkSpawnToToolList(b *testing.B) {
	starters, timings := servers(b, newApp(b)), map[string]h.Timings{}
	for b.Loop() {
		for name, start := range starters {
			began := time.Now()
			server := start()
			timings[name] = append(timings[name], time.Since(began))
			end(server)
		}
	}
	for name, taken := range timings {
		taken.Report(b, name, 50)
	}
}

func measureIdle(figures map[string]float64, name string, pids []int) {
	time.Sleep(settle)
	before := h.WakeUps(pids...)
	time.Sleep(2 * settle)
	figures[name+"-wakeups"] = float64(h.WakeUps(pids...) - before)
	figures[name+"-MiB"] = h.MemoryMiB(pids...)
	figures[name+"-anonymous-MiB"] = h.AnonymousMiB(pids...)
}

// BenchmarkFiveIdle measures five IDEs' servers, ours with the daemon: fresh, and after a day's questions.
func BenchmarkFiveIdle(b *testing.B) {
	app, figures := newApp(b), map[string]float64{"ns/op": 0}
	for name, start := range servers(b, app) {
		var running []*h.Shim
		var pids []int
		for range 5 {
			running = append(running, start())
			pids = append(pids, running[len(running)-1].Process.Pid)
		}
		if name == "shim" {
			pids = append(pids, app.PID())
			measureIdle(figures, "fresh", pids)
			human := app.Client()
			for b.Loop() {
				for n := range 50 {
					roundTrip(b, human, running[n%len(running)], strings.Repeat("A line of a report.\n", 100))
				}
			}
			app.Run("history", "--search", "absent")
			name = "used"
		}
		measureIdle(figures, name, pids)
		for _, server := range running {
			end(server)
		}
		app.Run("stop")
	}
	for unit, figure := range figures { // last, since b.Loop discards what was reported before it
		b.ReportMetric(figure, unit)
	}
}

func idOf(t testing.TB, shim *h.Shim, summary string) string {
	result := shim.Feedback(h.Args{"summary": summary, "timeout": 1e-6}).Result()
	expect(t, result, "waiting", "")
	return result.QuestionID
}

// roundTrip times asking until the question is on disk, and answering until the agent has the result.
func roundTrip(b *testing.B, human *rpc.Client, shim *h.Shim, text string) (ask, answer time.Duration) {
	began := time.Now()
	id := idOf(b, shim, text)
	ask = time.Since(began)
	return ask, timeAnswer(b, human, shim, id, text)
}

func timeAnswer(b *testing.B, human *rpc.Client, shim *h.Shim, id, text string) time.Duration {
	call := shim.Feedback(h.Args{"question_id": id})
	shim.Request("ping", nil).Response()
	began := time.Now()
	h.Must(b, human.Call(b.Context(), rpc.MethodAnswer, rpc.Answer{ID: id, Action: rpc.Send, Text: text}, nil))
	result := call.Result()
	expect(b, result, "answered", text)
	return result.At.Sub(began)
}

func BenchmarkRoundTrip(b *testing.B) {
	for _, size := range []int{1 << 10, 100 << 10, 1 << 20} {
		b.Run(fmt.Sprint(size>>10, "KiB"), func(b *testing.B) {
			app := newApp(b)
			human, shim := app.Client(), app.Shim("bench")
			var asks, answers h.Timings
			for b.Loop() {
				ask, answer := roundTrip(b, human, shim, strings.Repeat("Words of a line.", size/16))
				asks, answers = append(asks, ask), append(answers, answer)
			}
			asks.Report(b, "ask", 50)
			answers.Report(b, "answer", 50)
		})
	}
}

// BenchmarkManyOpen fills the queue from 100 shims and empties it again: one call at a time, and all shims at once.
func BenchmarkManyOpen(b *testing.B) {
	for _, load := range []struct{ open, atOnce int }{{1000, 1}, {1000, 100}, {5000, 1}} {
		b.Run(fmt.Sprintf("%d/%d-at-once", load.open, load.atOnce), func(b *testing.B) {
			app := newApp(b)
			human := app.Client()
			shims := make([]*h.Shim, 100)
			for i := range shims {
				shims[i] = app.Shim("bench")
				shims[i].Feedback(h.Args{"question_id": "connect"}).Result()
			}
			ids := make([]string, load.open)
			each := func(step func(n int, shim *h.Shim) time.Duration) h.Timings {
				timings := make(h.Timings, load.open)
				var workers sync.WaitGroup
				for worker := range load.atOnce {
					workers.Go(func() {
						for n := worker; n < load.open; n += load.atOnce {
							timings[n] = step(n, shims[n%len(shims)])
						}
					})
				}
				workers.Wait()
				return timings
			}
			asks := each(func(n int, shim *h.Shim) time.Duration {
				began := time.Now()
				ids[n] = idOf(b, shim, fmt.Sprint("Question ", n))
				return time.Since(began)
			})
			timeCommands(b, app, map[string][]string{"list": {"list", "--json"}})
			asks.Report(b, "ask-p99", 99)
			each(func(n int, shim *h.Shim) time.Duration { return timeAnswer(b, human, shim, ids[n], "yes") }).Report(b, "answer-p99", 99)
		})
	}
}

func timeCommands(b *testing.B, app *h.App, commands map[string][]string) {
	app.PID()
	timings := map[string]h.Timings{}
	for b.Loop() {
		for name, args := range commands {
			began := time.Now()
			app.Run(args...)
			timings[name] = append(timings[name], time.Since(began))
		}
	}
	for name, taken := range timings {
		taken.Report(b, name, 50)
	}
}

// BenchmarkLongHistory times whole commands, their own start included.
func BenchmarkLongHistory(b *testing.B) {
	for _, size := range []int{0, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			app := newApp(b)
			fillHistory(b, app, size)
			timeCommands(b, app, map[string][]string{
				"restart": {"restart"}, "status": {"status"}, "history": {"history"}, "search": {"history", "--search", "report absent"},
			})
			time.Sleep(settle)
			b.ReportMetric(h.MemoryMiB(app.PID()), "daemon-MiB")
		})
	}
}

func fillHistory(b *testing.B, app *h.App, size int) {
	history, err := store.Open(app.Dirs.StoreFile())
	h.Must(b, err)
	defer history.Close()
	questions := make([]*question.Question, size)
	for n := range questions {
		q := &question.Question{}
		q.ID, q.Client, q.AskedAt = question.NewID(), "bench", time.Now().Add(time.Duration(n-size)*time.Minute)
		q.Summary = fmt.Sprint(strings.Repeat("A line of a report about what was done. ", 12), n)
		q.Outcome = &question.Outcome{Status: question.Answered, Reply: question.Reply{Text: "Go on"}, At: q.AskedAt}
		questions[n] = q
	}
	for batch := range slices.Chunk(questions, 2000) {
		h.Must(b, history.Save(batch))
	}
}
