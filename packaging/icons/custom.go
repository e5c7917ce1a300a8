package icons

import (
	"crypto/sha256"
	"fmt"
	"image"
	_ "image/gif"  // custom icons
	_ "image/jpeg" // custom icons
	"io"
	"os"
	"path/filepath"

	_ "github.com/sergeymakinen/go-ico" // custom icons
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // custom icons

	"traybridge/internal/i18n"
	"traybridge/internal/tidy"
)

const maxSide = 4096

// Load returns the picture at path as an icon of Size. For an empty path, and
// beside any error, it returns the default icon.
func Load(path string) (image.Image, error) {
	if path == "" {
		return Default(), nil
	}
	defer tidy.Soon() // the picture may be a photograph
	picture, err := read(path)
	if err != nil {
		return Default(), i18n.NewError("icon.unusable", "path", path, "cause", err)
	}
	return Fit(picture, Size), nil
}

func read(path string) (image.Image, error) {
	// Opening a pipe would block.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, i18n.NewError("icon.not_a_file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, err
	}
	if min(header.Width, header.Height) < 1 || max(header.Width, header.Height) > maxSide {
		return nil, i18n.NewError("icon.size", "width", header.Width, "height", header.Height, "limit", maxSide)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(file)
	return picture, err
}

// Fit centres a picture in a transparent square.
func Fit(picture image.Image, size int) image.Image {
	from := picture.Bounds()
	longer := max(from.Dx(), from.Dy())
	width, height := max(1, from.Dx()*size/longer), max(1, from.Dy()*size/longer)
	square := image.NewNRGBA(image.Rect(0, 0, size, size))
	to := image.Rect(0, 0, width, height).Add(image.Pt((size-width)/2, (size-height)/2))
	draw.CatmullRom.Scale(square, to, picture, from, draw.Src, nil)
	return square
}

// Folder keeps icons as PNG files, for programs that take an icon by its path.
type Folder string

// File returns a copy of what Load gives for custom, or "" if none can be written.
func (f Folder) File(custom string) string {
	version := small
	if info, err := os.Stat(custom); err == nil {
		version = fmt.Append(nil, custom, info.Size(), info.ModTime().UnixNano())
	}
	sum := sha256.Sum256(version)
	path := filepath.Join(string(f), fmt.Sprintf("%x.png", sum[:8]))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	data := small
	if custom != "" {
		icon, _ := Load(custom) // the tray reports an unusable one
		data = Encode(icon)
	}
	// files.Replace would sync, which a pop-up should not wait for.
	if os.MkdirAll(string(f), 0o700) != nil || os.WriteFile(path, data, 0o600) != nil {
		_ = os.Remove(path)
		return ""
	}
	return path
}
