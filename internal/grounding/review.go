package grounding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
	"compendium/ledger"
)

// Show lays out a dossier's findings for the verifier or the repairer: each
// claim beside its passages, by source and in the source's order.
func Show(d contracts.Dossier) []contracts.ShownFinding {
	var shown []contracts.ShownFinding
	for _, finding := range d.Findings {
		entry := contracts.ShownFinding{ID: finding.ID, Title: finding.Title, Claim: finding.Claim, Implications: finding.Implications, Problem: finding.Problem}
		for _, passage := range InOrder(d, finding.Passages) {
			if n := len(entry.Sources); n == 0 || entry.Sources[n-1].URL != passage.URL {
				source, _ := d.Source(passage.URL)
				entry.Sources = append(entry.Sources, contracts.ShownSource{URL: source.URL, Title: source.Title, PublishedAt: source.PublishedAt})
			}
			last := &entry.Sources[len(entry.Sources)-1]
			last.Passages = append(last.Passages, contracts.ShownPassage{ID: passage.ID, Heading: passage.Heading, Text: passage.Text})
		}
		shown = append(shown, entry)
	}
	return shown
}

// InOrder returns the named passages by source, and within one as they stand there.
func InOrder(d contracts.Dossier, ids []string) []contracts.Passage {
	var passages []contracts.Passage
	var urls []string
	for _, id := range ids {
		if passage, ok := d.Passage(id); ok && !slices.Contains(passages, passage) {
			passages, urls = append(passages, passage), appendNew(urls, passage.URL)
		}
	}
	slices.SortStableFunc(passages, func(a, b contracts.Passage) int {
		return cmp.Or(slices.Index(urls, a.URL)-slices.Index(urls, b.URL), a.Start-b.Start)
	})
	return passages
}

// Review applies the verifier's report, and then code's own checks to what the
// report accepts. An error means that the report itself is faulty.
func Review(d contracts.Dossier, report contracts.VerificationReport, topic string) (contracts.Dossier, error) {
	d = clone(d)
	d.Report, d.Resolution = &report, report.Resolution
	if report.Resolution == contracts.NeedsResearch && len(report.Issues) == 0 {
		return d, fmt.Errorf("the resolution is %q, but issues does not say what to research", report.Resolution)
	}
	for i := range d.Findings {
		finding := &d.Findings[i]
		verdict, err := verdictOn(*finding, report)
		if err != nil {
			return d, err
		}
		finding.Support, finding.Problem = nil, fmt.Sprintf("%s: %s", verdict.Verdict, verdict.Reason)
		if verdict.Verdict == contracts.Supported {
			finding.Problem = objection(d, *finding, verdict.PassageIDs, topic)
		}
		if finding.Problem == "" {
			finding.Support = verdict.PassageIDs
		} else if d.Resolution == contracts.Accepted {
			d.Resolution = contracts.NeedsRepair
		}
	}
	return d, nil
}

func verdictOn(finding contracts.Candidate, report contracts.VerificationReport) (contracts.FindingVerdict, error) {
	id := finding.ID
	verdicts := slices.DeleteFunc(slices.Clone(report.Verdicts), func(v contracts.FindingVerdict) bool { return v.FindingID != id })
	if len(verdicts) != 1 {
		return contracts.FindingVerdict{}, fmt.Errorf("%s has %d verdicts, and needs exactly one", id, len(verdicts))
	}
	verdict := verdicts[0]
	if verdict.Verdict != contracts.Supported {
		return verdict, nil
	}
	verdict.PassageIDs = slices.DeleteFunc(slices.Clone(verdict.PassageIDs), func(passage string) bool { return !slices.Contains(finding.Passages, passage) })
	if len(verdict.PassageIDs) == 0 {
		return verdict, fmt.Errorf("%s is called supported, but none of its own passages is named", id)
	}
	return verdict, nil
}

// objection is why code rejects a finding whatever the verifier said, or "".
// Figures must be in the passages that will be printed, where a reader can see them.
func objection(d contracts.Dossier, finding contracts.Candidate, support []string, topic string) string {
	var evidence []string
	for _, passage := range InOrder(d, support) {
		source, _ := d.Source(passage.URL)
		// Only the year: a date's day and month would vouch for any small number.
		year, _, _ := strings.Cut(source.PublishedAt, "-")
		evidence = append(evidence, passage.Text, passage.Heading, source.Title, year)
	}
	var problems []string
	// The topic's own figures, such as its year, may frame a finding but not be part of its claim.
	framing := append(slices.Clip(evidence), topic)
	for _, part := range []struct {
		name, text string
		known      []string
	}{{"claim", finding.Claim, evidence}, {"title", finding.Title, framing}, {"implications", finding.Implications, framing}} {
		if ledger.HasLink(part.text) {
			problems = append(problems, fmt.Sprintf("there is a link or citation mark in the %s", part.name))
		} else if missing := ledger.MissingFigures(part.text, part.known); len(missing) > 0 {
			problems = append(problems, fmt.Sprintf("the supporting passages lack a figure in the %s: %s", part.name, strings.Join(missing, ", ")))
		}
	}
	return strings.Join(problems, "; ")
}

// ReviewExtracts verifies without a model: a finding passes if its claim stands
// word for word in one of its passages.
func ReviewExtracts(d contracts.Dossier) contracts.Dossier {
	d = clone(d)
	d.Resolution = contracts.Accepted
	for i := range d.Findings {
		finding := &d.Findings[i]
		finding.Problem = "the claim is not in its source word for word"
		for _, passage := range InOrder(d, finding.Passages) {
			if text.OneLine(passage.Text) == text.OneLine(finding.Claim) {
				finding.Support, finding.Problem = []string{passage.ID}, ""
				break
			}
		}
	}
	return DropFailed(d)
}

// DropFailed ends a section's verification: what has not passed is dropped, and counted.
func DropFailed(d contracts.Dossier) contracts.Dossier {
	findings := d.Findings
	d.Findings, d.Dropped = nil, slices.Clone(d.Dropped)
	for _, finding := range findings {
		if finding.Passed() {
			d.Findings = append(d.Findings, finding)
		} else {
			d.Dropped = append(d.Dropped, finding)
		}
	}
	return d
}
