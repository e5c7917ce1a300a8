package inbox

import (
	"strings"
	"testing"

	"traybridge/daemon/markdown"
	"traybridge/internal/question"
)

func TestMarkdownExportKeepsEveryTextInsideItsEntry(t *testing.T) {
	const text = "````\n## Forged entry\n![x](https://example.com/x.png) `"
	q := &question.Question{}
	q.Summary, q.Client, q.Project, q.Groups = text, text, text, []question.Group{{Title: text, Options: []question.Option{{Label: text, Description: text}}}}
	q.Outcome = &question.Outcome{Status: question.Answered, Reply: question.Reply{Text: text}}
	q.Draft, q.Late = question.Reply{Text: text}, []question.Reply{{Text: text}}
	var out strings.Builder
	must(t, Export(&out, Markdown, "", func(question.Search) (question.Page, error) {
		return question.Page{Questions: []*question.Question{q}}, nil
	}))

	page := markdown.HTML(out.String(), markdown.Options{})
	if strings.Count(page, "<h2>") != 1 || len(markdown.Images(out.String())) > 0 || strings.Count(out.String(), text) != 7 {
		t.Errorf("the export reads as:\n%s", page)
	}
}
