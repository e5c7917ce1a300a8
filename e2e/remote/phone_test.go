package remote_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

func TestMain(m *testing.M) {
	defer harness.CloseBrowser()
	m.Run()
}

func openOnPhone(t *testing.T, link string) *harness.Page {
	page := harness.OpenPage(t, link)
	page.Call("Emulation.setDeviceMetricsOverride", harness.Args{"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": true})
	return page
}

func choosePhoto(page *harness.Page, name string, content []byte) {
	path := filepath.Join(page.T.TempDir(), name)
	harness.Must(page.T, os.WriteFile(path, content, 0o600))
	input := page.Call("Runtime.evaluate", harness.Args{"expression": "document.querySelector('input[type=file]')"})
	page.Call("DOM.setFileInputFiles", harness.Args{"objectId": input["result"].(map[string]any)["objectId"], "files": []string{path}})
}

func TestFromTheCloudToThePhoneAndBack(t *testing.T) {
	n := startNtfy(t)
	s := newServer(t, n.environment()...)
	proxy := httptest.NewServer(http.StripPrefix("/ask", s.proxy(http.DefaultTransport)))
	defer proxy.Close()
	s.url = proxy.URL + "/ask"
	s.Run("config", "set", "remote.public_url", s.url)
	a := s.connect("claude-code", newEra)
	wide := strings.Repeat("unbroken", 40)
	asked := a.ask(harness.Args{"question": "## Which database?\n" + wide + "\n```\n" + wide + "\n```", "preset_answers": []string{"SQLite", "Postgres " + wide}})

	page := openOnPhone(t, n.await(1)[0].Click)
	page.WaitFor(".markdown h2", "Which database?")
	if layout := page.Eval("[document.documentElement.scrollWidth, document.querySelector('button.primary').offsetHeight].join()"); layout != "360,48" {
		t.Errorf("the page's width and Send's height are %v", layout)
	}
	page.Click("label", "SQLite")
	page.Fill("textarea", "像这样\nas in the photo")
	choosePhoto(page, "broken.jpg", []byte("not a picture"))
	page.Click("button", "Send")
	page.WaitFor(".notice", "broken.jpg")

	var photo bytes.Buffer
	harness.Must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 400, 300)), nil))
	choosePhoto(page, "whiteboard.jpg", photo.Bytes())
	page.WaitFor("#previews img")
	page.Click("button", "Send")
	page.WaitFor("#outcome", "Answered")

	result := a.call("get_reply", asked.arguments())
	if got := decode[reply](t, result.Text); got.Reply.Answer != "SQLite\n\n像这样\nas in the photo" || len(result.Images) != 1 || strings.Contains(result.Text, s.Home) {
		t.Errorf("collected %s and %d images", result.Text, len(result.Images))
	}
	harness.Eventually(t, "the hand-over", func() bool { return s.History()[0].HandedOver })
	page.Reload()
	page.WaitFor("#outcome", "Handed to Claude Code")
	page.Until("localStorage.getItem('traybridge.unsent') === '{}'")
	if history := s.History()[0]; len(history.LateReplies) > 0 || history.Draft != "" {
		t.Errorf("something was left over: %+v", history)
	}
}

func TestTheFormWorksWithoutJavaScript(t *testing.T) {
	s := newServer(t)
	a := s.connect("cloud", newEra)
	asked := a.ask(harness.Args{"question": "Deploy?", "preset_answers": []string{"Yes", "No"}})
	page := openOnPhone(t, s.page(asked))
	page.Call("Emulation.setScriptExecutionDisabled", harness.Args{"value": true})
	page.Reload()
	page.WaitFor("time", "Expires in about 5 minutes")
	page.Click("button", "Send")
	page.WaitFor(".notice", "Nothing was sent")
	page.Click("label", "No")
	page.Fill("textarea", "not\nyet")
	page.Click("button", "Send")
	page.WaitFor("#outcome", "Answered")
	if got := a.poll(asked).Reply.Answer; got != "No\n\nnot\nyet" {
		t.Errorf("collected %q", got)
	}
}

func TestWordsOnThePhoneOutliveATabADaemonAndTheQuestion(t *testing.T) {
	s := newServer(t)
	asked := s.connect("cloud", newEra).ask(harness.Args{"question": "Deploy?", "preset_answers": []string{"Yes", "No"}})
	page := openOnPhone(t, s.page(asked))
	page.WaitFor("time", "Open until")
	page.Click("label", "No")
	page.Fill("textarea", "wait for the review")
	harness.Eventually(t, "the draft to be saved", func() bool { return strings.HasSuffix(s.List()[0].Draft, "wait for the review") })

	s.Kill()
	page.Click("button", "Send")
	page.WaitFor("#trouble", "nothing was sent")
	s.PID()
	page = page.NewWindow(s.page(asked))
	page.Until("document.querySelector('textarea').value === 'wait for the review'")
	page.Until("[...document.querySelectorAll(':checked')].map((box) => box.value).join() === 'No'")

	s.Run("answer", asked.ID, "go ahead")
	page.Fill("textarea", "no, wait")
	page.WaitFor("#trouble", "ended meanwhile")
	page.Reload()
	page.WaitFor("#outcome", "go ahead")
	page.WaitFor("#unsent", "no, wait")
}

func TestTheSettingsSayWhatIsMissingAndSendATest(t *testing.T) {
	n := startNtfy(t)
	app := harness.New(t)
	page := app.OpenInbox("settings")
	page.WaitFor(".phone-findings", "The remote listener is off")
	page.WaitFor(".phone-findings", "No push service is set up")

	address := freeAddress(t)
	for _, setting := range [][2]string{{"remote.listen", address}, {"push.ntfy.url", n.url}, {"push.ntfy.topic", ntfyTopic}} {
		app.Run("config", "set", setting[0], setting[1])
	}
	page.WaitFor(".phone-findings", "which a phone cannot reach")
	page.WaitFor(".phone-findings", "ntfy is set up")
	page.Click("button", "Send a test")
	page.WaitFor(".phone-findings", "ntfy refused the message")

	app.Run("config", "set", "push.ntfy.token", ntfyToken)
	page.Click("button", "Send a test")
	page.WaitFor(".toast", "ntfy accepted the test")
	page.NewWindow(n.await(1)[0].Click).WaitFor(".notice", "This device can reach traybridge")

	before := app.Run("remote", "key")
	page.Click("button", "Replace the key")
	page.Click("dialog button", "Replace the key")
	harness.Eventually(t, "a new key", func() bool { return app.Run("remote", "key") != before })
}
