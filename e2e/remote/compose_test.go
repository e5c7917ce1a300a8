//go:build compose

package remote_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

func TestComposeNeedsNoEnvFileAndReadsOne(t *testing.T) {
	t.Parallel()
	harness.Need(t, "docker-compose")
	dir := t.TempDir()
	compose, err := os.ReadFile(filepath.Join(harness.Root(), "packaging", "compose.yaml"))
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(filepath.Join(dir, "compose.yaml"), compose, 0o600))
	resolved := func() string {
		output, err := exec.Command("docker-compose", "--project-directory", dir, "config").CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	if plain := resolved(); !strings.Contains(plain, "host_ip: 127.0.0.1") {
		t.Errorf("without .env:\n%s", plain)
	}
	harness.Must(t, os.WriteFile(filepath.Join(dir, ".env"), []byte("PUBLISH_ON=127.0.0.1:9000\r\nMCP_API_KEY=mine\r\n"), 0o600))
	if set := resolved(); !strings.Contains(set, `published: "9000"`) || !strings.Contains(set, "MCP_API_KEY: mine\n") {
		t.Errorf("with .env:\n%s", set)
	}
}
