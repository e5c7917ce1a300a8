package remote_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/daemon/push/pushtest"
	"traybridge/e2e/harness"
)

const (
	ntfyTopic = "a-long-random-topic"
	ntfyToken = "tk_0123456789abcdefghijklmnopqrs"
	// ntfyUser has no password that works: the hash is only well formed.
	ntfyUser = "desk:$2a$10$aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:admin"
)

// ntfy is a real server, which lets in the holder of ntfyToken alone.
type ntfy struct {
	t   *testing.T
	url string
}

func startNtfy(t *testing.T) *ntfy {
	harness.Need(t, "ntfy")
	dir, address := t.TempDir(), freeAddress(t)
	settings := filepath.Join(dir, "server.yml")
	harness.Must(t, os.WriteFile(settings, nil, 0o600))
	command := exec.Command("ntfy", "serve", "--config", settings, "--listen-http", address, "--behind-proxy", "--visitor-request-limit-exempt-hosts", "127.0.0.0/8",
		"--auth-file", filepath.Join(dir, "auth.db"), "--auth-default-access", "deny-all", "--auth-users", ntfyUser, "--auth-tokens", "desk:"+ntfyToken)
	command.Env = []string{}
	harness.Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	harness.Eventually(t, "ntfy to listen", func() bool {
		response, err := http.Get("http://" + address + "/v1/health")
		return err == nil && response.Body.Close() == nil
	})
	return &ntfy{t, "http://" + address}
}

func (n *ntfy) environment() []string {
	return []string{"TRAYBRIDGE_PUSH_NTFY_URL=" + n.url, "TRAYBRIDGE_PUSH_NTFY_TOPIC=" + ntfyTopic, "TRAYBRIDGE_PUSH_NTFY_TOKEN=" + ntfyToken}
}

type notification struct {
	Title, Message, Click string
	Actions               []struct{ Label, URL string }
	Attachment            any
}

// await returns the topic's notifications once there are count of them or more.
func (n *ntfy) await(count int) (received []notification) {
	n.t.Helper()
	harness.Eventually(n.t, "a notification", func() bool {
		request, err := http.NewRequest(http.MethodGet, n.url+"/"+ntfyTopic+"/json?poll=1", nil)
		harness.Must(n.t, err)
		// As a visitor of its own: ntfy mixes up the sign-ins of simultaneous requests from one address.
		request.Header.Set("X-Forwarded-For", "127.0.0.2")
		response, err := withKey(ntfyToken).RoundTrip(request)
		harness.Must(n.t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		received = nil
		for line := range strings.Lines(string(body)) {
			received = append(received, decode[notification](n.t, line))
		}
		return len(received) >= count
	})
	return received
}

func TestNtfyGetsEachQuestionOnceAndAsText(t *testing.T) {
	t.Parallel()
	n := startNtfy(t)
	s := newServer(t, n.environment()...)
	a := s.connect("cloud\r\nEmail: x", newEra)
	asked := a.ask(harness.Args{"question": `**Keep** C:\new and {{.x}}? ` + strings.Repeat("😀", 5000), "preset_answers": []string{"是", "否"}})
	got := n.await(1)[0]
	if got.Title != "cloud Email: x" || !strings.HasPrefix(got.Message, `Keep C:\new and {{.x}}? 😀`) || !strings.HasSuffix(got.Message, "…\n\n• 是\n• 否") ||
		got.Click != s.page(asked) || got.Actions[0].URL != got.Click || got.Attachment != nil {
		t.Errorf("received %+v", got)
	}

	s.Run("restart")
	a.ask(harness.Args{"question": "Never open", "ttl_seconds": 0})
	a.ask(harness.Args{"question": "After the restart"})
	if received := n.await(2); len(received) != 2 || received[1].Message != "After the restart" {
		t.Errorf("received %d, the second being %.100q", len(received), received[1].Message)
	}
	log, err := os.ReadFile(s.Dirs.LogFile())
	harness.Must(t, err)
	for _, secret := range []string{asked.Key, apiKey, ntfyToken, ntfyTopic, "After the restart"} {
		if strings.Contains(string(log), secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
}

func TestARefusedPushIsExplainedAndSentOnceCorrected(t *testing.T) {
	t.Parallel()
	n := startNtfy(t)
	s := newServer(t, n.environment()[:2]...)
	s.connect("cloud", newEra).ask(harness.Args{"question": "Anyone there?"})
	harness.Eventually(t, "the refusal to show", func() bool { return strings.Contains(s.Run("remote"), "ntfy refused the message: forbidden") })
	if test := s.Try("remote", "test"); test.Code != 1 || !strings.Contains(test.Stderr, "forbidden") {
		t.Errorf("a test gave %+v", test)
	}
	s.Run("config", "set", "push.ntfy.token", ntfyToken)
	n.await(1)
	if output := s.Run("remote", "test"); output != "ntfy accepted the test.\n" || n.await(2)[1].Click != s.url+"/healthz" {
		t.Errorf("a test gave %q and %+v", output, n.await(2))
	}
}

func TestPushoverBringsALocalQuestionToThePhone(t *testing.T) {
	t.Parallel()
	var pushover pushtest.Pushover
	mock := httptest.NewServer(&pushover)
	defer mock.Close()
	s := newServer(t, "TRAYBRIDGE_PUSH_PUSHOVER_URL="+mock.URL, "PUSHOVER_TOKEN="+pushtest.Token, "PUSHOVER_USER="+pushtest.User)
	call := s.Shim("Cursor").Ask(strings.Repeat("很长的问题。", 1000), "Yes", "No")
	harness.Eventually(t, "a push", func() bool { return len(pushover.Messages()) > 0 })
	message := pushover.Messages()[0]
	submit(t, message.Get("url"), url.Values{"selected_answer": {"Yes"}})
	if got := call.Result(); got.Feedback != "Yes" || message.Get("title") != "shop · Cursor" || len(pushover.Requests()) != 1 {
		t.Errorf("pushed %q in %d requests, and the agent got %s", message.Get("title"), len(pushover.Requests()), got.Text)
	}
}
