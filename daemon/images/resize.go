package images

import (
	"image"
	"image/draw"
	"math"
)

// rowReader gives any image as rows of premultiplied RGBA, without a second copy of it.
type rowReader struct {
	picture image.Image
	row     *image.RGBA
}

func newRowReader(picture image.Image) rowReader {
	return rowReader{picture, image.NewRGBA(image.Rect(0, 0, picture.Bounds().Dx(), 1))}
}

func (r rowReader) read(y int) []byte {
	draw.Draw(r.row, r.row.Rect, r.picture, r.picture.Bounds().Min.Add(image.Pt(0, y)), draw.Src)
	return r.row.Pix
}

// fitted returns size scaled down so that neither side exceeds side.
func fitted(size image.Point, side int) image.Point {
	longest := max(size.X, size.Y)
	if longest <= side {
		return size
	}
	return image.Pt(max(1, (size.X*side+longest/2)/longest), max(1, (size.Y*side+longest/2)/longest))
}

// The three channels of a pixel share one word, so that one multiplication weighs
// them all. A lane has room for 8 bits times a weight, and for the filter's overshoot.
const (
	laneBits   = 21
	weightBits = 11
	lanes      = 1 | 1<<laneBits | 1<<(2*laneBits)
	// laneBias keeps a lane positive under negative weights, and rounds.
	laneBias = lanes * (256<<weightBits + 1<<(weightBits-1))
)

func pack(r, g, b uint8) int64 { return int64(r) | int64(g)<<laneBits | int64(b)<<(2*laneBits) }

func unpack(sum int64) (r, g, b uint8) {
	sum += laneBias
	lane := func(shift int) uint8 {
		return uint8(min(max(sum>>(shift+weightBits)&(1<<(laneBits-weightBits)-1)-256, 0), 255))
	}
	return lane(0), lane(laneBits), lane(2 * laneBits)
}

// taps are the source pixels that make one target pixel.
type taps struct {
	first   int
	weights []int64
}

// catmullRom keeps the edges of letters sharp, which averaging does not.
func catmullRom(distance float64) float64 {
	switch d := math.Abs(distance); {
	case d < 1:
		return (1.5*d-2.5)*d*d + 1
	case d < 2:
		return ((-0.5*d+2.5)*d-4)*d + 2
	}
	return 0
}

func filter(from, to int) []taps {
	all, scale := make([]taps, to), float64(from)/float64(to)
	for i := range all {
		if from == to {
			all[i] = taps{i, []int64{1 << weightBits}}
			continue
		}
		centre := (float64(i)+0.5)*scale - 0.5
		first, last := max(0, int(math.Ceil(centre-2*scale))), min(from-1, int(centre+2*scale))
		total := 0.0
		for at := first; at <= last; at++ {
			total += catmullRom((float64(at) - centre) / scale)
		}
		// Rounding the running sum makes the weights add up exactly, so flat colours stay exact.
		weights, running, given := make([]int64, 0, last-first+1), 0.0, int64(0)
		for at := first; at <= last; at++ {
			running += catmullRom((float64(at)-centre)/scale) / total
			due := int64(math.Round(running * (1 << weightBits)))
			weights, given = append(weights, due-given), due
		}
		all[i] = taps{first, weights}
	}
	return all
}

// shrink returns an opaque copy that fits side. It streams rows through integer
// arithmetic: x/image/draw needs 140 MB and most of a second for a 4K screenshot.
func shrink(picture image.Image, side int) *image.RGBA {
	from := picture.Bounds().Size()
	to := fitted(from, side)
	across, down := filter(from.X, to.X), filter(from.Y, to.Y)
	rows, backdrop := newRowReader(picture), backdropFor(picture)
	narrowed := make([][]int64, min(from.Y, 4*from.Y/to.Y+2)) // a ring of the rows in reach
	source, sums := make([]int64, from.X), make([]int64, to.X)
	target, next := image.NewRGBA(image.Rectangle{Max: to}), 0
	for y, vertical := range down {
		for ; next < vertical.first+len(vertical.weights); next++ {
			flatten(source, rows.read(next), backdrop)
			slot := &narrowed[next%len(narrowed)]
			*slot = narrow((*slot)[:0], source, across)
		}
		clear(sums)
		for i, weight := range vertical.weights {
			for x, pixel := range narrowed[(vertical.first+i)%len(narrowed)][:len(sums)] {
				sums[x] += pixel * weight
			}
		}
		row := target.Pix[y*target.Stride:]
		for x, sum := range sums {
			pixel := row[4*x : 4*x+4]
			pixel[0], pixel[1], pixel[2] = unpack(sum)
			pixel[3] = 0xff
		}
	}
	return target
}

func flatten(packed []int64, row []byte, backdrop int) {
	for x := range packed {
		pixel := row[4*x : 4*x+4]
		packed[x] = pack(pixel[0], pixel[1], pixel[2])
		if pixel[3] != 0xff {
			packed[x] += lanes * int64(backdrop*(0xff-int(pixel[3]))/0xff)
		}
	}
}

func narrow(target, source []int64, across []taps) []int64 {
	for _, horizontal := range across {
		sum, pixels := int64(0), source[horizontal.first:][:len(horizontal.weights)]
		for i, weight := range horizontal.weights {
			sum += pixels[i] * weight
		}
		target = append(target, pack(unpack(sum)))
	}
	return target
}

// backdropFor picks the grey behind transparent pixels: white, unless that would hide a light drawing.
func backdropFor(picture image.Image) int {
	const samples = 97
	bounds, light, cover := picture.Bounds(), 0, 0
	for i := range samples * samples {
		r, g, b, a := picture.At(bounds.Min.X+i%samples*bounds.Dx()/samples, bounds.Min.Y+i/samples*bounds.Dy()/samples).RGBA()
		if a > 0x8000 {
			cover++
			if min(r, g, b) > a*7/8 {
				light++
			}
		}
	}
	// A window with a transparent shadow is mostly covered, and belongs on white.
	if cover < samples*samples/2 && light > cover*3/4 {
		return 0x30
	}
	return 0xff
}
