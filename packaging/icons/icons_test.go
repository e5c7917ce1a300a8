package icons

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, path string, data []byte) string {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func plain(width, height int, shade color.Color) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(shade), image.Point{}, draw.Src)
	return Encode(picture)
}

func TestACustomIconIsFittedAndFollowsItsFile(t *testing.T) {
	dir := t.TempDir()
	for i, shade := range []color.NRGBA{{R: 255, A: 255}, {G: 255, A: 255}} {
		custom := write(t, filepath.Join(dir, "wide.jpg"), plain(200+i*400, 100, shade))
		icon, err := Load(Folder(dir).File(custom))
		if err != nil || icon.Bounds().Dx() != Size || icon.At(32, 32) != shade || icon.At(32, 2) != (color.NRGBA{}) {
			t.Errorf("%v, with %v in the middle", err, icon.At(32, 32))
		}
	}
}

func TestAnUnusableIconIsNamedAndTheDefaultStays(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{
		dir, filepath.Join(dir, "missing.png"), write(t, filepath.Join(dir, "empty.png"), nil),
		write(t, filepath.Join(dir, "cut.png"), small[:100]), write(t, filepath.Join(dir, "huge.png"), plain(5000, 1, color.White)),
	} {
		if icon, err := Load(path); err == nil || !strings.Contains(err.Error(), path) || icon.At(32, 10) != Default().At(32, 10) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestBadgesDifferUpToTen(t *testing.T) {
	seen := map[string]bool{}
	for count := range 13 {
		seen[string(Encode(WithCount(Default(), count)))] = true
	}
	if len(seen) != 11 {
		t.Errorf("%d different icons, want none, 1 to 9, and more", len(seen))
	}
}
