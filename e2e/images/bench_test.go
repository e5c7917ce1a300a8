package images

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"traybridge/e2e/harness"
	"traybridge/internal/testimage"
)

// memory reads one of the kernel's figures for a process, in MiB.
func memory(b *testing.B, pid int, figure string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Skip("needs Linux's /proc")
	}
	_, rest, _ := strings.Cut(string(status), figure+":")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	harness.Must(b, err)
	return kibibytes / 1024
}

// BenchmarkScreenshots4K times `answer --attach` until the agent has its result, with nothing prepared beforehand.
func BenchmarkScreenshots4K(b *testing.B) {
	screenshot := testimage.PNG(b, testimage.Editor(b, 3840, 2160))
	for _, count := range []int{1, 20} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			app := harness.New(b)
			shim, pid := app.Shim("cursor"), app.PID()
			attach := strings.Fields(strings.Repeat("--attach editor.png ", count))
			save(app, "editor.png", screenshot)
			idle := memory(b, pid, "RssAnon")
			var ready harness.Timings
			var result harness.Result
			for b.Loop() {
				call := shim.Ask("Show me")
				id, start := app.WaitOpen(1)[0].ID, time.Now()
				app.Run(append([]string{"answer", id, "here"}, attach...)...)
				result = call.Result()
				ready.Since(start)
			}
			harness.Eventually(b, "the memory to come back", func() bool { return memory(b, pid, "RssAnon") < idle+6 })
			ready.Report(b, "ready", 50)
			b.ReportMetric(memory(b, pid, "VmHWM"), "peak-MiB")
			b.ReportMetric(memory(b, pid, "RssAnon")-idle, "kept-MiB")
			b.ReportMetric(float64(len(result.Images)), "blocks")
			b.ReportMetric(float64(result.Bytes)/1000, "result-KB")
		})
	}
}
