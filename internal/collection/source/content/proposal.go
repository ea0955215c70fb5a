package content

import (
	"strings"

	"compendium/internal/base/text"
)

// Proposal marks a change that nobody has accepted: the words that it would add, and those that they would replace.
// Either may be empty. Each sentence has a mark of its own, so that none can be quoted whole as the text.
func Proposal(added, removed string) string {
	const proposed, struck = "[proposed: ", "[proposed deletion: "
	words := added + removed
	if Ink(words) == 0 {
		return removed
	}
	var marks []string
	for _, side := range [][2]string{{proposed, text.Squeeze(added)}, {struck, text.Squeeze(removed)}} {
		for _, sentence := range text.Sentences(side[1]) {
			marks = append(marks, side[0]+sentence.In(side[1])+"]")
		}
	}
	if len(marks) == 2 && Ink(added) > 0 && Ink(removed) > 0 {
		marks = []string{proposed + text.Squeeze(added) + "; in place of: " + text.Squeeze(removed) + "]"}
	}
	// The spaces around the words stay around their mark.
	marked := strings.Join(marks, " ")
	if strings.HasPrefix(added, " ") || strings.HasPrefix(removed, " ") {
		marked = " " + marked
	}
	if strings.HasSuffix(added, " ") || strings.HasSuffix(removed, " ") {
		marked += " "
	}
	return marked
}
