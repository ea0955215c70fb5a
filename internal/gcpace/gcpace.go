// Package gcpace paces the garbage collector of the program that imports it, for
// commands that are mostly short and sometimes large. Setting GOGC turns it off.
//
// Go collects whenever the heap has doubled. That is many times a second in a
// small command, and yet doubles the memory of a large one. Here the heap grows
// between collections by half, plus 48 MiB.
package gcpace

import (
	"os"
	"runtime/debug"

	"compendium/internal/gcpace/ballast"
)

func init() {
	if os.Getenv("GOGC") != "" {
		ballast.Drop()
		return
	}
	debug.SetGCPercent(50)
}
