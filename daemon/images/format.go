package images

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	_ "image/gif" // registers the decoder
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/image/bmp"
	_ "golang.org/x/image/webp" // registers the decoder

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// sniffBytes is enough for sniff.
const sniffBytes = 32

// longestSide is JPEG's own limit. Scaling takes memory for each row and column, whatever the area.
const longestSide = 65_535

// extensions lists the file name endings of each format, the usual one first.
var extensions = map[string][]string{
	"png": {".png"}, "jpeg": {".jpg", ".jpeg"}, "gif": {".gif"}, "bmp": {".bmp"}, "webp": {".webp"},
}

// sniff names the format that a file starts with, or returns "".
func sniff(head []byte) string {
	at := func(offset int, magic string) bool {
		return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(magic))
	}
	switch {
	case at(0, "\x89PNG\r\n\x1a\n"):
		return "png"
	case at(0, "\xff\xd8\xff"):
		return "jpeg"
	case at(0, "GIF87a"), at(0, "GIF89a"):
		return "gif"
	case at(0, "BM") && at(6, "\x00\x00\x00\x00"):
		return "bmp"
	case at(0, "RIFF") && at(8, "WEBPVP8"):
		return "webp"
	}
	return ""
}

func namedAsImage(name string) bool {
	for _, endings := range extensions {
		if slices.Contains(endings, strings.ToLower(filepath.Ext(name))) {
			return true
		}
	}
	return false
}

// withExtension makes a name tell the truth about its format.
func withExtension(name, format string) string {
	ending := filepath.Ext(name)
	if slices.Contains(extensions[format], strings.ToLower(ending)) {
		return name
	}
	if namedAsImage(name) {
		name = strings.TrimSuffix(name, ending)
	}
	return name + extensions[format][0]
}

// errUndecodable marks a sound image of a kind that Go cannot decode. It goes as a plain file.
var errUndecodable = errors.New("unsupported variant of an image format")

func decodeError(name string, err error) error {
	_, oddJPEG := errors.AsType[jpeg.UnsupportedError](err)
	if oddJPEG || errors.Is(err, bmp.ErrUnsupported) {
		return errUndecodable
	}
	return i18n.NewError("images.corrupt", "name", name, "cause", err)
}

// measure reads only the header, so that a huge picture is refused before it takes any memory.
func measure(name string, r io.Reader) (image.Config, string, error) {
	size, format, err := image.DecodeConfig(r)
	switch {
	case err != nil:
		return size, format, decodeError(name, err)
	case size.Width <= 0 || size.Height <= 0:
		return size, format, i18n.NewError("images.empty", "name", name)
	case int64(size.Width)*int64(size.Height) > question.MaxImagePixels, max(size.Width, size.Height) > longestSide:
		return size, format, i18n.NewError("images.too_many_pixels", "name", name, "width", size.Width, "height", size.Height)
	}
	return size, format, nil
}

func animatedWebP(head []byte) bool {
	const flagsAt, animationFlag = 20, 2
	return len(head) > flagsAt && string(head[8:16]) == "WEBPVP8X" && head[flagsAt]&animationFlag != 0
}

// decode checks the limits, then decodes.
func decode(name string, file io.ReadSeeker) (picture image.Image, format string, err error) {
	defer func() {
		// A decoder's slip on a damaged file must not take the daemon, and the typed text, with it.
		if slip := recover(); slip != nil {
			err = i18n.NewError("images.corrupt", "name", name, "cause", slip)
		}
	}()
	buffered := bufio.NewReader(file)
	if head, _ := buffered.Peek(sniffBytes); animatedWebP(head) {
		return nil, "webp", errUndecodable
	}
	if _, format, err := measure(name, buffered); err != nil {
		return nil, format, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, "", err
	}
	picture, format, err = image.Decode(bufio.NewReaderSize(file, 64<<10))
	if err != nil {
		return nil, format, decodeError(name, err)
	}
	if format == "webp" {
		widenRange(picture)
	}
	return picture, format, nil
}

// widenRange corrects lossy WebP, which x/image decodes in video's range (16 to 235)
// into a type that means JPEG's (0 to 255). Left so, white would be grey.
func widenRange(picture image.Image) {
	if translucent, is := picture.(*image.NYCbCrA); is {
		picture = &translucent.YCbCr
	}
	planes, lossy := picture.(*image.YCbCr)
	if !lossy {
		return
	}
	widen := func(plane []byte, from, to, span int) {
		for i, value := range plane {
			plane[i] = uint8(min(max(to+(int(value)-from)*255/span, 0), 255))
		}
	}
	widen(planes.Y, 16, 0, 219)
	widen(planes.Cb, 128, 128, 224)
	widen(planes.Cr, 128, 128, 224)
}

// withPixels runs work that holds a decoded image, alone, and gives its memory back.
func (l *Library) withPixels(work func() error) error {
	l.decoding.Lock()
	defer func() {
		go func() {
			defer l.decoding.Unlock()
			debug.FreeOSMemory()
		}()
	}()
	return work()
}

// encodeCopy writes a saved copy. Go's encoders write pixels only, so no metadata survives.
func encodeCopy(w io.Writer, picture image.Image, format string) error {
	switch format {
	case "jpeg":
		return jpeg.Encode(w, picture, &jpeg.Options{Quality: 95})
	case "gif":
		return encodeGIF(w, picture)
	default:
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
	}
}

// requireImage refuses anything else after its first bytes, and returns all of the content.
func requireImage(name string, content io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(content)
	isImage, err := triage(name, buffered)
	if err == nil && !isImage {
		err = i18n.NewError("images.not_an_image", "name", name)
	}
	return buffered, err
}

// checkHeader is for images that only a browser will decode.
func checkHeader(path, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, _, err = measure(name, bufio.NewReader(file)); errors.Is(err, errUndecodable) {
		return i18n.NewError("images.not_an_image", "name", name)
	}
	return err
}
