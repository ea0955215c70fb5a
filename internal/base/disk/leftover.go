package disk

import "strings"

// IsLeftover reports whether name is that of a temporary file or folder of this package.
func IsLeftover(name string) bool {
	return strings.HasPrefix(name, ".") && strings.Contains(name, tempMarker)
}
