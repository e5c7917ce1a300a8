package images

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"math/rand/v2"
	"reflect"
	"testing"

	"golang.org/x/image/draw"

	"traybridge/internal/question"
	"traybridge/internal/testimage"
)

func wireBytes(t *testing.T, blocks []question.Image) (bytes int) {
	for _, block := range blocks {
		encoded, err := json.Marshal(map[string]any{"type": "image", "mimeType": block.MIME, "data": block.Data})
		must(t, err)
		bytes += len(encoded) + len(",")
	}
	return bytes
}

func TestTheBudgetIsSharedAndNeverExceeded(t *testing.T) {
	l, screenshot := newLibrary(t), testimage.PNG(t, testimage.Editor(t, 800, 450))
	var attachments []question.Attachment
	for range 3 {
		attachments = append(attachments, attach(t, l, "editor.png", screenshot))
	}
	attachments = append(attachments, attach(t, l, "icon.png", redPNG(t)))
	best, _ := l.Blocks(attachments, inline, 10_000_000)
	roomy, shared := wireBytes(t, best), false
	for budget := roomy + 1000; budget > -10_000; budget -= roomy / 40 {
		blocks, pathsOnly := l.Blocks(attachments, inline, budget)
		if size := wireBytes(t, blocks); size > max(budget, 0) || len(blocks)+pathsOnly != len(attachments) {
			t.Fatalf("budget %d: %d bytes, %d blocks, %d paths", budget, size, len(blocks), pathsOnly)
		}
		shared = shared || budget < roomy/3 && pathsOnly == 0
		for _, block := range blocks {
			size, _, err := image.DecodeConfig(bytes.NewReader(block.Data))
			if err != nil || size.Width != 40 && size.Width < 600 {
				t.Fatalf("budget %d: an illegible block, %d wide (%v)", budget, size.Width, err)
			}
		}
	}
	if !shared {
		t.Error("images were dropped where smaller forms would have fitted")
	}
	if blocks, pathsOnly := l.Blocks(attachments, inline, 2000); len(blocks) != 1 || pathsOnly != 3 {
		t.Errorf("the small last image should still go: %d blocks, %d paths", len(blocks), pathsOnly)
	}
}

func TestATallPageGoesAsAPathAndAWideScreenIsScaled(t *testing.T) {
	l := newLibrary(t)
	tall := attach(t, l, "page.png", testimage.PNG(t, testimage.Flat(120, 9000, white)))
	if blocks, pathsOnly := l.Blocks([]question.Attachment{tall}, inline, usualBudget); len(blocks) != 0 || pathsOnly != 1 {
		t.Errorf("%d blocks, %d paths", len(blocks), pathsOnly)
	}
	wide := attach(t, l, "wide.png", testimage.PNG(t, testimage.Flat(4000, 100, blue)))
	if block := onlyBlock(t, l, wide); block.Bounds().Size() != image.Pt(2000, 50) || testimage.Count(block, blue, 0) != 2000*50 {
		t.Errorf("got %v", block.Bounds())
	}
}

func TestATargetSizeIsMet(t *testing.T) {
	for name, picture := range map[string]image.Image{"text": testimage.Editor(t, 800, 450), "noise": testimage.Noise(400, 300)} {
		l, data := newLibrary(t), testimage.PNG(t, picture)
		for _, target := range []int{30, 50} {
			blocks, _ := l.Blocks([]question.Attachment{attach(t, l, name, data)}, Delivery{true, target}, usualBudget)
			if len(blocks) != 1 || len(blocks[0].Data) > target*1000 || len(blocks[0].Data) < target*300 {
				t.Errorf("%s at %d KB: %d blocks of %d bytes", name, target, len(blocks), wireBytes(t, blocks))
			}
		}
	}
}

func TestCollectingAgainGivesTheSameImages(t *testing.T) {
	l := newLibrary(t)
	attachments := []question.Attachment{attach(t, l, "a.png", testimage.PNG(t, testimage.Noise(300, 300)))}
	first, _ := l.Blocks(attachments, Delivery{true, 30}, usualBudget)
	restarted := New(l.dir, &book{})
	if again, _ := restarted.Blocks(attachments, Delivery{}, usualBudget); len(first) != 1 || !reflect.DeepEqual(first, again) {
		t.Error("a restart and new settings changed an answer's images")
	}
	if blocks, pathsOnly := l.Blocks([]question.Attachment{attach(t, l, "b.png", redPNG(t))}, Delivery{}, usualBudget); len(blocks)+pathsOnly > 0 {
		t.Errorf("paths only by choice: %d blocks, %d said not to fit", len(blocks), pathsOnly)
	}
}

func TestShrinkAgreesWithTheReferenceFilter(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		source := testimage.Noise(1+random.IntN(120), 1+random.IntN(120))
		for i := range source.Pix {
			if i%4 != 3 {
				source.Pix[i] = 64 + source.Pix[i]/2 // no overshoot, which the two clip at different stages
			}
		}
		got := shrink(source, 1+random.IntN(130))
		want := image.NewRGBA(got.Rect)
		draw.CatmullRom.Scale(want, want.Rect, source, source.Rect, draw.Src, nil)
		for i := range got.Pix {
			if gap := int(got.Pix[i]) - int(want.Pix[i]); gap < -2 || gap > 2 {
				t.Fatalf("%v to %v: byte %d is %d, want %d", source.Rect, got.Rect, i, got.Pix[i], want.Pix[i])
			}
		}
	}
}

func TestTheCoarsestPaletteKeepsRareMarksAndFlatAreas(t *testing.T) {
	picture, panel := testimage.Editor(t, 640, 360), color.RGBA{38, 38, 46, 255}
	testimage.Fill(picture, image.Rect(10, 10, 14, 11), red)
	paletted := quantise(picture, 32)
	if !testimage.Near(paletted.At(11, 10), red, 0) || paletted.At(639, 0) != panel {
		t.Errorf("the mark is %v and the panel %v", paletted.At(11, 10), paletted.At(639, 0))
	}
}
