// Package icons holds traybridge's icon and reads the user's own. The PNG files
// are renderings of the SVG files beside them.
package icons

import (
	"bytes"
	_ "embed" // the icons
	"image"
	"image/draw"
	"image/png"
)

// Size is the side, in pixels, of the icon in the tray, dialogs and notifications.
const Size = 64

var (
	//go:embed traybridge.svg
	vector []byte
	//go:embed traybridge-64.png
	small []byte
	// badges is a row of squares: 1 to 9, then "9+".
	//go:embed badges.png
	badges []byte
)

// SVG returns the scalable icon. Callers must not change it.
func SVG() []byte { return vector }

// Default returns the icon at Size.
func Default() image.Image { return decode(small) }

// Encode returns an icon as a PNG file.
func Encode(icon image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, icon) // fails for an empty image only
	return file.Bytes()
}

// WithCount returns an icon of Size with a badge in its corner, unless count is 0.
func WithCount(icon image.Image, count int) image.Image {
	if count <= 0 {
		return icon
	}
	row := decode(badges)
	side := row.Bounds().Dy()
	marked := image.NewNRGBA(icon.Bounds())
	draw.Draw(marked, marked.Rect, icon, image.Point{}, draw.Src)
	badge := image.Pt(min(count*side, row.Bounds().Dx())-side, 0)
	draw.Draw(marked, image.Rect(Size-side, Size-side, Size, Size), row, badge, draw.Over)
	return marked
}

func decode(embedded []byte) image.Image {
	icon, err := png.Decode(bytes.NewReader(embedded))
	if err != nil {
		panic(err)
	}
	return icon
}
