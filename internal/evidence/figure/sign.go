package figure

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// signs is what says whether a figure is above or below zero.
type signs struct {
	written writtenSign
	// lean is the way that the nearest telling word points, as "loss" and "fell" do.
	lean direction
	// leansByChange reports that this word is one of rising or falling.
	leansByChange bool
	// change is set if the figure is the size of a rise or a fall, and balance if it is that of a profit or a loss.
	change, balance direction
	// comparison is set for "3% higher".
	comparison direction
	// isOutflow reports a cell whose size may be given without its minus.
	isOutflow bool
}

type writtenSign uint8

const (
	unsigned writtenSign = iota
	plus
	minus
	// aside is a figure in brackets after a word. That is a minus in accounts, and nothing in "Norway (45)".
	aside
)

type direction int8

const (
	down direction = iota - 1
	level
	up
)

// signBefore returns the sign that before ends in, and what is before that.
func signBefore(before, after string) (lead string, sign writtenSign) {
	last, size := utf8.DecodeLastRuneInString(before)
	lead = before[:len(before)-size]
	previous, _ := utf8.DecodeLastRuneInString(lead)
	switch {
	case last == '(':
		_, taken := unitAfter("", after)
		if !strings.HasPrefix(after, ")") && !strings.HasPrefix(after[taken:], ")") {
			return before, unsigned
		}
		// Brackets that follow no word, or one such as "was", cannot hold an aside.
		trimmed := strings.TrimRight(lead, spaces)
		if word := lastLetters(trimmed); trimmed == "" || strings.HasSuffix(trimmed, ":") || text.IsOneOf(word, "was were is are of to at by from") {
			return lead, minus
		}
		return lead, aside
	case lead != "" && !unicode.IsSpace(previous) && !unicode.Is(unicode.Sc, previous) && !strings.ContainsRune("([=:~≈<>", previous):
		return before, unsigned // a hyphen in a name or a range
	case last == '+':
		return lead, plus
	case last == '−', (last == '-' || last == '–') && !endsInDigit(strings.TrimRight(lead, spaces)):
		return lead, minus
	}
	return before, unsigned
}

func endsInDigit(s string) bool { return s != "" && s[len(s)-1]-'0' < 10 }

// agreesInSign reports whether a statement's figure has the sign of its evidence. A word may stand for
// a minus on either side: a fall of 3% is -3%, and a loss of 20 is (20).
func (s signs) agreesInSign(evidence signs) bool {
	switch {
	case s.written == minus:
		return evidence.written == minus || evidence.written == aside || evidence.written == unsigned && evidence.lean == down
	case evidence.written == minus:
		return s.written == aside || s.written == unsigned && (s.lean == down || evidence.isOutflow && s.balance != up)
	}
	if s.written == plus {
		return evidence.change != down && evidence.balance != down
	}
	return s.change*evidence.change >= 0 && s.comparison*evidence.change >= 0 && s.balance*evidence.balance >= 0 && (evidence.written != plus || s.change != down && s.balance != down)
}

// pointer is a word that tells a figure's sign.
type pointer struct {
	direction direction
	kind      pointerKind
}

type pointerKind uint8

const (
	// aChange signs the figure of "fell by 3", but not that of "fell to 3".
	aChange pointerKind = iota
	// aBalance signs any figure after it in its sentence.
	aBalance
	// aFlow does too, but depends on whose accounts they are: what one pays, another earns.
	aFlow
	// aComparison signs only the figure just before it, as in "3% less".
	aComparison
)

