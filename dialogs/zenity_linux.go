package dialogs

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Cancel, Esc, an extra button and a missing display all exit 1 unless told apart.
const (
	exitOK      = 0
	exitTimeout = 5
	exitCancel  = 6
	exitEsc     = 7
	exitExtra   = 8
)

// ownWordsRow is what the checklist prints for its last row; the others print their index.
const ownWordsRow = "words"

func available() bool {
	_, err := exec.LookPath("zenity")
	return err == nil
}

func fits(prompt Prompt) bool { return layOut(prompt, currentScreen()).whole }

func command(prompt Prompt) (program, error) {
	path, err := exec.LookPath("zenity")
	if err != nil {
		return program{}, i18n.NewError("dialog.no_zenity")
	}
	args := zenityArguments(prompt, layOut(prompt, currentScreen()))
	return program{args: slices.Insert(args, 0, path), env: zenityEnvironment(os.Environ())}, nil
}

func zenityArguments(prompt Prompt, page layout) []string {
	args := []string{
		"--title=" + question.Excerpt(prompt.Title, 200), "--width=" + strconv.Itoa(page.width),
		"--ok-label=" + page.send, "--cancel-label=" + prompt.say("popup.later"),
	}
	if prompt.Inbox {
		args = append(args, "--extra-button="+prompt.say("popup.inbox"))
	}
	if prompt.Icon != "" {
		args = append(args, "--window-icon="+prompt.Icon)
	}
	if prompt.Timeout > 0 {
		args = append(args, fmt.Sprintf("--timeout=%.0f", math.Ceil(prompt.Timeout.Seconds())))
	}
	if len(prompt.Options) > 0 {
		return checklist(args, prompt, page)
	}

	// An entry's text is a mnemonic label, read after backslash escapes.
	args = append(args, "--entry", "--text="+strings.NewReplacer(`\`, `\\`, "_", "__").Replace(page.text+"\n"+page.hint))
	if prompt.Draft != "" {
		args = append(args, "--entry-text="+strings.ReplaceAll(prompt.Draft, "\x00", ""))
	}
	for _, quick := range prompt.QuickReplies {
		args = append(args, notAnOption(quick.Label))
	}
	return args
}

// notAnOption keeps a label that starts with a dash from being read as an option.
func notAnOption(label string) string {
	if strings.HasPrefix(label, "-") {
		return " " + label
	}
	return label
}

// checklist prints a hidden column of ids, so that labels need not be read back. Its
// rows are arguments: with rows on standard input, zenity 4 gives the list no focus.
func checklist(args []string, prompt Prompt, page layout) []string {
	markup := strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;")
	text := markup.Replace(page.text) + "\n<span size='small' alpha='70%'>" + markup.Replace(page.hint) + "</span>"
	args = append(args, "--list", "--checklist", "--text="+text, "--height="+strconv.Itoa(page.height),
		"--column=", "--column=", "--column=", "--hide-header", "--hide-column=2", "--print-column=2", "--separator=,")
	row := func(ticked bool, id, label string) {
		args = append(args, strings.ToUpper(strconv.FormatBool(ticked)), id, notAnOption(label))
	}
	for index, label := range page.rows {
		row(slices.Contains(prompt.Ticked, index), strconv.Itoa(index), label)
	}
	row(prompt.Draft != "", ownWordsRow, prompt.say("popup.own_words"))
	return args
}

func zenityEnvironment(inherited []string) []string {
	env := slices.DeleteFunc(slices.Clone(inherited), func(variable string) bool {
		// These would change the exit statuses, print into the answer, or tie the
		// dialog to the terminal that the daemon was started from.
		return slices.ContainsFunc([]string{"ZENITY_", "DIALOG_", "G_MESSAGES_DEBUG=", "WINDOWID="},
			func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	// Without a UTF-8 locale that is installed, zenity refuses any non-ASCII argument.
	// GLib takes CHARSET over the locale, which leaves the input method's language alone.
	return append(env, "CHARSET=UTF-8",
		"ZENITY_CANCEL="+strconv.Itoa(exitCancel), "ZENITY_ESC="+strconv.Itoa(exitEsc), "ZENITY_EXTRA="+strconv.Itoa(exitExtra))
}

func interpret(prompt Prompt, output string, status int) (Result, error) {
	line := strings.TrimSuffix(output, "\n")
	switch {
	case status == exitOK && (output != "" || len(prompt.Options) > 0):
		return held(prompt, line, Send), nil
	case status == exitTimeout:
		return held(prompt, line, TimedOut), nil
	case status == exitCancel:
		return Result{Action: Later}, nil
	case status == exitExtra, status == exitEsc && line != "":
		return Result{Action: OpenInbox}, nil
	case status == exitEsc:
		return Result{Action: Closed}, nil
	}
	return Result{}, i18n.NewError("dialog.failed", "program", "zenity", "status", status)
}

func held(prompt Prompt, line string, action Action) Result {
	if len(prompt.Options) == 0 {
		return Result{Action: action, Text: line}
	}
	result := Result{Action: action}
	for id := range strings.SplitSeq(line, ",") {
		if index, err := strconv.Atoi(id); err == nil && index >= 0 && index < len(prompt.Options) {
			result.Ticked = append(result.Ticked, index)
		} else if id == ownWordsRow {
			result.Action = AddWords
		}
	}
	return result
}

// certain recognises Send from the first piece of output alone. A time-out and the
// extra button print too, and a long text comes in pieces.
func certain(prompt Prompt, first string) (Result, bool) {
	const onePiece = 1024
	line, complete := strings.CutSuffix(first, "\n")
	if !complete || len(first) >= onePiece || prompt.Timeout > 0 || line == prompt.say("popup.inbox") {
		return Result{}, false
	}
	return held(prompt, line, Send), true
}
