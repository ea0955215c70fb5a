// Package ballast adds 96 MiB to the size of the heap, as the garbage collector
// counts it. The bytes are never touched, so they take no memory.
//
// It imports nothing, so it is initialised before the packages that would
// otherwise cause collections at start-up.
package ballast

// Go clears all of a piece that overlaps a used page, so small ones take those first.
var pieces [][]byte

func init() {
	for _, kibibytes := range []int{64, 128, 320, 512, 95 << 10} {
		pieces = append(pieces, make([]byte, kibibytes<<10))
	}
}

// Drop gives the bytes back.
func Drop() { pieces = nil }
