// Package gcpace lets the heap of a program that imports it grow between collections by half, plus 48 MiB.
// Go's default doubles it, which is many times a second in a small command and wasteful in a
// large one. Setting GOGC or GOMEMLIMIT turns this off. Only the command imports it.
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
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		pace(struct{}{})
	}
}

func pace(struct{}) {
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	heap := int64(max(live[0].Value.Uint64(), smallestHeap))
	debug.SetGCPercent(int(50 + 100*room/heap))
	// The cleanup below can run late, and until then a percentage that suited a small heap would let a larger one swell.
	debug.SetMemoryLimit(3*heap + 3*room)
	// The next collection frees this, and so sets the pace again.
	runtime.AddCleanup(new([64]byte), pace, struct{}{})
}
