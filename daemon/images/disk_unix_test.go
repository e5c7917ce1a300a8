//go:build unix

package images

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"traybridge/internal/question"
)

func TestPipesAndDevicesAreRefusedAtOnce(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe.png")
	must(t, syscall.Mkfifo(pipe, 0o600))
	for _, path := range []string{pipe, os.DevNull} {
		_, err := showOnce(t, question.Request{}, path)
		wantError(t, err, "images.not_a_file", path)
		_, err = newLibrary(t).AttachFile(path)
		wantError(t, err, "images.not_a_file", path)
	}
}

func TestFilesAreForTheirOwnerOnly(t *testing.T) {
	l := newLibrary(t)
	attach(t, l, "a.png", redPNG(t))
	for _, path := range filesUnder(l.dir) {
		for _, path := range []string{path, filepath.Dir(path)} {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s: %v %v", path, info.Mode(), err)
			}
		}
	}
}
