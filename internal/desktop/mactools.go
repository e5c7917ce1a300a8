package desktop

import (
	"fmt"
	"strings"
	"time"
)

// This file reads what macOS's tools print. It builds everywhere, so that any machine tests it.

func hidIdleTime(ioreg string) (idleFor time.Duration, known bool) {
	_, value, _ := strings.Cut(ioreg, `"HIDIdleTime" = `)
	_, err := fmt.Sscanf(value, "%d", &idleFor)
	return idleFor, err == nil
}

func firstAppleLanguage(list string) string {
	first, _, _ := strings.Cut(list, ",")
	return strings.Trim(first, "()\" \n")
}
