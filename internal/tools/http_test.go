package tools

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/internal/question"
)

// slowHuman answers each question after 25 seconds, and notes how it was settled.
type slowHuman struct {
	Backend
	handedOver []bool
}

func (*slowHuman) Wait(ctx context.Context, wait question.Wait) (question.Result, error) {
	select {
	case <-time.After(25 * time.Second):
		return question.Result{ID: wait.Ask.ID, Status: question.Answered, Feedback: "two\nlines"}, nil
	case <-ctx.Done():
		return question.Result{}, ctx.Err()
	}
}

func (s *slowHuman) Settle(_ string, handedOver bool) {
	s.handedOver = append(s.handedOver, handedOver)
}

func feedbackOverHTTP(meta string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"interactive_feedback","arguments":{},"_meta":{` + meta + `}}}`
}

func serveHTTP(transport *HTTP, w http.ResponseWriter, method string, session httpSession, body string) {
	request := httptest.NewRequest(method, "/mcp", nil)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Mcp-Session-Id", string(session))
	transport.Serve(w, request, []byte(body))
}

func TestHTTPStreamsProgressOnlyForAToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		human := &slowHuman{}
		plain, streamed := httptest.NewRecorder(), httptest.NewRecorder()
		serveHTTP(NewHTTP(human), plain, http.MethodPost, "", feedbackOverHTTP(""))
		serveHTTP(NewHTTP(human), streamed, http.MethodPost, "", feedbackOverHTTP(`"progressToken":7`))

		if plain.Header().Get("Content-Type") != "application/json" || plain.Header().Get("Content-Length") == "" {
			t.Errorf("without a token: %v", plain.Header())
		}
		events := strings.SplitAfter(streamed.Body.String(), "\n\n")
		if streamed.Result().Header.Get("Content-Type") != "text/event-stream" || len(events) != 4 ||
			!strings.Contains(events[1], `"progressToken":7`) || events[2] != "event: message\ndata: "+plain.Body.String()+"\n" {
			t.Errorf("with a token: %q", events)
		}
		if !slices.Equal(human.handedOver, []bool{true, true}) {
			t.Errorf("settled as %v", human.handedOver)
		}
	})
}

type brokenConnection struct{ *httptest.ResponseRecorder }

func (brokenConnection) FlushError() error { return errors.New("connection reset") }

func TestHTTPDoesNotHandOverWhatItCouldNotWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		human := &slowHuman{}
		serveHTTP(NewHTTP(human), brokenConnection{httptest.NewRecorder()}, http.MethodPost, "", feedbackOverHTTP(""))
		if !slices.Equal(human.handedOver, []bool{false}) {
			t.Errorf("settled as %v", human.handedOver)
		}
	})
}

func TestHTTPCancelsWithinOneSessionAndWritesNoResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transport := NewHTTP(&slowHuman{})
		cancelled, deleted, untouched := newHTTPSession("a"), newHTTPSession("a"), newHTTPSession("a")
		responses := map[httpSession]*httptest.ResponseRecorder{}
		for _, session := range []httpSession{cancelled, deleted, untouched} {
			responses[session] = httptest.NewRecorder()
			go serveHTTP(transport, responses[session], http.MethodPost, session, feedbackOverHTTP(""))
		}
		synctest.Wait()
		serveHTTP(transport, httptest.NewRecorder(), http.MethodPost, cancelled, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
		serveHTTP(transport, httptest.NewRecorder(), http.MethodDelete, deleted, "")
		time.Sleep(time.Minute)
		synctest.Wait()
		for session, response := range responses {
			if (response.Body.Len() > 0) != (session == untouched) {
				t.Errorf("session %s got %q", session, response.Body)
			}
		}
		for _, session := range []httpSession{deleted, "made-up"} {
			response := httptest.NewRecorder()
			if serveHTTP(transport, response, http.MethodPost, session, feedbackOverHTTP("")); response.Code != http.StatusNotFound {
				t.Errorf("session %s gave %d", session, response.Code)
			}
		}
	})
}
