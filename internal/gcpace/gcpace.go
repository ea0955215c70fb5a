// Package gcpace paces the garbage collector of the program that imports it, for
// commands that are mostly short and sometimes large. Setting GOGC turns it off.
//
// Go collects whenever the heap has doubled. That is many times a second in a
// small command, and yet doubles the memory of a large one. Here the heap grows
// between collections by half, or by [leastRoom].
//
// It is a package of its own because one with few imports is initialised early.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	leastRoom = 48 << 20
	// firstHeap is the size from which the runtime works out its first goal.
	firstHeap = 4 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

// pace sets the next goal, and runs again after the next collection.
func pace(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growth(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}

// growth is by what percentage a heap may grow.
func growth(live uint64) int { return int(max(50, 100*leastRoom/max(live, firstHeap))) }
