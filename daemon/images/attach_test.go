package images

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"traybridge/internal/question"
	"traybridge/internal/testimage"
)

func samples(t *testing.T) map[string][]byte {
	picture := testimage.Flat(40, 30, red)
	var asGIF, asBMP bytes.Buffer
	must(t, gif.Encode(&asGIF, picture, nil))
	must(t, bmp.Encode(&asBMP, picture))
	return map[string][]byte{
		"png": redPNG(t), "jpeg": testimage.JPEG(t, picture), "gif": asGIF.Bytes(), "bmp": asBMP.Bytes(),
		"lossless webp": readFile(t, "testdata/lossless.webp"), "lossy webp": readFile(t, "testdata/lossy.webp"),
	}
}

func TestImagesAreTypedByTheirBytes(t *testing.T) {
	savedAs := map[string]string{"png": ".png", "jpeg": ".jpg", "gif": ".gif", "bmp": ".png", "lossless webp": ".png", "lossy webp": ".jpg"}
	for format, data := range samples(t) {
		l := newLibrary(t)
		attachment := attach(t, l, "shot.png", data)
		if attachment.Name != "shot"+savedAs[format] || attachment.Width != 40 || attachment.Height != 30 {
			t.Errorf("%s: %+v", format, attachment)
		}
		copied, _ := testimage.Decode(t, readFile(t, attachment.Path))
		for _, picture := range []image.Image{copied, onlyBlock(t, l, attachment)} {
			if got := picture.At(20, 15); !testimage.Near(got, red, 6) {
				t.Errorf("%s: red became %v", format, got)
			}
		}
	}
}

func chunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body...), crc32.ChecksumIEEE(body))
}

const pngHeaderBytes = 33

// claiming is a PNG's header with no pixels after it.
func claiming(width, height uint32) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return append([]byte("\x89PNG\r\n\x1a\n"), chunk("IHDR", append(size, 8, 6, 0, 0, 0))...)
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestBadImagesAreRefusedByNameAndLeaveNothing(t *testing.T) {
	noise := testimage.PNG(t, testimage.Noise(50, 50))
	for _, c := range []struct {
		content io.Reader
		key     string
	}{
		{strings.NewReader(""), "images.empty"},
		{strings.NewReader("<html>Not found</html>"), "images.not_an_image"},
		{bytes.NewReader(noise[:len(noise)/2]), "images.corrupt"},
		{bytes.NewReader(noise[:12]), "images.corrupt"},
		{bytes.NewReader(claiming(7072, 7072)), "images.too_many_pixels"},
		{bytes.NewReader(claiming(1, 40_000_000)), "images.too_many_pixels"},
		{io.MultiReader(bytes.NewReader(noise), zeros{}), "images.too_large"},
	} {
		l := newLibrary(t)
		_, err := l.Attach("bad one.PNG", c.content)
		wantError(t, err, c.key, "bad one.PNG")
		if left := filesUnder(l.dir); len(left) > 0 {
			t.Errorf("%s left %v", c.key, left)
		}
	}
}

func TestDamagedImagesNeverPanic(t *testing.T) {
	random, l := rand.New(rand.NewPCG(5, 5)), newLibrary(t)
	all := samples(t)
	all["exif"] = withEXIF(all["jpeg"], exif(binary.BigEndian, 6))
	for _, format := range slices.Sorted(maps.Keys(all)) {
		for range 12 {
			data := slices.Clone(all[format])
			data[12+random.IntN(len(data)-12)] ^= 1 << random.IntN(3)
			attachment, err := l.Attach("x.png", bytes.NewReader(data[:len(data)-random.IntN(4)]))
			if err != nil && !strings.Contains(err.Error(), "x.png") {
				t.Errorf("%s: the error does not name the file: %v", format, err)
			} else if attachment.Width > 0 {
				l.Blocks([]question.Attachment{attachment}, inline, usualBudget)
			}
		}
	}
}

func TestOtherFilesGoAsPaths(t *testing.T) {
	l, own := newLibrary(t), t.TempDir()
	for name, data := range map[string][]byte{
		"logo.svg": []byte("<svg/>"), "BMW.txt": []byte("BMW notes"), "moving.webp": readFile(t, "testdata/animated.webp"),
	} {
		copied := attach(t, l, name, data)
		if copied.Name != name || copied.Width != 0 || !bytes.Equal(readFile(t, copied.Path), data) {
			t.Errorf("copy: %+v", copied)
		}
		if blocks, pathsOnly := l.Blocks([]question.Attachment{copied}, inline, usualBudget); len(blocks)+pathsOnly > 0 {
			t.Errorf("%s counts as an image", name)
		}
	}
	for _, path := range []string{writeFile(t, filepath.Join(own, "build.log"), []byte("failed")), own} {
		named, err := l.AttachFile(path)
		must(t, err)
		must(t, l.Discard(named))
		if _, err := os.Stat(path); named.Path != path || err != nil {
			t.Errorf("%s became %s (%v)", path, named.Path, err)
		}
	}
	_, err := l.AttachFile(filepath.Join(own, "gone.png"))
	wantError(t, err, "images.missing", "gone.png")
}

