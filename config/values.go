package config

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"traybridge/internal/i18n"
)

const day = 24 * time.Hour

// read checks a value, and returns it in the type of its kind. Relative paths start from dir.
func (f Field) read(value *yaml.Node, dir string) (any, error) {
	switch text := strings.TrimSpace(value.Value); {
	case f.Kind == Replies:
		return readQuickReplies(value)
	case f.Kind == List:
		return f.readList(value)
	case value.Kind != yaml.ScalarNode:
		return nil, i18n.NewError("config.want_single", "key", f.Key)
	case f.Kind == Bool:
		return f.readBool(text)
	case f.Kind == Number:
		return f.readNumber(text)
	case f.Kind == Duration:
		return f.readDuration(text)
	default:
		return f.readText(text, dir)
	}
}

// parse is read for a value from a command line, a form or the environment. Only
// lists are YAML (and so JSON): any other text is taken as it stands.
func (f Field) parse(text, dir string) (any, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case f.Kind != List && f.Kind != Replies, f.Kind == List && !strings.HasPrefix(trimmed, "["):
		return f.read(textNode(text), dir)
	case !strings.HasPrefix(trimmed, "[") && !strings.HasPrefix(trimmed, "- "):
		text = "[" + text + "]"
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return nil, i18n.NewError("config.want_list", "key", f.Key)
	}
	return f.read(document.Content[0], dir)
}

func (f Field) refuse(message, text string, args ...any) error {
	return i18n.NewError(message, append(args, "key", f.Key, "value", quoted(text))...)
}

func (f Field) readBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, f.refuse("config.want_choice", text, "choices", "true, false")
}

func (f Field) readNumber(text string) (int64, error) {
	number, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
	if err != nil || number < f.Min || number > f.Max {
		return 0, f.refuse("config.want_number", text, "min", f.Min, "max", f.Max)
	}
	return number, nil
}

func (f Field) readDuration(text string) (time.Duration, error) {
	duration, ok := parseDuration(text)
	switch {
	case !ok:
		return 0, f.refuse("config.want_duration", text)
	case duration == 0 && f.Min > 0:
		return 0, f.refuse("config.want_positive", text)
	}
	return duration, nil
}

// parseDuration adds days, and bare numbers as seconds, to Go's own notation.
func parseDuration(text string) (time.Duration, bool) {
	compact, unit := strings.ToLower(text), time.Duration(1)
	if days, inDays := strings.CutSuffix(compact, "d"); inDays && isDecimal(strings.TrimSpace(days)) {
		compact, unit = strings.TrimSpace(days)+"h", 24
	} else if isDecimal(compact) {
		compact += "s"
	}
	duration, err := time.ParseDuration(compact)
	return duration * unit, err == nil && duration >= 0 && duration <= century*day/unit
}

func isDecimal(text string) bool { return text != "" && strings.Trim(text, "0123456789.") == "" }

// written is a value as JSON and YAML hold it.
func written(value any) any {
	duration, isDuration := value.(time.Duration)
	if !isDuration {
		return value
	}
	text := duration.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

func (f Field) readText(text, dir string) (string, error) {
	switch {
	case f.Kind == Choice:
		at := slices.IndexFunc(f.Choices, func(choice string) bool { return normalKey(choice) == normalKey(text) })
		if at < 0 {
			return "", f.refuse("config.want_choice", text, "choices", strings.Join(f.Choices, ", "))
		}
		return f.Choices[at], nil
	case text == "":
	case f.Kind == Path:
		if text = expandHome(text); !filepath.IsAbs(text) {
			text = filepath.Join(dir, text)
		}
	case f.Kind == URL:
		if address, err := url.Parse(text); err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https") {
			return "", f.refuse("config.want_url", text)
		}
	case f.Kind == Address:
		_, port, _ := net.SplitHostPort(text)
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return "", f.refuse("config.want_address", text)
		}
	}
	return text, nil
}

// readList takes a YAML list, or words separated by commas.
func (f Field) readList(value *yaml.Node) ([]string, error) {
	items := value.Content
	if value.Kind == yaml.ScalarNode {
		items = []*yaml.Node{value}
	}
	list := []string{}
	for _, item := range items {
		if item = resolve(item); item.Kind != yaml.ScalarNode || value.Kind == yaml.MappingNode {
			return nil, i18n.NewError("config.want_list", "key", f.Key)
		}
		for word := range strings.SplitSeq(item.Value, ",") {
			if word = strings.TrimSpace(word); word != "" && !isNull(item) {
				list = append(list, word)
			}
		}
	}
	return list, nil
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// Format writes one of Values as Set reads it back: lists are JSON.
func Format(value any) string {
	switch value.(type) {
	case []string, []QuickReply:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // lists of strings always encode
		return strings.TrimSpace(text.String())
	}
	return fmt.Sprint(value)
}
