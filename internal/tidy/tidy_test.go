package tidy

import (
	"runtime/metrics"
	"testing"
)

var garbage []byte

func collectorOn() bool {
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(percent)
	return int64(percent[0].Value.Uint64()) > 0
}

func TestAnyWorkBringsTheCollectorBack(t *testing.T) {
	rest()
	if collectorOn() {
		t.Fatal("the collector's timer still runs")
	}
	for allocated := 0; !collectorOn(); allocated += len(garbage) {
		if garbage = make([]byte, 64<<10); allocated > 1000*headroom {
			t.Fatal("the collector stayed off")
		}
	}
	rest()
	if Soon(); !collectorOn() {
		t.Error("the collector stayed off after Soon")
	}
}
