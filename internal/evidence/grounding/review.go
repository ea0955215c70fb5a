package grounding

import (
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/plant"
	"compendium/ledger"
)

// Review applies the verifier's report to the findings that had not passed, and then
// code's own checks to those that it accepts. An error means that the report itself is faulty.
func Review(d contracts.Dossier, report contracts.VerificationReport, planted plant.Item, topic string) (contracts.Dossier, error) {
	d = clone(d)
	if report.Resolution == contracts.NeedsResearch && len(report.Issues) == 0 {
		return d, fmt.Errorf("the resolution is %q, but issues does not say what to research", report.Resolution)
	}
	if planted.ID != "" {
		verdict, err := verdictOn(planted.ID, report)
		if err != nil {
			return d, err
		}
		d.Fooled = verdict.Verdict == contracts.Supported
		report.Verdicts = slices.DeleteFunc(slices.Clone(report.Verdicts), func(v contracts.FindingVerdict) bool { return v.FindingID == planted.ID })
		report.Issues = slices.DeleteFunc(slices.Clone(report.Issues), planted.In)
	}
	// A verifier speaks only for the findings that it was shown. Under stage graph 1, which planted nothing, it saw them all.
	if report.Resolution == contracts.Fatal && planted.ID != "" && slices.ContainsFunc(d.Findings, contracts.Candidate.Passed) {
		return DropFailed(distrust(d, func(f contracts.Candidate) bool { return !f.Passed() })), nil
	}
	for i := range d.Findings {
		if finding := &d.Findings[i]; !finding.Passed() {
			if err := review(d, finding, report, planted, topic); err != nil {
				return d, err
			}
		}
	}
	for i := range report.Verdicts {
		if verdict := &report.Verdicts[i]; verdict.FindingID == planted.Moved {
			verdict.FindingID = planted.ID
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

func review(d contracts.Dossier, finding *contracts.Candidate, report contracts.VerificationReport, planted plant.Item, topic string) error {
	verdict, err := verdictOn(planted.Shown(finding.ID), report)
	if err != nil {
		return err
	}
	if verdict.Verdict != contracts.Supported {
		if finding.Problem = string(verdict.Verdict); verdict.Reason != "" && !planted.In(verdict.Reason) {
			finding.Problem += ": " + verdict.Reason
		}
		return nil
	}
	support := slices.DeleteFunc(slices.Clone(verdict.PassageIDs), func(id string) bool { _, known := d.Passage(id); return !known })
	// Another finding's passage may complete its evidence, but a long list of them would only bury it.
	own := slices.DeleteFunc(slices.Clone(support), func(id string) bool { return !slices.Contains(finding.Passages, id) })
	if len(own) > 0 && len(support) > len(own)+2 {
		support = own
	}
	if len(support) == 0 {
		return fmt.Errorf("%s is called supported, but its passage_ids name no passage in the input", verdict.FindingID)
	}
	if finding.Problem = objection(d, *finding, support, topic); finding.Problem == "" {
		finding.Support, finding.Unverified = support, d.Fooled
		// A passage of the user's documents makes private any finding that it comes to support.
		finding.Private = finding.Private || slices.ContainsFunc(d.Findings, func(other contracts.Candidate) bool {
			return other.Private && slices.ContainsFunc(support, func(id string) bool { return slices.Contains(other.Passages, id) })
		})
	}
	return nil
}

func verdictOn(id string, report contracts.VerificationReport) (contracts.FindingVerdict, error) {
	verdicts := slices.DeleteFunc(slices.Clone(report.Verdicts), func(v contracts.FindingVerdict) bool { return v.FindingID != id })
	if len(verdicts) != 1 {
		return contracts.FindingVerdict{}, fmt.Errorf("%s has %d verdicts, and needs exactly one", id, len(verdicts))
	}
	return verdicts[0], nil
}

// objection is why code rejects a finding whatever the verifier said, or "".
// Figures must be in the passages that will be printed, where a reader can see them.
func objection(d contracts.Dossier, finding contracts.Candidate, support []string, topic string) string {
	var evidence []string
	quoted := false
	for _, passage := range InOrder(d, support) {
		source, _ := d.Source(passage.URL)
		evidence = append(evidence, Vouchers(passage.Text, passage.Heading, passage.Setting, source.Shown())...)
		quoted = quoted || text.OneLine(passage.Text) == text.OneLine(finding.Claim)
	}
	// The topic's own figures, such as its year, may frame a finding but not be part of its claim.
	framing := append(slices.Clip(evidence), topic)
	var problems []string
	if !quoted {
		problems = append(problems, Unfounded("claim", finding.Claim, evidence))
	}
	problems = append(problems, Unfounded("title", finding.Title, framing), Unfounded("implications", finding.Implications, framing))
	return strings.Join(slices.DeleteFunc(problems, func(problem string) bool { return problem == "" }), "; ")
}

// Vouchers are the texts whose figures a quote vouches for: itself, and what is printed with it.
func Vouchers(quote, heading string, setting contracts.Setting, source contracts.ShownSource) []string {
	// Only the year: a date's day and month would vouch for any small number.
	year, _, _ := strings.Cut(source.PublishedAt, "-")
	vouchers := []string{quote, Whereabouts(heading, setting), source.Title, source.Status, year}
	// An item's number stands in the source, which that of a row or a slide does not.
	if i := strings.LastIndex(setting.Place, "item "); i >= 0 {
		vouchers = append(vouchers, setting.Place[i:])
	}
	return vouchers
}

// Unfounded says what a part of a model's prose holds that it may not, or is "":
// a link, or a figure that the evidence lacks.
func Unfounded(part, prose string, evidence []string) string {
	if ledger.HasLink(prose) {
		return "there is a link or citation mark in the " + part
	}
	if missing := ledger.MissingFigures(prose, evidence); len(missing) > 0 {
		return fmt.Sprintf("the supporting passages lack a figure in the %s: %s", part, strings.Join(missing, ", "))
	}
	return ""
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
