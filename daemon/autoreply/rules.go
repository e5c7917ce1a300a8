// Package autoreply answers questions from the user's two rule files.
package autoreply

import (
	"iter"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	maxDelay = 365 * 24 * time.Hour
	// maxProblems is enough to show what is wrong with a file of another kind.
	maxProblems = 20
)

// rule is comparable: two equal lines are the same rule, there twice.
type rule struct {
	delay time.Duration
	text  string
}

func (r rule) String() string {
	return strconv.FormatFloat(r.delay.Seconds(), 'f', -1, 64) + "|" + r.text
}

// ruleFile is one reading of a file.
type ruleFile struct {
	text     string
	rules    []rule
	problems []error
}

// readRules parses the file, unless its text is the same as in known.
func readRules(path string, known *ruleFile) *ruleFile {
	text, err := config.ReadText(path)
	switch {
	case err != nil:
		return &ruleFile{problems: []error{err}}
	case known != nil && text != "" && known.text == text:
		return known
	}
	return parseRules(text, path)
}

func parseRules(text, path string) *ruleFile {
	file, number := &ruleFile{text: text}, 0
	for line := range lines(text) {
		number++
		parsed, err := parseRule(line)
		if err != nil && len(file.problems) < maxProblems {
			file.problems = append(file.problems, i18n.NewError("autoreply.bad_line", "path", path, "line", number, "cause", err))
		}
		if parsed.text != "" {
			file.rules = append(file.rules, parsed)
		}
	}
	return file
}

// parseRule returns the zero rule for a comment, a blank line or a mistake.
func parseRule(line string) (rule, error) {
	line = strings.TrimSpace(line)
	if line == "" || line[0] == '#' {
		return rule{}, nil
	}
	if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
		return rule{}, i18n.NewError("config.not_utf8")
	}
	seconds, text, found := strings.Cut(line, "|")
	seconds, text = strings.TrimSpace(seconds), strings.TrimSpace(text)
	delay, err := time.ParseDuration(seconds + "s")
	switch {
	case !found:
		return rule{}, i18n.NewError("autoreply.no_bar")
	case err != nil || strings.Trim(seconds, "0123456789.") != "" || delay > maxDelay:
		return rule{}, i18n.NewError("autoreply.bad_seconds", "value", question.Excerpt(seconds, 20))
	case text == "":
		return rule{}, i18n.NewError("autoreply.no_text")
	}
	return rule{delay, text}, nil
}

// lines yields each line with its ending. A lone CR ends one too, and comes as LF.
func lines(text string) iter.Seq[string] {
	return strings.Lines(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text))
}

// without returns the text less the first line that holds the rule.
func without(text string, spent rule) string {
	at := 0
	for line := range lines(text) {
		if parsed, _ := parseRule(line); parsed == spent {
			return text[:at] + text[at+len(line):]
		}
		at += len(line)
	}
	return text
}

// withEndingsOf gives text the line endings of an existing file.
func withEndingsOf(existing, text string) string {
	if strings.Contains(existing, "\r\n") {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	return text
}
