// Package config reads, checks, watches and edits config.yaml.
package config

import (
	"time"

	"github.com/spf13/viper"

	"traybridge/internal/desktop"
	"traybridge/internal/i18n"
)

// The values of Settings.Popup.
const (
	PopupAuto   = "auto"
	PopupNative = "native"
	PopupInbox  = "inbox"
	PopupNever  = "never"
)

// The values of Images.Remote.
const (
	RemoteImagesAsk    = "ask"
	RemoteImagesAlways = "always"
	RemoteImagesNever  = "never"
)

// Settings is one immutable snapshot, with defaults filled in and the environment applied.
type Settings struct {
	Popup         string
	Notifications bool
	Sound         bool
	Language      string
	Theme         string
	Icon          string
	ExpireAfter   time.Duration
	MaxWaits      int
	SuffixMode    string

	// QuickReplies and VisibleButtons are as written; see VisibleQuickReplies.
	QuickReplies       []QuickReply
	VisibleButtons     []string
	ButtonSize         string
	CustomButtonWidth  int
	CustomButtonHeight int

	Images  Images
	History History
	Inbox   Inbox
	Remote  Remote
	Push    Push

	// Project is filled in by For.
	Project Project `mapstructure:",squash"`

	values  *viper.Viper
	origins map[string]Origin
	// global is set in a project's settings, and the rest in the global ones.
	global   *Settings
	folders  []string
	projects []func() *Settings
	warnings []error
}

// Images is how pictures reach the agent and the human.
type Images struct {
	Inline         bool
	TargetKB       int
	KeepDays       int
	Remote         string
	RemoteTimeout  time.Duration
	RemoteMaxBytes int64
	AllowedHosts   []string
}

// History is how long ended questions are kept; 0 days is for ever.
type History struct{ KeepDays int }

// Inbox is the loopback listener; port 0 picks a free one.
type Inbox struct{ Port int }

// Remote is the listener for other machines, which is off while Listen is empty.
type Remote struct {
	Listen         string
	PublicURL      string
	APIKey         string
	TLSCert        string
	TLSKey         string
	QuestionTTL    time.Duration
	PollInterval   time.Duration
	FallbackAnswer string
}

// Push is when and where questions go to a phone.
type Push struct {
	After    time.Duration
	Pushover Pushover
	Ntfy     Ntfy
}

// Pushover is an account at pushover.net.
type Pushover struct{ Token, User, URL string }

// Ntfy is a topic on an ntfy server.
type Ntfy struct{ URL, Topic, Token string }

// Project holds what belongs to one folder.
type Project struct {
	// Path is the folder as the settings name it; empty if they do not.
	Path                  string
	RunCommand            string
	ExecuteAutomatically  bool
	CommandSectionVisible bool
}

// Origin says where a value came from. Its zero value stands for the default.
type Origin struct {
	// Variable names the environment variable that overrides the file.
	Variable string `json:"variable,omitempty"`
	// Line is the value's line in the file.
	Line int `json:"line,omitempty"`
	// Project is true when a project has its own value.
	Project bool `json:"project,omitempty"`
}

// Origin tells where the value of a key came from.
func (s *Settings) Origin(key string) Origin { return s.origins[key] }

// Warnings lists what was ignored: misspelt keys and unusable environment variables.
func (s *Settings) Warnings() []error { return s.For("").warnings }

// Lang is the language to speak, which for "auto" is the system's.
func (s *Settings) Lang() i18n.Language {
	if s.Language == "auto" {
		return i18n.Match(desktop.Locale())
	}
	return i18n.Match(s.Language)
}
