package testenv

import (
	"flag"
	"testing"
)

// Seed makes rapid's properties run on the same cases every time, unless
// -rapid.seed is given.
func Seed(tb testing.TB) {
	tb.Helper()
	if seed := flag.Lookup("rapid.seed"); seed != nil && seed.Value.String() == "0" {
		if err := seed.Value.Set("20260701"); err != nil {
			tb.Fatal(err)
		}
	}
}
