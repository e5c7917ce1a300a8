// Package testimage draws the pictures that tests and benchmarks attach.
package testimage

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Flat is a picture of one colour.
func Flat(width, height int, colour color.Color) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	Fill(picture, picture.Rect, colour)
	return picture
}

// Fill paints a rectangle.
func Fill(picture draw.Image, area image.Rectangle, colour color.Color) {
	draw.Draw(picture, area, image.NewUniform(colour), image.Point{}, draw.Src)
}

// Noise is the picture that compresses worst.
func Noise(width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix) // never fails
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		picture.Pix[alpha] = 0xff
	}
	return picture
}

// Editor is a screenshot of two panes full of coloured code, 54 lines high.
func Editor(t testing.TB, width, height int) *image.RGBA {
	t.Helper()
	typeface, err := opentype.Parse(gomono.TTF)
	if err != nil {
		t.Fatal(err)
	}
	lineHeight := height / 54
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(lineHeight) * 0.7, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	picture := Flat(width, height, color.RGBA{30, 30, 36, 255})
	Fill(picture, image.Rect(width/2, 0, width, height), color.RGBA{38, 38, 46, 255})
	inks := []color.RGBA{{212, 212, 212, 255}, {86, 156, 214, 255}, {206, 145, 120, 255}, {106, 153, 85, 255}}
	words := []string{"func", "return", "err != nil", "queue.Answer(id)", `"not found"`, "0x1f8", "// reason", "{", "if"}
	random := rand.New(rand.NewPCG(1, 2))
	for line := range 2 * 54 {
		pen := font.Drawer{Dst: picture, Face: face, Dot: fixed.P(line/54*width/2+8, (line%54+1)*lineHeight-lineHeight/4)}
		pen.Src = image.NewUniform(color.Gray{130})
		pen.DrawString(fmt.Sprintf("%4d  ", line+1))
		for range random.IntN(12) {
			pen.Src = image.NewUniform(inks[random.IntN(len(inks))])
			pen.DrawString(words[random.IntN(len(words))] + " ")
		}
	}
	return picture
}

// PNG encodes quickly.
func PNG(t testing.TB, picture image.Image) []byte {
	t.Helper()
	var data bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// JPEG encodes at a camera's quality.
func JPEG(t testing.TB, picture image.Image) []byte {
	t.Helper()
	var data bytes.Buffer
	if err := jpeg.Encode(&data, picture, &jpeg.Options{Quality: 92}); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// Decode returns a picture and the name of its format.
func Decode(t testing.TB, data []byte) (image.Image, string) {
	t.Helper()
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture, format
}

// Near reports whether no channel of two colours differs by more than tolerance, out of 255.
func Near(a, b color.Color, tolerance int) bool {
	r1, g1, b1, _ := a.RGBA()
	r2, g2, b2, _ := b.RGBA()
	gap := func(x, y uint32) int { return int(max(x, y)-min(x, y)) >> 8 }
	return max(gap(r1, r2), gap(g1, g2), gap(b1, b2)) <= tolerance
}

// Count returns how many pixels are near a colour.
func Count(picture image.Image, colour color.Color, tolerance int) (count int) {
	bounds := picture.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if Near(picture.At(x, y), colour, tolerance) {
				count++
			}
		}
	}
	return count
}
