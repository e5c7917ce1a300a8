package clients

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"traybridge/internal/tools"
)

const (
	// longest is the time-out that install asks for.
	longest = time.Hour
	// margin lets a "waiting" result arrive before the client gives up.
	margin = 10 * time.Second
	// shortest is the least time-out that leaves room for a wait.
	shortest = 2 * margin

	waitFlag = "--max-wait"
)

// timing is how long a client lets a call last.
type timing struct {
	// key names the entry's time-out, if it has one, counted in unit.
	key  string
	unit time.Duration
	// most is the largest time-out that makes sense, and usual the one without the key.
	most, usual time.Duration
	// announced is the client's name in MCP, by which the shim chooses a wait when given none.
	announced string
	// progressRenews is set where the shim's progress reports restart the time-out.
	progressRenews bool
	// ceiling is a limit that the time-out does not lift, or 0.
	ceiling func(System) time.Duration
	// formerCeiling is one that the user may have lifted since the last install.
	formerCeiling time.Duration
}

// read turns the entry's number into a duration, and says whether the user can have meant it.
func (t timing) read(value any) (timeout time.Duration, plausible bool) {
	number, _ := value.(float64)
	const century = 100 * 365 * 24 * time.Hour // well short of overflow
	timeout = time.Duration(min(number*float64(t.unit), float64(century)))
	return timeout, timeout >= shortest && (t.most == 0 || timeout <= t.most)
}

// limit is when the client stops waiting, given its time-out or 0.
func (t timing) limit(s System, timeout time.Duration) time.Duration {
	if t.ceiling == nil || t.ceiling(s) == 0 {
		return timeout
	}
	return min(cmp.Or(timeout, longest), t.ceiling(s))
}

// settle chooses the time-out and the wait. It keeps the user's own while they fit
// together; wait is 0 in an entry that install has not seen yet.
func (t timing) settle(s System, written any, wait time.Duration) (time.Duration, time.Duration) {
	timeout, plausible := t.read(written)
	if ours := min(longest, cmp.Or(t.most, longest)); !plausible || (wait == 0 && timeout < ours) {
		timeout = ours
	}
	chosenByUs := wait == 0 || wait == t.formerCeiling-margin || (t.formerCeiling > 0 && wait == timeout-margin)
	if chosenByUs || (t.key != "" && wait >= timeout) {
		wait = (t.limit(s, timeout) - margin).Truncate(time.Second)
	}
	return timeout, wait
}

// cutWait returns the --max-wait among a shim's arguments, and the other arguments.
// A wait that the shim would refuse is 0.
func cutWait(args []string) (wait time.Duration, others []string, given bool) {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if name != waitFlag && name != waitFlag[1:] {
			continue
		}
		next := i + 1
		if !joined && next < len(args) {
			value, next = args[next], next+1
		}
		if parsed, valid := tools.ParseSeconds(value); valid {
			wait = parsed
		}
		return wait, slices.Concat(args[:i], args[next:]), true
	}
	return 0, args, false
}

func inSeconds(d time.Duration) string { return fmt.Sprintf("%ds", d/time.Second) }
