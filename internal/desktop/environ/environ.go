// Package environ names the variables that tie a process to a desktop session.
// It is apart from package desktop so that the shim stays small.
package environ

import (
	"os"
	"slices"
	"strings"
)

var names = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "DESKTOP_SESSION", "BROWSER",
	"XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "XDG_SESSION_DESKTOP",
	"XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME", "XDG_DATA_DIRS", "XDG_CACHE_HOME",
	"KDE_FULL_SESSION", "KDE_SESSION_VERSION", "SWAYSOCK",
	"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES",
	"GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS",
	"GTK_THEME", "GTK_A11Y", "GDK_BACKEND", "GDK_SCALE", "GDK_DPI_SCALE", "GSK_RENDERER", "NO_AT_BRIDGE", "GIO_USE_VFS",
}

// Names lists the desktop's variables, for clients that pass on only what they are told to.
func Names() []string { return slices.Clone(names) }

// IsDesktop reports whether name is one of the desktop's variables. None holds a secret.
func IsDesktop(name string) bool { return slices.Contains(names, name) }

// Desktop returns those of the desktop's variables that this process has.
func Desktop() map[string]string {
	variables := map[string]string{}
	for _, name := range names {
		if value := os.Getenv(name); strings.TrimSpace(value) != "" {
			variables[name] = value
		}
	}
	return variables
}
