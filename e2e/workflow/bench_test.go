package workflow

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"traybridge/e2e/harness"
)

// BenchmarkInstantRule times a tool call that a 0-second rule answers, from the client's side.
func BenchmarkInstantRule(b *testing.B) {
	for _, file := range []string{loopFile, oneShotFile} {
		for _, rules := range []int{20, 200} {
			b.Run(fmt.Sprint(file, "/", rules, "-rules"), func(b *testing.B) {
				app := harness.New(b)
				app.PID()
				var shim *harness.Shim
				var timings harness.Timings
				for b.Loop() {
					if len(timings)%20 == 0 { // before the shim counts as spinning
						write(b, besideConfig(app, file), strings.Repeat("0|Carry on with the plan.\n", rules+1))
						shim = app.Shim("cursor")
						shim.Ask("Connecting").Result()
					}
					start := time.Now()
					result := shim.Ask("Shall I go on?").Result()
					timings = append(timings, result.At.Sub(start))
					equal(b, result.Status, "auto_replied")
				}
				timings.Report(b, "median", 50)
				timings.Report(b, "p95", 95)
			})
		}
	}
}
