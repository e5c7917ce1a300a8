package desktop

import (
	"net"
	"os"
	"path/filepath"
	"testing"
)

func listening(t *testing.T) string {
	listener, err := net.Listen("unix", filepath.Join(t.TempDir(), "s"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func TestAdopt(t *testing.T) {
	type variables = map[string]string
	const display, language = "WAYLAND_DISPLAY", "LANGUAGE"
	mine, other, dead := listening(t), listening(t), filepath.Join(t.TempDir(), "dead")
	bus, deadBus := "unix:path="+listening(t), "unix:path="+dead
	for name, c := range map[string]struct{ own, offered, want variables }{
		"gains":          {nil, variables{display: other, busVariable: bus}, variables{display: other, busVariable: bus}},
		"replaces dead":  {variables{display: dead, language: "de"}, variables{display: other, language: "zh"}, variables{display: other, language: "zh"}},
		"keeps working":  {variables{display: mine}, variables{display: other, busVariable: bus}, variables{display: mine}},
		"refuses dead":   {nil, variables{display: dead, busVariable: deadBus, language: "zh"}, nil},
		"completes":      {variables{display: mine, language: "de"}, variables{display: mine, busVariable: bus, language: "zh"}, variables{display: mine, busVariable: bus, language: "de"}},
		"only a desktop": {nil, variables{display: other, "LD_PRELOAD": "x"}, variables{display: other}},
	} {
		t.Run(name, func(t *testing.T) {
			names := []string{"DISPLAY", "XAUTHORITY", display, busVariable, language, "LD_PRELOAD"}
			for _, name := range names {
				t.Setenv(name, c.own[name])
			}
			Adopt(c.offered)
			for _, name := range names {
				if got := os.Getenv(name); got != c.want[name] {
					t.Errorf("%s = %q, want %q", name, got, c.want[name])
				}
			}
			if Present() != (c.want[display] != "") {
				t.Errorf("Present() = %v", Present())
			}
		})
	}
}

func TestLocale(t *testing.T) {
	for want, values := range map[string][3]string{
		"zh_CN.UTF-8": {"", "zh_CN.UTF-8", ""},
		"zh_TW":       {"", "en_GB.UTF-8", "zh_TW:en"},
		"C":           {"C", "zh_CN.UTF-8", "zh_CN"},
	} {
		t.Setenv("LC_MESSAGES", "")
		for i, name := range []string{"LC_ALL", "LANG", "LANGUAGE"} {
			t.Setenv(name, values[i])
		}
		if got := Locale(); got != want {
			t.Errorf("%q: %q, want %q", values, got, want)
		}
	}
}
