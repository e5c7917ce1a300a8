package harness

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Window is a top-level window.
type Window struct {
	ID      xproto.Window
	desktop *Desktop
}

// property is empty once the window has gone.
func (d *Desktop) property(window xproto.Window, name string) []byte {
	atom, err := xproto.InternAtom(d.X, false, uint16(len(name)), name).Reply()
	Must(d.T, err)
	reply, err := xproto.GetProperty(d.X, false, window, atom.Atom, xproto.AtomAny, 0, 1<<16).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

// Windows returns those whose title has a part, oldest first.
func (d *Desktop) Windows(part string) (found []Window) {
	for list := d.property(d.root, "_NET_CLIENT_LIST"); len(list) >= 4; list = list[4:] {
		window := Window{xproto.Window(xgb.Get32(list)), d}
		if title := window.Title(); title != "" && strings.Contains(title, part) {
			found = append(found, window)
		}
	}
	return found
}

// WaitWindow waits for a window whose title has a part, and returns the newest.
func (d *Desktop) WaitWindow(part string) Window {
	d.T.Helper()
	var found []Window
	Eventually(d.T, "a window called "+part, func() bool { found = d.Windows(part); return len(found) > 0 })
	return found[len(found)-1]
}

// Title is empty once the window has gone.
func (w Window) Title() string { return string(w.desktop.property(w.ID, "_NET_WM_NAME")) }

// WaitClosed returns once the window has gone.
func (w Window) WaitClosed() {
	w.desktop.T.Helper()
	Eventually(w.desktop.T, "a window to close", func() bool { return w.Title() == "" })
}

// Active reports whether the window has the keyboard.
func (w Window) Active() bool {
	active := w.desktop.property(w.desktop.root, "_NET_ACTIVE_WINDOW")
	return len(active) >= 4 && xproto.Window(xgb.Get32(active)) == w.ID
}

// PID is the window's process.
func (w Window) PID() int {
	if pid := w.desktop.property(w.ID, "_NET_WM_PID"); len(pid) >= 4 {
		return int(xgb.Get32(pid))
	}
	return 0
}

// CommandLine returns the program and arguments of the window's process.
func (w Window) CommandLine() []string {
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", w.PID()))
	Must(w.desktop.T, err)
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}

// Arguments returns CommandLine, an argument a line.
func (w Window) Arguments() string { return strings.Join(w.CommandLine(), "\n") + "\n" }

// Bounds is the window's place on the screen, without its frame.
func (w Window) Bounds() image.Rectangle {
	d := w.desktop
	size, err := xproto.GetGeometry(d.X, xproto.Drawable(w.ID)).Reply()
	Must(d.T, err)
	at, err := xproto.TranslateCoordinates(d.X, w.ID, d.root, 0, 0).Reply()
	Must(d.T, err)
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(at.DstX), int(at.DstY)))
}

// Painted reports whether the row of buttons at the window's foot has been drawn.
func (w Window) Painted() bool {
	bounds := w.Bounds()
	row, err := xproto.GetImage(w.desktop.X, xproto.ImageFormatZPixmap, xproto.Drawable(w.ID),
		0, int16(bounds.Dy()-25), uint16(bounds.Dx()), 1, 0xffffff).Reply()
	return err == nil && !bytes.Equal(row.Data[4:], row.Data[:len(row.Data)-4])
}
