package config

import (
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// ErrBroken is the catalogue key of a file that cannot be used, for i18n.HasKey.
const ErrBroken = "config.broken"

// mistake is a problem at one line of a file that has yet to be named.
type mistake struct {
	line  int
	cause error
}

func (m *mistake) Error() string { return m.cause.Error() }

func mistakeAt(line int, key string, args ...any) *mistake {
	return &mistake{line, i18n.NewError(key, args...)}
}

func (m *mistake) in(path, key string) error {
	return i18n.NewError(key, "path", path, "line", m.line, "cause", m.cause)
}

func quoted(value string) string { return question.Excerpt(value, 60) }

func unknownKey(key string) error {
	key = quoted(key)
	switch normal := normalKey(key); {
	case normal == projectsKey:
		return i18n.NewError("config.use_project")
	case isSection(normal):
		return i18n.NewError("config.want_section", "key", normal, "near", nearestKey(normal))
	case nearestKey(normal) != "":
		return i18n.NewError("config.misspelt_key", "key", key, "near", nearestKey(normal))
	}
	return i18n.NewError("config.unknown_key", "key", key)
}

// nearestKey finds the key that a slip of the hand, or a wrong indentation, was meant to be.
func nearestKey(key string) string {
	best, least := "", 1+min(3, len(key)/3)
	if editDistance(key, projectsKey) < least {
		return projectsKey
	}
	for _, field := range Fields() {
		for _, known := range []string{field.Key, section(field.Key)} {
			distance := editDistance(key, known)
			if strings.HasSuffix(known, "."+key) || strings.HasSuffix(key, "."+known) {
				distance = 1
			}
			if known == key {
				return field.Key
			}
			if distance < least {
				best, least = known, distance
			}
		}
	}
	return best
}

func section(key string) string {
	name, _, _ := strings.CutLast(key, ".")
	return name
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		above := slices.Clone(row)
		row[0] = i + 1
		for j := range len(b) {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}
