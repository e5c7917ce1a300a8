//go:build unix

package runner

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/term"
)

// tree is a command and all that it starts, even in a group or session of its own.
type tree struct {
	leader int
	// mark is a variable that the whole tree inherits.
	mark string
	// known remembers descendants, which lose their parent as the tree dies.
	known map[int]string
}

// process is one row of the system's process table.
type process struct {
	pid, parent int
	// started tells a process from a later one with the same id.
	started string
	marked  bool
}

// startTree makes the command's terminal its controlling one, so that the system
// hangs it up even if the daemon is killed.
func startTree(cmd *exec.Cmd, mark string) (*tree, error) {
	stdout, isFile := cmd.Stdout.(*os.File)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: isFile && term.IsTerminal(int(stdout.Fd())), Ctty: syscall.Stdout}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &tree{leader: cmd.Process.Pid, mark: mark, known: map[int]string{}}, nil
}

func (t *tree) interrupt() { t.signal(syscall.SIGTERM) }

// kill goes round again for processes that were forked meanwhile.
func (t *tree) kill() {
	for range 10 {
		before := len(t.known)
		if t.signal(syscall.SIGKILL); len(t.known) == before {
			return
		}
	}
}

// release treats what is left as a closing terminal does.
func (t *tree) release() { _ = syscall.Kill(-t.leader, syscall.SIGHUP) }

func (t *tree) signal(signal syscall.Signal) {
	table := processes(t.mark)
	members := map[int]bool{t.leader: true}
	for grew := true; grew; {
		grew = false
		for _, p := range table {
			if !members[p.pid] && (p.marked || members[p.parent] || t.known[p.pid] == p.started) {
				members[p.pid], t.known[p.pid], grew = true, p.started, true
			}
		}
	}
	_ = syscall.Kill(-t.leader, signal)
	for pid := range members {
		if group, err := syscall.Getpgid(pid); err == nil && group != t.leader && pid != t.leader {
			_ = syscall.Kill(pid, signal)
		}
	}
}

// endLeftovers ends the processes that outlived the hang-up when their daemon was killed.
func endLeftovers(runIDs []string) {
	signal := func(signal syscall.Signal) (found bool) {
		for _, id := range runIDs {
			if slices.Contains(os.Environ(), markOf(id)) {
				continue // that command started this daemon
			}
			for _, p := range processes(markOf(id)) {
				found = (p.marked && syscall.Kill(p.pid, signal) == nil) || found
			}
		}
		return found
	}
	if signal(syscall.SIGTERM) {
		time.Sleep(politeWait)
		signal(syscall.SIGKILL)
	}
}
