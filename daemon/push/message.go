package push

import (
	"strings"
	"unicode/utf8"

	"traybridge/daemon/markdown"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	// maxBodyChars fits Pushover's 1,024 characters, and ntfy's 4,096 bytes in any script.
	maxBodyChars   = 900
	maxOptionChars = 300
	// maxSourceChars spares rendering a megabyte of Markdown for its first lines.
	maxSourceChars = 8 * maxBodyChars
)

// message is one notification, already within the limits of every service.
type message struct {
	title, body     string
	link, linkTitle string
}

func messageFor(asked *question.Question, link string, language i18n.Language) message {
	var options strings.Builder
	for _, option := range asked.Options() {
		options.WriteString("\n• " + question.Excerpt(option.Label, 80))
	}
	tail := ""
	if options.Len() > 0 {
		tail = "\n" + cut(options.String(), maxOptionChars)
	}
	if link == "" {
		tail += "\n\n" + language.T("push.no_link")
	}
	summary := strings.TrimSpace(question.Printable(markdown.Plain(cut(asked.Summary, maxSourceChars))))
	if summary == "" {
		summary = language.T("push.no_text")
	}
	return message{
		title: asked.Origin(),
		body:  cut(summary, maxBodyChars-utf8.RuneCountInString(tail)) + tail,
		link:  link, linkTitle: language.T("push.answer"),
	}
}

// cut keeps line breaks, and returns at most limit characters with the ellipsis.
func cut(text string, limit int) string {
	count, end := 0, 0
	for offset := range text {
		if count == limit-1 {
			end = offset
		}
		if count++; count > limit {
			return text[:end] + "…"
		}
	}
	return text
}
