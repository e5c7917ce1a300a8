package workflow

import (
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

const replyBox = `[aria-label=Reply]`

func TestMain(m *testing.M) {
	defer harness.CloseBrowser()
	m.Run()
}

// showQuestion asks, and opens the inbox on that question.
func showQuestion(app *harness.App, summary string, options ...string) (*harness.Page, *harness.Call) {
	app.T.Helper()
	app.Run("config", "set", "popup", "never") // or the first wait is a short one
	call := app.Shim("cursor", "--max-wait", "10m").Ask(summary, options...)
	page := app.OpenInbox(app.WaitOpen(1)[0].ID)
	page.WaitFor(".markdown", summary)
	return page, call
}

// showSettings waits for the sections that fill themselves in, since they move what lies below.
func showSettings(app *harness.App) *harness.Page {
	app.T.Helper()
	page := app.OpenInbox("settings")
	page.WaitFor(".quick-label")
	page.WaitFor("#setting-button_size")
	page.WaitFor(".rules-file .badge", "rules")
	return page
}

func waitForLabels(page *harness.Page, selector, start string) {
	page.T.Helper()
	page.Until(`[...document.querySelectorAll(%s)].map((e) => e.textContent + ';').join('').startsWith(%s)`, selector, start)
}

func TestAQuickReplyGoesWithWhatIsTypedAndTicked(t *testing.T) {
	app := harness.New(t)
	page, call := showQuestion(app, "Merge it?", "Squash")
	page.Press("Alt+1")
	page.Fill(replyBox, "but keep the flag")
	page.Click(".quick-reply", "Looks good")
	equal(t, call.Result().Feedback, "Squash\n\nLooks good. Carry on.\n\nbut keep the flag")

	app.Run("config", "set", "quick_replies", `[review, {label: "<b>Ship</b>", text: "Push it."}]`, "--project", ".")
	call = app.Shim("cursor").Ask("And now?")
	waitForLabels(page, ".quick-reply", "Verify results;<b>Ship</b>;")
	page.Fill(replyBox, "草稿")
	app.Run("config", "set", "language", "zh-TW", "--project", ".")
	waitForLabels(page, ".quick-reply", "驗證結果;")
	app.Run("config", "set", "button_size", "custom")
	page.Until(`document.querySelector('.quick-reply').offsetWidth === 120`)
	page.Press("Alt+Shift+2")
	equal(t, call.Result().Feedback, "Push it.\n\n草稿")
}

func TestEditingQuickReplies(t *testing.T) {
	app := harness.New(t)
	page := showSettings(app)
	waitForLabels(page, ".quick-label", "Looks good;Needs adjustment;")

	page.Click(".quick-grip", "Looks good")
	page.Press("ArrowDown", "ArrowDown")
	waitForLabels(page, ".quick-label", "Needs adjustment;Complete all checklist items;Looks good;")
	waitForText(t, app.Dirs.ConfigFile(), "quick_replies:\n  - id: needs_adjustment\n  - id: complete_checklist\n  - id: looks_good\n")

	page.Centre(".quick-grip", "Needs adjustment")
	x, y := page.Centre(".quick-grip", "Looks good")
	for n, step := range []string{"mousePressed", "mouseMoved", "mouseReleased"} {
		page.Call("Input.dispatchMouseEvent", harness.Args{"type": step, "x": x, "y": y - float64(min(n, 1)*80), "button": "left", "clickCount": 1})
	}
	waitForLabels(page, ".quick-label", "Looks good;Needs adjustment;")
	page.WaitFor("button:disabled", "Reset to the built-in set")

	page.Click(".switch", "Show “Needs adjustment”")
	waitForText(t, app.Dirs.ConfigFile(), "visible_buttons: [looks_good, complete_checklist,")
	page.Click("button", "Edit “Looks good”")
	page.Fill("dialog [name=label]", "Create plan")
	page.Press("Enter")
	page.WaitFor("dialog .error", "Two quick replies")
	page.Fill("dialog [name=label]", "LGTM")
	page.Press("Enter")
	page.WaitGone("dialog")
	waitForText(t, app.Dirs.ConfigFile(), "- id: looks_good\n    label: LGTM\n  - id:")

	page.Click("button", "Edit “LGTM”")
	page.Fill("dialog [name=label]", "Not yet")
	page.Fill("dialog [name=text]", "")
	page.Click("dialog button", "Save")
	page.WaitGone("dialog")
	waitForText(t, app.Dirs.ConfigFile(), "label: Not yet\n    text: Not yet\n")

	page.Click("button", "Add a quick reply")
	page.Type("Ship")
	page.Fill("dialog [name=text]", "Commit,\nthen push.")
	page.Click("dialog button", "Save")
	page.WaitFor(".quick-label", "Ship")
	contains(t, app.Run("config", "get", "quick_replies"), `"label":"Ship","text":"Commit,\nthen push."`)
	page.Click("button", "Delete “Create plan”")
	page.Click("dialog .danger")
	page.WaitGone(".quick-label", "Create plan")

	page.Choose("#setting-button_size", "custom")
	page.Fill("#setting-custom_button_width", "90")
	page.Press("Enter")
	waitForText(t, app.Dirs.ConfigFile(), "\ncustom_button_width: 90")
	page.Click("button", "Reset to the built-in set")
	page.Click("dialog .danger")
	waitForLabels(page, ".quick-label", "Looks good;Needs adjustment;")
	equal(t, app.Run("config", "get", "visible_buttons"), "[]\n")
}

func TestARedrawOfQuickRepliesLeavesThePageWhereItIs(t *testing.T) {
	app := harness.New(t)
	page := showSettings(app)
	const gripInView = `((grip) => grip.matches('.quick-grip') && grip.getBoundingClientRect().top > 0)(document.activeElement)`
	page.Click(".quick-grip", "Looks good")
	page.Centre(".settings-file")

	app.Run("config", "set", "quick_replies", "[needs_adjustment, looks_good]")
	waitForLabels(page, ".quick-label", "Needs adjustment;Looks good;")
	if page.Eval(gripInView) == true {
		t.Error("the page jumped back to the list")
	}
	page.Press("ArrowUp")
	waitForLabels(page, ".quick-label", "Looks good;Needs adjustment;")
	page.Until(gripInView)
}

func TestTypingStopsTheCountdown(t *testing.T) {
	app := harness.New(t)
	write(t, besideConfig(app, oneShotFile), "600|<i>go on</i>\n")
	page, call := showQuestion(app, "Deploy?")
	page.WaitFor(".countdown", "<i>go on</i>")
	page.WaitFor(".countdown", "Auto-reply in 9:")
	page.Click(replyBox)
	page.Press("n", "Backspace")
	page.WaitGone(".countdown")

	write(t, besideConfig(app, oneShotFile), "0|at once\n")
	equal(t, app.Shim("cursor").Ask("Another?").Result().Feedback, "at once")
	page.Type("not yet")
	page.Press("Ctrl+Enter")
	equal(t, call.Result().Feedback, "not yet")
}

func TestEditingPausingAndImportingRules(t *testing.T) {
	const loopBox = `[aria-label="Loop rules"]`
	app := harness.New(t)
	write(t, filepath.Join(app.Home, ".config", "relay-mcp", oneShotFile), "0|from Relay\n")
	page := showSettings(app)
	page.Fill(loopBox, "0|typed here\noops\n")
	page.Click(".rules-file .primary:enabled")
	page.WaitFor(".rules-file .error", "line 2")
	shim := app.Shim("cursor")
	equal(t, shim.Ask("One?").Result().Feedback, "typed here")

	page.Click(".rules-offer button")
	page.WaitFor(".notice", "Auto-replies are paused")
	page.WaitGone(".rules-offer")
	contains(t, page.Text(`[aria-label="One-shot rules"]`), "0|from Relay")
	call := shim.Ask("Two?")
	app.WaitOpen(1)
	page.Click(".rules-switch .switch")
	equal(t, call.Result().Feedback, "from Relay")
	page.Until(`!document.querySelector('.rules-text').value.includes('0|from Relay')`)

	page.Fill(loopBox, "soon|go on\n")
	page.Click(".rules-file .primary:enabled")
	page.WaitFor(".rules-file .error", "line 1")
	app.Run("config", "set", "language", "zh-CN")
	page.WaitFor(".rules-file .error", "第 1 行：“soon”不是")
}

func TestBackupAndRestoreInTheSettingsPage(t *testing.T) {
	app := harness.New(t).Configure("max_waits: 7 # mine\n")
	page := showSettings(app)
	page.Eval(`document.querySelector('#settings-backups').focus()`)
	page.Press("Tab", "Enter")
	page.WaitFor(".backup-list li")
	app.Run("config", "set", "max_waits", "9")
	page.Click(".backup-list button")
	page.Click("dialog .primary")
	page.WaitFor(".backup-list li", "Before a restore")
	equal(t, read(app.Dirs.ConfigFile()), "max_waits: 7 # mine\n")

	upload := func(text string) {
		page.Eval(`((input, files) => {
			files.items.add(new File([%s], 'old.yaml'));
			input.files = files.files;
			input.dispatchEvent(new Event('change'));
		})(document.querySelector('[accept*=yaml]'), new DataTransfer())`, text)
		page.Click("dialog .primary")
	}
	upload("popup: sideways\n")
	page.WaitFor("body", "old.yaml, line 1")
	upload("\ufeffmax_waits: 3 # 旧的\r\n")
	page.Until(`document.querySelector('#setting-max_waits').value === '3'`)
	equal(t, strings.TrimSpace(read(app.Dirs.ConfigFile())), "max_waits: 3 # 旧的")
}
