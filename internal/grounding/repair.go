package grounding

import (
	"cmp"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/text"
)

// Repair applies the repairer's edits. An edited finding keeps its passages and
// must be verified again. An error means that the edits themselves are faulty.
func Repair(d contracts.Dossier, repair contracts.SectionRepair, topic string) (contracts.Dossier, error) {
	d = clone(d)
	for _, edit := range repair.Edits {
		i := slices.IndexFunc(d.Findings, func(f contracts.Candidate) bool { return f.ID == edit.FindingID })
		if i < 0 {
			return d, fmt.Errorf("an edit names %q, which is not a finding, or was already removed", edit.FindingID)
		}
		if edit.Claim == "" && edit.Action != contracts.Remove {
			return d, fmt.Errorf("the %s of %s has no claim", edit.Action, edit.FindingID)
		}
		finding := &d.Findings[i]
		finding.Support = nil
		switch edit.Action {
		case contracts.Narrow, contracts.Qualify:
			finding.Title = cmp.Or(text.OneLine(edit.Title), finding.Title)
			finding.Claim, finding.Implications, finding.Repaired = edit.Claim, edit.Implications, true
			continue
		case contracts.MoveToOpenQuestions:
			d.OpenQuestions = appendPlain(d.OpenQuestions, withKnownFigures(d, topic, edit.Claim)...)
		}
		d.Dropped = append(d.Dropped, *finding)
		d.Findings = slices.Delete(d.Findings, i, i+1)
	}
	return d, nil
}
