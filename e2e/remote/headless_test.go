package remote_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"traybridge/e2e/harness"
)

// image is what the Dockerfile runs, moved to a temporary folder and a free loopback port.
type image struct {
	*server
	command, healthCheck []string
}

func readImage(t *testing.T) *image {
	dockerfile, err := os.ReadFile(filepath.Join(harness.Root(), "packaging", "Dockerfile"))
	harness.Must(t, err)
	app, address := harness.New(t), freeAddress(t)
	here := strings.NewReplacer("=/data", "="+app.Home, "=0.0.0.0:8765", "="+address)
	app.Env = []string{"PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}
	for _, variable := range regexp.MustCompile(`(?m)^ENV (.*)$`).FindAllStringSubmatch(string(dockerfile), -1) {
		app.Env = append(app.Env, here.Replace(variable[1]))
	}
	if !strings.Contains(strings.Join(app.Env, " "), address) {
		t.Fatalf("the image's address was not moved to loopback: %q", app.Env)
	}
	arguments := func(pattern string) []string {
		return decode[[]string](t, regexp.MustCompile(pattern).FindStringSubmatch(string(dockerfile))[1])
	}
	return &image{&server{app, "http://" + address}, arguments(`(?m)^CMD (.*)$`), arguments(`(?m)^HEALTHCHECK .* CMD (.*)$`)}
}

func (i *image) healthy() bool { return i.Try(i.healthCheck[1:]...).Code == 0 }

// up starts the image's command. down stops it as Docker does, and returns what it printed.
func (i *image) up() (down func() string) {
	var output strings.Builder
	command := i.Command(i.command[0], i.command[1:]...)
	command.Stdout, command.Stderr = &output, &output
	harness.Must(i.T, command.Start())
	i.T.Cleanup(func() { _ = command.Process.Kill() })
	harness.Eventually(i.T, "the health check to pass", i.healthy)
	return func() string {
		harness.Must(i.T, command.Process.Signal(syscall.SIGTERM))
		harness.Must(i.T, command.Wait())
		return output.String()
	}
}

func TestTheImagesCommandNeedsNoSetUp(t *testing.T) {
	t.Parallel()
	i := readImage(t)
	if i.healthy() || i.Try("status").Code == 0 {
		t.Fatal("the health check passed, or started a daemon")
	}
	down := i.up()
	key := strings.TrimSpace(i.Run("remote", "key"))
	a, err := i.dial("cloud", newEra, key)
	harness.Must(t, err)
	asked := a.ask(harness.Args{"question": "Still there after a restart?"})
	if printed := down(); len(key) < 26 || !strings.Contains(printed, "Generated API key: "+key) || !strings.Contains(printed, i.url+"/mcp") {
		t.Errorf("the key is %q, and the first start printed:\n%s", key, printed)
	}

	down = i.up()
	i.Run("answer", asked.ID, "yes")
	got := a.poll(asked)
	log, err := os.ReadFile(i.Dirs.LogFile())
	harness.Must(t, err)
	if printed := down(); got.Reply.Answer != "yes" || strings.Contains(printed+string(log), key) {
		t.Errorf("collected %+v; the second start printed:\n%s\nand logged:\n%s", got, printed, log)
	}
}

func TestAServerFailsLoudlyButADesktopCarriesOn(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	defer taken.Close()
	busy, free := "TRAYBRIDGE_REMOTE_LISTEN="+taken.Addr().String(), "TRAYBRIDGE_REMOTE_LISTEN=127.0.0.1:0"
	for cause, environment := range map[string][]string{
		"Cannot listen on":         {busy},
		"TRAYBRIDGE_REMOTE_LISTEN": {"TRAYBRIDGE_REMOTE_LISTEN=not an address"},
		"QUESTION_TTL_SECONDS":     {free, "QUESTION_TTL_SECONDS=soon"},
		"remote.tls_key":           {free, "TRAYBRIDGE_REMOTE_TLS_CERT=/cert.pem"},
	} {
		if got := harness.New(t, environment...).Try("--headless"); got.Code != 1 || !strings.Contains(got.Stderr, cause) {
			t.Errorf("%q gave %+v", environment, got)
		}
	}

	desk := harness.New(t, busy)
	call := desk.Shim("Cursor")
	desk.PID()
	waiting := call.Ask("Local questions still work?")
	desk.Run("answer", desk.WaitOpen(1)[0].ID, "they do")
	if got, shown := waiting.Result(), desk.Run("remote"); got.Feedback != "they do" || !strings.Contains(shown, "Cannot listen on") || desk.Try("remote", "health").Code != 1 {
		t.Errorf("the agent got %s, and `remote` said %q", got.Text, shown)
	}
}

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
