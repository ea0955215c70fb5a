package writing

import (
	"slices"
	"strings"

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

// WriterInput shows the part's findings, at most so many of each section, and what the answer has said
// of them. For a mend it shows the sentences that failed in the earlier manuscript, and their findings.
func (p Part) WriterInput(earlier contracts.Manuscript, answer contracts.Text, most int) contracts.WriterInput {
	input := contracts.WriterInput{Subject: p.Subject, Title: p.Report.Title, Alone: IsAlone(p.Report), Failed: Failed(earlier)}
	sections := p.sections()
	if len(input.Failed) > 0 {
		sections = namedBy(input.Failed, sections)
	} else if p.ID == contracts.AnswerID {
		input.OpenQuestions = p.Report.OpenQuestions
	}
	input.Sections, input.Sources = Sections(p.Report, sections, most)
	var ids []string
	for _, section := range input.Sections {
		for i, shown := range section.Findings {
			finding, _ := p.Report.Finding(shown.ID)
			section.Findings[i].Examples, ids = examples(finding), append(ids, shown.ID)
		}
	}
	if p.ID != contracts.AnswerID {
		section := p.sections()[0]
		input.Section = contracts.PlannedSection{ID: section.ID, Title: section.Title, Focus: section.Focus, GuidingQuestions: section.GuidingQuestions}
		input.Answer, input.Sections[0].Focus = toldOf(answer, ids), ""
	}
	return input
}

// IsAlone reports whether just one section has findings. One text then tells all that there is.
func IsAlone(report *contracts.Compendium) bool {
	return len(Part{ID: contracts.AnswerID, Report: report}.sections()) == 1
}

// toldOf returns what a text says that rests on any of some findings.
func toldOf(t contracts.Text, findings []string) (told []string) {
	for _, item := range itemsOf(t) {
		if shares(item.Findings, findings) {
			told = append(told, inPlace(item))
		}
	}
	return told
}

// inPlace is a sentence, or a cell after its row and column.
func inPlace(item contracts.ShownSentence) string {
	return strings.TrimPrefix(item.Row+", "+item.Column+": "+item.Text, ", : ")
}

// examples are the quotes that have lines of code, or that are no sentence and stand in no prose or table, as one line of code does.
func examples(finding contracts.Finding) (examples []string) {
	for _, quote := range finding.Quotes {
		if code := unmarked(quote.Text); code != quote.Text || quote.Table == nil && quote.Before+quote.After == "" && !strings.HasSuffix(code, ".") {
			examples = append(examples, code)
		}
	}
	return examples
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
