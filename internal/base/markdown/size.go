package markdown

import (
	"errors"
	"strings"
)

// A line or a mark can be written in two bytes, and take half a kilobyte once parsed.
const (
	maxLines = 1_000_000
	maxMarks = 2_000_000
)

// CheckSize fails for a document whose tree would be too large to hold.
func CheckSize(s string) error {
	if len(s) <= min(2*maxLines, maxMarks) {
		return nil
	}
	lines, marks := 0, 0
	for line := range strings.Lines(s) {
		if strings.TrimSpace(line) != "" {
			lines++
		}
		opening := line[:len(line)-len(strings.TrimLeft(line, ">-+*0123456789.) \t"))]
		for _, container := range []string{">", "- ", "+ ", ". ", ") "} {
			marks += strings.Count(opening, container)
		}
	}
	for _, mark := range "[<|*_~`" {
		marks += strings.Count(s, string(mark))
	}
	switch {
	case lines > maxLines:
		return errors.New("more than 1 million lines of Markdown")
	case marks > maxMarks:
		return errors.New("more than 2 million Markdown marks")
	}
	return nil
}
