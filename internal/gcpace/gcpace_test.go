package gcpace

import (
	"os"
	"runtime"
	"testing"
)

func TestASmallHeapHasRoomToGrow(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		t.Skip("GOGC is set")
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if room := (stats.NextGC - stats.HeapAlloc) >> 20; room < 46 || room > 56 {
		t.Errorf("the heap may grow by %d MiB, want about 48", room)
	}
}
