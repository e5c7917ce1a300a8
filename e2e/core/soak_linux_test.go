//go:build soak

package core

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	h "traybridge/e2e/harness"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

// TestSoak kills the daemon at random moments of the first 10,000 questions, then asks
// as many again of one daemon, whose memory must stay flat.
func TestSoak(t *testing.T) {
	const shimCount, perRound, kills = 50, 10_000, 100
	app := newApp(t)
	human := app.Client()
	var shims []*h.Shim
	var shimPIDs []int
	for n := range shimCount {
		shims = append(shims, app.Shim("soak", "--max-wait", "300ms"))
		shimPIDs = append(shimPIDs, shims[n].Process.Pid)
	}
	ctx, stop := context.WithCancel(t.Context())
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer stop()
	helpers.Go(func() { answerEverything(ctx, human) })

	var asked, right atomic.Int64
	ask := func(count int) {
		var agents sync.WaitGroup
		for _, shim := range shims {
			agents.Go(func() {
				for range count / shimCount {
					summary := fmt.Sprint("question ", asked.Add(1))
					result := shim.Ask(summary).Result()
					for result.Status == "waiting" {
						result = shim.Feedback(h.Args{"question_id": result.QuestionID}).Result()
					}
					if result.Status == "answered" && result.Feedback == "re: "+summary {
						right.Add(1)
					} else {
						t.Errorf("%s got %s", summary, result.Text)
					}
				}
			})
		}
		agents.Wait()
	}

	began, killed := time.Now(), 0
	var killer sync.WaitGroup
	killer.Go(func() {
		random := rand.New(rand.NewPCG(1, 2))
		for last := 0; killed < kills; killed++ {
			due := int64(killed*perRound/kills + random.IntN(perRound/kills/2))
			h.Eventually(t, "the next kill", func() bool {
				running, err := human.Dial(ctx)
				if asked.Load() < due || err != nil || running.PID == last {
					return false
				}
				last = running.PID
				return syscall.Kill(last, syscall.SIGKILL) == nil
			})
		}
	})
	ask(perRound)
	killer.Wait()
	t.Logf("%d questions, %d right, %d kills, %v", asked.Load(), right.Load(), killed, time.Since(began).Round(time.Second))

	var daemonMiB, shimsMiB []float64
	for range 5 {
		ask(perRound / 5)
		time.Sleep(settle)
		daemonMiB, shimsMiB = append(daemonMiB, h.MemoryMiB(app.PID())), append(shimsMiB, h.MemoryMiB(shimPIDs...))
	}
	t.Logf("MiB after each further %d: daemon %.1f, shims %.1f", perRound/5, daemonMiB, shimsMiB)
	if daemonMiB[4] > 1.1*daemonMiB[0] || shimsMiB[4] > 1.1*shimsMiB[0] {
		t.Error("memory grows")
	}
	if ended := len(app.History()); ended != 2*perRound || right.Load() != 2*perRound {
		t.Errorf("%d in the history and %d right, of %d", ended, right.Load(), 2*perRound)
	}
}

// answerEverything leaves it to the shims to start the daemon, and tries again whatever failed.
func answerEverything(ctx context.Context, human *rpc.Client) {
	for ctx.Err() == nil {
		var open []*question.Question
		if _, err := human.Dial(ctx); err != nil || human.Call(ctx, rpc.MethodList, nil, &open) != nil || len(open) == 0 {
			time.Sleep(5 * time.Millisecond)
		}
		var answers sync.WaitGroup
		for _, q := range open {
			answers.Go(func() {
				_ = human.Call(ctx, rpc.MethodAnswer, rpc.Answer{ID: q.ID, Action: rpc.Send, Text: "re: " + q.Summary}, nil)
			})
		}
		answers.Wait()
	}
}
