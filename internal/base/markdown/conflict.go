package markdown

import "strings"

// The lines that git puts around the sides of a conflict begin like this.
const (
	oursMarker   = "<<<<<<< "
	baseMarker   = "||||||| "
	theirsMarker = "======="
	endMarker    = ">>>>>>> "
)

// ConflictLine returns the first line that opens or closes a conflict of git's, or 0.
// Markers inside a code fence are taken for an example.
func ConflictLine(content string) int {
	if !strings.Contains(content, oursMarker) && !strings.Contains(content, endMarker) {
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
		case strings.HasPrefix(line, oursMarker) || strings.HasPrefix(line, endMarker):
			return number
		}
	}
	return 0
}

// Sides returns a file with conflicts as each branch would have it, and with the
// lines of both. It fails if the markers are not in order.
func Sides(content string) (ours, theirs, both string, ok bool) {
	var a, b, all strings.Builder
	last := endMarker
	for line := range strings.Lines(content) {
		switch marked := strings.TrimRight(line, "\n") + " "; {
		case strings.HasPrefix(marked, oursMarker) && last == endMarker:
			last = oursMarker
		case strings.HasPrefix(marked, baseMarker) && last == oursMarker:
			last = baseMarker
		case marked == theirsMarker+" " && (last == oursMarker || last == baseMarker):
			last = theirsMarker
		case strings.HasPrefix(marked, endMarker) && last == theirsMarker:
			last = endMarker
		case strings.HasPrefix(marked, oursMarker) || strings.HasPrefix(marked, endMarker):
			return "", "", "", false
		case last != baseMarker:
			if all.WriteString(line); last != theirsMarker {
				a.WriteString(line)
			}
			if last != oursMarker {
				b.WriteString(line)
			}
		}
	}
	return a.String(), b.String(), all.String(), last == endMarker
}
