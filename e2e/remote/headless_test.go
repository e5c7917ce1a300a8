package remote_test

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"traybridge/e2e/harness"
)

// container is what the Dockerfile runs, moved to a temporary folder and a free loopback port.
type container struct {
	*server
	command, healthCheck []string
}

func newContainer(t *testing.T) *container {
	dockerfile, err := os.ReadFile(filepath.Join(harness.Root(), "packaging", "Dockerfile"))
	harness.Must(t, err)
	app, address := harness.New(t), freeAddress(t)
	here := strings.NewReplacer("=/data", "="+app.Home, "=0.0.0.0:8787", "="+address)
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
	return &container{&server{app, "http://" + address}, arguments(`(?m)^CMD (.*)$`), arguments(`(?m)^HEALTHCHECK .* CMD (.*)$`)}
}

func (c *container) healthy() bool { return c.Try(c.healthCheck[1:]...).Code == 0 }

// up starts the image's command. down stops it as Docker does, and returns what it printed.
func (c *container) up() (down func() string) {
	var output strings.Builder
	command := c.Command(c.command[0], c.command[1:]...)
	command.Stdout, command.Stderr = &output, &output
	harness.Must(c.T, command.Start())
	c.T.Cleanup(func() { _ = command.Process.Kill() })
	harness.Eventually(c.T, "the health check to pass", c.healthy)
	return func() string {
		harness.Must(c.T, command.Process.Signal(syscall.SIGTERM))
		harness.Must(c.T, command.Wait())
		return output.String()
	}
}

func TestTheImagesCommandNeedsNoSetUp(t *testing.T) {
	t.Parallel()
	c := newContainer(t)
	if c.healthy() || c.Try("status").Code == 0 {
		t.Fatal("the health check passed, or started a daemon")
	}
	down := c.up()
	key := strings.TrimSpace(c.Run("remote", "key"))
	a, err := c.dial("cloud", newEra, key)
	harness.Must(t, err)
	asked := a.ask(harness.Args{"question": "Still there after a restart?"})
	if printed := down(); len(key) < 26 || !strings.Contains(printed, "Generated API key: "+key) || !strings.Contains(printed, c.url+"/mcp") {
		t.Errorf("the key is %q, and the first start printed:\n%s", key, printed)
	}

	down = c.up()
	c.Run("answer", asked.ID, "yes")
	got := a.poll(asked)
	log, err := os.ReadFile(c.Dirs.LogFile())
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
