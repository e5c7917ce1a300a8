package dialogs

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"

	"traybridge/internal/desktop"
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

type screen struct {
	width, height int
	zenity3       bool
}

func currentScreen() screen {
	width, height := desktop.ScreenSize()
	return screen{width, height, isZenity3()}
}

// isZenity3 looks at the library that zenity links, since `zenity --version` takes
// as long as a dialog. What it cannot tell counts as 4, which has the taller frame.
var isZenity3 = sync.OnceValue(func() bool {
	path, _ := exec.LookPath("zenity")
	binary, _ := os.ReadFile(path)
	return bytes.Contains(binary, []byte("libgtk-3.so"))
})

type layout struct {
	// text has the question and its notes. The hint goes on the next line.
	text, hint    string
	send          string
	rows          []string
	width, height int
	whole         bool
}

func layOut(prompt Prompt, on screen) layout {
	columns := max(20, min(maxColumns, (on.width-2*frameWidth)/columnWidth))
	_, draftFits := wrap(prompt.Draft, 2*columns, 1)
	hint, _ := wrap(hintFor(prompt, on), columns, maxLines)
	page := layout{hint: strings.Join(hint, "\n"), send: prompt.say("popup.send"), whole: draftFits}
	frameHeight := frameHeight3
	if !on.zenity3 {
		// Its Tab stops at every row on the way to Send. zenity 3 would show the access key's mark.
		frameHeight, page.send = frameHeight4, prompt.say("popup.send.access_key")
	}

	notes := []string{""}
	for _, note := range prompt.Notes {
		lines, _ := wrap(note, columns, maxLines)
		notes = append(notes, lines...)
	}
	room := on.height - screenMargin - frameHeight - (len(notes)+len(hint))*lineHeight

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
		cut, _ := wrap(cutNote(prompt), columns, 2)
		lines = append(lines[:limit-len(cut)], cut...)
		page.whole = false
	}
	listHeight = min(listHeight, room-len(lines)*lineHeight)
	lines = append(lines, notes...)

	page.text = strings.Join(lines, "\n")
	lines = append(lines, hint...)
	page.width = min(on.width, max(minWidth, max(widest, widestOf(lines))*columnWidth))
	page.height = frameHeight + len(lines)*lineHeight + listHeight
	return page
}

func cutNote(prompt Prompt) string {
	if prompt.Inbox {
		return prompt.say("popup.cut")
	}
	return prompt.say("popup.cut.terminal")
}

// hintFor names the keys, which differ between the versions and are hard to guess.
func hintFor(prompt Prompt, on screen) string {
	var hints []string
	add := func(key string) { hints = append(hints, prompt.say(key)) }
	switch {
	case len(prompt.Options) > 0 && on.zenity3:
		add("popup.hint.ticking3")
	case len(prompt.Options) > 0:
		add("popup.hint.ticking4")
	case prompt.Draft != "":
		return prompt.say("popup.hint.draft")
	case len(prompt.QuickReplies) > 1: // one makes no drop-down
		add("popup.hint.quick")
	}
	if len(prompt.Options) > 0 || len(prompt.Ticked) == 0 {
		add("popup.hint.finish")
	}
	return strings.Join(hints, "  ·  ")
}
