package desktop

import (
	"context"
	"image"
	"runtime"
	"unsafe"

	"traybridge/internal/win32"
)

var (
	getDC            = win32.User32.Func("GetDC")
	getSystemMetrics = win32.User32.Func("GetSystemMetrics")
	releaseDC        = win32.User32.Func("ReleaseDC")

	bitBlt             = win32.GDI32.Func("BitBlt")
	createCompatibleDC = win32.GDI32.Func("CreateCompatibleDC")
	createDIBSection   = win32.GDI32.Func("CreateDIBSection")
	deleteDC           = win32.GDI32.Func("DeleteDC")
	deleteObject       = win32.GDI32.Func("DeleteObject")
	gdiFlush           = win32.GDI32.Func("GdiFlush")
	selectObject       = win32.GDI32.Func("SelectObject")
)

// bitmapHeader is BITMAPINFOHEADER.
type bitmapHeader struct {
	size, width, height  int32
	planes, bitsPerPixel uint16
	_                    [6]uint32
}

// captureScreen takes all monitors. The manifest makes the pixels physical ones.
func captureScreen(context.Context) (image.Image, error) {
	runtime.LockOSThread() // a device context is released by the thread that got it
	defer runtime.UnlockOSThread()
	const virtualLeft, virtualTop, virtualWidth, virtualHeight = 76, 77, 78, 79
	width, height := getSystemMetrics.Call(virtualWidth), getSystemMetrics.Call(virtualHeight)

	screen, err := getDC.Try(0)
	if err != nil {
		return nil, err
	}
	defer releaseDC.Call(0, screen)
	header := bitmapHeader{width: int32(width), height: -int32(height), planes: 1, bitsPerPixel: 32} // top row first
	header.size = int32(unsafe.Sizeof(header))
	var pixels *byte
	bitmap, err := createDIBSection.Try(screen, uintptr(unsafe.Pointer(&header)), 0, uintptr(unsafe.Pointer(&pixels)), 0, 0)
	if err != nil {
		return nil, err
	}
	defer deleteObject.Call(bitmap)
	canvas, err := createCompatibleDC.Try(screen)
	if err != nil {
		return nil, err
	}
	defer deleteDC.Call(canvas)
	selectObject.Call(canvas, bitmap)

	const copySource, withLayeredWindows = 0x00CC0020, 0x40000000
	left, top := getSystemMetrics.Call(virtualLeft), getSystemMetrics.Call(virtualTop)
	if _, err := bitBlt.Try(canvas, 0, 0, width, height, screen, left, top, copySource|withLayeredWindows); err != nil {
		return nil, err
	}
	gdiFlush.Call()

	picture := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	bgrx := unsafe.Slice(pixels, len(picture.Pix))
	for i := 0; i < len(bgrx); i += 4 {
		picture.Pix[i], picture.Pix[i+1], picture.Pix[i+2], picture.Pix[i+3] = bgrx[i+2], bgrx[i+1], bgrx[i], 0xFF
	}
	return picture, nil
}
