package checker

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
)

// forger makes true statements false, in a figure, a name or a negation.
type forger struct {
	random *rand.Rand
	// held is the figures of the whole call, of which a false one must be none.
	held figure.Evidence
	// said is the text of the real items. What stands there is left alone, or the two would disagree.
	said string
	// written is that and the text of the spares.
	written string
	// names are by the word before them, so that a place is put for a place.
	names map[string][]string
	// cells are the items that stand in a table.
	cells []Statement
	// costs favour one way of forging for this call: by figure, by name, by negation.
	costs [3]float64
}

// falsehood is a false text. The lower its cost, the more it is preferred.
type falsehood struct {
	text string
	cost float64
}

// newForger takes its names from what a model wrote, since a source also capitalises words that name nothing.
func newForger(genuine, written []Statement, random *rand.Rand) forger {
	f := forger{random: random, names: map[string][]string{}, costs: [3]float64{1, 1, 1}}
	f.costs[max(random.IntN(4)-1, 0)] = 0
	for _, s := range genuine {
		f.said += s.Row + " " + s.Text + "\n"
		f.held = append(f.held, Rules{}.figuresFor(s.Evidence)...)
	}
	for _, s := range written {
		if f.written += s.Text + "\n"; s.isCell() {
			f.cells = append(f.cells, s)
		}
		for _, n := range namesIn(s.Text) {
			f.names[n.after] = append(f.names[n.after], n.In(s.Text))
		}
	}
	return f
}

func (f forger) falsehoods(s Statement) (made []falsehood) {
	held := slices.Concat(f.held, Rules{}.figuresFor(s.Evidence))
	ways := []string{f.byFigure(s, held), cmp.Or(f.byName(s), f.byOtherRow(s)), byNegation(s.Text)}
	if s.IsPictured() {
		ways = ways[:1] // code cannot tell which names and denials a picture bears out
	}
	for i, forged := range ways {
		was, is := difference(s.Text, forged)
		isEchoed := was != "" && strings.Contains(f.said, was) && !negation().MatchString(was) && !f.areAlternatives(s.Text, was, is)
		switch {
		case forged == "":
		case isEchoed:
			made = append(made, falsehood{forged, f.costs[i] + lastResort/2})
		case negation().MatchString(is): // few findings say what is not so
			made = append(made, falsehood{forged, f.costs[i] + anotherVoice/2})
		default:
			made = append(made, falsehood{forged, f.costs[i]})
		}
	}
	if made != nil {
		return made
	}
	// Any statement in any language can be given a share that no source has.
	body := strings.TrimRightFunc(s.Text, func(r rune) bool { return unicode.Is(unicode.Sentence_Terminal, r) || unicode.IsSpace(r) })
	share := strconv.Itoa(61+f.random.IntN(38)) + "."
	for held.Lacks(figure.In(share+"1%")) == nil && len(share) < 12 {
		share += strconv.Itoa(f.random.IntN(10))
	}
	return []falsehood{{fmt.Sprintf("%s (%s1%%)%s", body, share, s.Text[len(body):]), 2 * lastResort}}
}

// areAlternatives reports two names that a model has put before the same noun, as in "Texas law" and "New York law".
func (f forger) areAlternatives(statement, name, other string) bool {
	_, rest, _ := strings.Cut(statement, name+" ")
	noun := strings.TrimRight(append(strings.Fields(rest), "")[0], ".,;:")
	return noun != "" && !text.IsStopWord(noun) && unicode.IsUpper([]rune(other + " ")[0]) && strings.Contains(f.written, other+" "+noun)
}

// difference returns the words in which two texts differ.
func difference(a, b string) (was, is string) {
	ours, theirs := strings.Fields(a), strings.Fields(b)
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		ours, theirs = ours[1:], theirs[1:]
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	return strings.Trim(strings.Join(ours, " "), ".,;:"), strings.Trim(strings.Join(theirs, " "), ".,;:")
}

// bound matches what comes before a figure that could be changed and stay true, as an example or a limit can.
var bound = text.Pattern(`(?i)\b(?:such as|example|e\.g\.|like|up to|at most|at least|than|within|exceed|after|before|since|until|between|minimum|maximum)\b,?(?: \S+){0,3} ?\S?$`)

