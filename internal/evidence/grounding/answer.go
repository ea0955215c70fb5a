package grounding

import (
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
)

// AsFindings returns an answer's sentences as findings with no titles.
func AsFindings(sentences []contracts.AnswerSentence) (findings []contracts.DraftFinding) {
	for _, sentence := range sentences {
		findings = append(findings, contracts.DraftFinding{Claim: sentence.Text, Evidence: sentence.Evidence})
	}
	return findings
}

// GroundAnswer is [Ground] with an answer's sentences, if there are any, which keep their kinds and formulas.
func GroundAnswer(d contracts.Dossier, section string, brief Brief, sentences []contracts.AnswerSentence) contracts.Dossier {
	brief.Findings, brief.isAnswer = append(AsFindings(sentences), brief.Findings...), len(sentences) > 0
	d = Ground(d, section, brief)
	for _, sentence := range sentences {
		if i := slices.IndexFunc(d.Findings, func(f contracts.Candidate) bool { return f.Claim == sentence.Text }); i >= 0 {
			if d.Findings[i].Kind = sentence.Kind; sentence.Kind == contracts.Calculation {
				d.Findings[i].Formula = text.OneLine(sentence.Formula)
			}
		}
	}
	return d
}

// KeepVerdicts passes each finding of a mended answer that passed before, in the same words and on the same passages.
func KeepVerdicts(d, earlier contracts.Dossier, rules checker.Rules) contracts.Dossier {
	d = clone(d)
	for i, finding := range d.Findings {
		at := slices.IndexFunc(earlier.Findings, func(old contracts.Candidate) bool {
			return old.Passed() && old.Claim == finding.Claim && old.Kind == finding.Kind && old.Formula == finding.Formula &&
				slices.EqualFunc(InOrder(earlier, old.Passages), InOrder(d, finding.Passages), func(a, b contracts.Passage) bool { return a.URL == b.URL && a.Text == b.Text && a.Picture == b.Picture })
		})
		if d.Findings[i].Repaired = at < 0; at >= 0 {
			accept(d, &d.Findings[i], checker.Verdict{Unverified: earlier.Findings[at].Unverified}, rules)
		}
	}
	return d
}
