//go:build conformance

package remote_test

import (
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

// conformanceSuite is a pre-release, as no release has scenarios for the newer era yet.
const conformanceSuite = "@modelcontextprotocol/conformance@0.2.0-alpha.12"

// TestConformance fails on a scenario that fails without being listed as not applicable.
func TestConformance(t *testing.T) {
	harness.Need(t, "npx")
	// The suite cannot send a key, so a proxy adds it, and changes nothing else.
	front := httptest.NewServer(newServer(t).proxy(withKey(apiKey)))
	defer front.Close()
	for _, revision := range []string{"2025-11-25", newEra} {
		output, err := exec.Command("npx", "--yes", conformanceSuite, "server", "--url", front.URL+"/mcp", "--suite", "all",
			"--spec-version", revision, "--expected-failures", "testdata/not-applicable.yaml").CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", revision, err, output)
		}
		for line := range strings.Lines(string(output)) {
			if strings.HasPrefix(line, "✓") {
				t.Log(revision, strings.TrimSpace(line))
			}
		}
	}
}
