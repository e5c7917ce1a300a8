package files

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestWindowsReplaceOutwaitsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	reader, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { _ = reader.Close() })
	if err := Replace(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if text, err := ReadText(path); text != "new" {
		t.Errorf("got %q, %v", text, err)
	}
}
