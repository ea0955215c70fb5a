package content

import (
	"encoding/hex"
	"strings"
)

// White is the colour of paper.
const White = "FFFFFF"

// LookAlike reports whether the eye cannot tell two colours apart. Each is a name or
// six hex digits, with or without "#". An empty colour is not known, and looks like no other.
func LookAlike(a, b string) bool {
	const leastDifference = 7 // of 255
	if a == "" || b == "" {
		return false
	}
	first, _ := hex.DecodeString(strings.TrimPrefix(a, "#")) // a name decodes to fewer than three bytes
	second, _ := hex.DecodeString(strings.TrimPrefix(b, "#"))
	if len(first) != 3 || len(second) != 3 {
		return strings.EqualFold(a, b)
	}
	for i := range first {
		if max(first[i], second[i])-min(first[i], second[i]) >= leastDifference {
			return false
		}
	}
	return true
}
