package desktop

import (
	"testing"
	"time"
)

func TestHIDIdleTime(t *testing.T) {
	const ioreg = `+-o IOHIDSystem  <class IOHIDSystem, id 0x100000492, registered, matched, active, busy 0 (0 ms), retain 18>
    {
      "HIDIdleTimeDelta" = 7
      "HIDIdleTime" = 2500000000
      "IOClass" = "IOHIDSystem"
    }`
	if got, known := hidIdleTime(ioreg); got != 2500*time.Millisecond || !known {
		t.Errorf("got %v, %v", got, known)
	}
	if _, known := hidIdleTime(""); known {
		t.Error("a failed ioreg gave an idle time")
	}
}

func TestFirstAppleLanguage(t *testing.T) {
	for list, want := range map[string]string{
		"(\n    \"zh-Hant-TW\",\n    \"en-TW\"\n)": "zh-Hant-TW",
		"(\n    en\n)": "en",
		"":             "",
	} {
		if got := firstAppleLanguage(list); got != want {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}
