package fakeprovider

import "testing"

// Start starts a server outside a test. It runs until stop is called.
func Start(script Script) (s *Server, stop func()) {
	var owner withoutTest
	s = New(&owner, script)
	return s, owner.stop
}

// withoutTest has the one method of a test that [New] calls.
type withoutTest struct {
	testing.TB
	stop func()
}

func (w *withoutTest) Cleanup(stop func()) { w.stop = stop }
