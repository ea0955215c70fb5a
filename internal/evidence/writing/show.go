package writing

import (
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/grounding"
)

// Sections lays out a report's sections for a writer or the critic, with at most
// so many findings each, and the sources that those cite.
func Sections(report *contracts.Compendium, sections []contracts.Section, most int) (shown []contracts.ShownSection, sources []contracts.ShownSource) {
	var cited []string
	for _, section := range sections {
		entry := contracts.ShownSection{ID: section.ID, Title: section.Title, Focus: section.Focus}
		for _, finding := range section.Findings[:min(most, len(section.Findings))] {
			item := contracts.ShownFinding{ID: finding.ID, Claim: finding.Claim, Implications: finding.Implications}
			for _, id := range finding.Citations {
				source, _ := report.Source(id)
				if item.SourceURLs = append(item.SourceURLs, source.URL); !slices.Contains(cited, id) {
					cited, sources = append(cited, id), append(sources, source.Shown())
				}
			}
			entry.Findings = append(entry.Findings, item)
		}
		shown = append(shown, entry)
	}
	return shown, sources
}

// MostFindings is how many findings the part's fullest section has.
func (p Part) MostFindings() (most int) {
	for _, section := range p.sections() {
		most = max(most, len(section.Findings))
	}
	return most
}

// WriterInput shows the part's findings, at most so many of each section, and any
// earlier manuscript to mend.
func (p Part) WriterInput(earlier contracts.Manuscript, most int) contracts.WriterInput {
	input := contracts.WriterInput{Subject: p.Subject, Title: p.Report.Title, OpenQuestions: p.Report.OpenQuestions}
	sections := p.sections()
	if input.Failed = Failed(earlier); len(input.Failed) > 0 {
		input.Draft, sections = &earlier.Text, namedBy(input.Failed, sections)
	}
	input.Sections, input.Sources = Sections(p.Report, sections, most)
	if p.ID != contracts.AnswerID {
		section := p.sections()[0]
		input.Section = contracts.PlannedSection{ID: section.ID, Title: section.Title, Focus: section.Focus, GuidingQuestions: section.GuidingQuestions}
		input.OpenQuestions, input.Sections[0].Focus = nil, ""
	}
	return input
}

// namedBy keeps the findings that failed sentences name, or all if one of those names none.
func namedBy(failed []contracts.ShownSentence, sections []contracts.Section) []contracts.Section {
	if slices.ContainsFunc(failed, func(s contracts.ShownSentence) bool { return len(s.Findings) == 0 }) {
		return sections
	}
	for i := range sections {
		sections[i].Findings = slices.DeleteFunc(slices.Clone(sections[i].Findings), func(f contracts.Finding) bool {
			return !slices.ContainsFunc(failed, func(s contracts.ShownSentence) bool { return slices.Contains(s.Findings, f.ID) })
		})
	}
	return sections
}

// Detail is how much evidence a checker is shown.
type Detail int

// The levels of detail, the fullest first. Only a small context gets the later ones.
const (
	// WithOthers adds the claims that no sentence names, which may dispute one.
	WithOthers Detail = iota
	WithQuotes
	ClaimsOnly
)

// CheckerInput shows the sentences that are still to be judged, with each of their quotes once.
func (p Part) CheckerInput(m contracts.Manuscript, detail Detail) contracts.CheckerInput {
	input := contracts.CheckerInput{Subject: p.Subject, Sentences: Pending(m), Sources: []contracts.ShownSource{}}
	if p.ID != contracts.AnswerID {
		input.Section = contracts.ShownSection{ID: p.ID, Title: p.sections()[0].Title}
	}
	ids := map[[2]string]string{}
	passageID := func(quote contracts.Quote) string {
		key := [2]string{quote.SourceID, quote.Text}
		if ids[key] == "" {
			ids[key] = fmt.Sprintf("%s-P%02d", p.ID, len(ids)+1)
			source, _ := p.Report.Source(quote.SourceID)
			i := slices.IndexFunc(input.Sources, func(s contracts.ShownSource) bool { return s.URL == source.URL })
			if i < 0 {
				i, input.Sources = len(input.Sources), append(input.Sources, source.Shown())
			}
			input.Sources[i].Passages = append(input.Sources[i].Passages, contracts.ShownPassage{
				ID: ids[key], Heading: grounding.Whereabouts(quote.Heading, quote.Setting), Place: quote.Place, Text: quote.Text,
			})
		}
		return ids[key]
	}
	for _, finding := range p.findings() {
		shown := contracts.ShownFinding{ID: finding.ID, Claim: finding.Claim}
		switch named := slices.ContainsFunc(input.Sentences, func(s contracts.ShownSentence) bool { return slices.Contains(s.Findings, finding.ID) }); {
		case !named && (detail > WithOthers || len(m.Passed) > 0):
			continue
		case named && detail == ClaimsOnly:
			shown.PassageIDs = []string{passageID(contracts.Quote{SourceID: finding.Citations[0], Text: finding.Claim})}
		case named:
			for _, quote := range finding.Quotes {
				shown.PassageIDs = append(shown.PassageIDs, passageID(quote))
			}
		}
		input.Findings = append(input.Findings, shown)
	}
	return input
}
