package images

import (
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Replace puts an annotated picture in the place of our copy. The path stays, so a
// draft or an answer that still names the original leads to the new pixels, and Blocks
// waits from the first byte to the last. With conceals, the original is deleted
// before anything else, so that not even a failed save can send it.
//
// late reports that the original had already gone to the agent.
func (l *Library) Replace(path string, content io.Reader, conceals bool) (attachment question.Attachment, late bool, err error) {
	folder, name, format := filepath.Dir(path), filepath.Base(path), savedFormat(path)
	if !l.owns(path) || format == "" {
		return attachment, false, i18n.NewError("images.gone")
	}
	defer l.folders.lock(folder)()
	defer l.changed.Fire()
	if original, err := l.load(path); err == nil {
		late = original.Sent != nil
	}
	forget := func() error {
		return errors.Join(os.RemoveAll(filepath.Join(folder, preparedFolder)), os.RemoveAll(path))
	}
	if conceals {
		if err := forget(); err != nil {
			return attachment, late, saveError(name, err)
		}
	}
	incoming := filepath.Join(folder, incomingFile)
	defer os.Remove(incoming)
	// A browser's PNG may well be larger than the original was.
	if err := receive(incoming, name, content, MaxFileBytes); err != nil {
		return attachment, late, saveError(name, err)
	}
	var size image.Point
	err = l.withPixels(func() error {
		picture, _, _, err := decodeUpright(incoming, name)
		if err != nil {
			return err
		}
		size = picture.Bounds().Size()
		if err = writeCopy(incoming, picture, format); err == nil {
			err = forget()
		}
		if err == nil {
			err = os.Rename(incoming, path)
		}
		if err != nil {
			return err
		}
		return l.prepare(path, picture)
	})
	if err == nil {
		attachment, err = describe(path, size)
	}
	if err != nil {
		return attachment, late, saveError(name, err)
	}
	return attachment, late, nil
}

// savedFormat goes by the name, which saveImage made true.
func savedFormat(path string) string {
	for _, format := range []string{"png", "jpeg", "gif"} {
		if slices.Contains(extensions[format], strings.ToLower(filepath.Ext(path))) {
			return format
		}
	}
	return ""
}
