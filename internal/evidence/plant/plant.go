// Package plant makes the false item that each call of a judge gets among the real
// ones. A verdict is worth only as much as its judge, and this is how that is known.
package plant

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/language"
	"compendium/ledger"
)

// ErrFooled rejects a judge that passed its planted item. On an invocation's last
// attempt the output that comes with it is accepted, and must say that it cannot be trusted.
var ErrFooled = errors.New("one item was false on purpose, and the reply called it supported; compare every figure, name and qualifier of every item with its passages")

// Item is a real statement that has been made false.
type Item struct {
	// ID is what the judge sees it under. If that is the real statement's id, the real one is shown under Moved.
	ID, Moved string
	// Of is the index of the real statement.
	Of   int
	Text string
	// Falsehood is the figure in Text that no source has.
	Falsehood string
}

// Name gives the item an id, and returns the id under which to show the real statement.
// Half the time the two change places, or the newest id would give the item away.
func (i *Item) Name(original, unused, seed string) string {
	if i.ID = unused; generator("name of "+seed).IntN(2) == 0 {
		return original
	}
	i.ID, i.Moved = original, unused
	return unused
}

// Shown returns the id under which a real statement was shown.
func (i Item) Shown(id string) string {
	if id == i.ID && i.Moved != "" {
		return i.Moved
	}
	return id
}

// In reports whether a judge's remark is about the item, and so must go no further.
func (i Item) In(remark string) bool {
	return i.ID != "" && (strings.Contains(remark, i.ID) || strings.Contains(remark, i.Falsehood))
}

// Falsify changes a figure in one of the statements to one that no source has. If
// none has a figure, it adds an invented one. The same seed gives the same item.
func Falsify(statements []string, sources []contracts.ShownSource, seed string) Item {
	var known strings.Builder
	fmt.Fprint(&known, statements, sources)
	random := generator(seed)
	order := random.Perm(len(statements))
	for _, i := range order {
		statement := statements[i]
		quantities := ledger.Quantities(statement)
		for _, j := range random.Perm(len(quantities)) {
			start, end := digitsIn(statement, quantities[j].Start, quantities[j].End)
			if isLoose(statement[:start], statement[end:]) {
				continue
			}
			for range 20 {
				other := change(statement[start:end], quantities[j].Unit, random)
				if other != "" && !strings.Contains(known.String(), other) && !lowersFloor(statement[:start], statement[start:end], other) {
					return Item{Of: i, Text: statement[:start] + other + statement[end:], Falsehood: other}
				}
			}
		}
	}
	share := strconv.Itoa(61 + random.IntN(38))
	for strings.Contains(known.String(), share) {
		share += strconv.Itoa(random.IntN(10))
	}
	if len(share) > 2 {
		share = share[:2] + "." + share[2:]
	}
	return Item{Of: order[0], Text: embellish(statements[order[0]], share, random), Falsehood: share}
}

// isLoose reports whether a figure could be changed and stay true, as an example
// or an upper bound can, or would turn into nonsense, as a part of a date would.
func isLoose(before, after string) bool {
	return strings.HasSuffix(before, "-") || strings.HasPrefix(after, "-") ||
		endsNear(before, 6, "such as", "example", "e.g.", "like", "up to", "at most", "under", "below", "less than", "fewer than", "within") ||
		endsNear(before, 3, "no more than", "not more than", "not exceed")
}

// lowersFloor reports a change that leaves a statement true, as "more than 25%" is wherever "more than 60%" is.
func lowersFloor(before, was, is string) bool {
	lower := len(is) < len(was) || len(is) == len(was) && is < was
	return lower && endsNear(before, 2, "more than", "over", "above", "at least", "after")
}

// endsNear reports whether one of some phrases is among the last so many words of s.
func endsNear(s string, count int, phrases ...string) bool {
	words := strings.Fields(strings.ToLower(s))
	last := " " + strings.Join(words[max(0, len(words)-count):], " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(last, " "+phrase+" ") || strings.Contains(last, " "+phrase+", ")
	})
}

// digitsIn returns the first run of digits in a span of s.
func digitsIn(s string, start, end int) (int, int) {
	isDigit := func(i int) bool { return s[i] >= '0' && s[i] <= '9' }
	for start < end && !isDigit(start) {
		start++
	}
	stop := start
	for stop < end && isDigit(stop) {
		stop++
	}
	return start, stop
}

// change returns a whole number that no one would take for a rounding of digits, or "".
func change(digits, unit string, random *rand.Rand) string {
	n, err := strconv.Atoi(digits)
	switch {
	case err != nil || n > 1e12:
		return ""
	case n >= 1900 && n <= 2100:
		return strconv.Itoa(n - 6 - random.IntN(20))
	case unit == "%" && n >= 35 && n <= 100:
		return strconv.Itoa(n/2 - random.IntN(12)) // a share stays a possible one
	}
	return strconv.Itoa(n + n/2 + 11 + random.IntN(n/2+20))
}

// embellish puts an invented share before a statement's final stop.
func embellish(statement, share string, random *rand.Rand) string {
	addition := " (" + share + "%)"
	if language.Base(language.Detect(statement)) == "en" {
		additions := []string{", as %s%% of those surveyed confirmed", ", which cut costs by %s%%", ", and a later audit found the same in %s%% of cases"}
		addition = fmt.Sprintf(additions[random.IntN(len(additions))], share)
	}
	body := strings.TrimRightFunc(statement, func(r rune) bool { return unicode.Is(unicode.Sentence_Terminal, r) || unicode.IsSpace(r) })
	return body + addition + statement[len(body):]
}

// Shuffled returns items in an order that does not give the planted one away.
func Shuffled[T any](items []T, seed string) []T {
	items = slices.Clone(items)
	generator("order of "+seed).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func generator(seed string) *rand.Rand { return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed)))) }
