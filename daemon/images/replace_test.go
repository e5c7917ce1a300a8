package images

import (
	"bytes"
	"image"
	"image/gif"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"traybridge/internal/question"
	"traybridge/internal/testimage"
)

func withSecret() *image.RGBA {
	picture := testimage.Flat(400, 300, white)
	testimage.Fill(picture, image.Rect(100, 100, 300, 200), green)
	return picture
}

func wantNoSecret(t *testing.T, l *Library) {
	t.Helper()
	for _, path := range filesUnder(l.dir) {
		data := readFile(t, path)
		if picture, _, err := image.Decode(bytes.NewReader(data)); bytes.Contains(data, []byte("secret")) || err == nil && testimage.Count(picture, green, 60) > 0 {
			t.Errorf("%s still holds the secret", path)
		}
	}
}

func TestCoveredPixelsAreNowhereAndTheUsersFileIsUntouched(t *testing.T) {
	var asGIF bytes.Buffer
	must(t, gif.Encode(&asGIF, withSecret(), nil))
	covered := testimage.PNG(t, testimage.Flat(200, 100, blue))
	covered = slices.Concat(covered[:pngHeaderBytes], chunk("tEXt", []byte("Comment\x00secret")), covered[pngHeaderBytes:])
	for format, data := range map[string][]byte{
		"png": testimage.PNG(t, withSecret()), "gif": asGIF.Bytes(), "jpeg": withEXIF(testimage.JPEG(t, withSecret()), []byte("secret thumbnail")),
	} {
		l, own := newLibrary(t), writeFile(t, filepath.Join(t.TempDir(), "mine."+format), data)
		original, err := l.AttachFile(own)
		must(t, err)
		_, unlock := l.plan([]question.Attachment{original}, Delivery{true, 1}, usualBudget) // prepares more forms
		unlock()
		replaced, late, err := l.Replace(original.Path, bytes.NewReader(covered), true)
		must(t, err)
		if _, savedAs := testimage.Decode(t, readFile(t, replaced.Path)); late || replaced.Width != 200 || savedAs != format {
			t.Errorf("%s: saved as %s, %+v, late %v", format, savedAs, replaced, late)
		}
		if block := onlyBlock(t, l, original); !testimage.Near(block.At(100, 50), blue, 4) {
			t.Errorf("%s: a stale reference gives %v", format, block.At(100, 50))
		}
		wantNoSecret(t, l)
		_, _, err = l.Replace(own, bytes.NewReader(covered), true)
		if err == nil || !bytes.Equal(readFile(t, own), data) {
			t.Errorf("%s: the user's own file was not left alone (%v)", format, err)
		}
	}
}

func TestASendThatRacesTheSaveGetsTheCoveredPicture(t *testing.T) {
	l := newLibrary(t)
	original := attach(t, l, "shot.png", testimage.PNG(t, withSecret()))
	covered := testimage.PNG(t, testimage.Flat(400, 300, blue))
	body, upload := io.Pipe()
	go func() { _, _, _ = l.Replace(original.Path, body, true) }()
	_, err := upload.Write(covered[:10])
	must(t, err)
	sent := make(chan []question.Image)
	go func() {
		blocks, _ := l.Blocks([]question.Attachment{original}, inline, usualBudget)
		sent <- blocks
	}()
	wantNoSecret(t, l)
	_, _ = upload.Write(covered[10:])
	must(t, upload.Close())
	blocks := <-sent
	if len(blocks) != 1 {
		t.Fatalf("%d blocks", len(blocks))
	}
	if picture, _ := testimage.Decode(t, blocks[0].Data); testimage.Count(picture, blue, 0) != 400*300 {
		t.Error("the original was sent")
	}
	if _, late, _ := l.Replace(original.Path, bytes.NewReader(covered), true); !late {
		t.Error("a save after the picture has gone is not reported")
	}
}

func TestAFailedSaveKeepsTheOriginalOnlyIfNothingWasConcealed(t *testing.T) {
	l := newLibrary(t)
	original := attach(t, l, "shot.png", testimage.PNG(t, withSecret()))
	_, _, err := l.Replace(original.Path, strings.NewReader("cut short"), false)
	wantError(t, err, "images.corrupt", "shot.png")
	onlyBlock(t, l, original)

	_, _, err = l.Replace(original.Path, strings.NewReader("cut short"), true)
	wantError(t, err, "images.corrupt", "shot.png")
	wantNoSecret(t, l)
	_, _, err = l.Replace(original.Path, bytes.NewReader(redPNG(t)), true)
	must(t, err)
	onlyBlock(t, l, original)
}
