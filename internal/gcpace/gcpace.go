// Package gcpace paces the garbage collector for a command that is mostly short and sometimes large.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const room = 48 << 20

// Start lets the heap grow between collections by half, plus 48 MiB. Go's default
// doubles it, which is many times a second in a small command and wasteful in a
// large one. Setting GOGC turns this off.
func Start() {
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
