package tools

import (
	"crypto/sha256"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"traybridge/internal/question"
)

// arguments is a call of interactive_feedback. Reading never fails: what makes no
// sense is left out, so that the question is shown all the same.
type arguments struct {
	request    question.Request
	questionID string
	// timeout is 0 when not given.
	timeout time.Duration
}

// readArguments resolves folders against workDir, which is empty for a remote caller.
func readArguments(given fields, workDir string) arguments {
	read := arguments{questionID: idOf(given, "question_id")}
	read.request = readText(given.text("summary", "message", "question", "prompt"), given.options("predefined_options", "options", "choices"))
	read.request.Source = question.Blocking
	read.request.Project = resolveProject(runtime.GOOS, given.word("project_directory"), workDir)
	read.request.Conversation = idOf(given, "conversation_id")
	for _, item := range given.list("message_images") {
		source := textOf(item)
		if _, isObject := item.(map[string]any); isObject {
			source = readFields(item).text("path", "url", "uri", "src", "data")
		}
		if !isNull(source) {
			read.request.Images = append(read.request.Images, strings.TrimSpace(source))
		}
	}
	if timeout, valid := given.seconds("timeout"); valid {
		read.timeout = timeout
	}
	return read
}

func readText(summary string, predefined []question.Group) question.Request {
	// Far past the limit the queue refuses it anyway, and should do so quickly.
	if len(summary) > 2*question.MaxTextBytes {
		return question.Request{Summary: summary, Groups: predefined}
	}
	shown, groups := question.SplitGroups(question.UnescapeBreaks(summary))
	return question.Request{Summary: shown, Groups: append(predefined, groups...)}
}

// idOf drops the placeholders that models write for "no id".
func idOf(given fields, name string) string {
	if id := given.word(name); !strings.EqualFold(id, "default") {
		return id
	}
	return ""
}

// fingerprint is equal for calls that ask the same. It is empty without a text of
// the agent's own, since two default questions are not known to be one.
func (a arguments) fingerprint() string {
	if a.request.Summary == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(encode(a.request)))
	return string(sum[:])
}

// resolveProject turns the spellings that editors and models use into a clean, absolute folder.
func resolveProject(goos, given, workDir string) string {
	if len(given) > len("file:") && strings.EqualFold(given[:len("file:")], "file:") {
		given = pathOfURL(given)
	}
	switch drivePath, isDrive := windowsDrivePath(given); {
	case isDrive && goos == "windows":
		return drivePath
	case given == ".":
		return workDir
	case workDir == "" || (isDrive && given[0] != '/'):
		return given // a folder of another system: only a label
	}
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(given)+"/", "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(given) || strings.HasPrefix(given, "/") {
		return filepath.Clean(given)
	}
	return filepath.Join(workDir, given)
}

func pathOfURL(given string) string {
	rest := given[len("file:"):]
	for _, local := range []string{"//localhost/", "///"} {
		if after, found := strings.CutPrefix(rest, local); found {
			rest = "/" + after
		}
	}
	if unescaped, err := url.PathUnescape(rest); err == nil {
		return unescaped
	}
	return rest
}

// windowsDrivePath reads `d:\work`, `d:/work`, `/d:/work` and `/d%3A/work` as `D:\work`.
func windowsDrivePath(given string) (string, bool) {
	given = strings.TrimPrefix(strings.ReplaceAll(given, `\`, "/"), "/")
	if len(given) >= len("d%3A") && strings.EqualFold(given[1:len("d%3A")], "%3A") {
		given = pathOfURL("file:" + given)
	}
	drive, rest, found := strings.Cut(given, ":")
	drive = strings.ToUpper(drive)
	if !found || len(drive) != 1 || drive < "A" || drive > "Z" {
		return "", false
	}
	return drive + ":" + strings.ReplaceAll(path.Clean("/"+rest), "/", `\`), true
}
