// Package gcpace paces the garbage collector of the program that imports it, for
// commands that are mostly short and sometimes large. Setting GOGC turns it off.
//
// Go collects whenever the heap has doubled. That is many times a second in a
// small command, and yet doubles the memory of a large one. Here the heap grows
// between collections by half, plus 32 MiB.
//
// It is a package of its own because one with few imports is initialised early.
package gcpace

import (
	"os"
	"runtime/debug"
)

// ballast counts towards the heap's size. It is never touched, so it takes no
// memory. It is in pieces because Go clears all of one that overlaps a used page.
var ballast [128]*[512 << 10]byte

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(-1)
	for i := range ballast {
		ballast[i] = new([512 << 10]byte)
	}
	debug.SetGCPercent(50)
}
