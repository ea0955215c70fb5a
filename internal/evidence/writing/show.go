package writing

import (
	"slices"

	"compendium/contracts"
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

// Shown names the part's section. The answer has none.
func (p Part) Shown() contracts.ShownSection {
	if p.ID == contracts.AnswerID {
		return contracts.ShownSection{}
	}
	return contracts.ShownSection{ID: p.ID, Title: p.sections()[0].Title}
}