func TestNamesStayInTheirFolder(t *testing.T) {
	l := newLibrary(t)
	for given, want := range map[string]string{
		"../../store.db": "store.db", `C:\Users\sam\a b.txt`: "a b.txt", "..": "file", "": "file", ".prepared": "_.prepared",
		"a\nb\u202e?.txt": "a_b__.txt", "报告 R&D.txt": "报告 R&D.txt", ".env": ".env",
		strings.Repeat("图", 200) + ".txt": strings.Repeat("图", 52) + ".txt",
	} {
		if got := attach(t, l, given, []byte("text")); got.Name != want || !l.owns(got.Path) {
			t.Errorf("%q became %q, want %q", given, got.Path, want)
		}
	}
}

func exif(order binary.AppendByteOrder, orientation uint16) []byte {
	data := []byte("MM")
	if order == binary.LittleEndian {
		data = []byte("II")
	}
	data = order.AppendUint16(order.AppendUint32(order.AppendUint16(data, 42), 8), 1)
	data = order.AppendUint32(order.AppendUint16(order.AppendUint16(data, 0x0112), 3), 1)
	return append(order.AppendUint16(data, orientation), make([]byte, 6)...)
}

func withEXIF(jpeg, tiff []byte) []byte {
	length := binary.BigEndian.AppendUint16(nil, uint16(2+len(exifMarker)+len(tiff)))
	return slices.Concat(jpeg[:2], []byte{0xff, 0xe1}, length, []byte(exifMarker), tiff, jpeg[2:])
}

func TestPicturesAreTurnedUpright(t *testing.T) {
	stored := testimage.Flat(64, 32, white)
	testimage.Fill(stored, image.Rect(0, 0, 16, 16), red)
	testimage.Fill(stored, image.Rect(48, 0, 64, 16), blue)
	// Where the stored top left (red) and top right (blue) belong, from the EXIF standard's table.
	topLeft, topRight, bottomLeft, bottomRight := image.Pt(0, 0), image.Pt(1, 0), image.Pt(0, 1), image.Pt(1, 1)
	corners := [][2]image.Point{
		1: {topLeft, topRight}, 2: {topRight, topLeft}, 3: {bottomRight, bottomLeft}, 4: {bottomLeft, bottomRight},
		5: {topLeft, bottomLeft}, 6: {topRight, bottomRight}, 7: {bottomRight, topRight}, 8: {bottomLeft, topLeft},
	}
	l, asPNG := newLibrary(t), testimage.PNG(t, stored)
	for value := uint16(1); value <= 8; value++ {
		for _, data := range [][]byte{
			withEXIF(testimage.JPEG(t, stored), exif(binary.BigEndian, value)),
			slices.Concat(asPNG[:pngHeaderBytes], chunk("eXIf", exif(binary.LittleEndian, value)), asPNG[pngHeaderBytes:]),
		} {
			attachment := attach(t, l, "photo", data)
			copied, _ := testimage.Decode(t, readFile(t, attachment.Path))
			for _, picture := range []image.Image{copied, onlyBlock(t, l, attachment)} {
				for i, want := range []color.Color{red, blue} {
					corner := corners[value][i]
					if got := picture.At(4+corner.X*(attachment.Width-8), 4+corner.Y*(attachment.Height-8)); !testimage.Near(got, want, 30) {
						t.Errorf("%s, orientation %d: %v at %v, want %v", attachment.Name, value, got, corner, want)
					}
				}
			}
		}
	}
}

func TestOrientationOfWebPAndOfBrokenEXIF(t *testing.T) {
	tiff := exif(binary.LittleEndian, 8)
	webp := slices.Concat(readFile(t, "testdata/lossy.webp"), []byte("EXIF"), binary.LittleEndian.AppendUint32(nil, uint32(len(tiff))), tiff)
	if got := orientation(bytes.NewReader(webp), "webp"); got != 8 {
		t.Errorf("WebP: %d", got)
	}
	random, plain := rand.New(rand.NewPCG(1, 1)), samples(t)["jpeg"]
	for range 2000 {
		broken := slices.Clone(tiff[:1+random.IntN(len(tiff))])
		broken[random.IntN(len(broken))] = byte(random.Uint32())
		if got := orientation(bytes.NewReader(withEXIF(plain, broken)), "jpeg"); got < 1 || got > 8 {
			t.Fatalf("%x gives %d", broken, got)
		}
	}
}

func TestTransparentDrawingsStayVisible(t *testing.T) {
	for _, ink := range []color.RGBA{white, {0, 0, 0, 255}} {
		l, logo := newLibrary(t), image.NewRGBA(image.Rect(0, 0, 100, 100))
		testimage.Fill(logo, image.Rect(40, 40, 60, 60), ink)
		block := onlyBlock(t, l, attach(t, l, "logo.png", testimage.PNG(t, logo)))
		if testimage.Near(block.At(5, 5), ink, 128) || !testimage.Near(block.At(50, 50), ink, 0) {
			t.Errorf("%v lies on %v", block.At(50, 50), block.At(5, 5))
		}
	}
}
