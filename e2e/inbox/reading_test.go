package inbox

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"traybridge/e2e/harness"
)

func TestMarkdownIsRenderedAndMarkupStaysText(t *testing.T) {
	s := open(t)
	const literal = `<img src=x onerror="document.title='run'"> <script>document.title='run'</script> Vec<T> C:\src\.git\_x`
	s.shim.Feedback(harness.Args{
		"summary": report + "\n\n" + literal + "\n\n[link](javascript:void) [docs](https://example.com/)", "project_directory": "/srv/<b>sam's R&D_new", "predefined_options": []string{"<i>x</i>"},
	})
	showing(s.Page, literal)
	s.WaitFor(".markdown td", "gateway")
	s.WaitFor(".markdown .diff-added", "IdempotencyKey")
	s.WaitFor(".markdown .hl-keyword", "func")
	s.WaitFor(".option", "<i>x</i>")
	s.WaitFor(".reader h1", "<b>sam's R&D_new")
	expect(t, "tasks done", s.Eval(`document.querySelectorAll('.markdown :checked').length`), any(2.0))
	expect(t, "elements from the agent", s.Eval(`document.querySelectorAll('.app :is(script, b, i), .markdown img').length`), any(0.0))
	expect(t, "links", s.Eval(`[...document.querySelectorAll('.markdown a')].map((a) => a.href).join()`), any("https://example.com/"))

	s.Click("[data-language=go] .md-copy")
	if got := clipboard(s.Page); !strings.HasPrefix(got, "// IdempotencyKey") || !strings.HasSuffix(got, "o.ID, 2)\n}") {
		t.Errorf("copied %q", got)
	}
}

func TestControlsStayInViewAtEverySize(t *testing.T) {
	t.Parallel()
	s := open(t)
	var long strings.Builder
	options := []string{strings.Repeat("unbroken", 40)}
	for line := range 200 {
		fmt.Fprintf(&long, "%d. A line of the report, with `%s`\n", line+1, strings.Repeat("path/", line%40))
		options = append(options, fmt.Sprint("Choice ", line))
	}
	s.shim.Ask(long.String()+"\nThe end", options[:40]...)
	showing(s.Page, "The end")
	s.Type(strings.Repeat("a long reply\n", 60))
	for _, size := range [][2]int{{360, 640}, {768, 600}, {1366, 640}, {2560, 1400}} {
		s.Resize(size[0], size[1])
		outside := s.Eval(`['.option', '.reply-box', 'button.send', '.reader-scroll'].filter((selector) => {
			const box = document.querySelector(selector).getBoundingClientRect();
			return box.top < 0 || box.left < 0 || box.right > innerWidth || box.top + Math.min(box.height, 32) > innerHeight || box.height < 30;
		}).join()`)
		expect(t, fmt.Sprint("out of view at ", size), outside, any(""))
		expect(t, fmt.Sprint("the question scrolls down only at ", size),
			s.Eval(`((e) => e.clientHeight > 110 && e.scrollHeight > e.clientHeight && e.scrollWidth <= e.clientWidth)(document.querySelector('.reader-scroll'))`), any(true))
	}
	s.Press("PageDown")
	s.Until(`document.querySelector('.reader-scroll').scrollTop > 0`)

	s.Resize(360, 640)
	s.Press("Escape", "Ctrl+Enter")
	s.Click(".item")
	showing(s.Page, "The end")
	s.app.WaitOpen(1)
}

func TestOptionsLeaveTheQuestionRoomAndStayInItsHistory(t *testing.T) {
	t.Parallel()
	s := open(t)
	const gap = `document.querySelector('.option').getBoundingClientRect().top - document.querySelector('.markdown').getBoundingClientRect().bottom`
	s.Resize(2560, 1400)
	s.ask("Ship it?", "Yes")
	s.Until(gap + " < 300")
	s.Type("go")
	s.Press("Ctrl+Enter")
	s.WaitFor(".outcome")

	s.Resize(1366, 640)
	s.shim.Ask(report+`<options title="When?"><option>Now</option><option>Tonight</option></options>`, "Add tests", "Add docs")
	showing(s.Page, "Checkout")
	s.Until(`document.querySelector('.reader-scroll').clientHeight > 500 && ((e) => e.scrollHeight <= e.clientHeight)(document.querySelector('.options'))`)
	s.Press("Alt+1", "Ctrl+Enter")
	s.WaitFor(".offered", "Where should the keys be stored?A. PostgresOne more table")

	s.app.Run("history", "clear")
	s.WaitFor(".placeholder", "Nothing is waiting")
}

