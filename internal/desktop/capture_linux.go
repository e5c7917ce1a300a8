package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/jezek/xgb/xproto"

	"traybridge/internal/i18n"
)

func captureScreen(ctx context.Context) (image.Image, error) {
	if onWayland() {
		bus, err := ConnectBus()
		if err != nil {
			return nil, i18n.NewError("images.no_portal", "cause", err)
		}
		defer bus.Close()
		return capturePortal(ctx, bus)
	}
	x := sharedX()
	if x == nil {
		return nil, i18n.NewError("images.no_screen")
	}
	return x.capture()
}

func (x *xServer) capture() (image.Image, error) {
	root := xproto.Drawable(x.screen.Root)
	// Asked afresh: monitors come and go while the connection lasts.
	geometry, err := xproto.GetGeometry(x.conn, root).Reply()
	if err != nil || geometry == nil {
		return nil, errors.Join(errXGone, err)
	}
	layout, err := rootLayout(xproto.Setup(x.conn), x.screen)
	if err != nil {
		return nil, err
	}
	const allPlanes = 0xffffffff
	reply, err := xproto.GetImage(x.conn, xproto.ImageFormatZPixmap, root, 0, 0, geometry.Width, geometry.Height, allPlanes).Reply()
	if err != nil || reply == nil {
		return nil, errors.Join(errXGone, err)
	}
	return layout.decode(reply.Data, int(geometry.Width), int(geometry.Height)), nil
}

var errXGone = errors.New("the X server sent no picture")

// pixelLayout is how an X server packs true colour: 16, 24 and 30 bits deep are all in use.
type pixelLayout struct {
	bytes     int
	bigEndian bool
	masks     [3]uint32 // red, green, blue
}

func rootLayout(setup *xproto.SetupInfo, screen *xproto.ScreenInfo) (pixelLayout, error) {
	layout := pixelLayout{bigEndian: setup.ImageByteOrder == xproto.ImageOrderMSBFirst}
	for _, format := range setup.PixmapFormats {
		if format.Depth == screen.RootDepth {
			layout.bytes = int(format.BitsPerPixel) / 8
		}
	}
	for _, depth := range screen.AllowedDepths {
		for _, visual := range depth.Visuals {
			if visual.VisualId == screen.RootVisual && visual.Class >= xproto.VisualClassTrueColor {
				layout.masks = [3]uint32{visual.RedMask, visual.GreenMask, visual.BlueMask}
				return layout, nil
			}
		}
	}
	return layout, fmt.Errorf("the screen is not in true colour (depth %d)", screen.RootDepth)
}

func (p pixelLayout) decode(data []byte, width, height int) *image.RGBA {
	var shifts [3]int
	var levels [3][]uint8
	for channel, mask := range p.masks {
		shifts[channel] = bits.TrailingZeros32(mask)
		top := mask >> shifts[channel]
		for level := range top + 1 {
			levels[channel] = append(levels[channel], uint8((level*0xff+top/2)/top))
		}
	}
	picture, stride := image.NewRGBA(image.Rect(0, 0, width, height)), len(data)/height
	for y := range height {
		source, target := data[y*stride:], picture.Pix[y*picture.Stride:]
		for x := range width {
			var value uint32
			for i, b := range source[x*p.bytes:][:p.bytes] {
				if p.bigEndian {
					value = value<<8 | uint32(b)
				} else {
					value |= uint32(b) << (8 * i)
				}
			}
			for channel, mask := range p.masks {
				target[4*x+channel] = levels[channel][value&mask>>shifts[channel]]
			}
			target[4*x+3] = 0xff
		}
	}
	return picture
}
