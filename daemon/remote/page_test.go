package remote

import (
	"encoding/base64"
	"html"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"traybridge/internal/question"
)

func TestOpeningThePageChangesNothingAndShowsNoDraft(t *testing.T) {
	r := newRig(t)
	asked := r.ask(question.Request{Summary: "Use **SQLite**? <script>alert(1)</script>", Project: "/src/R&D <b>"}, `"><i>Yes`)
	asked, err := r.queue.SaveDraft(asked.ID, question.Reply{Text: "unsent thoughts", From: question.Inbox})
	r.must(err)
	page := r.get(r.server.Link(asked) + "?selected_answer=%231&custom_answer=yes&action=finish")
	r.want(page, http.StatusOK, "<strong>SQLite</strong>", "&lt;script&gt;alert(1)", "R&amp;D &lt;b&gt; · Cursor", "&#34;&gt;&lt;i&gt;Yes")
	if r.latest(asked) != asked || strings.Contains(page.body, "unsent thoughts") || strings.Contains(page.body, asked.Key) {
		t.Errorf("the page changed the question, or holds its draft or key: %s", page.body)
	}
	if page.header.Get("Referrer-Policy") != "no-referrer" || page.header.Get("Cache-Control") != "no-store" ||
		!strings.HasPrefix(page.header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("headers %v", page.header)
	}
}

func TestAnAnswerArrivesAsTypedAndWithoutLogs(t *testing.T) {
	r := newRig(t)
	asked := r.ask(question.Request{Summary: "Which?"}, "SQLite", "Postgres", "Add tests")
	sent := r.post(asked, url.Values{"selected_answer": {"Add tests", "SQLite"}, "custom_answer": {"  保留\r\n\r\nthe <flag> "}})
	r.want(sent, http.StatusSeeOther)
	ended := r.latest(asked)
	if ended.Answer() != "SQLite; Add tests\n\n  保留\n\nthe <flag> " || ended.Outcome.Reply.From != question.Phone || ended.Outcome.Logs != "" {
		t.Errorf("the outcome is %+v", ended.Outcome)
	}
	outcome := r.get(r.server.Link(asked))
	r.want(outcome, http.StatusOK, "Answered", "the &lt;flag&gt;", "Cursor has yet to collect it")
	if strings.Contains(outcome.body, "<form") || sent.header.Get("Location") != "./"+asked.ID {
		t.Errorf("redirected to %q, then %s", sent.header.Get("Location"), outcome.body)
	}
}

func TestOnlyItsOwnKeyOpensAQuestion(t *testing.T) {
	r := newRig(t)
	asked, other := r.ask(question.Request{Summary: "private"}), r.ask(question.Request{})
	apiKey := <-r.generated
	base := r.server.Status().URL + pagePath
	unknown := r.get(base + asked.Key + "/0000000000000000")
	r.want(unknown, http.StatusNotFound, "This link opens no question")
	for _, key := range []string{other.Key, apiKey, asked.Key[1:], strings.ToLower(asked.Key), "%20"} {
		if got := r.get(base + key + "/" + asked.ID); got.status != unknown.status || got.body != unknown.body {
			t.Errorf("key %q gave %d: %s", key, got.status, got.body)
		}
		r.want(r.do(http.MethodPost, base+key+"/"+asked.ID, strings.NewReader("custom_answer=yes"), "Content-Type", "application/x-www-form-urlencoded"), http.StatusNotFound)
	}
	if r.latest(asked) != asked {
		t.Error("the question changed")
	}
}

func TestAStraySubmissionEndsNothing(t *testing.T) {
	r := newRig(t)
	asked := r.ask(question.Request{Summary: "Delete the branch?"}, "Yes")
	for _, form := range []url.Values{{}, {"custom_answer": {" \r\n"}, "selected_answer": {""}}, {"action": {"approve"}}} {
		r.want(r.post(asked, form), http.StatusBadRequest, "Nothing was sent", "<form")
	}
	r.want(r.postPhoto(asked, "", "", nil), http.StatusBadRequest, "Tick an option")
	r.want(r.post(asked, url.Values{"selected_answer": {"Maybe"}, "custom_answer": {"\r\nnot yet"}}), http.StatusBadRequest, "“Maybe” is not one", ">\n\nnot yet</textarea>")
	if !r.latest(asked).Open() {
		t.Errorf("it ended as %s", r.latest(asked).Outcome.Status)
	}
}

