package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"traybridge/internal/question"
)

// fields is a JSON object read as models really write one: names in any case and
// style, and values of whatever type came to mind.
type fields map[string]any

func readFields(value any) fields {
	if text, quoted := value.(string); quoted {
		value = decode([]byte(text))
	}
	object, _ := value.(map[string]any)
	read := fields{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if object[name] != nil {
			read[plainName(name)] = object[name]
		}
	}
	return read
}

func plainName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// decode returns nil for anything but one JSON value. Numbers keep their digits.
func decode(data []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil || len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil
	}
	return value
}

// isNull recognises null in disguise.
func isNull(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || strings.EqualFold(text, "null") || text == "undefined"
}

// text returns the first of the named fields that says something.
func (f fields) text(names ...string) string {
	for _, name := range names {
		if text := textOf(f[plainName(name)]); !isNull(text) {
			return text
		}
	}
	return ""
}

// word is text for ids and paths, where "none" is no more a value than null is.
func (f fields) word(name string) string {
	word := strings.TrimSpace(f.text(name))
	if strings.EqualFold(word, "none") {
		return ""
	}
	return word
}

func textOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	case bool:
		return strconv.FormatBool(value)
	case []any:
		lines := make([]string, len(value))
		for i, item := range value {
			lines[i] = textOf(item)
		}
		return strings.Join(lines, "\n")
	case map[string]any:
		if len(value) > 0 {
			return encode(value)
		}
	}
	return ""
}

// seconds reads a number, a quoted number or a duration such as "90s".
func (f fields) seconds(name string) (time.Duration, bool) { return ParseSeconds(f.word(name)) }

// ParseSeconds reads a duration with a unit, or a bare number of seconds. It refuses
// negative ones, and caps the rest at a century so that no sum overflows.
func ParseSeconds(text string) (time.Duration, bool) {
	const century = 100 * 365 * 24 * time.Hour
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return time.Duration(min(seconds, century.Seconds()) * float64(time.Second)), seconds >= 0
	}
	duration, err := time.ParseDuration(text)
	return min(duration, century), err == nil && duration >= 0
}

// list returns the items of the first of the named fields that has any.
func (f fields) list(names ...string) []any {
	for _, name := range names {
		items := itemsOf(f[plainName(name)])
		if len(items) > 1 || (len(items) == 1 && !isNull(textOf(items[0]))) {
			return items
		}
	}
	return nil
}

var pythonList = sync.OnceValues(func() (whole, item *regexp.Regexp) {
	const quoted = `'([^']*)'|"([^"]*)"`
	return regexp.MustCompile(`^\[\s*(?:(?:` + quoted + `)\s*,?\s*)+\]$`), regexp.MustCompile(quoted)
})

func itemsOf(value any) (items []any) {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		for _, item := range value {
			if nested, isList := item.([]any); isList {
				items = append(items, itemsOf(nested)...)
			} else if strings.TrimSpace(textOf(item)) != "" {
				items = append(items, item)
			}
		}
		return items
	case string:
		return itemsOfText(strings.TrimSpace(value))
	default:
		return []any{value}
	}
}

// itemsOfText unpacks a list that was sent as a string. Any other string is one item.
func itemsOfText(text string) (items []any) {
	if text == "None" {
		return nil
	}
	if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
		return []any{text}
	}
	if value := decode([]byte(text)); value != nil {
		return itemsOf(value)
	}
	whole, item := pythonList()
	if !whole.MatchString(text) {
		return []any{text}
	}
	for _, match := range item.FindAllStringSubmatch(text, -1) {
		items = append(items, match[1]+match[2])
	}
	return itemsOf(items)
}

// options reads choices given as scalars or as objects.
func (f fields) options(names ...string) []question.Group {
	var options []question.Option
	for _, item := range f.list(names...) {
		options = append(options, optionsOf(item)...)
	}
	if options == nil {
		return nil
	}
	return []question.Group{{Predefined: true, Options: options}}
}

func optionsOf(item any) (options []question.Option) {
	object, isObject := item.(map[string]any)
	if !isObject {
		return []question.Option{{Label: strings.TrimSpace(textOf(item))}}
	}
	described := readFields(object)
	label := strings.TrimSpace(described.text("label", "text", "title", "name", "option", "value"))
	description := strings.TrimSpace(described.text("description", "detail", "hint"))
	switch {
	case label != "":
		return []question.Option{{Label: label, Description: description}}
	case description != "":
		return []question.Option{{Label: description}}
	}
	// A map from keys to labels.
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if label := cmp.Or(strings.TrimSpace(textOf(object[key])), strings.TrimSpace(key)); label != "" {
			options = append(options, question.Option{Label: label})
		}
	}
	return options
}

// encode writes JSON for a model to read: on one line, with "<" and "&" as they are.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only plain values come here
	return strings.TrimSuffix(text.String(), "\n")
}
