// Package testenv finds the optional data sets and programs that some tests
// and benchmarks use, and skips those tests where they are absent.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Data returns the path of name in the folder of public data sets that
// COMPENDIUM_TEST_DATA names.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("COMPENDIUM_TEST_DATA")
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); dir == "" || err != nil {
		tb.Skipf("%s is not under COMPENDIUM_TEST_DATA", name)
	}
	return path
}

// Program returns the path of a program on PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		tb.Skipf("%s is not on PATH", name)
	}
	return path
}

// Python returns an interpreter that has a module, or skips the test. Debian's packages serve only the system's own.
func Python(tb testing.TB, module string) string {
	tb.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.CommandContext(tb.Context(), python, "-c", "import "+module).Run() == nil {
			return python
		}
	}
	tb.Skipf("no python3 has %s", module)
	return ""
}
