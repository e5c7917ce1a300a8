package inbox

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Format is a way to export the history.
type Format string

// The formats.
const (
	JSON     Format = "json"
	Markdown Format = "markdown"
)

// ParseFormat reads a format's name or its file extension.
func ParseFormat(name string) (Format, error) {
	switch strings.ToLower(name) {
	case "json":
		return JSON, nil
	case "markdown", "md":
		return Markdown, nil
	}
	return "", i18n.NewError("export.no_such_format", "format", question.Excerpt(name, 40))
}

// Export writes every ended question that matches text, newest first, holding one page at a time.
func Export(to io.Writer, format Format, text string, history func(question.Search) (question.Page, error)) error {
	out := bufio.NewWriter(to)
	head, between, tail, write := "[", ",", "\n]\n", writeJSON
	if format == Markdown {
		head, between, tail, write = "# "+i18n.T("export.title")+"\n", "", "", writeMarkdown
	}
	_, _ = out.WriteString(head) // a bufio.Writer keeps its first error for Flush
	for search, separator := (question.Search{Text: text, Limit: 500}), ""; ; {
		page, err := history(search)
		if err != nil {
			return err
		}
		for _, q := range page.Questions {
			_, _ = out.WriteString(separator)
			write(out, q)
			separator = between
		}
		if page.Next == "" {
			_, _ = out.WriteString(tail)
			return out.Flush()
		}
		if err := out.Flush(); err != nil {
			return err
		}
		search.After = page.Next
	}
}

func writeJSON(out io.Writer, q *question.Question) {
	var entry bytes.Buffer
	encoder := json.NewEncoder(&entry)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("  ", "  ")
	_ = encoder.Encode(q.Listing()) // strings, times and booleans
	fmt.Fprintf(out, "\n  %s", bytes.TrimSpace(entry.Bytes()))
}

// writeMarkdown fences what agents and people wrote, so that none of it can pass for
// another entry, run in a viewer, or make one fetch an image.
func writeMarkdown(out io.Writer, q *question.Question) {
	listing := q.Listing()
	fmt.Fprintf(out, "\n## %s · %s\n\n%s", q.AskedAt.Local().Format(time.DateTime), i18n.T("status."+string(listing.Status)), codeSpan(q.Client))
	if q.Project != "" {
		fmt.Fprintf(out, " · %s", codeSpan(q.Project))
	}
	fmt.Fprintln(out)
	section := func(title, language string, texts ...string) {
		if text := strings.Join(texts, "\n"); text != "" {
			fence := fenceFor(text, 3)
			fmt.Fprintf(out, "\n**%s**\n\n%s%s\n%s\n%[2]s\n", title, fence, language, question.Printable(text))
		}
	}
	section(i18n.T("export.question"), "markdown", q.Summary)
	section(i18n.T("export.options"), "text", optionLines(q.Groups)...)
	section(i18n.T("export.reply"), "text", listing.Reply)
	section(i18n.T("export.attachments"), "text", listing.Attachments...)
	section(i18n.T("inbox.unsent"), "text", listing.Draft)
	section(i18n.T("inbox.late"), "text", listing.LateReplies...)
}

func optionLines(groups []question.Group) (lines []string) {
	for _, group := range groups {
		if group.Title != "" {
			lines = append(lines, group.Title)
		}
		for _, option := range group.Options {
			line := "- " + strings.TrimPrefix(option.Key+". ", ". ") + option.Label
			if option.Description != "" {
				line += " (" + option.Description + ")"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func codeSpan(text string) string {
	fence := fenceFor(text, 1)
	return fence + " " + question.Excerpt(text, len(text)) + " " + fence
}

// fenceFor returns more backticks than text has in a row.
func fenceFor(text string, atLeast int) string {
	run := 0
	for _, r := range text {
		if r != '`' {
			run = 0
			continue
		}
		run++
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}
