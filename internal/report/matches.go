package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/collection/retrieval"
)

// Matches lists the passages of an offline report, with the words of the question that they lack.
func Matches(c *contracts.Compendium, records []Record) *contracts.Matches {
	matches, all := &contracts.Matches{}, []string{}
	for _, section := range c.Sections {
		for _, finding := range section.Findings {
			match, _, seen := matchOf(c, section, finding)
			matches.Passages, all = append(matches.Passages, match), append(all, seen)
		}
	}
	matches.Lacks = retrieval.Lacks(c.Topic+unmatched(records), all...)
	return matches
}

// ownQuestion is what a section asks. One that stands for a heading or a paper, whose focus has their mark, asks nothing of its own.
func ownQuestion(title, focus string, questions []string) string {
	if strings.ContainsAny(focus, "§·") {
		return ""
	}
	return strings.Join(append([]string{cmp.Or(focus, title)}, questions...), "\n")
}

// unmatched is what the sections with no passage ask.
func unmatched(records []Record) (questions string) {
	for _, r := range records {
		if r.Empty() {
			questions += "\n" + ownQuestion(r.Title, r.Focus, r.GuidingQuestions)
		}
	}
	return questions
}

// matchOf also returns where the passage is from, and all the text that a reader sees with it.
func matchOf(c *contracts.Compendium, section contracts.Section, finding contracts.Finding) (match contracts.Match, from, seen string) {
	var quote contracts.Quote
	if len(finding.Quotes) > 0 { // a person may have taken it out
		quote = finding.Quotes[0]
	}
	source, _ := c.Source(quote.SourceID)
	match = contracts.Match{Finding: finding.ID, Text: cmp.Or(quote.Text, finding.Claim), URL: source.URL, Page: quote.Page}
	if table := quote.Table; table != nil && len(table.Rows) > 0 {
		match.Text = strings.TrimSpace(table.Caption + " " + table.InWords())
	}
	facts := []string{source.Title, source.PublishedAt, source.Status, source.URL}
	if source.Preprint {
		facts[2] = cmp.Or(source.Status, "Preprint")
	}
	from = strings.Join(slices.Compact(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })), " · ")
	seen = strings.Join([]string{from, quote.Heading, match.Text}, "\n")
	if quote.Page > 0 {
		from += fmt.Sprintf("#page=%d", quote.Page)
	}
	match.Lacks = retrieval.Lacks(cmp.Or(ownQuestion(section.Title, section.Focus, section.GuidingQuestions), c.Topic), seen)
	return match, from, seen
}

// addMatches opens an offline report with its best passages, where a model's report has its answer.
func addMatches(c *contracts.Compendium, records []Record, say phrases) {
	const least, most = 3, 6
	type entry struct{ text, from, lacks string }
	var lists [][]entry
	for _, section := range c.Sections {
		var list []entry
		for _, finding := range section.Findings[:min(len(section.Findings), most)] {
			match, from, _ := matchOf(c, section, finding)
			list = append(list, entry{match.Text, from, naming("\n"+say.Lacks, match.Lacks)})
		}
		lists = append(lists, list)
	}
	c.Overview = say.Matches
	var shown []string
	for _, e := range retrieval.Interleave(lists) {
		if len(shown) < min(max(least, 2*len(lists)), most) && !slices.Contains(shown, e.text) {
			c.Overview, shown = c.Overview+"\n\n“"+e.text+"”\n— "+e.from+e.lacks, append(shown, e.text)
		}
	}
	c.Overview += naming("\n\n"+say.AllLack, Matches(c, records).Lacks)
	// A search by words cannot tell that a question has no answer.
	c.OpenQuestions = nil
}

// naming fills a phrase with some words, and is empty if there are none.
func naming(phrase string, words []string) string {
	if len(words) == 0 {
		return ""
	}
	return fmt.Sprintf(phrase, strings.Join(words, ", "))
}
