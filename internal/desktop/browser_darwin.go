package desktop

import (
	_ "embed"
)

//go:embed browser_darwin.js
var browserScript string

// askBrowser passes its arguments as data: the script is constant.
func askBrowser(args ...string) string {
	return askTool("/usr/bin/osascript", append([]string{"-l", "JavaScript", "-e", browserScript}, args...)...)
}

func browserCommand(url string) ([]string, error) {
	switch bundle := askBrowser("path"); {
	case bundle == "":
		return []string{"/usr/bin/open", url}, nil
	case isChromium(bundle):
		// Only a new instance gets arguments. It hands them to the running one and ends.
		return []string{"/usr/bin/open", "-n", "-a", bundle, "--args", "--app=" + url}, nil
	default:
		return []string{"/usr/bin/open", "-a", bundle, url}, nil
	}
}

// RaiseWindow brings up the default browser's window whose title contains one of
// titles, and reports whether it could. macOS asks the user's permission the first time.
func RaiseWindow(titles []string) bool {
	return askBrowser(append([]string{"raise"}, titles...)...) == "done"
}

// MinimiseWindow minimises that window.
func MinimiseWindow(titles []string) bool {
	return askBrowser(append([]string{"minimise"}, titles...)...) == "done"
}

// WindowIsBehind never knows: asking the browser is too slow for every question.
func WindowIsBehind([]string) bool { return false }