func TestFinishAndDismissSendNoWords(t *testing.T) {
	r := newRig(t)
	for action, status := range map[string]question.Status{"finish": question.Finished, "dismiss": question.Dismissed} {
		asked := r.ask(question.Request{}, "Yes")
		r.want(r.post(asked, url.Values{"action": {action}, "selected_answer": {"Yes"}, "custom_answer": {"not yet"}}), http.StatusSeeOther)
		if ended := r.latest(asked); ended.Outcome.Status != status || ended.Answer() != "" || ended.Draft.Text != "not yet" {
			t.Errorf("%s gave %+v", action, ended.State)
		}
		r.want(r.get(r.server.Link(asked)), http.StatusOK, "Nothing was approved")
	}
}

func TestASecondAnswerIsRefusedAndKept(t *testing.T) {
	r := newRig(t)
	asked := r.ask(question.Request{})
	first := url.Values{"custom_answer": {"go ahead"}}
	r.want(r.post(asked, first), http.StatusSeeOther)
	r.want(r.post(asked, first), http.StatusConflict, "was sent already")
	r.want(r.post(asked, url.Values{"custom_answer": {"no, wait"}}), http.StatusConflict, "did not reach the agent", "no, wait", "go ahead")
	if ended := r.latest(asked); ended.Answer() != "go ahead" || len(ended.Late) != 1 || ended.Late[0].Text != "no, wait" {
		t.Errorf("the question is %+v", ended.State)
	}
}

func TestABadPhotoNeverCostsTheText(t *testing.T) {
	r := newRig(t)
	asked := r.ask(question.Request{})
	for name, photo := range map[string][]byte{
		"empty.jpg": {}, "text.png": []byte("hello"), "notes.txt": []byte("hello"), "cut.png": smallPNG()[:40],
		"huge.png": append(smallPNG(), make([]byte, question.MaxImageBytes)...),
	} {
		status := http.StatusBadRequest
		if name == "huge.png" {
			status = http.StatusRequestEntityTooLarge
		}
		r.want(r.postPhoto(asked, "see "+name, name, photo), status, "\nsee "+name+"</textarea>", "choose the photos again")
		if latest := r.latest(asked); !latest.Open() || latest.Draft.Text != "see "+name {
			t.Errorf("after %s the question is %+v", name, latest.State)
		}
	}
	if count, _ := r.images.Usage(); count != 0 {
		t.Errorf("%d refused files were kept", count)
	}
	r.want(r.postPhoto(asked, "this one", "../good.png", smallPNG()), http.StatusSeeOther)
	if ended := r.latest(asked); ended.Answer() != "this one" || ended.Outcome.Reply.Attachments[0].Name != "good.png" || !ended.Draft.Empty() {
		t.Errorf("the question is %+v", ended.State)
	}
}

func TestACutOrOversizedFormAnswersNothing(t *testing.T) {
	r := newRig(t)
	asked := r.ask(question.Request{})
	cut := "--b\r\nContent-Disposition: form-data; name=\"custom_answer\"\r\n\r\nYes, but only if"
	for _, body := range []string{cut, cut + "\r\n--", cut + "\r\n--b\r\nContent-Dispo"} {
		r.want(r.do(http.MethodPost, r.server.Link(asked), strings.NewReader(body), "Content-Type", "multipart/form-data; boundary=b"),
			http.StatusBadRequest, "Yes, but only if</textarea>")
	}
	long := strings.Repeat("x", question.MaxTextBytes+1)
	r.want(r.post(asked, url.Values{"custom_answer": {long}}), http.StatusRequestEntityTooLarge, "1 MiB", long)

	for contentType, start := range map[string]string{"application/x-www-form-urlencoded": "custom_answer=", "multipart/form-data; boundary=b": cut} {
		request := httptest.NewRequest(http.MethodPost, r.server.Link(asked), strings.NewReader(start+strings.Repeat("x", maxFieldBytes)))
		request.Header.Set("Content-Type", contentType)
		answer := httptest.NewRecorder()
		r.server.handler().ServeHTTP(answer, request)
		r.want(response{status: answer.Code, body: answer.Body.String()}, http.StatusRequestEntityTooLarge, "too large")
	}
	if !r.latest(asked).Open() {
		t.Error("the question ended")
	}
}

