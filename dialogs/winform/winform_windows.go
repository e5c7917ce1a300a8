// Package winform shows a form as a Win32 dialog.
package winform

import (
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"traybridge/dialogs/form"
	"traybridge/internal/win32"
)

const frameStyle = wsCaption | wsSysMenu | wsThickFrame | wsMinimizeBox | wsMaximizeBox

// dialog lives on one thread, from Show to its outcome.
type dialog struct {
	form form.Form
	// edited is nil while the window is being built.
	edited func()
	window win32.Window
	look   look
	controls
	action form.Action
}

// Show returns when the window has closed. It reports the entry at the start,
// after each edit, and last with the action that closed the window.
func Show(f form.Form, report func(form.Entry, form.Action)) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	initCommonControls.Call()

	d := &dialog{form: f}
	area := win32.Foreground().WorkArea()
	var err error
	if d.window, err = newDialogWindow(0, frameStyle|wsClipChildren, wsExAppWindow); err != nil {
		return err
	}
	defer d.look.release()
	defer destroyWindow.Call(uintptr(d.window))
	// The window must be on its monitor before it can know its scale.
	d.window.Move(area)
	if err := d.createControls(); err != nil {
		return err
	}
	defer route(d.window, d.handle)()
	defer route(d.options.window, d.handleOptions)()
	d.rescale()
	d.window.Move(d.firstPlace(area))
	d.fillBoxes()
	d.layOut()

	// A program's first ShowWindow may obey its starter, who can ask for hidden windows.
	d.window.Show(windows.SW_SHOWNA)
	d.window.Show(windows.SW_SHOWNA)
	d.focusReply()
	d.window.Raise()
	d.rewindText() // activation enters the first box, as Tab would
	d.focusReply()

	report(d.entry(), "")
	d.edited = func() {
		d.form.Timeout = 0
		report(d.entry(), "")
	}
	if f.Timeout > 0 {
		defer time.AfterFunc(time.Duration(f.Timeout*float64(time.Second)), func() { d.window.Post(wmTimeUp, 0, 0) }).Stop()
	}
	d.pump()
	report(d.entry(), d.action)
	return nil
}

func newDialogWindow(parent win32.Window, style, extendedStyle uint32) (win32.Window, error) {
	template := &dialogTemplate{style: style, extendedStyle: extendedStyle}
	window, err := createDialog.Try(ownModule(), uintptr(unsafe.Pointer(template)), uintptr(parent), dialogProcedure(), 0)
	if err == nil && setDialogDPIChangeBehavior.Exists() {
		// The layout is ours, so the system must not scale it a second time.
		const disableAll = 1
		setDialogDPIChangeBehavior.Call(window, disableAll, disableAll)
	}
	return win32.Window(window), err
}

// handler returns zero to leave a message to the system.
type handler func(id, wParam, lParam uintptr) uintptr

var handlers sync.Map // win32.Window → handler

// Go never frees a callback, so all windows share one.
var dialogProcedure = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(window win32.Window, id uint32, wParam, lParam uintptr) uintptr {
		if handle, known := handlers.Load(window); known {
			return handle.(handler)(uintptr(id), wParam, lParam)
		}
		return 0
	})
})

func route(window win32.Window, handle handler) (stop func()) {
	handlers.Store(window, handle)
	return func() { handlers.Delete(window) }
}

func (d *dialog) pump() {
	m := new(message)
	for d.action == "" {
		switch {
		case int32(getMessage.Call(uintptr(unsafe.Pointer(m)), 0, 0, 0)) <= 0:
			return
		case d.shortcut(m):
		case isDialogMessage.Call(uintptr(d.window), uintptr(unsafe.Pointer(m))) == 0:
			translateMessage.Call(uintptr(unsafe.Pointer(m)))
			dispatchMessage.Call(uintptr(unsafe.Pointer(m)))
		}
		if m.id == wmKeyDown && m.wParam == vkTab {
			d.deselect()
		}
	}
}

// deselect undoes what Tab does to the box it enters: with all selected, the next key would replace the draft.
func (d *dialog) deselect() {
	switch win32.Window(getFocus.Call()) {
	case d.reply:
		d.focusReply()
	case d.text:
		d.rewindText()
	}
}

func (d *dialog) rewindText() {
	d.text.Send(emSetSel, 0, 0)
	d.text.Send(emScrollCaret, 0, 0)
}

func (d *dialog) shortcut(m *message) bool {
	// AltGr arrives as Ctrl with Alt, and types letters.
	if m.id != wmKeyDown || !held(vkControl) || held(vkAlt) {
		return false
	}
	switch {
	case m.wParam == vkReturn:
		d.close(d.form.Buttons[0].Action)
	case m.wParam == 'A' && (m.window == d.reply || m.window == d.text):
		m.window.Send(emSetSel, 0, ^uintptr(0))
	default:
		return false
	}
	return true
}

func held(key uintptr) bool { return int16(getKeyState.Call(key)) < 0 }

func (d *dialog) close(action form.Action) {
	if d.action == "" {
		d.action = action
		d.window.Post(0, 0, 0) // wakes pump, which a sent message does not
	}
}

func (d *dialog) handle(id, wParam, lParam uintptr) uintptr {
	switch id {
	case wmCommand:
		d.command(int(uint16(wParam)), uint16(wParam>>16))
	case wmTimeUp:
		if d.form.Timeout > 0 {
			d.close(form.TimedOut)
		}
	case wmSize:
		d.layOut()
	case wmDPIChanged:
		d.rescale()
		d.window.Move(win32.BoxOf(*win32.Pointer[windows.Rect](lParam)))
		d.layOut()
	case wmGetMinMaxInfo:
		width, height := d.smallestSize()
		limits := win32.Pointer[minMaxInfo](lParam)
		limits.minWidth, limits.minHeight = int32(width), int32(height)
	case wmCtlColorDialog, wmCtlColorStatic, wmCtlColorButton:
		return d.colour(wParam, win32.Window(lParam))
	default:
		return 0
	}
	return 1
}

func (d *dialog) handleOptions(id, wParam, lParam uintptr) uintptr {
	switch id {
	case wmCommand, wmCtlColorDialog, wmCtlColorStatic, wmCtlColorButton:
		return d.handle(id, wParam, lParam)
	case wmVScroll:
		d.options.scrollBar(uint16(wParam), d.look.line)
	case wmMouseWheel:
		const notch, linesPerNotch = 120, 3
		d.options.scrollTo(d.options.offset - int(int16(wParam>>16))*linesPerNotch*d.look.line/notch)
	default:
		return 0
	}
	return 1
}

func (d *dialog) command(control int, event uint16) {
	switch {
	case control == idReply && event == enChange, control >= idFirstOption && event == bnClicked:
		if d.edited != nil {
			d.edited()
		}
	case control >= idFirstOption && event == bnSetFocus:
		d.options.reveal(control - idFirstOption)
	case event != bnClicked:
	case control == idCancel:
		d.close(form.Closed)
	case control == idDefault:
		d.close(d.form.Buttons[0].Action)
	case control == idMore:
		d.offerMoreQuickReplies()
	case control >= idFirstQuickReply:
		d.addToReply(d.form.QuickReplies[control-idFirstQuickReply].Text)
	case control >= idFirstButton:
		d.close(d.form.Buttons[control-idFirstButton].Action)
	}
}
