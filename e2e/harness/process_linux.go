package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// MemoryMiB sums the proportional set size of processes, which counts shared pages once.
func MemoryMiB(pids ...int) float64 {
	return float64(sumField(pids, "smaps_rollup", "Pss:")) / 1024
}

// AnonymousMiB is the part of MemoryMiB that no file holds, and that the system therefore cannot drop.
func AnonymousMiB(pids ...int) float64 {
	return float64(sumField(pids, "smaps_rollup", "Pss_Anon:")) / 1024
}

// WakeUps sums how often the threads of processes have gone to sleep, and so woken, so far.
func WakeUps(pids ...int) int { return sumField(pids, "task/*/status", "voluntary_ctxt_switches:") }

func sumField(pids []int, pattern, field string) (sum int) {
	for _, pid := range pids {
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", pid, pattern))
		for _, file := range files {
			data, _ := os.ReadFile(file)
			if _, rest, found := strings.Cut(string(data), "\n"+field); found {
				value, _ := strconv.Atoi(strings.Fields(rest)[0])
				sum += value
			}
		}
	}
	return sum
}
