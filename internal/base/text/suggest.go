package text

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// DidYouMean ends a message by offering names, if there are any.
func DidYouMean(names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(names, " or ") + "?"
}

// Near returns the few names that typed begins or is a slip for, closest first.
func Near(typed string, names []string) []string {
	const most = 3
	typed = strings.ToLower(typed)
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(name)) }
	slips := min(2, len(strings.TrimLeft(typed, "-"))/3)
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(name), typed) && distance(name) > slips
	})
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	return near[:min(len(near), most)]
}
