package contracts

import (
	"slices"
	"strings"
	"unicode"
)

// Standing is how far a source's declared status lets it speak for today.
type Standing int

// The standings.
const (
	// Current is a source that is in force, or declares nothing.
	Current Standing = iota
	// Tentative is a draft or a proposal that has not been decided.
	Tentative
	// Outdated is a source that was rejected, withdrawn or replaced.
	Outdated
)

var (
	outdatedWords = []string{"rejected", "declined", "withdrawn", "superseded", "replaced", "obsolete", "obsoleted",
		"deprecated", "retracted", "archived", "abandoned", "cancelled", "canceled", "expired", "repealed", "historic"}
	tentativeWords = []string{"draft", "proposed", "deferred", "provisional", "preprint", "wip"}
)

// StandingOf reads a source's declared status.
func StandingOf(status string) Standing {
	standing := Current
	for _, word := range strings.FieldsFunc(strings.ToLower(status), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch {
		case slices.Contains(outdatedWords, word):
			return Outdated
		case slices.Contains(tentativeWords, word):
			standing = Tentative
		}
	}
	return standing
}
