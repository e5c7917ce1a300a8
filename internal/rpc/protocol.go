// Package rpc is the local JSON-RPC between the daemon and its clients, over a
// socket or pipe that only their user can open.
package rpc

import (
	"bufio"
	"encoding/json"
	"errors"
	"net"
	"time"

	"github.com/creachadair/jrpc2"

	"traybridge/internal/i18n"
	"traybridge/internal/lines"
	"traybridge/internal/question"
)

// Protocol rises only when an older program would misread a newer one. New fields
// and methods do not count. MethodHello and MethodStop never change, so that any
// version can name the other and replace it.
const Protocol = 1

// The methods, with their parameters and results.
const (
	MethodHello        = "hello"         // Hello → Welcome
	MethodStop         = "stop"          // Stop
	MethodStatus       = "status"        // → Status
	MethodWait         = "wait"          // question.Wait → question.Result
	MethodPost         = "post"          // question.Request → question.Result
	MethodPoll         = "poll"          // Poll → question.Result
	MethodSettle       = "settle"        // Settle, a notification
	MethodList         = "list"          // → []question.Question
	MethodFind         = "find"          // Find → Found
	MethodAnswer       = "answer"        // Answer → Answered
	MethodHistory      = "history"       // question.Search → question.Page
	MethodClearHistory = "history.clear" // nothing

	methodCancel = "cancel" // a notification: [request id]
)

// Hello opens every connection.
type Hello struct {
	Protocol int `json:"protocol"`
	// Asker is set by a client whose questions lose their agent when it disconnects.
	Asker string `json:"asker,omitempty"`
	// Desktop holds the client's desktop variables, for a daemon that has none.
	Desktop map[string]string `json:"desktop,omitempty"`
}

// Welcome answers Hello.
type Welcome struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
	PID      int    `json:"pid"`
	// Headless and Desktop let a client start a successor like this daemon.
	Headless bool              `json:"headless,omitempty"`
	Desktop  map[string]string `json:"desktop,omitempty"`
}

// Stop ends the daemon.
type Stop struct {
	// Keep leaves the open questions for the next daemon, instead of dismissing them.
	Keep bool `json:"keep,omitempty"`
}

// Status describes a running daemon.
type Status struct {
	Pending int `json:"pending"`
	// Reachable: some surface other than a terminal can show a question.
	Reachable bool `json:"reachable"`
	// SettingsProblem says why the last good settings are in use, if they are.
	SettingsProblem string `json:"settings_problem,omitempty"`
}

// Poll names a polled question.
type Poll struct {
	ID  string `json:"id"`
	Key string `json:"key"`
}

// Settle says whether a result was written to the agent, or its call was cancelled.
type Settle struct {
	ID         string `json:"id"`
	HandedOver bool   `json:"handed_over"`
}

// Find names a question by its id or the start of it.
type Find struct {
	Prefix string `json:"prefix"`
}

// Found answers Find.
type Found struct {
	Question *question.Question `json:"question"`
	// HasLogs: the output of a command would go with an answer.
	HasLogs bool `json:"has_logs,omitempty"`
}

// Action is what an Answer does with its words.
type Action string

// The actions.
const (
	Send    Action = "send"
	Finish  Action = "finish"
	Dismiss Action = "dismiss"
	Draft   Action = "draft"
)

// Answer is a reply from a terminal.
type Answer struct {
	ID       string `json:"id"`
	Action   Action `json:"action"`
	Text     string `json:"text,omitempty"`
	Selected []int  `json:"selected,omitempty"`
	// Files are absolute paths to attach.
	Files []string `json:"files,omitempty"`
}

// Answered reports on an Answer.
type Answered struct {
	Question *question.Question `json:"question"`
	// Refused names each file that was left out, and why.
	Refused []string `json:"refused,omitempty"`
}

// channel frames messages as lines. jrpc2's own framing has no size limit.
type channel struct {
	conn   net.Conn
	reader *bufio.Reader
	limit  int
}

func newChannel(conn net.Conn, limit int) channel {
	return channel{conn: conn, reader: bufio.NewReader(conn), limit: limit}
}

func (c channel) Recv() ([]byte, error) { return lines.Read(c.reader, c.limit) }
func (c channel) Close() error          { return c.conn.Close() }

// Send hangs up on a peer that has stopped reading: jrpc2 writes under its lock, deaf
// to any context. A client connects again, and its calls are safe to repeat.
func (c channel) Send(message []byte) error {
	_ = c.conn.SetWriteDeadline(time.Now().Add(patience))
	_, err := c.conn.Write(append(message, '\n'))
	if err != nil {
		_ = c.conn.Close()
	}
	return err
}

// refusal is the code of a handler's own errors, as opposed to a broken connection.
const refusal jrpc2.Code = 1

func encodeError(err error) error {
	wire := &jrpc2.Error{Code: refusal, Message: err.Error()}
	if keyed, ok := errors.AsType[*i18n.Error](err); ok {
		return wire.WithData(keyed)
	}
	return wire
}

func decodeError(wire *jrpc2.Error) error {
	var keyed i18n.Error
	if json.Unmarshal(wire.Data, &keyed) == nil && i18n.English.Messages()[keyed.Key] != "" {
		return &keyed
	}
	return errors.New(wire.Message)
}
