package desktop

import (
	"context"
	"errors"
	"image"

	"traybridge/internal/i18n"
)

// ErrCaptureCancelled means that the user backed out of the system's screenshot dialog.
var ErrCaptureCancelled = errors.New("screenshot cancelled")

// Capture returns a picture of the screen at its full resolution, and leaves no file behind.
func Capture(ctx context.Context) (image.Image, error) {
	picture, err := captureScreen(ctx)
	if _, explained := errors.AsType[*i18n.Error](err); err != nil && !explained && !errors.Is(err, ErrCaptureCancelled) {
		return nil, i18n.NewError("images.capture_failed", "cause", err)
	}
	return picture, err
}
