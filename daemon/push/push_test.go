package push

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"traybridge/config"
	"traybridge/daemon/push/pushtest"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

func TestPushesOnceAfterTheDelay(t *testing.T) {
	inRig(t, func(r *rig) {
		asked := r.ask(question.Blocking, "Deploy **now**?")
		pass(2*time.Minute - time.Second)
		r.wantPushed(0)
		pass(time.Second)
		r.wantPushed(1)
		got := r.pushover.Messages()[0]
		if got.Get("title") != "Cursor" || got.Get("message") != "Deploy now?" || !strings.HasSuffix(got.Get("url"), asked.Key+"/"+asked.ID) {
			r.Errorf("sent %v", got)
		}
		pass(time.Hour)
		r.wantPushed(1)

		r.stop()
		r.start()
		pass(time.Hour)
		r.wantPushed(1)
	})
}

func TestPushesAtOnceWhenPolledOrWithoutADesktop(t *testing.T) {
	inRig(t, func(r *rig) {
		r.ask(question.Blocking, "older")
		r.ask(question.Polled, "polled")
		r.wantPushed(1)
		r.change(func() { r.desktop = false })
		r.wantPushed(2)
	})
}

func TestSkipsQuestionsThatEndedOrLostTheirAgent(t *testing.T) {
	inRig(t, func(r *rig) {
		answered, cancelled := r.ask(question.Blocking, "answered"), r.ask(question.Blocking, "cancelled")
		pass(time.Minute)
		_, err := r.queue.Answer(answered.ID, question.Reply{Text: "yes"})
		r.must(err)
		r.queue.Cancel(cancelled.ID)
		pass(5 * time.Minute)
		r.wantPushed(0)
		r.queue.Poll(cancelled.ID, time.Minute)
		r.wantPushed(1)
	})
}

func TestRetriesServerErrorsWithBackoff(t *testing.T) {
	inRig(t, func(r *rig) {
		r.pushover.Fail(3)
		began := time.Now()
		r.ask(question.Polled, "first")
		pass(time.Second)
		if problem := r.pusher.Reports()[0].Problem; !i18n.HasKey(problem, "push.down") || !r.pusher.Reachable() {
			r.Errorf("reported %v, reachable %v", problem, r.pusher.Reachable())
		}
		pass(time.Hour)
		r.wantPushed(1)
		var after []float64
		for _, at := range r.pushover.Requests() {
			after = append(after, at.Sub(began).Seconds())
		}
		if !slices.Equal(after, []float64{0, 5, 15, 35}) || len(r.notices) != 1 || r.pusher.Reports()[0].Problem != nil {
			r.Errorf("tried after %v s, with notices %q and reports %v", after, r.notices, r.pusher.Reports())
		}
	})
}

func TestStopsRetryingWhenTheQuestionEnds(t *testing.T) {
	inRig(t, func(r *rig) {
		r.pushover.Fail(1)
		asked := r.ask(question.Polled, "soon over")
		pass(time.Second)
		_, err := r.queue.Dismiss(asked.ID, question.Reply{})
		r.must(err)
		pass(time.Hour)
		r.wantPushed(0)
	})
}

func TestARefusalIsShownAndRepeatedOnlyWithNewSettings(t *testing.T) {
	inRig(t, func(r *rig) {
		r.set(func(push *config.Push) { push.Pushover.Token = "mistyped" })
		r.ask(question.Polled, "first")
		r.ask(question.Polled, "second")
		pass(time.Hour)
		if len(r.pushover.Requests()) != 2 || len(r.notices) != 1 || !strings.Contains(r.notices[0], "application token is invalid") {
			r.Errorf("%d requests, notices %q", len(r.pushover.Requests()), r.notices)
		}
		if r.pusher.Reachable() {
			r.Error("agents would wait for a phone that gets nothing")
		}
		r.set(func(push *config.Push) { push.Pushover.Token = pushtest.Token })
		r.wantPushed(2)
		if !r.pusher.Reachable() {
			r.Error("still unreachable")
		}
	})
}

func TestASpentQuotaHoldsMessagesUntilItResets(t *testing.T) {
	inRig(t, func(r *rig) {
		r.pushover.SpendQuota(time.Now().Add(48 * time.Hour))
		r.ask(question.Polled, "refused")
		pass(time.Second)
		r.ask(question.Polled, "held")
		pass(47 * time.Hour)
		if len(r.pushover.Requests()) != 1 || !i18n.HasKey(r.pusher.Reports()[0].Problem, "push.quota") {
			r.Errorf("%d requests, reports %v", len(r.pushover.Requests()), r.pusher.Reports())
		}
		pass(time.Hour)
		r.wantPushed(1)
	})
}

