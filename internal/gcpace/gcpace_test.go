package gcpace

import (
	"os"
	"runtime"
	"runtime/metrics"
	"testing"

	"compendium/internal/testenv"
)

func TestThePaceFollowsTheHeap(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		t.Skip("GOGC is set")
	}
	becomes := func(percent uint64) func() bool {
		return func() bool {
			runtime.GC()
			setting := []metrics.Sample{{Name: "/gc/gogc:percent"}}
			metrics.Read(setting)
			return setting[0].Value.Uint64() == percent
		}
	}
	large := make([]byte, 4*leastRoom)
	testenv.WaitFor(t, "a large heap to grow by half", becomes(50))
	runtime.KeepAlive(large)
	testenv.WaitFor(t, "a small heap to get its room back", becomes(100*leastRoom/firstHeap))
}
