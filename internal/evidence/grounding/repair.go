package grounding

import (
	"cmp"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// Repair applies the repairer's edits. An edited finding keeps its passages and
// must be verified again, and a failed one with no edit is dropped. An error means
// that the edits themselves are faulty.
func Repair(d contracts.Dossier, repair contracts.SectionRepair, topic string) (contracts.Dossier, error) {
	d = clone(d)
	edits := map[string]contracts.RepairEdit{}
	for _, edit := range repair.Edits {
		switch {
		case !slices.ContainsFunc(d.Findings, func(f contracts.Candidate) bool { return f.ID == edit.FindingID }):
			return d, fmt.Errorf("an edit names %q, which is not a finding in the input", edit.FindingID)
		case edit.Claim == "" && edit.Action == contracts.MoveToOpenQuestions:
			return d, fmt.Errorf("the %s of %s has no question in its claim", edit.Action, edit.FindingID)
		}
		edits[edit.FindingID] = edit
	}
	findings := d.Findings
	d.Findings = nil
	for _, finding := range findings {
		switch edit, edited := edits[finding.ID]; {
		case edit.Action == contracts.Narrow || edit.Action == contracts.Qualify:
			finding.Title, finding.Claim = cmp.Or(text.OneLine(edit.Title), finding.Title), cmp.Or(edit.Claim, finding.Claim)
			finding.Implications, finding.Support, finding.Repaired = edit.Implications, nil, true
			// The repairer may have read the user's documents beside it.
			finding.Private = slices.ContainsFunc(findings, func(f contracts.Candidate) bool { return f.Private })
			d.Findings = append(d.Findings, finding)
		case !edited && finding.Passed():
			d.Findings = append(d.Findings, finding)
		default:
			if finding.Support = nil; edit.Action == contracts.MoveToOpenQuestions {
				d.OpenQuestions = appendPlain(d.OpenQuestions, open(d, topic, edit.Claim)...)
			}
			d.Dropped = append(d.Dropped, finding)
		}
	}
	return d, nil
}