func TestEarlierTurnsUnfold(t *testing.T) {
	t.Parallel()
	s := open(t)
	for turn := range 7 {
		call := s.shim.Ask(fmt.Sprint("Turn ", turn))
		s.app.Run("answer", s.app.WaitOpen(1)[0].ID, fmt.Sprint("reply ", turn))
		call.Result()
	}
	s.ask("The latest")
	s.Press("Alt+t")
	s.WaitFor(".turn .bubble", "reply 6")
	s.Click(".turns button", "still earlier")
	s.WaitFor(".turn", "Turn 0")
	expect(t, "order", s.Eval(`[...document.querySelectorAll('.turn .markdown')].map((e) => e.textContent.trim().at(-1)).join('')`), any("0123456"))
}

func TestKeysAreListed(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.ask("Which?", "One")
	s.Press("?")
	expect(t, "in the reply box it is text", s.Text(replyBox), "?")
	s.Press("Escape", "?")
	for _, action := range []string{"SendCtrlEnter", "Finish", "Dismiss", "Tick an option", "Next question", "History", "Settings"} {
		s.WaitFor("dialog dl > div", action)
	}
	s.Press("Ctrl+Enter", "Escape")
	s.WaitGone("dialog")
	s.app.WaitOpen(1)
}

func TestNewQuestionSoundsOnce(t *testing.T) {
	t.Parallel()
	s := open(t)
	holdClock(s.Page)
	s.Eval(`(window.chimes = 0, window.AudioContext = class extends AudioContext { constructor() { super(); window.chimes++; } }, null)`)
	s.Click(".placeholder")
	s.ask("Ding?")
	s.Until(`window.chimes === 1 && (await navigator.locks.query()).held.every((lock) => lock.name !== 'chime')`)

	s.app.Run("config", "set", "sound", "false")
	advanceClock(s.Page, time.Minute)
	s.shim.Ask("Quiet?")
	s.Until(`document.title.startsWith('(2)')`)
	expect(t, "chiming", s.Eval(`(await navigator.locks.query()).held.some((lock) => lock.name === 'chime') || window.chimes > 1`), any(false))
}

// lowContrast lists the text on screen that falls short of WCAG's 4.5 to 1.
const lowContrast = `(() => {
	const paint = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
	const luminance = (colours) => {
		for (const colour of colours) { paint.fillStyle = colour; paint.fillRect(0, 0, 1, 1); }
		const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((v) => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	return [...document.querySelectorAll('.app *')].filter((e) => {
		if (!e.checkVisibility() || e.closest(':disabled') || ![...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim())) return false;
		const behind = [];
		for (let at = e; at; at = at.parentElement) behind.unshift(getComputedStyle(at).backgroundColor);
		const [back, front] = [luminance(behind), luminance([getComputedStyle(e).color])];
		return Math.max(back / front, front / back) < 4.5;
	}).map((e) => e.className + ': ' + e.textContent.slice(0, 30)).join('\n');
})()`

func TestEveryViewHasLabelsAndContrastInBothThemes(t *testing.T) {
	t.Parallel()
	s := open(t)
	check := func(view string) {
		t.Helper()
		backgrounds := map[any]bool{}
		for _, scheme := range []string{"light", "dark"} {
			s.Prefer(scheme)
			backgrounds[s.Eval(`getComputedStyle(document.body).backgroundColor`)] = true
			expect(t, "low contrast in "+view+", "+scheme, s.Eval(lowContrast), any(""))
		}
		expect(t, "themes in "+view, len(backgrounds), 2)
		for _, node := range s.Call("Accessibility.getFullAXTree", harness.Args{})["nodes"].([]any) {
			value := func(name string) any { field, _ := node.(map[string]any)[name].(map[string]any); return field["value"] }
			switch value("role") {
			case "button", "checkbox", "switch", "textbox", "searchbox", "combobox", "listbox", "option", "image":
				if value("name") == "" {
					t.Errorf("a %s without a name in %s", value("role"), view)
				}
			}
		}
	}
	s.shim.Ask(report)
	showing(s.Page, "Checkout")
	s.Press("Alt+1")
	s.WaitFor(".item .badge", "Draft")
	check("a question")
	s.Press("Ctrl+Enter", "Alt+h")
	s.WaitFor(".outcome", "Handed")
	check("the history")
	s.Press("Alt+s")
	s.WaitFor(".setting")
	check("the settings")
}
