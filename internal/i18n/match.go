package i18n

import (
	"slices"
	"strings"
)

// Match picks the catalogue for a setting or a locale name, such as "zh-TW",
// "zh_HK.UTF-8" or "zh-Hans-CN". Anything without a catalogue gets English.
func Match(locale string) Language {
	parts := strings.FieldsFunc(strings.ToLower(locale), func(r rune) bool { return strings.ContainsRune("-_.@:", r) })
	if len(parts) == 0 || parts[0] != "zh" {
		return English
	}
	if len(parts) > 1 && slices.Contains([]string{"hant", "tw", "hk", "mo"}, parts[1]) {
		return Traditional
	}
	return Simplified
}
