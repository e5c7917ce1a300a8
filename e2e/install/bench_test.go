//go:build linux

package install

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"traybridge/e2e/harness"
	"traybridge/packaging/clients"
)

// claudeState is a ~/.claude.json, the one client file that grows with use: about 1 KB a project.
func claudeState(projects int) string {
	entries := make([]string, projects)
	for i := range entries {
		history := strings.Repeat(`{"display": "Make the tests pass again", "pastedContents": {}}, `, 15)
		entries[i] = fmt.Sprintf("\n    \"/src/project-%d\": {\"mcpServers\": {}, \"history\": [%s{}]}", i, history)
	}
	return "{\n  \"projects\": {" + strings.Join(entries, ",") + "\n  }\n}"
}

// BenchmarkInstall sets up all eleven clients, checks them and takes them out again.
func BenchmarkInstall(b *testing.B) {
	for _, projects := range []int{100, 1000} {
		b.Run(fmt.Sprint(projects, "-projects"), func(b *testing.B) {
			app := newUser(b).Configure("popup: never\n")
			write(app, ".claude.json", claudeState(projects))
			app.PID()
			timings := map[string]harness.Timings{}
			for b.Loop() {
				for _, args := range [][]string{append([]string{"install"}, clients.IDs()...), {"doctor"}, {"uninstall"}} {
					start := time.Now()
					app.Run(args...)
					timings[args[0]] = append(timings[args[0]], time.Since(start))
				}
			}
			for command, durations := range timings {
				durations.Report(b, command, 50)
			}
		})
	}
}
