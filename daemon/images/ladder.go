package images

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
)

const (
	// maxSide is the most that every client and model accepts.
	maxSide = 2000
	// Text survives scaling by minTextScale, or by forcedTextScale on screens so
	// large that they must shrink to maxSide: their pixels are small to begin with.
	minTextScale    = 0.75
	forcedTextScale = 0.3
	minPhotoSide    = 800
	minSide         = 100
)

// kind is what a picture is like, which decides how it is best made small.
type kind string

const (
	graphic kind = "graphic" // a screenshot or diagram: few colours, sharp edges
	mixed   kind = "mixed"   // text may lie among photographs
	photo   kind = "photo"
)

// classify goes by how many pixels repeat their neighbour.
func classify(picture image.Image) kind {
	rows, height := newRowReader(picture), picture.Bounds().Dy()
	repeats, pixels := 0, 0
	for y := 0; y < height; y += max(1, height/101) {
		row := rows.read(y)
		for at := 4; at < len(row); at += 4 {
			pixels++
			if [4]byte(row[at-4:]) == [4]byte(row[at:]) {
				repeats++
			}
		}
	}
	_, fromCamera := picture.(*image.YCbCr)
	switch share := float64(repeats+1) / float64(pixels+1); {
	case share >= 0.65:
		return graphic
	case share < 0.15, fromCamera && share < 0.4:
		return photo
	}
	return mixed
}

// step is one way to encode a picture. With neither tolerance nor quality it is a lossless PNG.
type step struct {
	side      int
	tolerance int // of a PNG with a palette
	quality   int // of a JPEG
	legible   bool
}

func (s step) mime() string {
	if s.quality > 0 {
		return "image/jpeg"
	}
	return "image/png"
}

func (s step) fileName() string { return fmt.Sprintf("%d-t%d-q%d", s.side, s.tolerance, s.quality) }

// ladder lists the steps for a picture, best first. Colour is given up before
// size, because text lives on its pixels. The illegible steps, at the end, serve
// only a target size that the user chose.
func ladder(size image.Point, of kind) []step {
	longest := max(size.X, size.Y)
	side := min(longest, maxSide)
	floor := min(side, int(float64(longest)*minTextScale))
	switch {
	case of == photo:
		floor = min(side, minPhotoSide)
	case float64(side) < float64(longest)*forcedTextScale:
		floor = longest
	case side < longest:
		floor = min(side, max(longest/2, int(maxSide*minTextScale)))
	}
	var steps []step
	add := func(side, tolerance, quality int) {
		steps = append(steps, step{side, tolerance, quality, side >= floor})
	}
	const smallEnoughToTry = 250_000 // pixels
	if side == longest && (of == graphic || size.X*size.Y <= smallEnoughToTry) {
		add(side, 0, 0)
	}
	if of == graphic {
		add(side, 6, 0)
		add(side, 16, 0)
		add(side, 32, 0)
	} else {
		add(side, 0, 88)
		add(side, 0, 72)
	}
	add(side, 0, 50)
	for side > minSide {
		if next := side * 4 / 5; side > floor && next < floor {
			side = floor
		} else {
			side = next
		}
		if of == graphic {
			add(side, 32, 0)
		} else {
			add(side, 0, 60)
		}
	}
	return steps
}

// encode takes a picture that has the step's size already.
func (s step) encode(picture *image.RGBA) ([]byte, error) {
	var data bytes.Buffer
	var err error
	switch {
	case s.quality > 0:
		err = jpeg.Encode(&data, picture, &jpeg.Options{Quality: s.quality})
	case s.tolerance > 0:
		err = png.Encode(&data, quantise(picture, s.tolerance))
	default:
		err = png.Encode(&data, picture)
	}
	return data.Bytes(), err
}
