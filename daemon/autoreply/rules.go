// Package autoreply answers questions from the user's two rule files.
package autoreply

import (
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// The files, which lie beside config.yaml. Rules are paused while the last one exists.
const (
	OneShotFile = "auto_reply_oneshot.txt"
	LoopFile    = "auto_reply_loop.txt"
	pausedFile  = "auto_reply_paused"
)

const (
	maxFileBytes = 1 << 20
	maxDelay     = 365 * 24 * time.Hour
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
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return &ruleFile{problems: []error{i18n.NewError("config.too_large", "path", path)}}
	}
	text, err := files.ReadTextIfExists(path)
	switch {
	case err != nil:
		return &ruleFile{problems: []error{i18n.NewError("config.unreadable", "path", path, "cause", err)}}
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

// lines yields each line with its ending: LF, CRLF or CR.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := strings.IndexAny(text, "\r\n") + 1
			if end == 0 {
				end = len(text)
			} else if strings.HasPrefix(text[end-1:], "\r\n") {
				end++
			}
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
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

// Problems lists the lines of the rule files in dir that are skipped, and why.
func Problems(dir string) []error {
	return append(readRules(filepath.Join(dir, OneShotFile), nil).problems, readRules(filepath.Join(dir, LoopFile), nil).problems...)
}

// seedFiles creates the rule files that are missing, with a comment that explains them.
func seedFiles(dir string) error {
	for name, key := range map[string]string{OneShotFile: "autoreply.oneshot_comment", LoopFile: "autoreply.loop_comment"} {
		path := filepath.Join(dir, name)
		if err := files.Seed(path, func() string { return i18n.T(key) + i18n.T("autoreply.format_comment") }); err != nil {
			return i18n.NewError("config.unwritable", "path", path, "cause", err)
		}
	}
	return nil
}

// Paused reports whether the rules in dir are switched off.
func Paused(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, pausedFile))
	return err == nil
}

// SetPaused switches the rules in dir off or on. A running Engine notices.
func SetPaused(dir string, paused bool) (err error) {
	path := filepath.Join(dir, pausedFile)
	if paused {
		err = files.Replace(path, nil)
	} else if err = os.Remove(path); os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		return i18n.NewError("config.unwritable", "path", path, "cause", err)
	}
	return nil
}

// Count returns the number of rules in a file.
func Count(path string) int { return len(readRules(path, nil).rules) }
