package config

import (
	"slices"
	"strings"
	"sync"

	"traybridge/internal/i18n"
)

// Kind is the type of a setting.
type Kind string

// The kinds.
const (
	Bool     Kind = "bool"
	Choice   Kind = "choice"
	Number   Kind = "number"
	Duration Kind = "duration"
	Text     Kind = "text"
	Path     Kind = "path"
	URL      Kind = "url"
	Address  Kind = "address"
	List     Kind = "list"
	Replies  Kind = "replies"
)

// Field describes one key of config.yaml.
type Field struct {
	Key     string   `json:"key"`
	Kind    Kind     `json:"kind"`
	Default string   `json:"default"`
	Choices []string `json:"choices,omitempty"`
	// Min and Max bound a Number. A Duration with a Min cannot be zero.
	Min int64 `json:"min,omitempty"`
	Max int64 `json:"max,omitempty"`
	// PerProject keys can be overridden by a project; ProjectOnly ones have no global value.
	PerProject  bool `json:"per_project,omitempty"`
	ProjectOnly bool `json:"project_only,omitempty"`
	Secret      bool `json:"secret,omitempty"`

	// alias is the variable that a replaced tool read.
	alias string
}

// Fields lists every key, in the order of the manual. Callers must not change it.
func Fields() []Field { return allFields() }

var allFields = sync.OnceValue(schema)

const (
	century  = 36500
	noLimit  = 1<<31 - 1
	lastPort = 65535
)

// schema names each key as Settings names its field, but for underscores and letter case.
func schema() []Field {
	return []Field{
		{Key: "popup", Kind: Choice, Default: PopupAuto, Choices: []string{PopupAuto, PopupNative, PopupInbox, PopupNever}},
		{Key: "notifications", Kind: Bool, Default: "true"},
		{Key: "sound", Kind: Bool, Default: "true"},
		{Key: "language", Kind: Choice, Default: "auto", Choices: []string{"auto", "en", "zh-CN", "zh-TW"}, PerProject: true},
		{Key: "theme", Kind: Choice, Default: "system", Choices: []string{"system", "dark", "light"}},
		{Key: "icon", Kind: Path},
		{Key: "expire_after", Kind: Duration, Default: "12h", Min: 1},
		{Key: "max_waits", Kind: Number, Default: "30", Max: noLimit},
		{Key: "suffix_mode", Kind: Choice, Default: "smart", Choices: []string{"smart", "force", "none"}, PerProject: true},

		{Key: "quick_replies", Kind: Replies, PerProject: true},
		{Key: "visible_buttons", Kind: List, PerProject: true},
		{Key: "button_size", Kind: Choice, Default: "medium", Choices: []string{"small", "medium", "large", "custom"}, PerProject: true},
		{Key: "custom_button_width", Kind: Number, Default: "120", Min: 24, Max: 600, PerProject: true},
		{Key: "custom_button_height", Kind: Number, Default: "40", Min: 16, Max: 200, PerProject: true},

		{Key: "images.inline", Kind: Bool, Default: "true", PerProject: true},
		{Key: "images.target_kb", Kind: Number, Default: "0", Max: 1 << 20, PerProject: true},
		{Key: "images.keep_days", Kind: Number, Default: "7", Max: century, PerProject: true},
		{Key: "images.remote", Kind: Choice, Default: RemoteImagesAsk, Choices: []string{RemoteImagesAsk, RemoteImagesAlways, RemoteImagesNever}, PerProject: true},
		{Key: "images.remote_timeout", Kind: Duration, Default: "5s", Min: 1, PerProject: true},
		{Key: "images.remote_max_bytes", Kind: Number, Default: "10485760", Min: 1, Max: noLimit, PerProject: true},
		{Key: "images.allowed_hosts", Kind: List, PerProject: true},

		{Key: "history.keep_days", Kind: Number, Default: "0", Max: century},
		{Key: "inbox.port", Kind: Number, Default: "0", Max: lastPort},

		{Key: "remote.listen", Kind: Address},
		{Key: "remote.public_url", Kind: URL, alias: "SERVER_URL"},
		{Key: "remote.api_key", Kind: Text, Secret: true, alias: "MCP_API_KEY"},
		{Key: "remote.tls_cert", Kind: Path},
		{Key: "remote.tls_key", Kind: Path},
		{Key: "remote.question_ttl", Kind: Duration, Default: "5m", alias: "QUESTION_TTL_SECONDS"},
		{Key: "remote.poll_interval", Kind: Duration, Default: "30s", Min: 1, alias: "POLL_INTERVAL_SECONDS"},
		{Key: "remote.fallback_answer", Kind: Text, Default: "No human answered in time. Nothing was approved.", alias: "FALLBACK_ANSWER"},

		{Key: "push.after", Kind: Duration, Default: "2m"},
		{Key: "push.pushover.token", Kind: Text, Secret: true, alias: "PUSHOVER_TOKEN"},
		{Key: "push.pushover.user", Kind: Text, Secret: true, alias: "PUSHOVER_USER"},
		{Key: "push.pushover.url", Kind: URL},
		{Key: "push.ntfy.url", Kind: URL},
		{Key: "push.ntfy.topic", Kind: Text, Secret: true},
		{Key: "push.ntfy.token", Kind: Text, Secret: true},

		// A global command would run in any folder that an agent cared to name.
		{Key: "run_command", Kind: Text, PerProject: true, ProjectOnly: true},
		{Key: "execute_automatically", Kind: Bool, Default: "false", PerProject: true, ProjectOnly: true},
		{Key: "command_section_visible", Kind: Bool, Default: "false", PerProject: true},
	}
}

// Variables lists the environment variables that override the key, strongest first.
func (f Field) Variables() []string {
	if f.ProjectOnly {
		return nil
	}
	own := "TRAYBRIDGE_" + strings.ToUpper(strings.ReplaceAll(f.Key, ".", "_"))
	if f.alias == "" {
		return []string{own}
	}
	return []string{own, f.alias}
}

func (f Field) checkScope(inProject bool) error {
	switch {
	case inProject && !f.PerProject:
		return i18n.NewError("config.global_only", "key", f.Key)
	case !inProject && f.ProjectOnly:
		return i18n.NewError("config.project_only", "key", f.Key)
	}
	return nil
}

// Lookup finds a key, in any letter case, or names the one that was probably meant.
func Lookup(key string) (Field, error) {
	if at := fieldIndex(normalKey(key)); at >= 0 {
		return Fields()[at], nil
	}
	return Field{}, unknownKey(key)
}

func fieldIndex(key string) int {
	return slices.IndexFunc(Fields(), func(f Field) bool { return f.Key == key })
}

func normalKey(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

// isSection reports whether keys lie under this one, as under "push.ntfy".
func isSection(key string) bool {
	prefix := key + "."
	return slices.ContainsFunc(Fields(), func(f Field) bool { return strings.HasPrefix(f.Key, prefix) })
}
