package winform

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
)

// Lengths at 100 %.
const (
	margin      = 20
	gap         = 12
	smallGap    = 6
	iconSize    = 32
	checkIndent = 26
	usualWidth  = 620
	leastWidth  = 440
)

const (
	replyLines     = 5
	quickReplyRows = 2
)

// needs are the heights that the parts ask for at one width.
type needs struct {
	// fixed is all but the three parts that scroll.
	fixed, text, options, reply int
	note, quick                 int
	optionBottoms               []int
	// quickBoxes holds a box for each quick reply that fits, then one for More if some do not.
	quickBoxes []win32.Box
	quickShown int
}

func (d *dialog) buttonHeight() int { return d.look.line + d.look.px(14) }
func (d *dialog) footerHeight() int { return d.buttonHeight() + 2*d.look.px(gap) }

func (d *dialog) buttonWidth(label string) int {
	return max(d.look.px(84), measure(d.look.controlFont, label, unbounded).Width+d.look.px(28))
}

func (d *dialog) needsAt(width int) needs {
	l := &d.look
	width -= 2 * l.px(margin)
	besideBar := width - l.metric(smCXVScroll)
	n := needs{
		text:  max(l.textLine, measure(l.textFont, d.form.Text, besideBar).Height) + l.px(2),
		note:  measure(l.controlFont, d.form.Note, width).Height,
		reply: replyLines*l.textLine + l.px(8),
	}
	for _, option := range d.form.Options {
		n.options += max(l.textLine, measure(l.textFont, option, besideBar-l.px(checkIndent)).Height) + l.px(8)
		n.optionBottoms = append(n.optionBottoms, n.options)
	}
	n.quickBoxes, n.quickShown = d.flowQuickReplies(width)
	if count := len(n.quickBoxes); count > 0 {
		n.quick = n.quickBoxes[count-1].Y + n.quickBoxes[count-1].Height
	}
	n.fixed = l.px(margin+iconSize+gap+gap+smallGap+margin) + l.line + d.footerHeight()
	for _, optional := range []int{n.note, n.quick} {
		if optional > 0 {
			n.fixed += optional + l.px(gap)
		}
	}
	if n.options > 0 {
		n.fixed += l.px(gap)
	}
	return n
}

func (d *dialog) flowQuickReplies(width int) (boxes []win32.Box, shown int) {
	l := &d.look
	height, space := l.line+l.px(11), l.px(smallGap)
	widthOf := func(label string) int { return min(width/2, measure(l.controlFont, label, unbounded).Width+l.px(22)) }
	moreWidth := widthOf(moreLabel)
	x, row := 0, 0
	for i, quick := range d.form.QuickReplies {
		wanted := widthOf(quick.Label)
		if x+wanted > width && row+1 < quickReplyRows {
			x, row = 0, row+1
		}
		room := width - x
		if row+1 == quickReplyRows && i+1 < len(d.form.QuickReplies) {
			room -= moreWidth + space
		}
		box := win32.Box{X: x, Y: row * (height + space), Width: wanted, Height: height}
		if wanted > room {
			box.Width = moreWidth
			return append(boxes, box), i
		}
		boxes = append(boxes, box)
		x += wanted + space
	}
	return boxes, len(boxes)
}

// share divides room between two parts. One that needs less than half leaves the rest to the other.
func share(room, first, second int) (int, int) {
	first = min(first, max(room/2, room-second))
	return first, min(second, room-first)
}

