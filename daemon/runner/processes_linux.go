package runner

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
)

func processes(mark string) (table []process) {
	const parentField, startField = 1, 19 // of /proc/PID/stat, counted after the name
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= startField {
			continue
		}
		parent, _ := strconv.Atoi(fields[parentField])
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		table = append(table, process{pid, parent, fields[startField], slices.Contains(strings.Split(string(environment), "\x00"), mark)})
	}
	return table
}
