package gcpace_test

import (
	"os"
	"runtime"
	"testing"

	_ "compendium/internal/base/gcpace"
	"compendium/internal/testenv"
)

func TestTheHeapGrowsByHalfAndSome(t *testing.T) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		t.Skip("the environment sets the pace")
	}
	held := make([]byte, 200<<20)
	testenv.WaitFor(t, "a goal of about 348 MiB", func() bool {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.NextGC>>20 > 335 && stats.NextGC>>20 < 360
	})
	runtime.KeepAlive(held)
}
