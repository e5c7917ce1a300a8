package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"traybridge/internal/i18n"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileWith(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func load(t testing.TB, text string) *Settings {
	t.Helper()
	settings, err := Load(fileWith(t, text))
	must(t, err)
	return settings
}

func TestDefaults(t *testing.T) {
	for _, field := range Fields() {
		if _, err := field.parse(field.Default, ""); err != nil {
			t.Error(err)
		}
	}
	s := Defaults()
	if s.Popup != PopupAuto || !s.Notifications || s.ExpireAfter != 12*time.Hour || s.MaxWaits != 30 || s.SuffixMode != "smart" ||
		s.Images.RemoteMaxBytes != 10<<20 || s.Remote.QuestionTTL != 5*time.Minute || s.Push.After != 2*time.Minute {
		t.Errorf("%+v", s)
	}
}

func TestEveryLineOfTheTemplateIsTheDefault(t *testing.T) {
	_, keys, _ := strings.Cut(template(), "#\n")
	uncommented := load(t, strings.ReplaceAll("\n"+keys, "\n# ", "\n"))
	if !reflect.DeepEqual(uncommented.Values(), Defaults().Values()) || len(uncommented.Projects()) != 1 {
		t.Errorf("%v", uncommented.Values())
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	for _, c := range [][3]string{
		{"expire_after: 30", "expire_after", "30s"},
		{"expire_after: 1.5", "expire_after", "1.5s"},
		{"expire_after: '90'", "expire_after", "1m30s"},
		{"expire_after: 2D", "expire_after", "48h"},
		{"expire_after: 1h30m", "expire_after", "1h30m"},
		{"push: {after: 0}", "push.after", "0s"},
		{"sound: off", "sound", "false"},
		{"Sound: NO", "sound", "false"},
		{"POPUP: Never", "popup", "never"},
		{"language: zh_tw", "language", "zh-TW"},
		{"suffix-mode: force", "suffix_mode", "force"},
		{"popup:", "popup", "auto"},
		{"images:", "images.inline", "true"},
		{"max_waits: 010", "max_waits", "10"},
		{"images.inline: false", "images.inline", "false"},
		{"remote: {api_key: 007}", "remote.api_key", "007"},
		{"remote: {api_key: 1e5}", "remote.api_key", "1e5"},
		{"push: {ntfy: {topic: 2024-01-01}}", "push.ntfy.topic", "2024-01-01"},
		{"visible_buttons: plan, review", "visible_buttons", `["plan","review"]`},
		{"push: {after: &t 5m}\nexpire_after: *t", "expire_after", "5m"},
		{"---\npopup: inbox\n---\n", "popup", "inbox"},
	} {
		if got := Format(load(t, c[0]).Values()[c[1]]); got != c[2] {
			t.Errorf("%q gives %s, want %s", c[0], got, c[2])
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "# 设置\npopup: never\nquick_replies:\n  - label: 发布\n    text: |\n      one\n      two\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := load(t, clean).Values()
	for name, text := range map[string]string{"BOM": "\ufeff" + clean, "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big} {
		if got := load(t, text).Values(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range [][2]string{
		{"sound: true\npopup: sometimes", "line 2: popup cannot be “sometimes”. Use one of: auto, native, inbox, never."},
		{"max_waits: abc", "line 1: max_waits cannot be “abc”"},
		{"max_waits: 1.5", "line 1: max_waits cannot be"},
		{"\n\ninbox:\n  port: 70000", "line 4: inbox.port cannot be “70000”. Use a whole number from 0 to 65535."},
		{"expire_after: 5 minutes", "line 1: expire_after cannot be"},
		{"expire_after: -5", "line 1: expire_after cannot be"},
		{"expire_after: 999999999d", "line 1: expire_after cannot be"},
		{"expire_after: 0", "line 1: expire_after must be longer than zero"},
		{"popup: [a]", "line 1: popup takes one value"},
		{"popup: auto\nPopup: never", "line 2: popup is set on line 1 already"},
		{"images: {inline: true}\nimages.inline: false", "line 2: images.inline is set on line 1"},
		{"images: false", "line 1: images is a group"},
		{"remote: {listen: 8787}", "HOST:PORT"},
		{"remote: {public_url: example.com}", "https://"},
		{"popup:never", "line 1: Each setting is written"},
		{"popup: auto\n---\nsound: false", "line 2: A second YAML document"},
		{"popup: auto\nsound: true\nvisible_buttons: [a, b\ntheme: dark\n", "line 3: This is not valid YAML"},
		{"popup: auto\nimages:\n  inline: true\n keep_days: 3\n", "line 4: This is not valid YAML"},
		{"popup: auto\nimages:\n\tinline: true\n", "line 3: This is not valid YAML"},
		{"popup: \"auto\nsound: true\n", "line 1: This is not valid YAML"},
		{"popup: auto\n# caf\xe9\n", "line 2: This is not UTF-8"},
		{"projects:\n  - run_command: make", "line 2: projects must be a list"},
		{"projects:\n  - path: relative", "line 2: projects must be a list"},
		{"projects:\n  - path: ~/a\n    language: fr", "line 3: language cannot be “fr”"},
		{"quick_replies:\n  - plan\n  - {id: mine}", "line 3: A quick reply needs"},
		{"quick_replies:\n  - {label: A}\n  - {id: b, label: A}", "line 3: Two quick replies"},
		{"quick_replies:\n  - {label: A, text: Yes, please}", "line 2: A quick reply has one id"},
	} {
		settings, err := Load(fileWith(t, c[0]))
		if !i18n.HasKey(err, ErrBroken) || !strings.Contains(err.Error(), c[1]) || settings.Popup != PopupAuto {
			t.Errorf("%q: %v, want %s", c[0], err, c[1])
		}
	}
}

func TestMisspeltKeysAreReportedAndTheRestApplies(t *testing.T) {
	for text, want := range map[string]string{
		"notifcations: false":     "line 2: There is no setting “notifcations”. Did you mean notifications?",
		"images:\n  inlin: false": "line 3: There is no setting “images.inlin”. Did you mean images.inline?",
		"api_key: x":              "Did you mean remote.api_key?",
		"project: []":             "Did you mean projects?",
		"projects:\n  - path: ~/a\n  - path: ~/a/": "same folder as the project on line 3",
		"zebra: 1":                           "There is no setting “zebra”.",
		"run_command: make":                  "run_command can only be set for a project",
		"visible_buttons: [lgtm]":            "no quick reply has that id",
		"projects: [{path: ~/a, sound: no}]": "sound applies to all projects",
	} {
		settings, err := Load(fileWith(t, "popup: never\n"+text))
		if err == nil || i18n.HasKey(err, ErrBroken) || !strings.Contains(err.Error(), want) || settings.Popup != PopupNever {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
		if settings.Project.RunCommand != "" {
			t.Error("a global command was accepted")
		}
	}
}

func TestEnvironmentOverrides(t *testing.T) {
	t.Setenv("TRAYBRIDGE_IMAGES_INLINE", "false")
	t.Setenv("TRAYBRIDGE_LANGUAGE", "zh-TW")
	t.Setenv("MCP_API_KEY", "old")
	t.Setenv("TRAYBRIDGE_REMOTE_API_KEY", "secret-key")
	t.Setenv("QUESTION_TTL_SECONDS", "90")
	t.Setenv("TRAYBRIDGE_POPUP", "sideways")
	t.Setenv("TRAYBRIDGE_RUN_COMMAND", "make")
	project := t.TempDir()
	path := fileWith(t, "popup: inbox\nprojects: [{path: '"+project+"', language: en}]")
	s, err := Load(path)
	if s.Images.Inline || s.Remote.APIKey != "secret-key" || s.Remote.QuestionTTL != 90*time.Second ||
		s.For(project).Language != "zh-TW" || s.For(project).Project.RunCommand != "" {
		t.Errorf("%+v", s)
	}
	if s.Origin("remote.question_ttl").Variable != "QUESTION_TTL_SECONDS" {
		t.Error(s.Origin("remote.question_ttl"))
	}
	if s.Popup != PopupInbox || err == nil || !strings.Contains(err.Error(), "TRAYBRIDGE_POPUP") {
		t.Errorf("a bad variable gave %s, %v", s.Popup, err)
	}
	must(t, File{Path: path}.Set("remote.listen", ":1", ""))
	for _, written := range []string{path, lastGoodPath(path)} {
		if text := contents(t, written); strings.Contains(text, "secret-key") || strings.Contains(text, "zh-TW") {
			t.Errorf("the environment was written: %s", text)
		}
	}
}

func TestOneFolderIsOneProject(t *testing.T) {
	root := t.TempDir()
	shop, link := filepath.Join(root, "My.Shop"), filepath.Join(root, "link")
	must(t, os.MkdirAll(filepath.Join(shop, "src"), 0o700))
	spellings := []string{shop, shop + "/", shop + "/src/..", root + "//My.Shop/."}
	if os.Symlink(shop, link) == nil {
		spellings = append(spellings, link)
	}
	s := load(t, "suffix_mode: force\nimages: {target_kb: 50}\nprojects:\n  - {path: '"+shop+"/', run_command: make, images: {inline: false}}")
	for _, spelling := range spellings {
		if got := s.For(spelling); got.Project.RunCommand != "make" || got.Images.Inline || got.Images.TargetKB != 50 || got.SuffixMode != "force" {
			t.Errorf("%s: %+v", spelling, got)
		}
	}
	for _, other := range []string{"", ".", root, shop + "/src", shop + "2"} {
		if s.For(shop).For(other) != s {
			t.Errorf("%q has the project's settings", other)
		}
	}
	otherCase := filepath.Join(root, "my.shop")
	if _, err := os.Stat(otherCase); (err == nil) != (s.For(otherCase) != s) {
		t.Error("letter case does not count as the file system counts it")
	}
}

func TestQuickReplies(t *testing.T) {
	for _, language := range i18n.Languages {
		replies := BuiltInQuickReplies(language)
		for _, reply := range replies {
			if strings.HasPrefix(reply.Label, "quick.") || strings.HasPrefix(reply.Text, "quick.") || len(replies) != 11 {
				t.Errorf("%s: %+v of %d", language, reply, len(replies))
			}
		}
	}
	project := t.TempDir()
	s := load(t, `
language: en
quick_replies: [plan, {id: looks_good, label: LGTM}, {label: Ship}, review]
visible_buttons: [Ship, looks_good, plan]
projects:
  - {path: '`+project+`', language: zh-CN, quick_replies: [review, plan, Deploy it]}`)
	labels := func(s *Settings) (all string) {
		for _, reply := range s.VisibleQuickReplies() {
			all += reply.Label + ";"
		}
		return all
	}
	if got := labels(s); got != "Create plan;LGTM;Ship;" || s.VisibleQuickReplies()[1].Text != "Looks good. Carry on." {
		t.Error(s.VisibleQuickReplies())
	}
	if got := labels(s.For(project)); got != "制定计划;Deploy it;" {
		t.Error(got)
	}
	if got := labels(load(t, "visible_buttons: [none]")); got != "" {
		t.Error(got)
	}
	if got := load(t, "quick_replies: []\nvisible_buttons: []").VisibleQuickReplies(); len(got) != 11 {
		t.Error(got)
	}
}

func TestTheManualListsEveryKeyAndVariable(t *testing.T) {
	manual := contents(t, "../docs/settings.md")
	for _, field := range Fields() {
		if !strings.Contains(manual, "`"+field.Key+"`") || !strings.Contains(manual, field.alias) {
			t.Errorf("docs/settings.md lacks %s", field.Key)
		}
	}
}
