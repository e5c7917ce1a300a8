package images

import (
	"bytes"
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/testimage"
)

var (
	red    = color.RGBA{255, 0, 0, 255}
	green  = color.RGBA{0, 255, 0, 255}
	blue   = color.RGBA{0, 0, 255, 255}
	white  = color.RGBA{255, 255, 255, 255}
	inline = Delivery{Inline: true}
)

// book is a queue and its history, newest first.
type book []*question.Question

func (b *book) matching(open bool) (found []*question.Question) {
	for _, q := range *b {
		if q.Open() == open {
			found = append(found, q)
		}
	}
	return found
}

func (b *book) Open() []*question.Question { return b.matching(true) }

func (b *book) History(question.Search) (question.Page, error) {
	return question.Page{Questions: b.matching(false)}, nil
}

func newLibrary(t testing.TB) *Library { return New(t.TempDir(), &book{}) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func attach(t testing.TB, l *Library, name string, data []byte) question.Attachment {
	t.Helper()
	attachment, err := l.Attach(name, bytes.NewReader(data))
	must(t, err)
	return attachment
}

func redPNG(t testing.TB) []byte { return testimage.PNG(t, testimage.Flat(40, 30, red)) }

func writeFile(t testing.TB, path string, data []byte) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func filesUnder(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, found fs.DirEntry, err error) error {
		if err == nil && !found.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// onlyBlock returns what the agent sees of one attachment.
func onlyBlock(t testing.TB, l *Library, attachment question.Attachment) image.Image {
	t.Helper()
	blocks, pathsOnly := l.Blocks([]question.Attachment{attachment}, inline, usualBudget)
	if len(blocks) != 1 || pathsOnly != 0 {
		t.Fatalf("%d blocks and %d paths only, want one block", len(blocks), pathsOnly)
	}
	picture, format := testimage.Decode(t, blocks[0].Data)
	if blocks[0].MIME != "image/"+format || format != "png" && format != "jpeg" {
		t.Fatalf("a %s sent as %s", format, blocks[0].MIME)
	}
	return picture
}

func wantError(t testing.TB, err error, key, naming string) {
	t.Helper()
	if !i18n.HasKey(err, key) || !strings.Contains(err.Error(), naming) {
		t.Errorf("got %v, want %s naming %q", err, key, naming)
	}
}
