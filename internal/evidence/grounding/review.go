package grounding

import (
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
)

// Statements returns the findings that have not passed, each with its passages, and then those that have.
func Statements(d contracts.Dossier) (pending, passed []checker.Statement) {
	for _, finding := range d.Findings {
		if finding.Passed() {
			passed = append(passed, statement(d, finding, finding.Support))
		} else {
			pending = append(pending, statement(d, finding, finding.Passages))
		}
	}
	return pending, passed
}

func statement(d contracts.Dossier, finding contracts.Candidate, passages []string) checker.Statement {
	s := checker.Statement{ID: finding.ID, Text: finding.Claim, Kind: finding.Kind, Formula: finding.Formula, Title: finding.Title, Implications: finding.Implications}
	for _, id := range passages {
		if passage, ok := d.Passage(id); ok {
			s.Evidence = append(s.Evidence, evidence(d, passage))
		}
	}
	return s
}

func evidence(d contracts.Dossier, p contracts.Passage) checker.Passage {
	source, _ := d.Source(p.URL)
	return checker.Passage{ID: p.ID, Source: source.Shown(), Heading: p.Heading, Text: p.Text, Page: p.Page, Start: p.Start, Setting: p.Setting}
}

// Objections says, by claim, why code will reject findings that have not passed, whichever of their passages a verifier names.
func Objections(d contracts.Dossier, rules checker.Rules) (objections []checker.Objection) {
	pending, _ := Statements(d)
	for _, s := range pending {
		if problem := rules.Objection(s); problem != "" {
			objections = append(objections, checker.Objection{Text: s.Text, Problem: problem})
		}
	}
	return objections
}

// Review applies the verifier's verdicts to the findings that had not passed, and then
// code's own checks to those that it accepts. An error means that its reply is faulty.
func Review(d contracts.Dossier, resolved contracts.Resolution, result checker.Result, sawAll bool, rules checker.Rules) (contracts.Dossier, error) {
	d = clone(d)
	d.Fooled = result.Fooled
	// A verifier speaks only for the findings that it was shown.
	if resolved == contracts.Fatal && !sawAll && slices.ContainsFunc(d.Findings, contracts.Candidate.Passed) {
		return DropFailed(distrust(d, func(f contracts.Candidate) bool { return !f.Passed() })), nil
	}
	report := contracts.VerificationReport{Resolution: resolved, Issues: result.Remarks}
	for i := range d.Findings {
		finding := &d.Findings[i]
		if finding.Passed() {
			continue
		}
		verdict, ok := result.On(finding.ID)
		if !ok {
			return d, fmt.Errorf("%s has no verdict", finding.ID)
		}
		report.Verdicts = append(report.Verdicts, contracts.FindingVerdict{FindingID: finding.ID, Verdict: verdict.Verdict, PassageIDs: verdict.Support, Reason: verdict.Reason})
		if finding.Problem = verdict.Problem(); finding.Problem == "" {
			accept(d, finding, verdict, rules)
		}
	}
	d.Report, d.Resolution = &report, resolution(d, report)
	return d, nil
}

// resolution works out from the verdicts whether a repair is needed, since the verifier's own answer counts the planted claim.
func resolution(d contracts.Dossier, report contracts.VerificationReport) contracts.Resolution {
	switch {
	case report.Resolution == contracts.Fatal, report.Resolution == contracts.NeedsResearch && len(report.Issues) > 0:
		return report.Resolution
	case len(d.Pending()) > 0:
		return contracts.NeedsRepair
	}
	return contracts.Accepted
}

// accept passes a finding if its figures are in the passages that will be printed, where a reader can see them.
func accept(d contracts.Dossier, finding *contracts.Candidate, verdict checker.Verdict, rules checker.Rules) {
	support := verdict.Support
	if len(support) == 0 {
		// The checker names no passages. The neighbours of a quote are saved with it, and printed only if a figure needs them.
		if support = finding.Cited; rules.Objection(statement(d, *finding, support)) != "" {
			support = finding.Passages
		}
	}
	// Another finding's passage may complete its evidence, but a long list of them would only bury it.
	own := slices.DeleteFunc(slices.Clone(support), func(id string) bool { return !slices.Contains(finding.Passages, id) })
	if len(own) > 0 && len(support) > len(own)+2 {
		support = own
	}
	if finding.Problem = rules.Objection(statement(d, *finding, support)); finding.Problem != "" {
		return
	}
	finding.Support, finding.Unverified = support, verdict.Unverified
	// A passage of the user's documents makes private any finding that it comes to support.
	finding.Private = finding.Private || slices.ContainsFunc(d.Findings, func(other contracts.Candidate) bool {
		return other.Private && slices.ContainsFunc(support, func(id string) bool { return slices.Contains(other.Passages, id) })
	})
}

// distrust drops the findings that a fatal resolution was about.
func distrust(d contracts.Dossier, judged func(contracts.Candidate) bool) contracts.Dossier {
	for _, finding := range d.Findings {
		if judged(finding) {
			finding.Support, finding.Problem = nil, "the verifier distrusted its evidence"
			d.Dropped = append(d.Dropped, finding)
		}
	}
	d.Findings = slices.DeleteFunc(d.Findings, judged)
	return d
}

// DropFailed ends a section's verification: what has not passed is dropped, and counted.
func DropFailed(d contracts.Dossier) contracts.Dossier {
	d.Dropped = slices.Concat(d.Dropped, d.Pending())
	d.Findings = slices.DeleteFunc(slices.Clone(d.Findings), func(f contracts.Candidate) bool { return !f.Passed() })
	if d.Resolution == contracts.NeedsRepair {
		d.Resolution = contracts.Accepted
	}
	return d
}
