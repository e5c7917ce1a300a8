package desktop

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// toolTimeout bounds a system tool, which may be waiting for the user's permission.
const toolTimeout = 5 * time.Second

// askTool returns what a system tool prints: nothing if it fails.
func askTool(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), toolTimeout)
	defer cancel()
	output, err := exec.CommandContext(ctx, program, args...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}

// present is false in an SSH session, which is a Background one. If launchd does not say, a window is worth trying.
var present = sync.OnceValue(func() bool {
	session := askTool("/bin/launchctl", "managername")
	return session == "Aqua" || session == ""
})

// adopt has nothing to take: a process belongs to its session for life.
func adopt(map[string]string) bool { return false }

func idle() (time.Duration, bool) {
	return hidIdleTime(askTool("/usr/sbin/ioreg", "-r", "-d", "1", "-c", "IOHIDSystem"))
}

// screenSize is unknown: the alert measures the screen itself.
func screenSize() (width, height int) { return 0, 0 }

// locale does not read LANG, which a program started at login lacks.
var locale = sync.OnceValue(func() string {
	return firstAppleLanguage(askTool("/usr/bin/defaults", "read", "-g", "AppleLanguages"))
})
