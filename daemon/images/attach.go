package images

import (
	"bufio"
	"errors"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// MaxFileBytes bounds the saved copy of a file that is not an image.
const MaxFileBytes = 256 << 20

// incomingFile holds an upload until it has proved sound.
const incomingFile = ".incoming"

// AttachFile attaches the file at an absolute path. An image is copied; any other
// file, or a folder, is named where it is. An error names the file.
func (l *Library) AttachFile(path string) (question.Attachment, error) {
	name := filepath.Base(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return question.Attachment{Name: name, Path: path}, nil
	}
	file, size, err := openRegular(path)
	if err != nil {
		return question.Attachment{}, err
	}
	defer file.Close()
	content := bufio.NewReader(file)
	switch isImage, err := triage(name, content); {
	case err != nil:
		return question.Attachment{}, err
	case !isImage:
		return question.Attachment{Name: name, Path: path, Size: size}, nil
	case size > question.MaxImageBytes:
		return question.Attachment{}, tooLarge(name, question.MaxImageBytes)
	}
	return l.Attach(name, content)
}

// Attach saves a copy of r and, if it is an image, prepares it for the agent. An error names the file.
func (l *Library) Attach(name string, r io.Reader) (question.Attachment, error) {
	name = safeName(name)
	content := bufio.NewReader(r)
	isImage, err := triage(name, content)
	if err != nil {
		return question.Attachment{}, err
	}
	folder, err := l.newFolder()
	if err != nil {
		return question.Attachment{}, saveError(name, err)
	}
	defer l.folders.lock(folder)()
	attachment, err := l.save(folder, name, content, isImage)
	if err != nil {
		_ = os.RemoveAll(folder) // whatever stays is cleaned with the rest
		return question.Attachment{}, saveError(name, err)
	}
	l.changed.Fire()
	return attachment, nil
}

// triage tells images from other files by their bytes, and refuses what can be neither.
func triage(name string, content *bufio.Reader) (isImage bool, err error) {
	head, err := content.Peek(sniffBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return false, i18n.NewError("images.unreadable", "name", name, "cause", err)
	case len(head) == 0:
		return false, i18n.NewError("images.empty", "name", name)
	case sniff(head) == "" && namedAsImage(name):
		return false, i18n.NewError("images.not_an_image", "name", name)
	}
	return sniff(head) != "", nil
}

func (l *Library) save(folder, name string, content io.Reader, isImage bool) (question.Attachment, error) {
	incoming, limit := filepath.Join(folder, incomingFile), int64(MaxFileBytes)
	if isImage {
		limit = question.MaxImageBytes
	}
	if err := receive(incoming, name, content, limit); err != nil {
		return question.Attachment{}, err
	}
	path, size, err := filepath.Join(folder, name), image.Point{}, errUndecodable
	if isImage {
		err = l.withPixels(func() (err error) {
			path, size, err = l.saveImage(incoming, path)
			return err
		})
	}
	if errors.Is(err, errUndecodable) {
		path = filepath.Join(folder, name)
		err = os.Rename(incoming, path)
	}
	if err != nil {
		return question.Attachment{}, err
	}
	return describe(path, size)
}

// saveImage keeps the bytes of an upright PNG, JPEG or GIF. The rest is encoded
// afresh, as agents' file readers ignore orientation and may not know the format.
func (l *Library) saveImage(incoming, path string) (string, image.Point, error) {
	picture, format, turned, err := decodeUpright(incoming, filepath.Base(path))
	if err != nil {
		return "", image.Point{}, err
	}
	savedAs := format
	if _, lossy := picture.(*image.YCbCr); format == "webp" && lossy {
		savedAs = "jpeg"
	} else if format == "webp" || format == "bmp" {
		savedAs = "png"
	}
	path = withExtension(path, savedAs)
	if turned || savedAs != format {
		err = writeCopy(incoming, picture, savedAs)
	}
	if err == nil {
		err = os.Rename(incoming, path)
	}
	if err == nil {
		err = l.prepare(path, picture)
	}
	return path, picture.Bounds().Size(), err
}

func decodeUpright(path, name string) (picture image.Image, format string, turned bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", false, err
	}
	defer file.Close()
	if picture, format, err = decode(name, file); err != nil {
		return nil, format, false, err
	}
	if lying := orientation(file, format); lying != 1 {
		return upright(picture, lying), format, true, nil
	}
	return picture, format, false, nil
}

func describe(path string, size image.Point) (question.Attachment, error) {
	info, err := os.Stat(path)
	if err != nil {
		return question.Attachment{}, err
	}
	return question.Attachment{Name: filepath.Base(path), Path: path, Size: info.Size(), Width: size.X, Height: size.Y}, nil
}

// Discard deletes our copy of an attachment that nothing refers to any more.
func (l *Library) Discard(attachment question.Attachment) error {
	if !l.owns(attachment.Path) {
		return nil
	}
	defer l.changed.Fire()
	return l.remove(filepath.Dir(attachment.Path))
}

// safeName makes a name that every system accepts, and that cannot leave its folder or hide in it.
func safeName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name), " ")
	name = strings.TrimRight(name, ". ")
	const mostBytes, mostEndingBytes = 160, 16
	if len(name) > mostBytes {
		name = strings.ToValidUTF8(name[:mostBytes-mostEndingBytes]+name[len(name)-mostEndingBytes:], "")
	}
	switch {
	case name == "":
		return "file"
	case strings.EqualFold(name, incomingFile), strings.EqualFold(name, preparedFolder), !filepath.IsLocal(name):
		return "_" + name
	}
	return name
}

func saveError(name string, err error) error {
	if _, explained := errors.AsType[*i18n.Error](err); explained {
		return err
	}
	return i18n.NewError("images.not_saved", "name", name, "cause", withoutPath(err))
}

func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
