// Package harness drives the built programs as users and IDEs drive them.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// Patience is how long a test waits for a condition. Only a failing test takes it.
const Patience = 45 * time.Second

// Root is the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// build compiles both programs once: with the race detector if the test has it, else as released.
var build = sync.OnceValues(func() (string, error) {
	dir, flags, cgo := filepath.Join(Root(), "bin", "test"), []string{"-ldflags=-s -w"}, "CGO_ENABLED=0"
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		dir, flags, cgo = dir+"-race", append(flags, "-race"), "CGO_ENABLED=1"
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// Several test packages run at once.
	turn := flock.New(filepath.Join(dir, ".lock"))
	if err := turn.Lock(); err != nil {
		return "", err
	}
	defer turn.Close()
	command := exec.Command("go", slices.Concat([]string{"build", "-o", dir}, flags, []string{"./cmd/..."})...)
	command.Dir, command.Env = Root(), append(os.Environ(), cgo)
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return dir, nil
})

// Program returns the path of the built "traybridge" or "mcp-shim".
func Program(t testing.TB, name string) string {
	t.Helper()
	dir, err := build()
	Must(t, err)
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

// Need skips a test whose programs are missing, saying which. In CI it fails instead.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	missing := slices.DeleteFunc(slices.Clone(programs), func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
	switch {
	case len(missing) == 0:
	case os.Getenv("CI") != "":
		t.Fatalf("not installed: %s", strings.Join(missing, ", "))
	default:
		t.Skipf("not installed: %s", strings.Join(missing, ", "))
	}
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until the condition holds; what completes "waiting for …".
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	giveUp := time.Now().Add(Patience)
	for pause := time.Millisecond; !condition(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
}

// Receive waits for a value from a channel.
func Receive[T any](t testing.TB, what string, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(Patience):
		t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

// Timings collects the durations of a benchmark's repeats.
type Timings []time.Duration

// Since adds the time since start.
func (timings *Timings) Since(start time.Time) { *timings = append(*timings, time.Since(start)) }

// Report prints a percentile (50 is the median) as the metric NAME-ms, in place of ns/op.
func (timings Timings) Report(b *testing.B, name string, percentile int) {
	sorted := slices.Sorted(slices.Values(timings))
	b.ReportMetric(sorted[(len(sorted)-1)*percentile/100].Seconds()*1000, name+"-ms")
	b.ReportMetric(0, "ns/op")
}
