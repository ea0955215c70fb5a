package draft

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
)

const (
	surname = `\p{Lu}[\pL'’-]*\pL`
	authors = surname + `(?:(?:, ` + surname + `)*,? (?:and|&|und) ` + surname + `|,? et al\.?)?`
	dated   = `(?:19|20)\d\d[a-z]?\b`
	byline  = authors + `,? ` + dated
	// narrative is a citation whose authors are words of the sentence, as in "Roe (2020) found".
	narrative = authors + ` \(` + dated + `(?:` + pages + `)?\)`
)

var (
	bylineParts = text.Pattern(`(` + authors + `)(, | \(| )(` + dated + `)(?:` + pages + `)?[ .)]*$`)
	surnames    = text.Pattern(surname)
	possessive  = text.Pattern(`['’]s$`)
	yearLabel   = text.Pattern(`\b` + dated)
)

// byAuthor reads a citation by author and year, and reports whether the work is one. Where the form could be
// plain words, as in "(Paris 2024)" or "Inception (2010)", it takes the list of references to make it one.
// A note is one only if it has no other words, since a reference in full ends in a name and a year too.
func (r *references) byAuthor(work string, isNote bool) (c Citation, ok bool) {
	parts := bylineParts().FindStringSubmatch(work)
	if parts == nil {
		return c, false
	}
	before, cited := strings.TrimSuffix(work, parts[0]), onPages().FindString(work)
	standsAlone := notItsName().ReplaceAllString(before, "") == ""
	if isNote && !standsAlone || locator().MatchString(before) {
		return c, false
	}
	by, gap, label := possessive().ReplaceAllString(parts[1], ""), parts[2], parts[3]
	names, hasOthers := surnames().FindAllString(by, -1), strings.Contains(by, " et al")
	if entry := r.entryOf(names, label, hasOthers); entry != "" {
		return r.read(onPages().ReplaceAllString(entry, "") + cited), true
	}
	isMissing := r.entries != nil && standsAlone
	isPeriod := figure.Month(names[len(names)-1]) > 0 || text.IsOneOf(by, "Spring Summer Autumn Fall Winter Fiscal FY Stand")
	if isPeriod || !hasOthers && gap != ", " && (gap != " " || !isMissing) {
		return c, false
	}
	c = r.read(before + by + ", " + label + cited)
	c.IsUnlisted = isMissing
	return c, true
}

// entryOf returns the entry of a year that has most of some names before that year, the last of them among them.
// Of two such, it takes the one that names them first, and then the one with fewer authors, or with more for "et al.".
func (r *references) entryOf(names []string, label string, hasOthers bool) (best string) {
	var bestRank []int
	for _, entry := range r.entries {
		authors, _, hasLabel := strings.Cut(entry, label)
		if !hasLabel {
			continue
		}
		head := surnames().FindAllString(authors, -1)
		missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(head, name) })
		first := slices.IndexFunc(names, func(name string) bool { return slices.Contains(head, name) })
		if !slices.Contains(yearLabel().FindAllString(entry, -1), label) || slices.Contains(missing, names[len(names)-1]) {
			continue
		}
		rank := []int{len(missing), slices.Index(head, names[first]), len(head)}
		if hasOthers {
			rank[2] = -rank[2]
		}
		if best == "" || slices.Compare(rank, bestRank) < 0 {
			best, bestRank = entry, rank
		}
	}
	return best
}

// HasTitle reports whether a title stands whole between the punctuation of a citation, as it does in a list of references.
func (c Citation) HasTitle(title string) bool {
	phrases := func(s string) (all string) {
		for phrase := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(`.,:;?!()"“”„–—`, r) }) {
			if terms := text.Terms(phrase); len(terms) > 0 {
				all += strings.Join(terms, " ") + "|"
			}
		}
		return "|" + all
	}
	return phrases(title) != "|" && strings.Contains(phrases(c.Name), phrases(title))
}
