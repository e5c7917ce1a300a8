package images

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

func (b *book) Get(id string) (*question.Question, error) {
	for _, q := range *b {
		if q.ID == id {
			return q, nil
		}
	}
	return nil, i18n.NewError(question.ErrUnknown, "id", id)
}

func (b *book) EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error) {
	q, err := b.Get(id)
	switch {
	case err != nil:
	case q.Open():
		q.Draft = edit(q.Draft)
	default:
		edit(q.Draft)
		err = i18n.NewError(question.ErrEnded)
	}
	return q, err
}

type api struct {
	*Routes
	asked *question.Question
	mux   *http.ServeMux
}

func newAPI(t *testing.T, request question.Request, settings string) api {
	request.ID = "q"
	a := api{asked: &question.Question{Request: request}, mux: http.NewServeMux()}
	a.Routes = &Routes{Library: newLibrary(t), Queue: &book{a.asked}, Settings: config.Open(writeFile(t, filepath.Join(t.TempDir(), "config.yaml"), []byte(settings)))}
	t.Cleanup(a.Settings.Close)
	a.Mount(a.mux.Handle)
	return a
}

func (a api) call(method, path, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	a.mux.ServeHTTP(response, httptest.NewRequest(method, "/api/images/"+path, strings.NewReader(body)))
	return response
}

func TestOnlyOurOwnImagesAreServed(t *testing.T) {
	a := newAPI(t, question.Request{}, "")
	ours, page := attach(t, a.Library, "a.png", redPNG(t)), attach(t, a.Library, "page.html", []byte("<script>"))
	outside := writeFile(t, filepath.Join(a.Library.dir, "outside.png"), redPNG(t))
	for path, served := range map[string]bool{
		ours.Path: true, page.Path: false, outside: false, filepath.Join(a.Library.dir, attachedFolder) + "/../outside.png": false, "": false,
	} {
		response := a.call(http.MethodGet, "saved?path="+url.QueryEscape(path), "")
		if got := response.Header().Get("Content-Type") == "image/png"; got != served {
			t.Errorf("%s: %d %s", path, response.Code, response.Header())
		}
	}
}

func TestAlwaysRemembersAHostButNeverSparesAPrivateOneItsClick(t *testing.T) {
	s, project := newSite(t), t.TempDir()
	a := newAPI(t, question.Request{Project: project, Images: []string{s.URL}},
		"projects:\n- {path: '"+project+"', images: {allowed_hosts: [img.example]}}\n")
	var state shownState
	must(t, json.Unmarshal(a.call(http.MethodPost, "q/shown/message/0", `{"always":"`+s.click.Host+`"}`).Body.Bytes(), &state))
	if state.Needs == nil || s.requests.Load() > 0 {
		t.Errorf("%+v after %d requests", state, s.requests.Load())
	}
	settings := a.Settings.Get()
	if own := settings.For(project).Images.AllowedHosts; !slices.Equal(own, []string{"img.example", s.click.Host}) || len(settings.Images.AllowedHosts) > 0 {
		t.Errorf("the project trusts %q, and everyone %q", own, settings.Images.AllowedHosts)
	}
}

func TestAFullDraftRefusesByNameAndALateRemovalDeletesNothing(t *testing.T) {
	a := newAPI(t, question.Request{}, "")
	for range question.MaxImages {
		a.call(http.MethodPost, "q/attachments?name=a.txt", "text")
	}
	refusal := a.call(http.MethodPost, "q/attachments?name=extra.txt", "text").Body.String()
	if count, _ := a.Library.Usage(); count != question.MaxImages || !strings.Contains(refusal, "extra.txt") {
		t.Errorf("%d files; %s", count, refusal)
	}
	a.asked.Outcome = &question.Outcome{Reply: a.asked.Draft}
	sent := a.asked.Draft.Paths()[0]
	if a.call(http.MethodDelete, "q/attachments?path="+url.QueryEscape(sent), ""); !exists(sent) {
		t.Error("a file was deleted from under the answer that names it")
	}
}
