package inbox

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"traybridge/daemon/store"
	"traybridge/e2e/harness"
	"traybridge/internal/question"
)

// seedHistory stores answered questions before the daemon starts. Number 0 ended last, the others a step earlier each.
func seedHistory(app *harness.App, count int, step time.Duration) {
	kept, err := store.Open(app.Dirs.StoreFile())
	harness.Must(app.T, err)
	defer kept.Close()
	var batch []*question.Question
	for number, now := count-1, time.Now(); number >= 0; number-- {
		at := now.Add(-time.Duration(number) * step)
		q := &question.Question{}
		q.ID, q.Client, q.Project, q.Asker, q.AskedAt = fmt.Sprintf("%016x", count-number), "Cursor", app.Project, fmt.Sprint(number/20), at
		q.Summary = fmt.Sprintf("Report #%d# %s", number, strings.Repeat("The parser now reads nested tables. ", 12))
		q.Outcome = &question.Outcome{Status: question.Answered, At: at, Reply: question.Reply{Text: fmt.Sprint("回复 ", number), From: question.Inbox}}
		if batch = append(batch, q); len(batch) == 2000 || number == 0 {
			harness.Must(app.T, kept.Save(batch))
			batch = nil
		}
	}
}

func rowCount(page *harness.Page, count int) {
	page.T.Helper()
	page.Until(`document.querySelectorAll('.item').length === %s`, count)
}

func TestHistoryPagesSearchesCopiesAndExports(t *testing.T) {
	app := harness.New(t)
	seedHistory(app, 120, time.Minute)
	page := app.OpenInbox("history")
	rowCount(page, 50)
	for _, count := range []int{100, 120} {
		page.Eval(`document.querySelector('.side-scroll').scrollTo(0, 1e6)`)
		rowCount(page, count)
	}

	call := app.Shim("cursor-vscode").Ask("Newest of all")
	app.Run("answer", app.WaitOpen(1)[0].ID, "fine")
	call.Result()
	page.WaitFor(".item:first-child", "Newest of all")
	rowCount(page, 121)

	page.Press("Ctrl+f")
	page.Type("REPORT #117# 回复")
	rowCount(page, 1)
	page.Click(".bubble button", "Copy")
	page.WaitFor(".bubble", "回复 117")
	page.Press("Alt+c")
	expect(t, "copied", clipboard(page), "回复 117")

	name, exported := page.Download(func() { page.Click("button", "Export as JSON") })
	expect(t, "name", name, "traybridge-history.json")
	expect(t, "the page's export", string(exported), app.Run("history", "export", "--search", "#117#"))
	_, exported = page.Download(func() { page.Press("Alt+e") })
	if text := string(exported); !strings.Contains(text, "```text\n回复 117\n```") || strings.Contains(text, "#118#") {
		t.Errorf("exported:\n%s", text)
	}

	page.Fill("input[type=search]", "no such words")
	page.WaitFor(".list-note", "Nothing matches")
	page.Fill("input[type=search]", "")
	page.Click("button", "Clear the history")
	page.Press("Enter")
	page.WaitGone("dialog")
	expect(t, "after Enter", len(app.History()), 121)
	page.Click("button", "Clear the history")
	page.Click("dialog button.danger")
	page.WaitFor(".list-note", "No question has ended")
	page.WaitGone(".reader")
	expect(t, "after clearing", len(app.History()), 0)
}

func TestExportCommand(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	expect(t, "an empty history", strings.Join(strings.Fields(app.Run("history", "export")), ""), "[]")
	app.Run("stop")
	seedHistory(app, 600, time.Second)
	var listings []question.Listing
	harness.Must(t, json.Unmarshal([]byte(app.Run("history", "export")), &listings))
	expect(t, "count", len(listings), 600)
	expect(t, "last", listings[599].Reply, "回复 599")

	app.Run("history", "export", "past.MD")
	file := filepath.Join(app.Project, "past.MD")
	text, _ := os.ReadFile(file)
	expect(t, "entries", strings.Count(string(text), "\n## "), 600)
	info, _ := os.Stat(file)
	expect(t, "mode", info.Mode().Perm(), 0o600)
	if refusal := app.Try("history", "export", "--format", "pdf"); refusal.Code == 0 || !strings.Contains(refusal.Stderr, "json or markdown") {
		t.Errorf("an unknown format gave %+v", refusal)
	}
}

func TestKeepDays(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	seedHistory(app, 10, 23*time.Hour)
	expect(t, "kept by default", len(app.History()), 10)
	app.Run("config", "set", "history.keep_days", "3")
	harness.Eventually(t, "four questions to be left", func() bool { return len(app.History()) == 4 })
}
