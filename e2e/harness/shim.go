package harness

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Args are a tool's arguments, or any JSON object.
type Args = map[string]any

// Message is one line that a shim wrote.
type Message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct {
		Code    int
		Message string
	}
	// At is when it arrived, and Bytes its length.
	At    time.Time `json:"-"`
	Bytes int       `json:"-"`
}

// Shim is a running mcp-shim with a client that sees every line on the wire.
type Shim struct {
	Process *os.Process
	Stdin   io.WriteCloser
	// Exited is closed when the shim has ended.
	Exited chan struct{}

	app      *App
	mu       sync.Mutex
	lastID   int
	pending  map[int]chan Message
	received []Message
}

// Shim starts a shim with flags, and initialises it as the named client.
func (a *App) Shim(client string, flags ...string) *Shim {
	a.T.Helper()
	return a.Attach(a.Command("mcp-shim", flags...)).Initialize(client)
}

// Attach starts any stdio MCP server and sends it nothing yet.
func (a *App) Attach(command *exec.Cmd) *Shim {
	a.T.Helper()
	stdin, err := command.StdinPipe()
	Must(a.T, err)
	stdout, err := command.StdoutPipe()
	Must(a.T, err)
	Must(a.T, command.Start())
	shim := &Shim{Process: command.Process, Stdin: stdin, Exited: make(chan struct{}), app: a, pending: map[int]chan Message{}}
	go func() {
		defer close(shim.Exited)
		shim.read(bufio.NewReader(stdout))
		_ = command.Wait()
	}()
	a.T.Cleanup(func() {
		_ = command.Process.Kill()
		<-shim.Exited
	})
	return shim
}

// Initialize does the handshake of the older protocol era.
func (s *Shim) Initialize(client string) *Shim {
	s.app.T.Helper()
	s.Request("initialize", Args{"protocolVersion": "2025-06-18", "capabilities": Args{}, "clientInfo": Args{"name": client, "version": "1"}}).Response()
	s.Send(Args{"method": "notifications/initialized"})
	return s
}

func (s *Shim) read(stdout *bufio.Reader) {
	for {
		line, err := stdout.ReadBytes('\n')
		if err != nil {
			return
		}
		message := Message{At: time.Now(), Bytes: len(line)}
		if err := json.Unmarshal(line, &message); err != nil {
			s.app.T.Errorf("the shim wrote something other than protocol: %.200q", line)
		}
		var id int
		_ = json.Unmarshal(message.ID, &id)
		s.mu.Lock()
		s.received = append(s.received, message)
		if waiting := s.pending[id]; waiting != nil && message.Method == "" {
			waiting <- message
			delete(s.pending, id)
		}
		s.mu.Unlock()
	}
}

// Received returns every message so far.
func (s *Shim) Received() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Send writes one JSON-RPC message.
func (s *Shim) Send(message Args) {
	s.app.T.Helper()
	message["jsonrpc"] = "2.0"
	Must(s.app.T, json.NewEncoder(s.Stdin).Encode(message))
}

// Close ends the shim's input, as a quitting IDE does, and waits for it to exit.
func (s *Shim) Close() {
	s.app.T.Helper()
	_ = s.Stdin.Close()
	Receive(s.app.T, "the shim to exit", s.Exited)
}

// Call is a request under way.
type Call struct {
	ID       int
	shim     *Shim
	response chan Message
}

// Request sends a request without waiting for its response.
func (s *Shim) Request(method string, params Args) *Call {
	s.app.T.Helper()
	s.mu.Lock()
	s.lastID++
	call := &Call{ID: s.lastID, shim: s, response: make(chan Message, 1)}
	s.pending[call.ID] = call.response
	s.mu.Unlock()
	s.Send(Args{"id": call.ID, "method": method, "params": params})
	return call
}

// Tool calls a tool without waiting.
func (s *Shim) Tool(name string, arguments Args) *Call {
	return s.Request("tools/call", Args{"name": name, "arguments": arguments})
}

// Feedback calls interactive_feedback without waiting.
func (s *Shim) Feedback(arguments Args) *Call { return s.Tool("interactive_feedback", arguments) }

// Ask is Feedback with a summary and options.
func (s *Shim) Ask(summary string, options ...string) *Call {
	return s.Feedback(Args{"summary": summary, "predefined_options": options})
}

// Cancel sends notifications/cancelled.
func (c *Call) Cancel() {
	c.shim.Send(Args{"method": "notifications/cancelled", "params": Args{"requestId": c.ID}})
}

// Pending reports whether no response has come yet.
func (c *Call) Pending() bool {
	c.shim.mu.Lock()
	defer c.shim.mu.Unlock()
	return c.shim.pending[c.ID] != nil
}

// Response waits for the response. Call it, or Result, once.
func (c *Call) Response() Message {
	c.shim.app.T.Helper()
	return Receive(c.shim.app.T, "a response from the shim", c.response)
}

// Result is a tool's result. The tagged fields are those of interactive_feedback's object.
type Result struct {
	Feedback    string   `json:"interactive_feedback"`
	Status      string   `json:"status"`
	QuestionID  string   `json:"question_id"`
	Selected    []string `json:"selected"`
	Attachments []string `json:"attachments"`
	Question    string   `json:"question"`
	Next        string   `json:"next"`
	Logs        string   `json:"logs"`

	// Text is the text block as it came.
	Text    string              `json:"-"`
	IsError bool                `json:"-"`
	Images  []*sdk.ImageContent `json:"-"`
	At      time.Time           `json:"-"`
	Bytes   int                 `json:"-"`
}

// Result waits for a tool's result.
func (c *Call) Result() Result {
	t := c.shim.app.T
	t.Helper()
	response := c.Response()
	if response.Error != nil {
		t.Fatalf("protocol error: %+v", *response.Error)
	}
	var raw sdk.CallToolResult
	Must(t, json.Unmarshal(response.Result, &raw))
	result := c.shim.app.ReadResult(&raw)
	result.At, result.Bytes = response.At, response.Bytes
	return result
}

// ReadResult unpacks a result from the official client.
func (a *App) ReadResult(raw *sdk.CallToolResult) Result {
	a.T.Helper()
	result := Result{Text: raw.Content[0].(*sdk.TextContent).Text, IsError: raw.IsError}
	if !raw.IsError {
		Must(a.T, json.Unmarshal([]byte(result.Text), &result))
	}
	for _, block := range raw.Content[1:] {
		result.Images = append(result.Images, block.(*sdk.ImageContent))
	}
	return result
}

// OfficialClient connects the official Go SDK to a new shim.
func (a *App) OfficialClient(name string, flags ...string) *sdk.ClientSession {
	a.T.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: name, Version: "1"}, nil)
	session, err := client.Connect(a.T.Context(), &sdk.CommandTransport{Command: a.Command("mcp-shim", flags...)}, nil)
	Must(a.T, err)
	a.T.Cleanup(func() { _ = session.Close() })
	return session
}
