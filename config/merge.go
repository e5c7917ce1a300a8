package config

import (
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"
)

// layer is what one source says, by key: the file, a project's entry or the environment.
// Its values are checked already, since viper would read "abc" as 0 and 30 as nanoseconds.
type layer map[string]given

type given struct {
	value  any
	origin Origin
}

// merge lays the layers over the defaults, weakest first. Each Settings has a viper
// of its own, which is never written again and so is safe to share.
func merge(layers ...layer) *Settings {
	s := &Settings{values: viper.New(), origins: map[string]Origin{}}
	for _, field := range Fields() {
		usual, _ := field.parse(field.Default, "") // a test holds the defaults valid
		s.values.SetDefault(field.Key, usual)
	}
	for _, each := range layers {
		for key, given := range each {
			s.values.Set(key, given.value)
			s.origins[key] = given.origin
		}
	}
	err := s.values.UnmarshalExact(s, func(decoder *mapstructure.DecoderConfig) {
		decoder.DecodeHook = nil
		decoder.MatchName = func(key, field string) bool { return strings.EqualFold(strings.ReplaceAll(key, "_", ""), field) }
	})
	if err != nil {
		panic(err) // Fields and Settings disagree, whatever the file holds
	}
	return s
}

// Values returns every key's value, ready for JSON. Durations are text, such as "12h".
func (s *Settings) Values() map[string]any {
	values := map[string]any{}
	for _, field := range Fields() {
		values[field.Key] = written(s.values.Get(field.Key))
	}
	return values
}
