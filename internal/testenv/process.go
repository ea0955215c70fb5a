package testenv

import (
	"net"
	"os/exec"
	"testing"
	"time"
)

// Start runs a program until the test ends, or until kill is called.
func Start(tb testing.TB, cmd *exec.Cmd) (kill func()) {
	tb.Helper()
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	kill = func() {
		// Either fails only if the program has already ended.
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	tb.Cleanup(kill)
	return kill
}

// FreePort returns a loopback port that nothing is listening on.
func FreePort(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// WaitFor fails the test unless ready becomes true within two minutes.
func WaitFor(tb testing.TB, what string, ready func() bool) {
	tb.Helper()
	for end := time.Now().Add(2 * time.Minute); !ready(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}
