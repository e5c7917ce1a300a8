package winform

import (
	"slices"
	"strings"
	"unicode"
	"unsafe"

	"traybridge/dialogs/form"
	"traybridge/internal/win32"
)

// Control ids. The system sends the first two for Enter, and for Esc or the close box.
const (
	idDefault = iota + 1
	idCancel
	idPassive
	idReply
	idMore
	idFirstButton     = 100
	idFirstQuickReply = 1000
	idFirstOption     = 30000
)

const moreLabel = "…"

type controls struct {
	icon, heading, text, note win32.Window
	options                   checkList
	replyLabel, reply         win32.Window
	quickReplies              []win32.Window
	more                      win32.Window
	// shownQuickReplies have a button; the others are in the menu of more.
	shownQuickReplies int
	keys, footer      win32.Window
	buttons           []win32.Window
}

// createControls makes them in the order of the Tab key. A screen reader names a box after the label before it.
func (d *dialog) createControls() (err error) {
	parent := d.window
	add := func(class, text string, id int, style, extendedStyle uintptr) win32.Window {
		control, failure := createWindow.Try(extendedStyle, uintptr(unsafe.Pointer(win32.Text(class))), uintptr(unsafe.Pointer(win32.Text(text))),
			wsChild|wsVisible|wsClipSiblings|style, 0, 0, 0, 0, uintptr(parent), uintptr(id), ownModule(), 0)
		if err == nil {
			err = failure
		}
		return win32.Window(control)
	}
	label := func(text string, style uintptr) win32.Window {
		return add("STATIC", text, idPassive, ssNoPrefix|style, 0)
	}
	button := func(text string, id int, style uintptr) win32.Window {
		return add("BUTTON", literal(text), id, wsTabStop|style, 0)
	}

	f := &d.form
	setText(d.window, f.Title)
	d.icon = label("", ssIcon|ssRealSizeControl)
	d.heading = label(f.Heading, ssCenterImage|ssEndEllipsis)
	d.text = add("EDIT", "", idPassive, wsTabStop|wsVScroll|esMultiline|esReadOnly, 0)
	d.note = label(f.Note, ssEditControl)
	if err != nil {
		return err
	}

	if d.options.window, err = newDialogWindow(d.window, wsChild|wsVisible|wsVScroll|dsControl, wsExControlParent); err != nil {
		return err
	}
	parent = d.options.window
	for i, option := range f.Options {
		box := button(option, idFirstOption+i, bsAutoCheckBox|bsMultiline|bsTop|bsNotify)
		if slices.Contains(f.Draft.Selected, i) {
			box.Send(bmSetCheck, 1, 0)
		}
		d.options.boxes = append(d.options.boxes, box)
	}
	parent = d.window

	d.replyLabel = label(f.Labels.Reply, 0)
	d.reply = add("EDIT", "", idReply, wsTabStop|wsVScroll|esMultiline|esAutoVScroll|esWantReturn, wsExClientEdge)
	for i, quick := range f.QuickReplies {
		d.quickReplies = append(d.quickReplies, button(quick.Label, idFirstQuickReply+i, 0))
	}
	d.more = button(moreLabel, idMore, 0)
	d.keys = label(f.Labels.Keys, ssCenterImage|ssEndEllipsis)
	d.buttons = append(d.buttons, button(f.Buttons[0].Label, idDefault, bsDefPushButton))
	for i := 1; i < len(f.Buttons); i++ {
		d.buttons = append(d.buttons, button(f.Buttons[i].Label, idFirstButton+i, 0))
	}
	d.footer = label("", 0) // last, so that it lies behind the buttons

	return err
}

// fillBoxes comes once they have their width and font, so that a long text is wrapped once.
func (d *dialog) fillBoxes() {
	// Without this a box silently cuts a paste at 32,767 characters.
	d.reply.Send(emSetLimitText, 0, 0)
	setText(d.text, windowsLines(d.form.Text))
	setText(d.reply, windowsLines(d.form.Draft.Text))
}

func setText(window win32.Window, text string) {
	window.Send(wmSetText, 0, uintptr(unsafe.Pointer(win32.Text(text))))
}

// literal keeps a button or menu from reading & as the mark of an access key.
func literal(label string) string { return strings.ReplaceAll(label, "&", "&&") }

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func windowsLines(text string) string { return strings.ReplaceAll(unixLines(text), "\n", "\r\n") }

func (d *dialog) entry() form.Entry {
	entry := form.Entry{Text: unixLines(d.reply.Text())}
	for i, box := range d.options.boxes {
		if box.Send(bmGetCheck, 0, 0) != 0 {
			entry.Selected = append(entry.Selected, i)
		}
	}
	return entry
}

// focusReply puts the cursor after the last word, with nothing selected that a key would replace.
func (d *dialog) focusReply() {
	const end = 1<<31 - 1
	setFocus.Call(uintptr(d.reply))
	d.reply.Send(emSetSel, end, end)
	d.reply.Send(emScrollCaret, 0, 0)
}

func (d *dialog) addToReply(text string) {
	if typed := d.reply.Text(); typed == strings.TrimRightFunc(typed, unicode.IsSpace) && typed != "" {
		text = "\n" + text
	}
	d.focusReply()
	const undoable = 1
	d.reply.Send(emReplaceSel, undoable, uintptr(unsafe.Pointer(win32.Text(windowsLines(text)))))
}

func (d *dialog) offerMoreQuickReplies() {
	menu := createPopupMenu.Call()
	defer destroyMenu.Call(menu)
	for i := d.shownQuickReplies; i < len(d.form.QuickReplies); i++ {
		appendMenu.Call(menu, 0, uintptr(idFirstQuickReply+i), uintptr(unsafe.Pointer(win32.Text(literal(d.form.QuickReplies[i].Label)))))
	}
	// The pick arrives as a command, like a click on the reply's button.
	below := d.more.Outside()
	trackPopupMenu.Call(menu, 0, uintptr(below.X), uintptr(below.Y+below.Height), 0, uintptr(d.window), 0)
}
