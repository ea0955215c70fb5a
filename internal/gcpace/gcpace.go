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

// ballast counts towards the heap's size. It is never touched, so it takes no memory.
var ballast []byte //nolint:unused // holding it is its use

func init() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 64<<20)
		debug.SetGCPercent(50)
	}
}
