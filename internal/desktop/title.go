//go:build !darwin

package desktop

import (
	"slices"
	"strings"
)

func containsAny(title string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(title, part) })
}
