package winform

import (
	"bytes"
	"image/png"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
	"traybridge/packaging/icons"
)

// look is everything that depends on the monitor's scale.
type look struct {
	dpi                              int
	controlFont, textFont, titleFont uintptr
	icon, smallIcon                  uintptr
	// line and textLine are the heights of a line in controlFont and textFont.
	line, textLine int
}

// px converts a length at 100 % to pixels.
func (l *look) px(length int) int { return (length*l.dpi + 48) / 96 }

func (l *look) metric(index uintptr) int {
	return int(getSystemMetricsForDPI.Call(index, uintptr(l.dpi)))
}

func (l *look) release() {
	for _, font := range []uintptr{l.controlFont, l.textFont, l.titleFont} {
		deleteObject.Call(font)
	}
	destroyIcon.Call(l.icon)
	destroyIcon.Call(l.smallIcon)
}

// rescale derives the fonts from the user's own, so that the Text size setting applies.
func (d *dialog) rescale() {
	old := d.look
	defer old.release()
	l := &d.look
	l.dpi = int(getDPIForWindow.Call(uintptr(d.window)))

	const getNonClientMetrics, regular, semibold = 0x29, 400, 600
	var metrics nonClientMetrics
	metrics.size = uint32(unsafe.Sizeof(metrics))
	systemParametersForDPI.Call(getNonClientMetrics, uintptr(metrics.size), uintptr(unsafe.Pointer(&metrics)), 0, uintptr(l.dpi))
	font := func(twelfths, weight int32) uintptr {
		description := metrics.messageFont
		description.height, description.weight = (description.height*twelfths-6)/12, weight
		return createFont.Call(uintptr(unsafe.Pointer(&description)))
	}
	l.controlFont, l.textFont, l.titleFont = font(12, regular), font(14, regular), font(17, semibold)
	l.line, l.textLine = measure(l.controlFont, "Ag", unbounded).Height, measure(l.textFont, "Ag", unbounded).Height

	use := func(font uintptr, controls ...win32.Window) {
		for _, control := range controls {
			control.Send(wmSetFont, font, 0)
		}
	}
	use(l.titleFont, d.heading)
	use(l.textFont, d.text, d.reply)
	use(l.textFont, d.options.boxes...)
	use(l.controlFont, d.note, d.replyLabel, d.more, d.keys)
	use(l.controlFont, slices.Concat(d.quickReplies, d.buttons)...)
	const bothMargins = 3
	d.text.Send(emSetMargins, bothMargins, 0)
	d.reply.Send(emSetMargins, bothMargins, uintptr(l.px(6)<<16|l.px(6)))

	l.icon, l.smallIcon = loadIcon(d.form.Icon, l.px(iconSize)), loadIcon(d.form.Icon, l.metric(smCXSmIcon))
	d.icon.Send(stmSetIcon, l.icon, 0)
	d.window.Send(wmSetIcon, 0, l.smallIcon)
	d.window.Send(wmSetIcon, 1, l.icon)
}

// loadIcon reads a square PNG file. Without one it gives the program's own icon.
func loadIcon(path string, size int) uintptr {
	const imageIcon, formatVersion, programIcon = 1, 0x30000, 1
	side := uintptr(size)
	data, _ := os.ReadFile(path)
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return loadImage.Call(ownModule(), programIcon, imageIcon, side, side, 0)
	}
	data = icons.Encode(icons.Fit(picture, size)) // the system would scale it by dropping pixels
	return createIconFromResource.Call(uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), 1, formatVersion, side, side, 0)
}

// colour prepares the canvas of a control and returns the brush for its background.
func (d *dialog) colour(canvas uintptr, control win32.Window) uintptr {
	var ink, paper uintptr = colorWindowText, colorWindow
	switch {
	case control == d.footer, control == d.keys, slices.Contains(d.buttons, control):
		ink, paper = colorGrayText, colorButtonFace
	case control == d.note:
		ink = colorHighlight
	}
	setTextColor.Call(canvas, getSysColor.Call(ink))
	setBkColor.Call(canvas, getSysColor.Call(paper))
	return getSysColorBrush.Call(paper)
}

const unbounded = 1 << 20

// measure wraps text to a width as an edit box does.
func measure(font uintptr, text string, width int) win32.Box {
	if text == "" {
		return win32.Box{}
	}
	// More than this fills any screen, and measuring it would slow each resize.
	const enough = 16 << 10
	const wordBreak, expandTabs, measureOnly, noPrefix, likeEditBox = 0x10, 0x40, 0x400, 0x800, 0x2000
	canvas := getDC.Call(0)
	defer releaseDC.Call(0, canvas)
	defer selectObject.Call(canvas, selectObject.Call(canvas, font))
	bounds := windows.Rect{Right: int32(width)}
	drawText.Call(canvas, uintptr(unsafe.Pointer(win32.Text(text[:min(len(text), enough)]))), ^uintptr(0),
		uintptr(unsafe.Pointer(&bounds)), wordBreak|expandTabs|measureOnly|noPrefix|likeEditBox)
	return win32.BoxOf(bounds)
}

func repaint(window win32.Window) {
	const invalidate, erase, allChildren, frame = 0x01, 0x04, 0x80, 0x400
	redrawWindow.Call(uintptr(window), 0, 0, invalidate|erase|allChildren|frame)
}
