//go:build !linux

package desktop

import (
	"context"
	"errors"
	"image"
)

func captureScreen(context.Context) (image.Image, error) { return nil, errors.ErrUnsupported }
