package inbox

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"traybridge/e2e/harness"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

// probe gives the page painted(selector, text): the wall-clock time, in milliseconds,
// just after the first frame that shows it.
const probe = `void Object.assign(window, {
	afterPaint: () => new Promise((done) => requestAnimationFrame(() => {
		const { port1, port2 } = new MessageChannel();
		port1.onmessage = () => done(performance.timeOrigin + performance.now());
		port2.postMessage(null);
	})),
	painted: (selector, text) => new Promise((done) => {
		const observer = new MutationObserver(() => {
			if (!document.querySelector(selector)?.textContent.startsWith(text)) return;
			observer.disconnect();
			done(afterPaint());
		});
		observer.observe(document, {childList: true, subtree: true});
	}),
})`

const firstBlock = ".column > .markdown > *"

func wallClock(milliseconds any) time.Time {
	return time.UnixMicro(int64(milliseconds.(float64) * 1000))
}

func duration(milliseconds any) time.Duration {
	return time.Duration(milliseconds.(float64) * float64(time.Millisecond))
}

// reportOf returns Markdown of about a size, with the usual mix of prose, lists, tables and code.
func reportOf(size int) string {
	section, _, _ := strings.Cut(report, "<options")
	return strings.Repeat(section, size/len(section))
}

func fillQueue(app *harness.App, count int) {
	client, ttl := app.Client(), time.Hour
	var askers sync.WaitGroup
	for asker := range 50 {
		askers.Go(func() {
			for number := asker; number < count; number += 50 {
				request := question.Request{
					ID: question.NewID(), Source: question.Polled, Client: "Cursor", Asker: fmt.Sprint(asker), Project: app.Project, TTL: &ttl,
					Summary: fmt.Sprint("Question ", number, "\n\n", reportOf(1000)),
				}
				if err := client.Call(app.T.Context(), rpc.MethodPost, request, new(question.Result)); err != nil {
					app.T.Error(err)
				}
			}
		})
	}
	askers.Wait()
}

// BenchmarkInboxRoundTrip times a tool call to its question being painted, and the Send key to the tool's result.
func BenchmarkInboxRoundTrip(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(size/1000, "KB"), func(b *testing.B) {
			s, body := open(b), reportOf(size)
			s.Eval(probe)
			s.Eval(`addEventListener('keydown', (event) => (window.keyAt = performance.timeOrigin + event.timeStamp), true)`)
			var toPainted, toResult harness.Timings
			for b.Loop() {
				title := question.NewID()
				s.Eval(`void (window.shown = painted(%s, %s))`, firstBlock, title)
				start := time.Now()
				call := s.shim.Ask(title + "\n\n" + body)
				toPainted = append(toPainted, wallClock(s.Eval("window.shown")).Sub(start))
				s.Type("yes")
				s.WaitFor(".item .badge", "Draft")
				s.Eval("afterPaint()")
				s.Press("Ctrl+Enter")
				toResult = append(toResult, call.Result().At.Sub(wallClock(s.Eval("window.keyAt"))))
				s.WaitFor(".outcome", "Handed")
				s.Eval("afterPaint()")
			}
			toPainted.Report(b, "call-to-painted", 50)
			toResult.Report(b, "send-to-result", 50)
		})
	}
}

// BenchmarkInboxFirstLoad times a sign-in link, in a profile with nothing cached, to the first
// question being painted; then the same page loaded again. The floor is a page of one word.
func BenchmarkInboxFirstLoad(b *testing.B) {
	b.Run("floor", func(b *testing.B) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!doctype html><div class="column"><div class="markdown"><p>Hello`)
		}))
		defer server.Close()
		timeLoads(b, func() string { return server.URL })
	})
	for _, count := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(count, "-open"), func(b *testing.B) {
			app := harness.New(b)
			fillQueue(app, count)
			timeLoads(b, func() string { return strings.TrimSpace(app.Run("open", "--print")) })
		})
	}
}

func timeLoads(b *testing.B, newLink func() string) {
	var loads, reloads harness.Timings
	for b.Loop() {
		link, page := newLink(), harness.OpenPage(b, "about:blank")
		page.Call("Page.addScriptToEvaluateOnNewDocument", harness.Args{"source": probe + fmt.Sprintf("; window.shown = painted(%q, '')", firstBlock)})
		time.Sleep(time.Second) // a new window keeps the browser's own processes busy for a moment
		page.Do(chromedp.Navigate(link))
		loads = append(loads, duration(page.Eval("await window.shown - performance.timeOrigin")))
		page.Reload()
		reloads = append(reloads, duration(page.Eval("await window.shown - performance.timeOrigin")))
		page.Close()
	}
	loads.Report(b, "load", 50)
	reloads.Report(b, "cached-load", 50)
}

// BenchmarkInboxTyping times a key to the frame that shows it.
func BenchmarkInboxTyping(b *testing.B) {
	for _, load := range []struct {
		name       string
		open, size int
	}{{"1-open", 0, 1000}, {"1000-open", 999, 1000}, {"5000-open", 4999, 1000}, {"1MiB-summary", 0, question.MaxTextBytes}} {
		b.Run(load.name, func(b *testing.B) {
			s := open(b)
			s.shim.Ask(reportOf(load.size))
			showing(s.Page, "Checkout")
			fillQueue(s.app, load.open)
			s.Until(`document.title.startsWith(%s)`, fmt.Sprintf("(%d)", load.open+1))
			s.Eval(probe)
			s.Eval(`addEventListener('keydown', (event) => (window.lag = afterPaint().then((at) => at - performance.timeOrigin - event.timeStamp)), true)`)
			var lags harness.Timings
			for b.Loop() {
				for _, key := range "a line of a reply " {
					s.Press(string(key))
					lags = append(lags, duration(s.Eval("window.lag")))
				}
			}
			lags.Report(b, "key-to-painted", 50)
			lags.Report(b, "key-to-painted-p95", 95)
		})
	}
}

// BenchmarkInboxSearch times the last key of a search to its one match being painted. The match is the oldest question.
func BenchmarkInboxSearch(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count, "-past"), func(b *testing.B) {
			app := harness.New(b)
			seedHistory(app, count, time.Minute)
			page := app.OpenInbox("history")
			page.Eval(probe)
			var searches harness.Timings
			for b.Loop() {
				page.Fill("input[type=search]", "")
				rowCount(page, 50)
				wanted := fmt.Sprintf("Report #%d#", count-1)
				page.Eval(`void (window.shown = painted('.item-excerpt', %s))`, wanted)
				start := time.Now()
				page.Type(wanted)
				searches = append(searches, wallClock(page.Eval("window.shown")).Sub(start))
			}
			searches.Report(b, "search", 50)
		})
	}
}
