package images

import (
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
)

// bucket stands for the colours that agree in the top six bits of each channel.
type bucket struct {
	colour color.RGBA // the majority's
	lead   int32
	count  int32
	index  uint8
}

func bucketOf(pixel []byte) int {
	return int(pixel[0]>>2)<<12 | int(pixel[1]>>2)<<6 | int(pixel[2]>>2)
}

// quantise maps an opaque picture to at most 256 colours, each pixel within about
// tolerance of its own. Bounding the error, where the usual quantisers minimise its
// average, keeps what is rare and matters: one red underline, a thin arrow. Large
// areas keep their exact colour, and there is no dithering to blur text.
func quantise(picture *image.RGBA, tolerance int) *image.Paletted {
	buckets := make([]bucket, 1<<18)
	var used []*bucket
	for at := 0; at < len(picture.Pix); at += 4 {
		pixel := picture.Pix[at : at+4]
		b, colour := &buckets[bucketOf(pixel)], color.RGBA{pixel[0], pixel[1], pixel[2], 0xff}
		if b.count++; b.count == 1 {
			used = append(used, b)
		}
		switch {
		case b.colour == colour:
			b.lead++
		case b.lead == 0:
			b.colour, b.lead = colour, 1
		default:
			b.lead--
		}
	}
	slices.SortStableFunc(used, func(a, b *bucket) int { return cmp.Compare(b.count, a.count) })
	largeArea := int32(max(len(picture.Pix)/4/1000, 64))
	colours := choosePalette(used, tolerance, largeArea)
	for _, b := range used {
		index, _ := nearest(colours, b.colour)
		b.index = uint8(index)
	}
	paletted := image.NewPaletted(picture.Rect, nil)
	for _, colour := range colours {
		paletted.Palette = append(paletted.Palette, colour)
	}
	for i := range paletted.Pix {
		paletted.Pix[i] = buckets[bucketOf(picture.Pix[4*i:4*i+4])].index
	}
	return paletted
}

func choosePalette(commonestFirst []*bucket, tolerance int, largeArea int32) []color.RGBA {
	const mostColours, mostAreas = 256, 64
	var colours []color.RGBA
	for _, b := range commonestFirst {
		// Smoothed edges scatter over a bucket's colours; only a flat area builds up a lead.
		isArea := b.lead >= largeArea && len(colours) < mostAreas
		if _, distance := nearest(colours, b.colour); !isArea && distance <= 3*tolerance*tolerance {
			continue
		}
		if len(colours) == mostColours {
			return choosePalette(commonestFirst, tolerance*5/4+1, largeArea)
		}
		colours = append(colours, b.colour)
	}
	return colours
}

func nearest(colours []color.RGBA, to color.RGBA) (index, squaredDistance int) {
	squaredDistance = 1 << 30
	for i, colour := range colours {
		r, g, b := int(colour.R)-int(to.R), int(colour.G)-int(to.G), int(colour.B)-int(to.B)
		if distance := r*r + g*g + b*b; distance < squaredDistance {
			index, squaredDistance = i, distance
		}
	}
	return index, squaredDistance
}

func encodeGIF(w io.Writer, picture image.Image) error {
	size := picture.Bounds().Size()
	return gif.Encode(w, quantise(shrink(picture, max(size.X, size.Y)), 0), nil)
}
