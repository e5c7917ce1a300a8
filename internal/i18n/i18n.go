// Package i18n is the catalogue of everything that traybridge says to people.
//
// Messages live in locales/LANGUAGE/AREA.json as flat keys. {name} is a
// placeholder, and "KEY.one" replaces KEY when the argument n is 1. The inbox
// reads the same catalogue in the browser, which is why the format is this plain.
package i18n

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
)

//go:embed locales
var locales embed.FS

// Language is one of Languages.
type Language string

// The languages with a catalogue.
const (
	English     Language = "en"
	Simplified  Language = "zh-CN"
	Traditional Language = "zh-TW"
)

// Languages lists every catalogue.
var Languages = []Language{English, Simplified, Traditional}

var catalogues = map[Language]func() map[string]string{
	English:     loadOnce(English),
	Simplified:  loadOnce(Simplified),
	Traditional: loadOnce(Traditional),
}

func loadOnce(language Language) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		messages := map[string]string{}
		areas, _ := fs.Glob(locales, "locales/"+string(language)+"/*.json")
		for _, area := range areas {
			data, _ := locales.ReadFile(area)
			if err := json.Unmarshal(data, &messages); err != nil {
				panic(area + ": " + err.Error())
			}
		}
		return messages
	})
}

// Messages returns the whole catalogue. Callers must not change it.
func (l Language) Messages() map[string]string { return catalogues[l]() }

// T returns the message for key. args are pairs of a placeholder's name and its value.
func (l Language) T(key string, args ...any) string {
	messages := l.Messages()
	message, known := messages[key]
	if !known {
		return key
	}
	var fill []string
	for i := 0; i+1 < len(args); i += 2 {
		name, value := fmt.Sprint(args[i]), l.spell(args[i+1])
		if singular, has := messages[key+".one"]; has && name == "n" && value == "1" {
			message = singular
		}
		fill = append(fill, "{"+name+"}", value)
	}
	// One pass, so that braces inside a value stay text.
	return strings.NewReplacer(fill...).Replace(message)
}

var current atomic.Value

// Use sets the language of this process.
func Use(language Language) { current.Store(language) }

// Current is the language of this process: English until Use is called.
func Current() Language {
	if language, set := current.Load().(Language); set {
		return language
	}
	return English
}

// T is Language.T in the language of this process.
func T(key string, args ...any) string { return Current().T(key, args...) }
