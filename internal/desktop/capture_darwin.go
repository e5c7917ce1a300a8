package desktop

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
)

// captureScreen lets the user pick an area or a window, as Cmd+Shift+4 does.
func captureScreen(ctx context.Context) (image.Image, error) {
	folder, err := os.MkdirTemp("", "traybridge")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "screen.png")
	complaint, runErr := exec.CommandContext(ctx, "/usr/sbin/screencapture", "-i", "-x", "-t", "png", path).CombinedOutput()
	file, err := os.Open(path)
	switch {
	case err == nil:
		defer file.Close()
		return png.Decode(file)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case runErr != nil && len(complaint) > 0: // Screen Recording is not allowed, say
		return nil, fmt.Errorf("screencapture: %s", bytes.TrimSpace(complaint))
	}
	return nil, ErrCaptureCancelled
}
