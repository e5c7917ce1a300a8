// Package remote_test drives traybridge as remote agents, polling agents and phones do. All of it is on loopback.
package remote_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"traybridge/e2e/harness"
)

const (
	apiKey = "key-for-the-tests-0123456789"
	oldEra = "2025-06-18"
	newEra = "2026-07-28"
)

// server is a daemon with its remote listener on.
type server struct {
	*harness.App
	url string
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// newServer takes further settings as environment variables.
func newServer(t testing.TB, environment ...string) *server {
	t.Helper()
	address := freeAddress(t)
	app := harness.New(t, append([]string{"TRAYBRIDGE_REMOTE_LISTEN=" + address, "MCP_API_KEY=" + apiKey}, environment...)...)
	app.PID()
	return &server{app, "http://" + address}
}

type withKey string

func (key withKey) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(request)
}

// proxy forwards requests to the listener.
func (s *server) proxy(transport http.RoundTripper) http.Handler {
	listener, err := url.Parse(s.url)
	harness.Must(s.T, err)
	proxy := httputil.NewSingleHostReverseProxy(listener)
	proxy.Transport = transport
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Otherwise a quick response closes the request's body under the transport, which then cuts the response short.
		if err := http.NewResponseController(w).EnableFullDuplex(); err != nil {
			s.T.Error(err)
		}
		proxy.ServeHTTP(w, r)
	})
}

// agent is the official MCP client.
type agent struct {
	*sdk.ClientSession
	app *harness.App
}

func (s *server) dial(name, era, key string) (*agent, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: name, Version: "1"}, nil)
	transport := &sdk.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: withKey(key)}}
	session, err := client.Connect(s.T.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: era})
	if err == nil {
		s.T.Cleanup(func() { _ = session.Close() })
	}
	return &agent{session, s.App}, err
}

func (s *server) connect(name, era string) *agent {
	s.T.Helper()
	connected, err := s.dial(name, era, apiKey)
	harness.Must(s.T, err)
	if got := connected.InitializeResult().ProtocolVersion; got != era {
		s.T.Fatalf("asked for protocol %s and got %s", era, got)
	}
	return connected
}

func inBothEras(t *testing.T, test func(t *testing.T, era string)) {
	t.Parallel()
	for _, era := range []string{oldEra, newEra} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			test(t, era)
		})
	}
}

func (a *agent) call(tool string, arguments harness.Args) harness.Result {
	a.app.T.Helper()
	return a.start(a.app.T.Context(), tool, arguments)()
}

// start calls a tool in the background; the function that it returns waits for the result.
func (a *agent) start(ctx context.Context, tool string, arguments harness.Args) func() harness.Result {
	var result *sdk.CallToolResult
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = a.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
		done <- err
	}()
	return func() harness.Result {
		a.app.T.Helper()
		harness.Must(a.app.T, harness.Receive(a.app.T, "the result of "+tool, done))
		return a.app.ReadResult(result)
	}
}

func (a *agent) feedback(arguments harness.Args) func() harness.Result {
	return a.start(a.app.T.Context(), "interactive_feedback", arguments)
}

// ticket is the result of ask_question.
type ticket struct {
	ID        string `json:"question_id"`
	Key       string `json:"auth_key"`
	Status    string `json:"status"`
	ExpiresIn int    `json:"expires_in_seconds"`
	pollFields
}

type pollFields struct {
	Interval     int    `json:"poll_interval_seconds"`
	Instructions string `json:"poll_instructions"`
	Tool         string `json:"reply_tool"`
	Template     string `json:"reply_resource_template"`
}

// reply is the result of get_reply.
type reply struct {
	Answered bool
	Status   string
	Reply    struct{ Answer string }
	Next     string
	pollFields
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func (a *agent) ask(arguments harness.Args) ticket {
	a.app.T.Helper()
	return decode[ticket](a.app.T, a.call("ask_question", arguments).Text)
}

func (asked ticket) arguments() harness.Args {
	return harness.Args{"question_id": asked.ID, "auth_key": asked.Key}
}

func (a *agent) read(asked ticket) (string, error) {
	address := strings.NewReplacer("{question_id}", asked.ID, "{auth_key}", asked.Key).Replace(asked.Template)
	resource, err := a.ReadResource(a.app.T.Context(), &sdk.ReadResourceParams{URI: address})
	if err != nil {
		return "", err
	}
	return resource.Contents[0].Text, nil
}

// poll uses both the tool and the resource, which must agree unless the question ends between the two.
func (a *agent) poll(asked ticket) reply {
	t := a.app.T
	t.Helper()
	text := a.call("get_reply", asked.arguments()).Text
	got := decode[reply](t, text)
	fromResource, err := a.read(asked)
	harness.Must(t, err)
	if got.Answered && fromResource != text {
		t.Errorf("the tool gave %s and the resource %s", text, fromResource)
	}
	return got
}

func (s *server) page(asked ticket) string {
	return s.url + "/answer_question/" + asked.Key + "/" + asked.ID
}

// submit posts the answer page's form, and follows it to the outcome.
func submit(t testing.TB, page string, form url.Values) (status int, body string) {
	t.Helper()
	response, err := http.PostForm(page, form)
	harness.Must(t, err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}