func (d *dialog) layOut() {
	l := &d.look
	inside := d.window.Inside()
	if inside.Height == 0 { // minimised
		return
	}
	n := d.needsAt(inside.Width)
	room := inside.Height - n.fixed
	text, options := share(room-min(n.reply, max(2*l.textLine, room/4)), n.text, n.options)
	if text < n.text {
		text = max(1, text/l.textLine)*l.textLine + l.px(2)
	}

	x, y, width := l.px(margin), l.px(margin), inside.Width-2*l.px(margin)
	d.icon.Move(win32.Box{X: x, Y: y, Width: l.px(iconSize), Height: l.px(iconSize)})
	d.heading.Move(win32.Box{X: x + l.px(iconSize+gap), Y: y, Width: width - l.px(iconSize+gap), Height: l.px(iconSize)})
	y += l.px(iconSize)
	stack := func(control win32.Window, space, height int) {
		if height > 0 {
			y += l.px(space)
		}
		control.Move(win32.Box{X: x, Y: y, Width: width, Height: height})
		y += height
	}
	stack(d.text, gap, text)
	// The box is asked, since its own wrapping decides whether words would be hidden.
	showScrollBar.Call(uintptr(d.text), sbVert, flag(text < n.text || int(d.text.Send(emGetLineCount, 0, 0))*l.textLine > text))
	stack(d.note, gap, n.note)
	stack(d.options.window, gap, options)
	d.options.bottoms = n.optionBottoms
	d.options.scrollTo(d.options.offset)
	stack(d.replyLabel, gap, l.line)
	stack(d.reply, smallGap, room-text-options)
	d.placeQuickReplies(n, x, y+l.px(gap))
	d.placeFooter(inside)
	repaint(d.window)
}

func flag(on bool) uintptr {
	if on {
		return 1
	}
	return 0
}

func (d *dialog) placeQuickReplies(n needs, x, y int) {
	place := func(button win32.Window, index int, shown bool) {
		if !shown {
			button.Show(windows.SW_HIDE)
			return
		}
		box := n.quickBoxes[index]
		box.X, box.Y = box.X+x, box.Y+y
		button.Move(box)
		button.Show(windows.SW_SHOWNA)
	}
	d.shownQuickReplies = n.quickShown
	for i, button := range d.quickReplies {
		place(button, i, i < n.quickShown)
	}
	place(d.more, n.quickShown, n.quickShown < len(d.quickReplies))
}

func (d *dialog) placeFooter(inside win32.Box) {
	l := &d.look
	top := inside.Height - d.footerHeight()
	d.footer.Move(win32.Box{Y: top, Width: inside.Width, Height: d.footerHeight()})
	x := inside.Width - l.px(margin) - d.buttonsWidth()
	row := win32.Box{X: l.px(margin), Y: top + l.px(gap), Width: max(0, x-l.px(margin+gap)), Height: d.buttonHeight()}
	d.keys.Move(row)
	for i, button := range d.buttons {
		row.X, row.Width = x, d.buttonWidth(d.form.Buttons[i].Label)
		button.Move(row)
		x += row.Width + l.px(smallGap)
	}
}

func (d *dialog) buttonsWidth() int {
	width := -d.look.px(smallGap)
	for _, button := range d.form.Buttons {
		width += d.buttonWidth(button.Label) + d.look.px(smallGap)
	}
	return width
}

// withFrame adds the title bar and borders to a size.
func (d *dialog) withFrame(width, height int) (int, int) {
	r := windows.Rect{Right: int32(width), Bottom: int32(height)}
	adjustWindowRectForDPI.Call(uintptr(unsafe.Pointer(&r)), frameStyle, 0, wsExAppWindow, uintptr(d.look.dpi))
	box := win32.BoxOf(r)
	return box.Width, box.Height
}

func (d *dialog) smallestSize() (width, height int) {
	width = max(d.look.px(leastWidth), d.buttonsWidth()+2*d.look.px(margin))
	n, few := d.needsAt(width), 2*d.look.textLine
	return d.withFrame(width, n.fixed+min(n.text, few)+min(n.options, few)+few)
}

// firstPlace fits the window to its content, a little above the middle of the screen.
func (d *dialog) firstPlace(area win32.Box) win32.Box {
	width := min(d.look.px(usualWidth), area.Width*9/10)
	n := d.needsAt(width)
	width, height := d.withFrame(width, n.fixed+n.text+n.options+n.reply)
	height = min(height, area.Height*9/10)
	return win32.Box{X: area.X + (area.Width-width)/2, Y: area.Y + (area.Height-height)*2/5, Width: width, Height: height}
}
