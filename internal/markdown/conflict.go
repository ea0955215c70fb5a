package markdown

import "strings"

// The lines that git puts around the sides of a conflict begin like this.
const (
	OursMarker   = "<<<<<<< "
	BaseMarker   = "||||||| "
	TheirsMarker = "======="
	EndMarker    = ">>>>>>> "
)

// ConflictLine returns the first line that opens or closes a conflict of git's, or 0.
// Markers inside a code fence are taken for an example.
func ConflictLine(content string) int {
	if !strings.Contains(content, OursMarker) && !strings.Contains(content, EndMarker) {
		return 0
	}
	number, fence := 0, ""
	for line := range strings.Lines(content) {
		number++
		switch opening := strings.TrimLeft(line, " "); {
		case fence != "":
			if strings.HasPrefix(opening, fence) {
				fence = ""
			}
		case strings.HasPrefix(opening, "```") || strings.HasPrefix(opening, "~~~"):
			fence = opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))]
		case strings.HasPrefix(line, OursMarker) || strings.HasPrefix(line, EndMarker):
			return number
		}
	}
	return 0
}