func (f forger) byFigure(s Statement, held figure.Evidence) string {
	statement, figures, printed := s.Text, figure.In(s.Text), ""
	for _, p := range s.Evidence {
		if p.IsPicture() {
			held, printed = slices.Concat(held, figures), printed+" "+p.Picture.Printed
		}
	}
	for _, i := range f.random.Perm(len(figures)) {
		old := figures[i]
		// Things in a picture are easily miscounted, so another count may be the right one.
		if !old.IsFirm() || s.IsPictured() && !old.IsMeasure() || bound().MatchString(statement[:old.Start]) {
			continue
		}
		others := old.Neighbours(statement)
		for _, n := range f.random.Perm(len(others)) {
			lacking := held.Lacks(figure.In(others[n]))
			if len(lacking) > len(held.Lacks(figures)) && !slices.ContainsFunc(lacking, func(f figure.Figure) bool { return f.IsAmong(printed) }) {
				return others[n]
			}
		}
	}
	return ""
}

// name is a run of capitalised words inside a sentence, and the word that it comes after.
type name struct {
	text.Span
	after string
}

var capitalised = text.Pattern(`(?:^| )(\p{Ll}+),? (\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+)*)(?:$|[.,;:]| [^\p{Lu}\d&])`)

func namesIn(sentence string) (names []name) {
	if text.LanguageOf(sentence).CapitalisesNouns() {
		return nil
	}
	for _, match := range capitalised().FindAllStringSubmatchIndex(sentence, -1) {
		n := name{text.Span{Start: match[4], End: match[5]}, sentence[match[2]:match[3]]}
		// After "and" may come the rest of a name. A month is a figure, and "the Company" may be any name's other name.
		if n.after != "and" && len(figure.In(n.In(sentence))) == 0 && (n.after != "the" || strings.Contains(n.In(sentence), " ")) {
			names = append(names, n)
		}
	}
	return names
}

// termsAround returns the terms of a statement and of all that is shown with it.
func termsAround(s Statement) []string {
	var known strings.Builder
	for _, p := range s.Evidence {
		fmt.Fprintln(&known, p.Source.URL, p.Source.Title, p.Shown("").Heading, p.Text)
	}
	return text.Terms(known.String() + s.Text)
}

// byOtherRow gives a cell the opposite answer, or the words of another row in its column if its own passages have none of them.
func (f forger) byOtherRow(s Statement) string {
	if opposite := map[string]string{"yes": "no", "no": "yes"}[strings.ToLower(s.Text)]; opposite != "" || !s.isCell() {
		return opposite
	}
	terms := termsAround(s)
	for _, i := range f.random.Perm(len(f.cells)) {
		other := f.cells[i]
		if words := text.Keywords(other.Text); other.Column == s.Column && other.Row != s.Row && len(words) > 0 && len(figure.In(other.Text)) == 0 &&
			!slices.ContainsFunc(words, func(word string) bool { return slices.Contains(terms, word) }) {
			return other.Text
		}
	}
	return ""
}

func (f forger) byName(s Statement) string {
	terms := termsAround(s)
	for _, n := range namesIn(s.Text) {
		others := f.names[n.after]
		for _, i := range f.random.Perm(len(others)) {
			// A party's long name stands for one thing, so another item that has it would give the change away.
			isLong := strings.Contains(others[i], " ")
			fits := f.areAlternatives(s.Text, n.In(s.Text), others[i]) || isLong == strings.Contains(n.In(s.Text), " ") && (!isLong || !strings.Contains(f.said, others[i]))
			if fits && !slices.ContainsFunc(text.Terms(others[i]), func(term string) bool { return slices.Contains(terms, term) }) {
				return s.Text[:n.Start] + others[i] + s.Text[n.End:]
			}
		}
	}
	return ""
}

var (
	negation  = text.Pattern(`\b(?:not|never|cannot|no|nicht|keine?n?)\b|n['’]t\b`)
	plainNot  = text.Pattern(`\b(is|are|was|were|will|must|shall|should|has|have|had|would|could) (?:not|never)\b| nicht\b`)
	auxiliary = text.Pattern(`\b(?:is|are|was|were|will|must|shall)\b`)
	// A negation in a condition or beside these may leave a statement true, or make it nonsense.
	conditional = text.Pattern(`(?i)\b(?:if|when|unless|whether|until|only|also|either|some|many|few|may|might|often|sometimes|but|yet|any)\b`)
)

// byNegation takes the one negation out of a statement, or puts one in.
func byNegation(statement string) string {
	switch negations := len(negation().FindAllString(statement, -1)); {
	case conditional().MatchString(statement):
	case negations == 1 && plainNot().MatchString(statement):
		return plainNot().ReplaceAllString(statement, "$1")
	case negations == 0 && text.LanguageOf(statement) == text.English:
		if at := auxiliary().FindStringIndex(statement); at != nil && at[1] < len(statement)-1 && statement[at[1]] == ' ' {
			return statement[:at[1]] + " not" + statement[at[1]:]
		}
	}
	return ""
}
