package tools

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"traybridge/internal/question"
)

func read(arguments string) arguments {
	return readArguments(readFields(decode([]byte(arguments))), "/work")
}

func TestSummaryInAnyShape(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"message":"Merge?"}`: "Merge?", `{"Prompt":"Merge?","summary":" "}`: "Merge?", `{"summary":"null","question":"Merge?"}`: "Merge?",
		`"{\"summary\":\"Merge?\"}"`: "Merge?", `{"summary":["One.","Two?"]}`: "One.\nTwo?", `{"summary":12345678901234567890}`: "12345678901234567890",
		`{"summary":{"done":"a<b"}}`: `{"done":"a<b"}`, `{"summary":"  kept\n"}`: "  kept\n", `null`: "", `[1]`: "", `{}`: "",
	} {
		if got := read(arguments).request.Summary; got != want {
			t.Errorf("%s: got %q", arguments, got)
		}
	}
}

func TestOptionsInAnyShape(t *testing.T) {
	for options, want := range map[string]string{
		`"[\"a\",\"b, c\"]"`: "a|b, c", `"['a', \"it's\"]"`: "a|it's", `"Yes, go on"`: "Yes, go on", `"[x] done"`: "[x] done",
		`[8080,1.50,true,null," ",{}]`: "8080|1.50|true", `[["a"],"b"]`: "a|b", `7`: "7", `{"A":"one","B":"two"}`: "one|two",
		`[{"label":"Patch","description":"Small"},{"Value":"x"},{"description":"y"}]`: "Patch (Small)|x|y",
		`["null","undefined","0"]`: "null|undefined|0", `["None"]`: "None", `["[1]"]`: "[1]",
		`["null"]`: "", `"null"`: "", `"None"`: "", `"[]"`: "", `""`: "", `null`: "",
	} {
		for _, name := range []string{"predefined_options", "predefinedOptions", "choices", "options"} {
			var labels []string
			request := read(`{"` + name + `":` + options + `}`).request
			for _, option := range request.Options() {
				labels = append(labels, strings.TrimSuffix(option.Label+" ("+option.Description+")", " ()"))
			}
			if got := strings.Join(labels, "|"); got != want {
				t.Errorf("%s %s: got %q", name, options, got)
			}
		}
	}
}

func TestSenselessValuesAreIgnored(t *testing.T) {
	for timeout, want := range map[string]time.Duration{
		`1.5`: 1500 * time.Millisecond, `" 600 "`: 600 * time.Second, `"2m"`: 2 * time.Minute, `1e300`: 100 * 365 * 24 * time.Hour,
		`"soon"`: 0, `-1`: 0, `"NaN"`: 0, `true`: 0, `null`: 0,
	} {
		if got := read(`{"timeout":` + timeout + `}`).timeout; got != want {
			t.Errorf("timeout %s: got %v", timeout, got)
		}
	}
	for _, placeholder := range []string{`"default"`, `"NULL"`, `"None"`, `" "`, `"undefined"`, `null`} {
		if got := read(`{"conversation_id":` + placeholder + `,"question_id":` + placeholder + `}`); got.request.Conversation+got.questionID != "" {
			t.Errorf("%s counts as an id", placeholder)
		}
	}
	if got := read(`{"message_images":["a.png",null,{"url":"b.png"},{"what":1}]}`).request.Images; strings.Join(got, " ") != "a.png b.png" {
		t.Errorf("images: %q", got)
	}
}

func TestProjectSpellings(t *testing.T) {
	for given, want := range map[string]string{
		`/d%3A/work/shop`: `D:\work\shop`, `file:///c%3a/my%20shop/`: `C:\my shop`, `d:/work\shop\`: `D:\work\shop`, `/C:/`: `C:\`,
	} {
		if got := resolveProject("windows", given, `C:\cwd`); got != want {
			t.Errorf("on Windows %q: got %q", given, got)
		}
	}
	if runtime.GOOS == "windows" {
		return
	}
	home, _ := os.UserHomeDir()
	for given, want := range map[string]string{
		"": "/work", ".": "/work", "./": "/work", "sub/../app": "/work/app", "~": home, "~/app": filepath.Join(home, "app"),
		"file:///srv/my%20shop/": "/srv/my shop", "FILE://localhost/srv/50%": "/srv/50%", "/srv/a%20b//": "/srv/a%20b", `C:\shop`: "",
	} {
		if got := resolveProject("linux", given, "/work"); got != cmp.Or(want, given) {
			t.Errorf("%q: got %q", given, got)
		}
	}
	if got := resolveProject("linux", "~/app", ""); got != "~/app" {
		t.Errorf("a remote caller's folder was resolved here: %q", got)
	}
}

func FuzzReadArguments(f *testing.F) {
	f.Add(`{"summary":"Done.\\n\\n- a <options><option>x</option></options>","options":"['a']","timeout":"1e9"}`)
	f.Add(`{"choices":[{"label":1},[null]],"project_directory":"file:///d%3A/x","message_images":"[\"a\"]"}`)
	f.Fuzz(func(t *testing.T, text string) {
		got := read(text)
		if got.timeout < 0 || got.request.Project == "" || got.request.Source != question.Blocking || got.fingerprint() != read(text).fingerprint() {
			t.Fatalf("got %+v", got)
		}
		for _, option := range got.request.Options() {
			if strings.TrimSpace(option.Label) == "" {
				t.Fatalf("a blank option in %+v", got)
			}
		}
	})
}
