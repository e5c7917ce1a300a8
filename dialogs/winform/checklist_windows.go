package winform

import (
	"unsafe"

	"traybridge/internal/win32"
)

// checkList scrolls a column of check boxes. A list view would cut a long label, where these wrap.
type checkList struct {
	window win32.Window
	boxes  []win32.Window
	// bottoms are the rows' lower edges, measured from the top of the column.
	bottoms []int
	offset  int
}

const (
	sifRange    = 0x01
	sifPage     = 0x02
	sifPosition = 0x04
	sifThumb    = 0x10
)

func (c *checkList) top(row int) int {
	if row == 0 {
		return 0
	}
	return c.bottoms[row-1]
}

func (c *checkList) height() int { return c.top(len(c.bottoms)) }

func (c *checkList) scrollTo(offset int) {
	page := c.window.Inside().Height
	c.offset = max(0, min(offset, c.height()-page))
	info := scrollInfo{mask: sifRange | sifPage | sifPosition, highest: int32(c.height() - 1), page: uint32(page), position: int32(c.offset)}
	info.size = uint32(unsafe.Sizeof(info))
	setScrollInfo.Call(uintptr(c.window), sbVert, uintptr(unsafe.Pointer(&info)), 1)
	width := c.window.Inside().Width
	for row, box := range c.boxes {
		box.Move(win32.Box{Y: c.top(row) - c.offset, Width: width, Height: c.bottoms[row] - c.top(row)})
	}
	repaint(c.window)
}

func (c *checkList) reveal(row int) {
	if offset := min(c.top(row), max(c.offset, c.bottoms[row]-c.window.Inside().Height)); offset != c.offset {
		c.scrollTo(offset)
	}
}

func (c *checkList) scrollBar(request uint16, line int) {
	const lineUp, lineDown, pageUp, pageDown, dragged, top, bottom = 0, 1, 2, 3, 5, 6, 7
	switch request {
	case lineUp:
		c.scrollTo(c.offset - line)
	case lineDown:
		c.scrollTo(c.offset + line)
	case pageUp:
		c.scrollTo(c.offset - c.window.Inside().Height)
	case pageDown:
		c.scrollTo(c.offset + c.window.Inside().Height)
	case top:
		c.scrollTo(0)
	case bottom:
		c.scrollTo(c.height())
	case dragged:
		info := scrollInfo{mask: sifThumb}
		info.size = uint32(unsafe.Sizeof(info))
		getScrollInfo.Call(uintptr(c.window), sbVert, uintptr(unsafe.Pointer(&info)))
		c.scrollTo(int(info.thumb))
	}
}
