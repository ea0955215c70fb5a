package checker

import (
	"path"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
)

// quantifiers are the words that speak of a whole, in groups that mean the same.
var quantifiers = []string{
	"all every each any always everywhere both alle allen aller jede jeder jedes sämtliche tous toutes chaque todos todas cada",
	"no none neither never nowhere nobody nothing kein keine keiner keinem keinen aucun aucune ningún ninguna ninguno",
	"only sole solely exclusively alone unique nur einzige einziger seul seule seulement solo sólo único única",
	"most least majority minority best worst meisten meiste plupart mayoría",
	sums,
}

const sums = "total totals totalled totaled altogether overall average insgesamt"

// silences say, after "not", that a source lacks something.
const silences = "say state stated mention mentioned give given specify specified name named list listed report reported disclose disclosed address addressed contain found"

// notSuperlatives end as superlatives do.
const notSuperlatives = "interest request test rest west guest forest harvest invest suggest protest contest digest honest modest manifest arrest nest chest quest attest earnest pest vest divest latest"

// aboutThoseSeen matches a statement that has set its own bounds.
var aboutThoseSeen = text.Pattern(`^(?:Among|Of) [^,]*\b(?:seen|looked at)\b`)

// IsSweeping reports whether a statement is about all, none, only, the most or a count of things, where
// its evidence does not say so itself. Such a statement stands only if everything was examined.
func IsSweeping(s Statement) bool {
	if s.IsPictured() && !slices.ContainsFunc(s.Evidence, func(p Passage) bool { return p.Page != s.Evidence[0].Page || p.Source.URL != s.Evidence[0].Source.URL }) {
		return false // the most or the number of things in a picture is there to be seen
	}
	var quoted []string
	for _, p := range s.Evidence {
		if p.Source.Query != "" {
			return false // a query has examined every row of its tables
		}
		quoted = append(quoted, p.Shown("").Heading, p.Text)
	}
	if slices.ContainsFunc(quoted, func(quote string) bool { return strings.Contains(text.OneLine(quote), text.OneLine(s.Text)) }) {
		return false
	}
	if aboutThoseSeen().MatchString(s.Text) {
		return false
	}
	sources := quantified(strings.Join(quoted, ".\n"))
	for _, ours := range quantified(s.Text) {
		if !slices.ContainsFunc(sources, ours.isSaidBy) && !ours.isWithinOne(s.Evidence) {
			return true
		}
	}
	held := Rules{}.figuresFor(s.Evidence)
	return slices.ContainsFunc(figure.In(s.Text), func(f figure.Figure) bool {
		count, isCount := f.Count()
		return isCount && countsItsEvidence(count, s) && !held.States(f)
	})
}

// isWithinOne reports a quantifier that is about what one document describes, as in "each object has both counts". One that
// singles something out, is said of the documents' own kind, or rests on a sheet's rows may be about the whole collection.
func (q quantification) isWithinOne(evidence []Passage) bool {
	return len(evidence) > 0 && !q.singlesOut && !slices.ContainsFunc(evidence, func(p Passage) bool {
		isOfItsKind := len(q.of) > 0 && slices.Contains(text.Terms(path.Dir(p.Source.URL)+" document source file"), q.of[0])
		return p.Source.URL != evidence[0].Source.URL || isOfItsKind || p.Table != nil && p.Page == 0
	})
}

// quantification is a quantifier, and the terms of what it is said of.
type quantification struct {
	group string
	of    []string
	// singlesOut is set for a superlative, a silence, "the only", "the most", and a quantifier that opens its statement, unless that takes things one by one.
	singlesOut bool
}

func (q quantification) isSaidBy(source quantification) bool {
	return q.group == source.group && (len(q.of) == 0 || slices.Contains(source.of, q.of[0]))
}

func quantified(s string) (found []quantification) {
	const reach = 4
	tokens := slices.Collect(text.Tokens(s))
	isCapital := func(t text.Token) bool { return 'A' <= s[t.Start] && s[t.Start] <= 'Z' }
	for i, token := range tokens {
		word, previous := strings.ToLower(s[token.Start:token.End]), tokens[max(i-1, 0)].Word
		q := quantification{}
		if group := slices.IndexFunc(quantifiers, func(words string) bool { return text.IsOneOf(word, words) }); group >= 0 {
			q.group = quantifiers[group]
		} else if strings.HasSuffix(word, "est") && len(word) > 4 && !text.IsOneOf(word, notSuperlatives) {
			q.group = word
		}
		next := tokens[min(i+1, len(tokens)-1)].Word
		if word == "not" && text.IsOneOf(next, silences) {
			q.group = silences
		}
		// "Best Buy" and "such as None" have names, though "All Delaware contracts" is none.
		opens := i == 0 || strings.ContainsAny(s[min(tokens[i-1].End, token.Start):token.Start], ".!?:|\n")
		if isCapital(token) && (!opens || isCapital(tokens[min(i+1, len(tokens)-1)]) && !slices.Contains(quantifiers[:3], q.group)) {
			continue
		}
		// "At least 5", "not only" and "no more than" set bounds, and "No," only answers a question.
		if q.group == "" || previous == "at" || previous == "not" || word == "no" && (text.IsOneOf(next, "more less fewer later earlier longer") || i == 0 && strings.IndexAny(s[token.End:], ",:;.") == 0) {
			continue
		}
		q.singlesOut = !slices.Contains(quantifiers, q.group) || q.group != sums && (previous == "the" || i == 0 && !text.IsOneOf(word, "each any both"))
		for _, other := range tokens[i+1:] {
			if !other.Stop {
				q.of = append(q.of, other.Term)
			}
			if len(q.of) == reach {
				break
			}
		}
		found = append(found, q)
	}
	return found
}
