package config

import (
	"slices"
	"strings"
	"sync"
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
	// target points into the Settings that the field was bound to.
	target any
}

// Fields lists every key, in the order of the manual. Callers must not change it.
func Fields() []Field { return allFields() }

var allFields = sync.OnceValue(func() []Field { return new(Settings).fields() })

const (
	century  = 36500
	noLimit  = 1<<31 - 1
	lastPort = 65535
)

// fields is the schema, bound to s.
func (s *Settings) fields() []Field {
	return []Field{
		{Key: "popup", target: &s.Popup, Kind: Choice, Default: PopupAuto, Choices: []string{PopupAuto, PopupNative, PopupInbox, PopupNever}},
		{Key: "notifications", target: &s.Notifications, Kind: Bool, Default: "true"},
		{Key: "sound", target: &s.Sound, Kind: Bool, Default: "true"},
		{Key: "language", target: &s.Language, Kind: Choice, Default: "auto", Choices: []string{"auto", "en", "zh-CN", "zh-TW"}, PerProject: true},
		{Key: "theme", target: &s.Theme, Kind: Choice, Default: "system", Choices: []string{"system", "dark", "light"}},
		{Key: "icon", target: &s.Icon, Kind: Path},
		{Key: "expire_after", target: &s.ExpireAfter, Kind: Duration, Default: "12h", Min: 1},
		{Key: "max_waits", target: &s.MaxWaits, Kind: Number, Default: "30", Max: noLimit},
		{Key: "suffix_mode", target: &s.SuffixMode, Kind: Choice, Default: "smart", Choices: []string{"smart", "force", "none"}, PerProject: true},

		{Key: "quick_replies", target: &s.QuickReplies, Kind: Replies, PerProject: true},
		{Key: "visible_buttons", target: &s.VisibleButtons, Kind: List, PerProject: true},
		{Key: "button_size", target: &s.ButtonSize, Kind: Choice, Default: "medium", Choices: []string{"small", "medium", "large", "custom"}, PerProject: true},
		{Key: "custom_button_width", target: &s.CustomButtonWidth, Kind: Number, Default: "120", Min: 24, Max: 600, PerProject: true},
		{Key: "custom_button_height", target: &s.CustomButtonHeight, Kind: Number, Default: "40", Min: 16, Max: 200, PerProject: true},

		{Key: "images.inline", target: &s.Images.Inline, Kind: Bool, Default: "true", PerProject: true},
		{Key: "images.target_kb", target: &s.Images.TargetKB, Kind: Number, Default: "0", Max: 1 << 20, PerProject: true},
		{Key: "images.keep_days", target: &s.Images.KeepDays, Kind: Number, Default: "7", Max: century, PerProject: true},
		{Key: "images.remote", target: &s.Images.Remote, Kind: Choice, Default: RemoteImagesAsk, Choices: []string{RemoteImagesAsk, RemoteImagesAlways, RemoteImagesNever}, PerProject: true},
		{Key: "images.remote_timeout", target: &s.Images.RemoteTimeout, Kind: Duration, Default: "5s", Min: 1, PerProject: true},
		{Key: "images.remote_max_bytes", target: &s.Images.RemoteMaxBytes, Kind: Number, Default: "10485760", Min: 1, Max: noLimit, PerProject: true},
		{Key: "images.allowed_hosts", target: &s.Images.AllowedHosts, Kind: List, PerProject: true},

		{Key: "history.keep_days", target: &s.History.KeepDays, Kind: Number, Default: "0", Max: century},
		{Key: "inbox.port", target: &s.Inbox.Port, Kind: Number, Default: "0", Max: lastPort},

		{Key: "remote.listen", target: &s.Remote.Listen, Kind: Address},
		{Key: "remote.public_url", target: &s.Remote.PublicURL, Kind: URL, alias: "SERVER_URL"},
		{Key: "remote.api_key", target: &s.Remote.APIKey, Kind: Text, Secret: true, alias: "MCP_API_KEY"},
		{Key: "remote.tls_cert", target: &s.Remote.TLSCert, Kind: Path},
		{Key: "remote.tls_key", target: &s.Remote.TLSKey, Kind: Path},
		{Key: "remote.question_ttl", target: &s.Remote.QuestionTTL, Kind: Duration, Default: "5m", alias: "QUESTION_TTL_SECONDS"},
		{Key: "remote.poll_interval", target: &s.Remote.PollInterval, Kind: Duration, Default: "30s", Min: 1, alias: "POLL_INTERVAL_SECONDS"},
		{Key: "remote.fallback_answer", target: &s.Remote.FallbackAnswer, Kind: Text, Default: "No human answered in time. Nothing was approved.", alias: "FALLBACK_ANSWER"},

		{Key: "push.after", target: &s.Push.After, Kind: Duration, Default: "2m"},
		{Key: "push.pushover.token", target: &s.Push.Pushover.Token, Kind: Text, Secret: true, alias: "PUSHOVER_TOKEN"},
		{Key: "push.pushover.user", target: &s.Push.Pushover.User, Kind: Text, Secret: true, alias: "PUSHOVER_USER"},
		{Key: "push.pushover.url", target: &s.Push.Pushover.URL, Kind: URL},
		{Key: "push.ntfy.url", target: &s.Push.Ntfy.URL, Kind: URL},
		{Key: "push.ntfy.topic", target: &s.Push.Ntfy.Topic, Kind: Text, Secret: true},
		{Key: "push.ntfy.token", target: &s.Push.Ntfy.Token, Kind: Text, Secret: true},

		// A global command would run in any folder that an agent cared to name.
		{Key: "run_command", target: &s.Project.RunCommand, Kind: Text, PerProject: true, ProjectOnly: true},
		{Key: "execute_automatically", target: &s.Project.ExecuteAutomatically, Kind: Bool, Default: "false", PerProject: true, ProjectOnly: true},
		{Key: "command_section_visible", target: &s.Project.CommandSectionVisible, Kind: Bool, Default: "false", PerProject: true},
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
