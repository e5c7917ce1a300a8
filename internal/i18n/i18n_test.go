package i18n

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryCatalogueHasEveryMessage(t *testing.T) {
	placeholder := regexp.MustCompile(`\{\w+\}`)
	placeholders := func(message string) []string {
		return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(message, -1))))
	}
	for _, language := range Languages {
		for key, english := range English.Messages() {
			if message := language.Messages()[key]; message == "" {
				t.Errorf("%s lacks %s", language, key)
			} else if !strings.HasSuffix(key, ".one") && !slices.Equal(placeholders(message), placeholders(english)) {
				t.Errorf("%s of %s has other placeholders than in English", key, language)
			}
		}
		if extra := len(language.Messages()) - len(English.Messages()); extra > 0 {
			t.Errorf("%s has %d messages that English lacks", language, extra)
		}
	}
}

func TestNoKeyIsDefinedTwice(t *testing.T) {
	areas, _ := fs.Glob(locales, "locales/en/*.json")
	definedIn := map[string]string{}
	for _, area := range areas {
		var messages map[string]string
		data, _ := locales.ReadFile(area)
		if err := json.Unmarshal(data, &messages); err != nil {
			t.Fatal(err)
		}
		for key := range messages {
			if other := definedIn[key]; other != "" {
				t.Errorf("%s is in %s and %s", key, other, area)
			}
			definedIn[key] = area
		}
	}
}

// TestCodeAndCatalogueAgree finds keys that are used but not defined, and the reverse.
func TestCodeAndCatalogueAgree(t *testing.T) {
	var source strings.Builder
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == "e2e" || entry.Name() == ".tools") {
			return fs.SkipDir
		}
		if err == nil && slices.Contains([]string{".go", ".js", ".html"}, filepath.Ext(path)) && !strings.HasSuffix(path, "_test.go") {
			var data []byte
			data, err = os.ReadFile(path)
			source.Write(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	messages := English.Messages()
	for _, use := range regexp.MustCompile(`\b(?:T|t|NewError)\(["']([a-z_]+\.[\w.]*\w)["'][,)]`).FindAllStringSubmatch(source.String(), -1) {
		if messages[use[1]] == "" {
			t.Errorf("%s is used but not defined", use[1])
		}
	}
	// A literal that ends in a dot or an underscore is completed at run time.
	whole, prefixes := map[string]bool{}, []string{}
	for _, literal := range regexp.MustCompile("[\"'`]([a-z_]+\\.[\\w.-]*)[\"'`$]").FindAllStringSubmatch(source.String(), -1) {
		if whole[literal[1]] = true; strings.HasSuffix(literal[1], ".") || strings.HasSuffix(literal[1], "_") {
			prefixes = append(prefixes, literal[1])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(messages)) {
		stem, _, _ := strings.CutLast(key, ".")
		if !whole[key] && !whole[stem] && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			t.Errorf("%s is defined but not used", key)
		}
	}
}

func TestValuesStayText(t *testing.T) {
	if got := English.T("error.no_such_option", "number", "{n} %s", "n", 1); got != "There is no option {n} %s: the question has 1 option." {
		t.Errorf("got %q", got)
	}
}

func TestErrorIsReadInTheReadersLanguage(t *testing.T) {
	err := NewError("error.no_home", "cause", fs.ErrNotExist)
	if cause, hint := Simplified.Explain(err); cause != "找不到主目录：file does not exist" || hint == "" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %q, %q", cause, hint)
	}
}

func TestACauseIsReadInTheReadersLanguageToo(t *testing.T) {
	sent := NewError("error.no_home", "cause", NewError("error.no_such_option", "number", 3, "n", 2))
	var received *Error
	data, _ := json.Marshal(sent)
	if err := json.Unmarshal(data, &received); err != nil {
		t.Fatal(err)
	}
	want := "找不到主目录：" + Simplified.T("error.no_such_option", "number", 3, "n", 2)
	for _, err := range []error{sent, received} {
		if cause, _ := Simplified.Explain(err); cause != want {
			t.Errorf("got %q, want %q", cause, want)
		}
	}
}

func TestMatch(t *testing.T) {
	for locale, want := range map[string]Language{
		"zh_CN.UTF-8": Simplified, "zh": Simplified, "zh-Hans-HK": Simplified, "zh_HK": Traditional, "ZH-tw": Traditional,
		"zh-Hant-CN": Traditional, "C": English, "": English, "de_DE": English,
	} {
		if got := Match(locale); got != want {
			t.Errorf("%q: %s", locale, got)
		}
	}
}