func TestAPhonesDraftLeavesTheDesksAlone(t *testing.T) {
	r := newRig(t)
	asked := r.ask(question.Request{})
	r.queue.SetCountdown(asked.ID, &question.Countdown{Text: "carry on"})
	draft := url.Values{"action": {"draft"}, "custom_answer": {"w"}}
	r.want(r.post(asked, draft), http.StatusNoContent)
	if latest := r.latest(asked); latest.Draft.Text != "w" || latest.Countdown != nil {
		t.Errorf("the draft is %+v, the countdown %v", latest.Draft, latest.Countdown)
	}
	_, err := r.queue.SaveDraft(asked.ID, question.Reply{Text: "at the desk", From: question.Inbox})
	r.must(err)
	r.want(r.post(asked, draft), http.StatusNoContent)
	r.want(r.post(asked, url.Values{"custom_answer": {"from the phone"}}), http.StatusSeeOther)
	r.want(r.post(asked, draft), http.StatusConflict)
	if text := r.latest(asked).Draft.Text; text != "at the desk" {
		t.Errorf("the draft is %q", text)
	}
}

func TestThePageLoadsNoFileOrAddressOfARemoteAgents(t *testing.T) {
	r := newRig(t)
	file := filepath.Join(r.dir, "private.png")
	r.must(os.WriteFile(file, smallPNG(), 0o600))
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("an address was fetched") }))
	defer site.Close()
	r.set("images.remote", "always")
	inline := "data:image/png;base64," + base64.StdEncoding.EncodeToString(smallPNG())
	for remote, shown := range map[bool][]int{true: {2}, false: {0, 2}} {
		asked := r.ask(question.Request{Remote: remote, Images: []string{file, site.URL, inline}, Summary: "![x](" + site.URL + ")"})
		page := r.get(r.server.Link(asked))
		r.want(page, http.StatusOK, strconv.Itoa(4-len(shown))+" images are not shown")
		if strings.Count(page.body, "<img") != len(shown) || strings.Contains(page.body, `src="http`) {
			t.Errorf("remote %v: %s", remote, page.body)
		}
		for index := -1; index <= 4; index++ {
			if got := r.get(r.server.Link(asked) + "/images/" + strconv.Itoa(index)); (got.status == http.StatusOK) != slices.Contains(shown, index) {
				t.Errorf("remote %v: image %d gave %d", remote, index, got.status)
			}
		}
	}
}

func TestThePageSpeaksThePhonesLanguageUnlessOneIsSet(t *testing.T) {
	r := newRig(t)
	link := r.server.Link(r.ask(question.Request{}))
	r.want(r.get(link, "Accept-Language", "zh-TW,en;q=0.8"), http.StatusOK, `lang="en"`)
	r.set("language", "auto")
	r.want(r.get(link, "Accept-Language", "zh-TW,en;q=0.8"), http.StatusOK, `lang="zh-TW"`, "傳送")
}

func TestEveryBoxPostsItsOwnOption(t *testing.T) {
	r := newRig(t)
	random := rand.New(rand.NewPCG(1, 2))
	labels := []string{"Yes", "Yes", "#1", "#2", "##2", "1", "a\nb", "a b", " a", "", "\x00", `<"&>`, "是", strings.Repeat("long", 80)}
	for range 25 {
		options := make([]string, 1+random.IntN(6))
		for i := range options {
			options[i] = labels[random.IntN(len(labels))]
		}
		asked, ticked := r.ask(question.Request{}, options...), random.IntN(len(options))
		boxes := regexp.MustCompile(`name="selected_answer" value="([^"]*)"`).FindAllStringSubmatch(r.get(r.server.Link(asked)).body, -1)
		r.want(r.post(asked, url.Values{"selected_answer": {html.UnescapeString(boxes[ticked][1])}}), http.StatusSeeOther)
		if got := r.latest(asked).Outcome.Reply.Selected; !slices.Equal(got, []int{ticked}) {
			t.Errorf("box %d of %q selected %v", ticked, options, got)
		}
	}
}
