//go:build unix

package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

func peakMB(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return int64(peak) / 1e6 //nolint:unconvert // it is an int32 on some systems
}

// forgetPeak lowers this process's own peak, which Linux hands on to its children.
func forgetPeak() {
	debug.FreeOSMemory()
	if runtime.GOOS == "linux" {
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // at worst, small peaks read too high
	}
}

// flush writes out new inputs now, and not during a trial.
func flush() { syscall.Sync() }
