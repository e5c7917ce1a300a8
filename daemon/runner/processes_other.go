//go:build unix && !linux

package runner

import (
	"os/exec"
	"strconv"
	"strings"
)

// processes asks ps, which cannot tell the mark: a process is found through its parent.
func processes(string) (table []process) {
	listing, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "lstart=").Output()
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); len(fields) > 2 {
			pid, _ := strconv.Atoi(fields[0])
			parent, _ := strconv.Atoi(fields[1])
			table = append(table, process{pid: pid, parent: parent, started: strings.Join(fields[2:], " ")})
		}
	}
	return table
}
