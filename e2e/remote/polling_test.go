package remote_test

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"traybridge/e2e/harness"
)

// onEveryTransport runs one scenario over stdio and both eras of HTTP.
func onEveryTransport(t *testing.T, test func(*testing.T, *server, *agent), environment ...string) {
	t.Parallel()
	for _, transport := range []string{"stdio", oldEra, newEra} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			s := newServer(t, environment...)
			if transport == "stdio" {
				test(t, s, &agent{s.OfficialClient("poller"), s.App})
			} else {
				test(t, s, s.connect("poller", transport))
			}
		})
	}
}

func TestAskPollAnswerCollect(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, s *server, a *agent) {
		asked := a.ask(harness.Args{"question": "Which **database**?", "preset_answers": []string{"SQLite", "Postgres"}})
		if asked.Status != "pending" || asked.ExpiresIn != 300 || asked.Interval != 7 || asked.Tool != "get_reply" || asked.Instructions == "" {
			t.Errorf("ask_question gave %+v", asked)
		}
		if pending := a.poll(asked); pending.Answered || pending.Status != "pending" || pending.pollFields != asked.pollFields {
			t.Errorf("before the answer: %+v", pending)
		}
		listed := s.List()[0]
		if listed.ID != asked.ID || listed.Client != "poller" || !listed.AgentWaiting || !slices.Equal(listed.Options, []string{"SQLite", "Postgres"}) {
			t.Errorf("listed as %+v", listed)
		}

		if status, page := submit(t, s.page(asked), url.Values{"selected_answer": {"Postgres"}, "custom_answer": {"版本 <17>\r\nplease"}}); status != http.StatusOK {
			t.Fatalf("the page gave %d: %s", status, page)
		}
		if s.History()[0].HandedOver {
			t.Error("handed over before it was collected")
		}
		if got := a.poll(asked); !got.Answered || got.Status != "answered" || got.Reply.Answer != "Postgres\n\n版本 <17>\nplease" {
			t.Errorf("after the answer: %+v", got)
		}
		harness.Eventually(t, "the hand-over", func() bool { return s.History()[0].HandedOver })

		if status, _ := submit(t, s.page(asked), url.Values{"custom_answer": {"no, SQLite"}}); status != http.StatusConflict {
			t.Errorf("a second answer gave %d", status)
		}
		if got := a.poll(asked); !strings.HasPrefix(got.Reply.Answer, "Postgres") || s.History()[0].LateReplies[0] != "no, SQLite" {
			t.Errorf("after a second answer: %+v", got)
		}
	}, "POLL_INTERVAL_SECONDS=7")
}

func TestTimeToLiveAndTheFallbackAnswer(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, s *server, a *agent) {
		s.Run("config", "set", "remote.fallback_answer", "Nobody is in.")
		atOnce := a.ask(harness.Args{"question": "Now or never", "ttl_seconds": 0})
		if got := a.poll(atOnce); atOnce.ExpiresIn != 0 || !got.Answered || got.Status != "expired" || got.Reply.Answer != "Nobody is in." {
			t.Errorf("a time to live of 0 gave %+v, then %+v", atOnce, got)
		} else if !strings.Contains(got.Next, "`reply.answer`") || strings.Contains(got.Next, "end your turn") {
			t.Errorf("the fallback answer is overruled by %q", got.Next)
		}
		bySetting, own := a.ask(harness.Args{"question": "Soon"}), a.ask(harness.Args{"question": "Later", "ttl_seconds": "3600"})
		harness.Eventually(t, "the expiry", func() bool { return a.poll(bySetting).Status == "expired" })
		if bySetting.ExpiresIn != 1 || own.ExpiresIn != 3600 || a.poll(own).Answered {
			t.Errorf("asked %+v and %+v", bySetting, own)
		}

		s.Run("config", "set", "remote.fallback_answer", "Changed since.")
		if status, _ := submit(t, s.page(bySetting), url.Values{"custom_answer": {"yes"}}); status != http.StatusConflict {
			t.Errorf("an answer after the expiry gave %d", status)
		}
		if got := a.poll(bySetting); got.Status != "expired" || got.Reply.Answer != "Nobody is in." {
			t.Errorf("the outcome changed to %+v", got)
		}
	}, "QUESTION_TTL_SECONDS=1")
}

func TestQuestionsAndOutcomesSurviveAKilledDaemon(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, s *server, a *agent) {
		want := map[ticket]reply{a.ask(harness.Args{"question": "Expires", "ttl_seconds": 0}): {}}
		for _, how := range []string{"go ahead", "--finish", "--dismiss"} {
			asked := a.ask(harness.Args{"question": how})
			s.Run("answer", asked.ID, how)
			want[asked] = reply{}
		}
		var statuses []string
		for asked := range want {
			want[asked] = a.poll(asked)
			statuses = append(statuses, want[asked].Status)
		}
		if slices.Sort(statuses); !slices.Equal(statuses, []string{"answered", "dismissed", "expired", "finished"}) {
			t.Errorf("the outcomes are %q", statuses)
		}
		open := a.ask(harness.Args{"question": "Still open"})

		s.Kill()
		s.PID()
		http.DefaultClient.CloseIdleConnections()
		for asked, before := range want {
			if after := a.poll(asked); after != before || !after.Answered {
				t.Errorf("%+v became %+v", before, after)
			}
		}
		submit(t, s.page(open), url.Values{"custom_answer": {"still here"}})
		if got := a.poll(open); got.Reply.Answer != "still here" {
			t.Errorf("the open question gave %+v", got)
		}
		a.ask(harness.Args{"question": "Same session"})
		if client := s.List()[0].Client; client != "poller" {
			t.Errorf("the client is now called %q", client)
		}
	})
}

func TestAWrongKeyAndAnUnknownIDLookTheSame(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, s *server, a *agent) {
		asked, other := a.ask(harness.Args{"question": "Mine"}), a.ask(harness.Args{"question": "Another"})
		s.Run("answer", asked.ID, "a secret")
		var fromTool, fromResource []string
		for _, wrong := range [][2]string{{asked.ID, other.Key}, {asked.ID, apiKey}, {asked.ID, asked.Key[1:]}, {"0000000000000000", asked.Key}} {
			guess := ticket{ID: wrong[0], Key: wrong[1], pollFields: asked.pollFields}
			result := a.call("get_reply", guess.arguments())
			text, err := a.read(guess)
			if !result.IsError || err == nil {
				t.Fatalf("%q gave %s and %s", wrong, result.Text, text)
			}
			fromTool, fromResource = append(fromTool, result.Text), append(fromResource, err.Error())
		}
		if len(slices.Compact(fromTool)) != 1 || len(slices.Compact(fromResource)) != 1 {
			t.Errorf("the errors differ: %q, %q", fromTool, fromResource)
		}
		if result := a.call("interactive_feedback", harness.Args{"question_id": asked.ID}); !result.IsError {
			t.Errorf("the id alone collected %s", result.Text)
		}
	})
}

func TestAnUnknownReplyIsAMissingResource(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		_, err := newServer(t).connect("poller", era).ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "resource://get_reply/no/such"})
		refusal, _ := errors.AsType[*jsonrpc.Error](err)
		if want := map[string]int64{oldEra: -32002, newEra: -32602}[era]; refusal == nil || refusal.Code != want {
			t.Errorf("got %v, want code %d", err, want)
		}
	})
}
