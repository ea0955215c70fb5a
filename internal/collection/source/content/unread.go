package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
)

// NoteHidden appends a line that says what was left out because the file hides it. Empty things count for nothing.
func NoteHidden(parent *html.Node, things ...string) {
	if things = slices.DeleteFunc(things, func(s string) bool { return s == "" }); len(things) > 0 {
		AddText(Add(parent, "p"), "(hidden, so not read: "+strings.Join(things, "; ")+")")
	}
}

// MostNamed is how many names [Listed] gives.
const MostNamed = 20

// Named is [Listed] for numbers in order, as in "3 rows: 5, 7 to 8".
func Named(noun string, numbers []int, name func(int) string) string {
	var names []string
	for start, i := 0, 0; i < len(numbers); i++ {
		switch {
		case i+1 < len(numbers) && numbers[i+1] == numbers[i]+1:
			continue
		case i == start:
			names = append(names, name(numbers[i]))
		default:
			names = append(names, name(numbers[start])+" to "+name(numbers[i]))
		}
		start = i + 1
	}
	return Listed(noun, len(numbers), names)
}

// Listed counts some things and names the first of them, as in "2 sheets: Old, Notes". It is empty for none.
func Listed(noun string, count int, names []string) string {
	if len(names) > MostNamed {
		names = append(names[:MostNamed:MostNamed], "and more")
	}
	if count == 0 {
		return ""
	}
	return text.Count(count, noun) + ": " + strings.Join(names, ", ")
}
