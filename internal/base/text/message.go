package text

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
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

// Count is "1 page" or "2 pages".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// ShellWord makes s one word for the user's shell, for a command that a message suggests.
func ShellWord(s string) string {
	switch {
	case regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`).MatchString(s):
		return s
	case runtime.GOOS == "windows":
		return `"` + s + `"`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// FirstFew lists some names, and counts the rest: "a, b, c, d, e and 2 more".
func FirstFew(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
