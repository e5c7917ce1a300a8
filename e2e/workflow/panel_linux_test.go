package workflow

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"traybridge/e2e/harness"
)

const commandBox = `.command-form input[type=text]`

func runInPanel(page *harness.Page, command string) {
	page.T.Helper()
	page.Fill(commandBox, command)
	page.Press("Enter")
	page.WaitFor(".command-status", command)
}

// feed returns a named pipe in the project, through which a test makes `cat feed` print.
func feed(app *harness.App) *os.File {
	path := filepath.Join(app.Project, "feed")
	harness.Must(app.T, syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	harness.Must(app.T, err)
	app.T.Cleanup(func() { _ = pipe.Close() })
	return pipe
}

func TestOutputStreamsAndGoesWithTheReply(t *testing.T) {
	app := harness.New(t)
	pipe := feed(app)
	page, call := showQuestion(app, "Done?")
	page.Click("button", "Command panel")
	runInPanel(page, "cat feed; exit 3")
	fmt.Fprint(pipe, "\x1b[32mok\x1b[0m <b>one</b>\nerror: two\n10%")
	page.WaitFor(".command-error", "error: two")
	page.WaitFor(".command-line", "10%")
	page.WaitFor(".command-running")
	equal(t, page.Eval(`getComputedStyle(document.querySelector('.command-line span')).color`), any("rgb(86, 211, 100)"))
	fmt.Fprint(pipe, "\r100%\n")
	page.WaitFor(".command-line", "100%")
	harness.Must(t, pipe.Close())
	page.WaitFor(".command-status", "Exit code 3")

	page.Reload()
	page.WaitFor(".command-line", "ok <b>one</b>")
	page.Press("Alt+p")
	page.WaitGone(".command-output")
	page.WaitFor(".command-status", "Send the output with my reply")
	page.Fill(replyBox, "see the log")
	page.Click(".quick-reply", "Needs adjustment")
	equal(t, call.Result().Logs, "$ cat feed; exit 3\nok <b>one</b>\nerror: two\n100%\n[exit code 3]")
}

func TestStopHistorySavingAndWithholding(t *testing.T) {
	app := harness.New(t).Configure("command_section_visible: true\n")
	write(t, filepath.Join(app.Project, "tree"), stubbornTree)
	page, call := showQuestion(app, "Done?")
	runInPanel(page, "sh tree")
	waitEnded := waitForTree(app, 3)
	page.Click(".command-form button", "Stop")
	waitEnded()
	page.WaitFor(".command-status", "Stopped")

	runInPanel(page, "echo private; sleep 600")
	page.Until(`[...document.querySelectorAll('.command-form option')].map((e) => e.value).join() === 'echo private; sleep 600,sh tree'`)
	page.Fill(commandBox, "echo saved")
	page.Click(".command-form label", "Run automatically")
	waitForText(t, app.Dirs.ConfigFile(), "run_command: echo saved\n    execute_automatically: true")
	// Send is pressed while the unticking is still on its way.
	page.Eval(`void (window.fetch = ((fetch) => (path, options) => new Promise((go) => setTimeout(go, path.endsWith('/withhold') ? 300 : 0)).then(() => fetch(path, options)))(fetch))`)
	page.Click(".command-status label")
	page.Click(".quick-reply", "Looks good")
	equal(t, call.Result().Logs, "")

	call = app.Shim("cursor").Ask("And now?")
	page = app.OpenInbox(app.WaitOpen(1)[0].ID)
	page.WaitFor(".command-status", "Exit code 0")
	page.WaitFor(".command-status", "from an earlier question")
	page.Click(".command-status button", "Stop")
	page.WaitGone(".command-status", "from an earlier question")
	equal(t, answer(app, call, "fine").Logs, "$ echo saved\nsaved\n[exit code 0]")
}

func TestRunAutomaticallyStaysOffIfItCannotBeSaved(t *testing.T) {
	app := harness.New(t).Configure("command_section_visible: true\n")
	page, _ := showQuestion(app, "Done?")
	page.Fill(commandBox, "echo saved")
	app.Configure("popup: [\n")
	page.WaitFor(".banner", "line")
	page.Click(".command-form label", "Run automatically")
	page.WaitFor(".toast", "line")
	equal(t, page.Eval(`document.querySelector('.command-form [type=checkbox]').checked`), false)
}

// flood prints lines of 100 bytes.
func flood(megabytes int) string {
	return fmt.Sprintf("yes $(printf %%099d 7) | head -c %d000000; echo the end", megabytes)
}

func peakMemoryMiB(t testing.TB, pid int) float64 {
	_, rest, _ := strings.Cut(read(fmt.Sprintf("/proc/%d/status", pid)), "VmHWM:")
	kib, err := strconv.Atoi(strings.Fields(rest)[0])
	harness.Must(t, err)
	return float64(kib) / 1024
}

func TestAFloodOfOutputStaysOnDisk(t *testing.T) {
	app := harness.New(t).Configure("command_section_visible: true\n")
	page, call := showQuestion(app, "Done?")
	before := peakMemoryMiB(t, app.PID())
	runInPanel(page, flood(100))
	page.Fill(replyBox, "typed meanwhile")
	page.WaitFor(".command-line", "the end")
	page.WaitFor(".command-skipped", ".log")
	page.Until(`((e) => e.scrollHeight - e.scrollTop - e.clientHeight < 2)(document.querySelector('.command-output'))`)
	equal(t, page.Eval(`document.querySelectorAll('.command-line').length <= 2001`), any(true))
	if grown := peakMemoryMiB(t, app.PID()) - before; grown > 70 {
		t.Errorf("the daemon grew by %.0f MiB", grown)
	}
	page.Click(".quick-reply", "Looks good")
	contains(t, call.Result().Logs, "the whole log is at", "the end\n")
}

// BenchmarkOutputLine times a line from the command's input to the frame that draws it.
func BenchmarkOutputLine(b *testing.B) {
	for _, shown := range []int{200, 2000} {
		b.Run(fmt.Sprint(shown, "-lines-shown"), func(b *testing.B) {
			app := harness.New(b).Configure("command_section_visible: true\n")
			pipe := feed(app)
			page, _ := showQuestion(app, "Done?")
			runInPanel(page, fmt.Sprint("seq ", shown, "; cat feed"))
			page.WaitFor(".command-line", fmt.Sprint(shown))
			var timings harness.Timings
			for b.Loop() {
				// After a pause, as the lines of a build come.
				page.Eval(`new Promise((resolve) => setTimeout(resolve, 150))`)
				page.Eval(`void (window.drawn = new Promise((resolve) => new MutationObserver((_, observer) => {
					observer.disconnect();
					requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
				}).observe(document.querySelector('.command-output'), {childList: true, subtree: true})))`)
				start := time.Now()
				fmt.Fprintln(pipe, "compiling")
				timings = append(timings, time.UnixMilli(int64(page.Eval("window.drawn").(float64))).Sub(start))
			}
			timings.Report(b, "median", 50)
			timings.Report(b, "p95", 95)
		})
	}
}

// BenchmarkOutputFlood reports how long a flood takes, the window's longest stall, and the daemon's peak memory.
func BenchmarkOutputFlood(b *testing.B) {
	for _, megabytes := range []int{10, 100} {
		b.Run(fmt.Sprint(megabytes, "-MB"), func(b *testing.B) {
			app := harness.New(b).Configure("command_section_visible: true\n")
			page, _ := showQuestion(app, "Done?")
			page.Eval(`(window.stall = 0, new PerformanceObserver((tasks) => {
				window.stall = Math.max(window.stall, ...tasks.getEntries().map((task) => task.duration));
			}).observe({type: 'longtask'}))`)
			var timings harness.Timings
			for b.Loop() {
				start := time.Now()
				runInPanel(page, fmt.Sprint(flood(megabytes), " ", len(timings)))
				page.WaitFor(".command-line:last-child", fmt.Sprint("the end ", len(timings)))
				page.WaitFor(".command-status", "Exit code 0")
				timings.Since(start)
			}
			timings.Report(b, "median", 50)
			b.ReportMetric(page.Eval("window.stall").(float64), "longest-stall-ms")
			b.ReportMetric(peakMemoryMiB(b, app.PID()), "daemon-peak-MiB")
		})
	}
}
