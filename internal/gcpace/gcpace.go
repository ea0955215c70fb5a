// Package gcpace, once imported, lets the heap grow between collections by half, plus 48 MiB.
// Go's default doubles it, which is many times a second in a small command and wasteful in a
// large one. Setting GOGC turns this off. Only the command imports it.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const room = 48 << 20

// Starting before main spares the collections that the other packages' set-up would cause.
func init() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

func pace(struct{}) {
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(50 + 100*room/max(live[0].Value.Uint64(), smallestHeap)))
	// The next collection frees this, and so sets the pace again.
	runtime.AddCleanup(new([64]byte), pace, struct{}{})
}