var pointers = sync.OnceValue(func() map[string]pointer {
	words := map[string]pointer{}
	for p, list := range map[pointer]string{
		{down, aChange}: `fell fall falls fallen falling drop drops dropped dropping decline declines declined declining decrease decreases decreased decreasing down
			shrank shrunk shrink shrinks shrinking contracted contraction reduce reduced reduces reduction cut cuts slid slipped sank dipped plunged lowered narrowed
			sanken fiel fielen gesunken rückgang baisse baissé recul reculé chuté diminué cayó caída bajó disminuyó`,
		{up, aChange}: `rose rise rises risen rising increase increases increased increasing up grew grow grows grown growing growth climbed jumped surged soared
			raised expanded expansion gained stieg stiegen gestiegen anstieg wuchs wachstum hausse augmenté croissance subió aumentó aumento creció`,
		{down, aBalance}: "negative minus loss losses deficit shortfall outflow outflows overdrawn verlust fehlbetrag perte pérdida",
		{up, aBalance}:   "positive income earned profit profits gain gains surplus inflow inflows gewinn bénéfice beneficio",
		{down, aFlow}: `lost used spent spend spends spending paid pay pays payment payments repaid repayments purchased purchases
			repurchased repurchases expenditure expenditures capex expense expenses cost costs charge charges`,
		{up, aFlow}:         "plus earnings",
		{down, aComparison}: "less lower fewer smaller cheaper shorter slower below under behind weniger niedriger moins menos",
		{up, aComparison}:   "more higher greater larger bigger dearer longer faster above ahead mehr höher más",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] = p
		}
	}
	return words
})

// readDirection sets what the words of a figure's sentence, before and after it, say of its sign.
func (s *signs) readDirection(before, after []string) {
	nearest := len(before) - 1
	for nearest >= 0 && (isFiller(before[nearest]) || hedges[before[nearest]] != exactly) {
		nearest--
	}
	isLevel := nearest >= 0 && text.IsOneOf(before[nearest], "to from at auf von")
	for i := nearest; i >= 0 && s.lean == level; i-- {
		if p, ok := pointers()[before[i]]; ok && p.kind != aComparison && (p.kind != aChange || !isLevel) {
			// "The loss was 20" and "the loss narrowed to 20" are as close as "a loss of 20".
			s.point(p, i == nearest || p.kind == aBalance && !slices.ContainsFunc(before[i+1:nearest+1], func(word string) bool {
				_, isPointer := pointers()[word]
				return !isPointer && !text.IsOneOf(word, "was were is are to totalled totaled amounted")
			}))
		}
	}
	// "A 3% fall" and "20 below zero" sign the figure. "5 million, up from 4" has a comma, and so no word after it.
	if p, ok := pointers()[append(after, "")[0]]; ok && s.change == level && s.balance == level {
		s.point(p, true)
	}
}

func (s *signs) point(p pointer, isBeside bool) {
	s.lean, s.leansByChange = p.direction, p.kind == aChange
	switch {
	case isBeside && p.kind == aChange:
		s.change = p.direction
	case isBeside && p.kind == aBalance:
		s.balance = p.direction
	case p.kind == aComparison:
		s.comparison = p.direction
	}
}

// isFiller reports a word that may stand between "fell" and its figure.
func isFiller(word string) bool {
	return text.IsOneOf(word, "by of a an than more less just um de ,") || strings.HasSuffix(word, "ly") || unitNamed(strings.ToUpper(word)).kind == money
}

// hedge is how a figure says that it is not exact.
type hedge uint8

const (
	exactly hedge = iota
	about
	over
	under
)

var hedges = map[string]hedge{
	"about": about, "around": about, "roughly": about, "approximately": about, "approx": about, "some": about, "circa": about, "estimated": about, "close to": about,
	"~": about, "≈": about, "etwa": about, "rund": about, "ungefähr": about, "ca": about, "environ": about, "unos": about, "約": about, "约": about,
	"over": over, "above": over, "more than": over, "exceeded": over, "exceeds": over, "exceeding": over, "über": over, "mehr als": over, "plus de": over, "más de": over,
	"nearly": under, "almost": under, "under": under, "below": under, "less than": under, "fewer than": under, "knapp": under, "près de": under, "casi": under,
}

func hedgeBefore(lead string) hedge {
	lead = strings.ToLower(strings.TrimRight(lead, spaces+"."))
	last := lastLetters(lead)
	if last == "" {
		_, size := utf8.DecodeLastRuneInString(lead)
		return hedges[lead[len(lead)-size:]]
	}
	return max(hedges[last], hedges[lastLetters(strings.TrimRight(strings.TrimSuffix(lead, last), spaces))+" "+last])
}