func TestAFloodIsPaced(t *testing.T) {
	inRig(t, func(r *rig) {
		for range paceBurst + 12 {
			r.ask(question.Polled, "one of many")
		}
		r.wantPushed(paceBurst)
		pass(31 * time.Second)
		r.wantPushed(paceBurst + 6)
	})
}

func TestAHangingServiceDoesNotDelayTheOther(t *testing.T) {
	inRig(t, func(r *rig) {
		r.useNtfy(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
		r.ask(question.Polled, "first")
		r.ask(question.Polled, "second")
		r.wantPushed(2)
		pass(requestTimeout)
		if len(r.notices) != 1 || !strings.Contains(r.notices[0], "Cannot reach ntfy") || strings.Contains(r.notices[0], "secret-topic") {
			r.Errorf("notices %q", r.notices)
		}
	})
}

func TestNtfyIsRetriedWhenItsAllowanceRefills(t *testing.T) {
	inRig(t, func(r *rig) {
		var requests atomic.Int32
		r.useNtfy(func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) == 1 {
				w.Header().Set("Retry-After", "60")
				w.WriteHeader(http.StatusTooManyRequests)
			}
			_, _ = io.WriteString(w, `{"id":"x"}`)
		})
		r.ask(question.Polled, "throttled")
		pass(59 * time.Second)
		early := requests.Load()
		pass(time.Hour)
		if early != 1 || requests.Load() != 2 {
			r.Errorf("%d requests before Retry-After, %d in all", early, requests.Load())
		}
	})
}

func TestNtfysRefusalOfASignedInSenderMustComeTwice(t *testing.T) {
	for refusals, wantNotices := range map[int32]int{1: 0, 100: 1} {
		inRig(t, func(r *rig) {
			var requests atomic.Int32
			r.useNtfy(func(w http.ResponseWriter, _ *http.Request) {
				if requests.Add(1) <= refusals {
					http.Error(w, `{"code":40301,"error":"forbidden"}`, http.StatusForbidden)
					return
				}
				_, _ = io.WriteString(w, `{"id":"x"}`)
			})
			r.ask(question.Polled, "signed in")
			pass(time.Hour)
			if requests.Load() != 2 || len(r.notices) != wantNotices {
				r.Errorf("%d requests, notices %q", requests.Load(), r.notices)
			}
		})
	}
}

func TestNtfysDailyLimitIsTriedHourly(t *testing.T) {
	inRig(t, func(r *rig) {
		var requests atomic.Int32
		r.useNtfy(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			http.Error(w, `{"code":42908}`, http.StatusTooManyRequests)
		})
		r.ask(question.Polled, "one too many")
		if pass(150 * time.Minute); requests.Load() != 3 {
			r.Errorf("%d requests", requests.Load())
		}
	})
}

func TestOnlyTheServicesOwnAcceptanceCounts(t *testing.T) {
	for name, server := range map[string]http.HandlerFunc{
		"a captive portal": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Sign in</html>") },
		"a redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "http://"+pushoverHost+"/1/messages.json", http.StatusTemporaryRedirect)
		},
	} {
		inRig(t, func(r *rig) {
			r.useNtfy(server)
			reports, err := r.pusher.Test(r.Context(), "")
			r.must(err)
			if reports[0].Problem != nil || !i18n.HasKey(reports[1].Problem, "push.wrong_server") || len(r.pushover.Requests()) != 1 {
				r.Errorf("%s: reports %v after %d requests to Pushover", name, reports, len(r.pushover.Requests()))
			}
		})
	}
}

func TestHalfASetUpNamesTheMissingKey(t *testing.T) {
	inRig(t, func(r *rig) {
		r.set(func(push *config.Push) { push.Pushover.User = "" })
		r.ask(question.Polled, "nowhere to go")
		pass(time.Hour)
		if r.pusher.Reachable() || len(r.pushover.Requests()) != 0 || len(r.notices) != 1 || !strings.Contains(r.notices[0], "push.pushover.user") {
			r.Errorf("reachable %v, notices %q", r.pusher.Reachable(), r.notices)
		}
		r.set(func(push *config.Push) { push.Pushover.Token = "" })
		if _, err := r.pusher.Test(r.Context(), ""); !i18n.HasKey(err, "push.not_set_up") {
			r.Errorf("a test gave %v", err)
		}
	})
}
