package images

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"syscall"

	"traybridge/internal/i18n"
)

// openRegular refuses pipes and devices, which could block or act when opened.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		// Without blocking, and checked again, in case the file is swapped in between.
		if file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			if info, err = file.Stat(); err == nil && info.Mode().IsRegular() {
				return file, info.Size(), nil
			}
			_ = file.Close()
		}
	}
	switch {
	case os.IsNotExist(err):
		return nil, 0, i18n.NewError("images.missing", "name", path)
	case err != nil:
		return nil, 0, i18n.NewError("images.unreadable", "name", path, "cause", withoutPath(err))
	}
	return nil, 0, i18n.NewError("images.not_a_file", "name", path)
}

// create writes a file for its owner only, and returns once it is on disk.
func create(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = write(buffered); err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

func receive(path, name string, content io.Reader, limit int64) error {
	return create(path, func(w io.Writer) error {
		size, err := io.Copy(w, io.LimitReader(content, limit+1))
		if size > limit {
			return tooLarge(name, limit)
		}
		return err
	})
}

func writeCopy(path string, picture image.Image, format string) error {
	return create(path, func(w io.Writer) error { return encodeCopy(w, picture, format) })
}

func tooLarge(name string, limit int64) error {
	size := FormatSize(limit)
	if limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return i18n.NewError("images.too_large", "name", name, "limit", size)
}

// FormatSize writes a number of bytes for people: "48 KB", "3.2 MB".
func FormatSize(bytes int64) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 999_500:
		return fmt.Sprintf("%.0f KB", float64(bytes)/1e3)
	case bytes < 999_950_000:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
}
