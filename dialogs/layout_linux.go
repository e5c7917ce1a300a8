package dialogs

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"traybridge/internal/desktop"
	"traybridge/internal/question"
)

// zenity neither wraps nor scrolls its label, so the text is laid out here. The
// sizes are pixels in GTK's usual fonts, rounded up.
const (
	columnWidth  = 8
	lineHeight   = 20
	rowPadding   = 8
	frameWidth   = 40
	screenMargin = 80 // panels and the title bar
	// A frame is the margins, the reply box and the buttons, and from zenity 4 on a heading.
	frameHeight3 = 85
	frameHeight4 = 230

	maxColumns  = 80
	minWidth    = 520
	maxLines    = 25
	minListRows = 4
)

type screen struct{ width, height, frameHeight int }

func currentScreen() screen {
	width, height := desktop.ScreenSize()
	return screen{width, height, frameHeight()}
}

// frameHeight looks at the library that zenity links, since `zenity --version`
// takes as long as a dialog. What it cannot tell gets the taller frame.
var frameHeight = sync.OnceValue(func() int {
	path, _ := exec.LookPath("zenity")
	if binary, _ := os.ReadFile(path); bytes.Contains(binary, []byte("libgtk-3.so")) {
		return frameHeight3
	}
	return frameHeight4
})

type layout struct {
	text          string
	rows          []string
	width, height int
	whole         bool
}

func layOut(prompt Prompt, on screen) layout {
	columns := max(20, min(maxColumns, (on.width-2*frameWidth)/columnWidth))
	room := on.height - screenMargin - on.frameHeight
	_, draftFits := wrap(prompt.Draft, 2*columns, 1)
	page := layout{whole: draftFits}

	var notes []string
	for _, note := range withHint(prompt) {
		lines, _ := wrap(note, columns, maxLines)
		notes = append(notes, lines...)
	}
	if len(notes) > 0 {
		notes = append([]string{""}, notes...)
	}
	room -= len(notes) * lineHeight

	widest, listHeight := 0, 0
	if len(prompt.Options) > 0 {
		listHeight = lineHeight + rowPadding
	}
	for _, option := range prompt.Options {
		const checkBoxColumns, maxRowLines = 8, 6
		lines, whole := wrap(option, columns-checkBoxColumns, maxRowLines)
		if !whole {
			lines[len(lines)-1] += "…"
			page.whole = false
		}
		page.rows = append(page.rows, strings.Join(lines, "\n"))
		widest = max(widest, widestOf(lines)+checkBoxColumns)
		listHeight += len(lines)*lineHeight + rowPadding
	}

	// A list scrolls, so it gives way to the text.
	limit := max(3, min(maxLines, (room-min(listHeight, minListRows*(lineHeight+rowPadding)))/lineHeight))
	lines, whole := wrap(prompt.Text, columns, limit)
	if !whole {
		cut, _ := wrap(prompt.Labels.Cut, columns, 2)
		lines = append(lines[:limit-len(cut)], cut...)
		page.whole = false
	}
	listHeight = min(listHeight, room-len(lines)*lineHeight)
	lines = append(lines, notes...)

	page.text = strings.Join(lines, "\n")
	page.width = min(on.width, max(minWidth, max(widest, widestOf(lines))*columnWidth))
	page.height = on.frameHeight + len(lines)*lineHeight + listHeight
	return page
}

func withHint(prompt Prompt) []string {
	hint := prompt.Labels.TypingHint
	if len(prompt.Options) > 0 {
		hint = prompt.Labels.TickingHint
	} else if prompt.Draft != "" {
		hint = prompt.Labels.DraftHint
	}
	if hint == "" {
		return prompt.Notes
	}
	return append(slices.Clip(prompt.Notes), hint)
}

func widestOf(lines []string) (widest int) {
	for _, line := range lines {
		columns := 0
		for _, r := range line {
			columns += columnsOf(r)
		}
		widest = max(widest, columns)
	}
	return widest
}

func columnsOf(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

// wrap breaks text into at most limit lines, and reports whether that is all of it.
func wrap(text string, columns, limit int) (lines []string, whole bool) {
	// No line holds more than this, however many combining marks it has.
	const maxColumnBytes = 16
	most := (limit + 1) * columns * maxColumnBytes
	whole = len(text) <= most
	text = question.Printable(strings.ToValidUTF8(text[:min(len(text), most)], "\uFFFD"))
	text = strings.NewReplacer("\t", "    ", "\u2028", "\n", "\u2029", "\n").Replace(text)
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		indent := hangingIndent(paragraph, columns)
		for {
			if len(lines) == limit {
				return lines, false
			}
			line, rest := breakLine(paragraph, columns, len(indent))
			lines = append(lines, line)
			if rest == "" {
				break
			}
			paragraph = indent + rest
		}
	}
	return lines, whole
}

// hangingIndent lines up the rest of a list item or an indented line under its start.
func hangingIndent(paragraph string, columns int) string {
	body := strings.TrimLeft(paragraph, " ")
	indent := len(paragraph) - len(body)
	if strings.HasPrefix(body, "• ") || strings.HasPrefix(body, "- ") {
		indent += 3 // spaces are narrower than a bullet
	}
	return strings.Repeat(" ", min(indent, columns/2))
}

// breakLine breaks at a space or beside a wide character, and inside a word only when it must.
func breakLine(text string, columns, indent int) (line, rest string) {
	const neverFirst = "，。、；：！？）」』】》”’,.;:!?)"
	used, breakAt, afterWide := 0, 0, false
	for at, r := range text {
		cells := columnsOf(r)
		if at > indent && cells > 0 && (r == ' ' || cells > 1 || afterWide) && !strings.ContainsRune(neverFirst, r) {
			breakAt = at
		}
		if used += cells; used > columns {
			if breakAt == 0 {
				breakAt = at
			}
			return text[:breakAt], strings.TrimLeft(text[breakAt:], " ")
		}
		afterWide = cells > 1
	}
	return text, ""
}
