package writing

import (
	"fmt"
	"maps"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
)

// Failed returns the sentences that did not pass, each with its problem.
func Failed(m contracts.Manuscript) (failed []contracts.ShownSentence) {
	for _, item := range itemsOf(m.Text) {
		if item.Problem = m.Problems[item.ID]; item.Problem != "" {
			failed = append(failed, item)
		}
	}
	return failed
}

// Pending returns the sentences that the checker has yet to judge.
func Pending(m contracts.Manuscript) []contracts.ShownSentence {
	return slices.DeleteFunc(itemsOf(m.Text), func(item contracts.ShownSentence) bool {
		return m.Problems[item.ID] != "" || slices.Contains(m.Passed, item.ID)
	})
}

// StatementOf returns a sentence with the quotes of the findings that it names.
func StatementOf(report *contracts.Compendium, item contracts.ShownSentence) checker.Statement {
	s := checker.Statement{ID: item.ID, Text: item.Text, Kind: item.Kind, Formula: item.Formula, Table: item.Table, Row: item.Row, Column: item.Column}
	if s.Kind == contracts.Step {
		s.Kind = contracts.Fact
	}
	for _, id := range item.Findings {
		finding, _ := report.Finding(id)
		s.Evidence = append(s.Evidence, Quotes(report, finding)...)
	}
	return s
}

// Quotes returns a published finding's evidence.
func Quotes(report *contracts.Compendium, finding contracts.Finding) (evidence []checker.Passage) {
	for _, quote := range finding.Quotes {
		source, _ := report.Source(quote.SourceID)
		evidence = append(evidence, checker.Passage{Source: source.Shown(), Heading: quote.Heading, Text: quote.Text, Page: quote.Page, Setting: quote.Setting})
	}
	return evidence
}

// Statements returns the sentences that the checker has yet to judge, and true statements that it
// need not: the sentences that have passed, and the report's findings.
func (p Part) Statements(m contracts.Manuscript) (pending, passed []checker.Statement) {
	for _, item := range itemsOf(m.Text) {
		switch s := StatementOf(p.Report, item); {
		case slices.Contains(m.Passed, item.ID) && item.Kind == contracts.Fact:
			passed = append(passed, s)
		case !slices.Contains(m.Passed, item.ID) && m.Problems[item.ID] == "":
			pending = append(pending, s)
		}
	}
	for _, section := range p.Report.Sections {
		for _, finding := range section.Findings {
			passed = append(passed, checker.Statement{Text: finding.Claim, Evidence: Quotes(p.Report, finding)})
		}
	}
	return pending, passed
}

// Unnamed returns the claims of the part's findings that no sentence names, which may dispute one. A mended text has been held against them already.
func (p Part) Unnamed(m contracts.Manuscript) (claims []string) {
	items := itemsOf(m.Text)
	for _, finding := range p.findings() {
		if m.SentBack == 0 && !slices.ContainsFunc(items, func(s contracts.ShownSentence) bool { return slices.Contains(s.Findings, finding.ID) }) {
			claims = append(claims, finding.Claim)
		}
	}
	return claims
}

// Review applies the checker's verdicts.
func Review(m contracts.Manuscript, result checker.Result) (contracts.Manuscript, error) {
	pending, problems := Pending(m), map[string]string{}
	maps.Copy(problems, m.Problems)
	m.Problems, m.Passed, m.Fooled = problems, slices.Clone(m.Passed), result.Fooled
	for _, item := range pending {
		verdict, ok := result.On(item.ID)
		switch m.Unverified = m.Unverified || verdict.Unverified; {
		case !ok:
			return m, fmt.Errorf("%s has no verdict", item.ID)
		case verdict.Problem() == "":
			m.Passed = append(m.Passed, item.ID)
		default:
			problems[item.ID] = verdict.Problem()
		}
	}
	return m, nil
}
