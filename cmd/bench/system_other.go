//go:build !unix

package main

import "os"

// peakMB is not known here.
func peakMB(*os.ProcessState) int64 { return 0 }

func forgetPeak() {}

func flush() {}
