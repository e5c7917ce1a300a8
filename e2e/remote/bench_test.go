package remote_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"traybridge/e2e/harness"
)

// BenchmarkGetReply polls in turn each of many open questions, with the official client.
func BenchmarkGetReply(b *testing.B) {
	for _, transport := range []string{"http", "stdio"} {
		for _, open := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/open=%d", transport, open), func(b *testing.B) {
				s := newServer(b)
				a := s.connect("poller", newEra)
				if transport == "stdio" {
					a = &agent{s.OfficialClient("poller"), s.App}
				}
				var asks, polls harness.Timings
				tickets := make([]ticket, open)
				for i := range tickets {
					start := time.Now()
					tickets[i] = a.ask(harness.Args{"question": fmt.Sprint("Question ", i), "ttl_seconds": 3600})
					asks.Since(start)
				}
				for b.Loop() {
					for range 150 {
						start := time.Now()
						result := a.call("get_reply", tickets[len(polls)%open].arguments())
						polls.Since(start)
						if result.Status != "pending" {
							b.Fatalf("get_reply gave %s", result.Text)
						}
					}
				}
				asks.Report(b, "ask-p50", 50)
				polls.Report(b, "poll-p50", 50)
				polls.Report(b, "poll-p99", 99)
			})
		}
	}
}

// BenchmarkPhoneAnswer posts the form and loads the outcome, which renders the question.
func BenchmarkPhoneAnswer(b *testing.B) {
	for _, lines := range []int{20, 200} {
		b.Run(fmt.Sprintf("lines=%d", lines), func(b *testing.B) {
			s := newServer(b)
			a := s.connect("poller", newEra)
			var timings harness.Timings
			for b.Loop() {
				page := s.page(a.ask(harness.Args{"question": strings.Repeat("- changed `main.go`, **with tests**\n", lines)}))
				start := time.Now()
				_, outcome := submit(b, page, url.Values{"custom_answer": {"Go ahead"}})
				timings.Since(start)
				if !strings.Contains(outcome, `data-status="answered"`) {
					b.Fatalf("the page gave %s", outcome)
				}
			}
			timings.Report(b, "p50", 50)
		})
	}
}
