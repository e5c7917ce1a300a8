package files

import (
	"errors"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

// whileBusy tries again for a second. Windows refuses to replace a file that anyone has
// open, as watchers, editors and virus scanners do for a moment after each save.
func whileBusy(try func() error) error {
	for giveUp := time.Now().Add(time.Second); ; time.Sleep(10 * time.Millisecond) {
		if err := try(); !busy(err) || time.Now().After(giveUp) {
			return err
		}
	}
}

func busy(err error) bool {
	for _, cause := range []error{windows.ERROR_SHARING_VIOLATION, windows.ERROR_ACCESS_DENIED} {
		// The library that replaces files passes on its cause as text only.
		if errors.Is(err, cause) || err != nil && strings.HasSuffix(err.Error(), cause.Error()) {
			return true
		}
	}
	return false
}
