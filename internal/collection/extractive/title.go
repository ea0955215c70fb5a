package extractive

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/ledger"
)

const maxTitleWords = 14

// titleFor names a statement by the first of these that is not yet used and claims no figure
// of its own: its heading, or its subject. A title only names
// things: part of a sentence could say what the whole does not.
func titleFor(s *statement, section string, used []string) string {
	heading := cleanHeading(s.heading())
	options := []string{cmp.Or(heading, s.Title), subjectOf(s.quote)}
	if plainHeading().MatchString(heading) {
		options = []string{s.Title + ": " + heading, subjectOf(s.quote), heading}
	} else if s.isRow() {
		options = slices.Insert(options, 0, text.Cells(s.quote)[0])
	}
	// Without its outer heading, a rejected idea would read as the document's own.
	if at := slices.IndexFunc(s.headings, notAdopted().MatchString); at >= 0 {
		outer := cleanHeading(s.headings[at])
		if options = []string{outer}; outer != heading && text.CountWords(outer+" "+heading) <= maxTitleWords {
			options = []string{outer + ": " + heading, outer}
		}
	}
	options = slices.DeleteFunc(append(options, section), func(title string) bool {
		return strings.TrimSpace(title) == "" || title != section && text.CountWords(title) > maxTitleWords ||
			ledger.MissingFigures(title, []string{s.claim}) != nil || ledger.HasLink(title)
	})
	if len(options) == 0 {
		return text.OneLine(text.Sentences(s.quote)[0].In(s.quote))
	}
	free := slices.IndexFunc(options, func(title string) bool {
		return title != section && !slices.Contains(used, retrieval.Capitalize(title))
	})
	return retrieval.Capitalize(options[max(free, 0)])
}

// cleanHeading drops a heading's number and final punctuation.
func cleanHeading(heading string) string {
	return strings.TrimRight(heading[len(headingNumber().FindString(heading)):], ":. ")
}

// introduction matches what comes before a sentence's main clause.
var introduction = text.Pattern(`^(?:Note that |(?:Note|NOTE|Requirement \d|Warning): |(?:If|When|Whenever|While|Once|After|Before|Although|Because|Since|Unless|` +
	`For|In|On|To|By|With|Within|As|At|Unlike|Like|During|Instead of) [^,.]*, (?:then )?|\pL+ly, )`)

// subjectOf returns the words before a sentence's verb, if they are few and it can find it.
func subjectOf(sentence string) string {
	words := strings.Fields(sentence[len(introduction().FindString(sentence)):])
	for len(words) > 0 && slices.Contains([]string{"a", "an", "the", "some", "each", "many"}, strings.ToLower(words[0])) {
		words = words[1:]
	}
	end := slices.IndexFunc(words, func(word string) bool { return verbs()[word] })
	if end < 2 || end > 7 || text.IsStopWord(words[0]) || text.IsStopWord(words[end-1]) {
		return ""
	}
	subject := strings.Join(words[:end], " ")
	if strings.ContainsAny(subject, ",;:()") || strings.Contains(subject, ". ") || innerClause().MatchString(subject) {
		return ""
	}
	return subject
}

// innerClause matches what a bare noun phrase does not hold.
var innerClause = text.Pattern(` (?:that|which|who|when|if|where|you|it|they|both|because) |(?:^|[^fnroh]) (?:the|an?) |whose|^(?:Every time|There|Getting)`)
