package winform

import (
	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
)

var (
	adjustWindowRectForDPI     = win32.User32.Func("AdjustWindowRectExForDpi")
	appendMenu                 = win32.User32.Func("AppendMenuW")
	createDialog               = win32.User32.Func("CreateDialogIndirectParamW")
	createPopupMenu            = win32.User32.Func("CreatePopupMenu")
	createWindow               = win32.User32.Func("CreateWindowExW")
	destroyMenu                = win32.User32.Func("DestroyMenu")
	destroyWindow              = win32.User32.Func("DestroyWindow")
	dispatchMessage            = win32.User32.Func("DispatchMessageW")
	drawText                   = win32.User32.Func("DrawTextW")
	getDC                      = win32.User32.Func("GetDC")
	getDPIForWindow            = win32.User32.Func("GetDpiForWindow")
	getFocus                   = win32.User32.Func("GetFocus")
	getKeyState                = win32.User32.Func("GetKeyState")
	getMessage                 = win32.User32.Func("GetMessageW")
	getScrollInfo              = win32.User32.Func("GetScrollInfo")
	getSysColor                = win32.User32.Func("GetSysColor")
	getSysColorBrush           = win32.User32.Func("GetSysColorBrush")
	getSystemMetricsForDPI     = win32.User32.Func("GetSystemMetricsForDpi")
	isDialogMessage            = win32.User32.Func("IsDialogMessageW")
	loadImage                  = win32.User32.Func("LoadImageW")
	createIconFromResource     = win32.User32.Func("CreateIconFromResourceEx")
	destroyIcon                = win32.User32.Func("DestroyIcon")
	redrawWindow               = win32.User32.Func("RedrawWindow")
	releaseDC                  = win32.User32.Func("ReleaseDC")
	setDialogDPIChangeBehavior = win32.User32.Func("SetDialogDpiChangeBehavior")
	setFocus                   = win32.User32.Func("SetFocus")
	setScrollInfo              = win32.User32.Func("SetScrollInfo")
	showScrollBar              = win32.User32.Func("ShowScrollBar")
	systemParametersForDPI     = win32.User32.Func("SystemParametersInfoForDpi")
	trackPopupMenu             = win32.User32.Func("TrackPopupMenu")
	translateMessage           = win32.User32.Func("TranslateMessage")

	createFont   = win32.GDI32.Func("CreateFontIndirectW")
	deleteObject = win32.GDI32.Func("DeleteObject")
	selectObject = win32.GDI32.Func("SelectObject")
	setBkColor   = win32.GDI32.Func("SetBkColor")
	setTextColor = win32.GDI32.Func("SetTextColor")

	initCommonControls = win32.Comctl32.Func("InitCommonControls")
)

// Messages.
const (
	wmSize           = 0x0005
	wmSetText        = 0x000C
	wmGetMinMaxInfo  = 0x0024
	wmSetFont        = 0x0030
	wmSetIcon        = 0x0080
	wmKeyDown        = 0x0100
	wmCommand        = 0x0111
	wmVScroll        = 0x0115
	wmCtlColorButton = 0x0135
	wmCtlColorDialog = 0x0136
	wmCtlColorStatic = 0x0138
	wmMouseWheel     = 0x020A
	wmDPIChanged     = 0x02E0
	wmTimeUp         = 0x8000 // the first of a program's own

	emSetSel       = 0x00B1
	emScrollCaret  = 0x00B7
	emReplaceSel   = 0x00C2
	emGetLineCount = 0x00BA
	emSetLimitText = 0x00C5
	emSetMargins   = 0x00D3
	bmGetCheck     = 0x00F0
	bmSetCheck     = 0x00F1
	stmSetIcon     = 0x0170

	bnClicked  = 0
	bnSetFocus = 6
	enChange   = 0x0300
)

// Styles.
const (
	wsTabStop      = 0x00010000
	wsMaximizeBox  = 0x00010000
	wsMinimizeBox  = 0x00020000
	wsThickFrame   = 0x00040000
	wsSysMenu      = 0x00080000
	wsVScroll      = 0x00200000
	wsCaption      = 0x00C00000
	wsClipChildren = 0x02000000
	wsClipSiblings = 0x04000000
	wsVisible      = 0x10000000
	wsChild        = 0x40000000

	wsExClientEdge    = 0x00000200
	wsExControlParent = 0x00010000
	wsExAppWindow     = 0x00040000

	dsControl = 0x0400

	esMultiline   = 0x0004
	esAutoVScroll = 0x0040
	esReadOnly    = 0x0800
	esWantReturn  = 0x1000

	bsDefPushButton = 0x0001
	bsAutoCheckBox  = 0x0003
	bsTop           = 0x0400
	bsMultiline     = 0x2000
	bsNotify        = 0x4000

	ssIcon            = 0x0003
	ssRealSizeControl = 0x0040
	ssNoPrefix        = 0x0080
	ssCenterImage     = 0x0200
	ssEditControl     = 0x2000
	ssEndEllipsis     = 0x4000
)

// System colours, so that high-contrast themes apply.
const (
	colorWindow     = 5
	colorWindowText = 8
	colorHighlight  = 13
	colorButtonFace = 15
	colorGrayText   = 17
)

const (
	sbVert      = 1
	smCXVScroll = 2
	smCXSmIcon  = 49

	vkTab     = 0x09
	vkReturn  = 0x0D
	vkControl = 0x11
	vkAlt     = 0x12
)

// message is MSG.
type message struct {
	window         win32.Window
	id             uint32
	wParam, lParam uintptr
	_              [4]uint32
}

// dialogTemplate is a DLGTEMPLATE with no menu, class, title or controls.
type dialogTemplate struct {
	style, extendedStyle uint32
	controls             uint16
	x, y, width, height  int16
	_                    [3]uint16
}

// logFont is LOGFONTW.
type logFont struct {
	height int32
	_      [3]int32
	weight int32
	_      [8]byte
	_      [32]uint16
}

// nonClientMetrics is NONCLIENTMETRICSW.
type nonClientMetrics struct {
	size        uint32
	_           [5]int32
	_           logFont
	_           [2]int32
	_           logFont
	_           [2]int32
	_, _        logFont
	messageFont logFont
	_           int32
}

// scrollInfo is SCROLLINFO.
type scrollInfo struct {
	size, mask      uint32
	lowest, highest int32
	page            uint32
	position, thumb int32
}

// minMaxInfo is MINMAXINFO.
type minMaxInfo struct {
	_                   [6]int32
	minWidth, minHeight int32
	_                   [2]int32
}

func ownModule() uintptr {
	var module windows.Handle
	_ = windows.GetModuleHandleEx(0, nil, &module) // cannot fail for the running program
	return uintptr(module)
}
