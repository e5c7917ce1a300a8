package push

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

func TestAnyQuestionFitsBothServices(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"word ", "汉", "😀", "\n", "\"", "<&>", "\x00", "\u2028", "`", "\xff"}
	text := func(most int) string {
		first, second := pieces[random.IntN(len(pieces))], pieces[random.IntN(len(pieces))]
		return strings.Repeat(first+second, random.IntN(most))
	}
	for range 300 {
		asked := &question.Question{}
		asked.Summary, asked.Project, asked.Client = text(1500), text(300), "x"+text(300)
		asked.Groups = []question.Group{{Options: make([]question.Option, random.IntN(30))}}
		for i := range asked.Groups[0].Options {
			asked.Groups[0].Options[i].Label = text(100)
		}
		link := strings.Repeat("l", 400*random.IntN(2))
		m := messageFor(asked, link, i18n.Simplified)
		request, err := ntfy{url: "http://" + ntfyHost, topic: "t"}.request(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		if m.body == "" || !utf8.ValidString(m.body+m.title) || utf8.RuneCountInString(m.body) > 1024 || len(m.body) > 4096 ||
			utf8.RuneCountInString(m.title) > 250 || request.ContentLength >= 8192 {
			t.Fatalf("a request of %d bytes: %+v", request.ContentLength, m)
		}
	}
}

func TestALongQuestionKeepsItsOptions(t *testing.T) {
	asked := &question.Question{}
	asked.Summary = strings.Repeat("long ", 1000)
	asked.Groups = []question.Group{{Options: []question.Option{{Label: "Yes"}, {Label: "No"}}}}
	if body := messageFor(asked, "link", i18n.English).body; !strings.HasSuffix(body, "…\n\n• Yes\n• No") {
		t.Errorf("the message ends %q", body[len(body)-40:])
	}
}

func TestNtfyNeedsItsServerNamed(t *testing.T) {
	if missing := newNtfy("", "alerts", "token").missing(); missing != "push.ntfy.url" {
		t.Errorf("missing %q", missing)
	}
}

func TestNtfyTakesTheTopicFromItsAddress(t *testing.T) {
	for given, want := range map[ntfy]ntfy{
		{url: "http://127.0.0.1/alerts"}:                   {url: "http://127.0.0.1/", topic: "alerts"},
		{url: "http://127.0.0.1/alerts/", topic: "alerts"}: {url: "http://127.0.0.1/", topic: "alerts"},
		{url: "http://127.0.0.1/ntfy", topic: "alerts"}:    {url: "http://127.0.0.1/ntfy", topic: "alerts"},
		{url: "http://127.0.0.1"}:                          {url: "http://127.0.0.1"},
	} {
		if got := newNtfy(given.url, given.topic, ""); got != want {
			t.Errorf("%+v became %+v, want %+v", given, got, want)
		}
	}
}
