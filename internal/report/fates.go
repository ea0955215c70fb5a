package report

import (
	"cmp"
	"slices"

	"compendium/contracts"
	"compendium/internal/journal"
)

// Looked returns what has been searched for on a section's behalf, and the addresses that were read.
func Looked(run journal.Run, section string) (searched, read []string) {
	add := func(list []string, items ...string) []string {
		for _, item := range items {
			if !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		return list
	}
	for _, key := range run.Keys(run.Request.Channels()...) {
		if key.Section == section {
			research, _ := journal.Output[contracts.Research[struct{}]](run, key) // one that cannot be decoded has stopped the run
			attempt, _ := run.Attempt(run.Checkpoint(key).Attempt)
			searched, read = add(searched, research.Trail.Queries...), add(read, seenIn(attempt, research.Trail.Consulted)...)
		}
	}
	for _, attempt := range run.Attempts() {
		if attempt.Invocation.Section != section || !attempt.Live() {
			continue
		}
		if searched = add(searched, attempt.Reply.Queries...); !run.Done(attempt.Invocation) {
			searched, read = add(searched, attempt.Queries...), add(read, seenIn(attempt, attempt.Offered)...)
		}
	}
	return searched, read
}

// seenIn leaves out those of the user's documents that were only listed.
func seenIn(attempt journal.Attempt, offered []string) []string {
	if attempt.Invocation.Stage == contracts.StageRead {
		return attempt.Excerpted
	}
	return offered
}

// Fates returns every finding that the section has had, those that still wait for the verifier included.
func (r Record) Fates(run journal.Run) (fates []contracts.Judged) {
	dossier := r.Dossier
	key, _ := run.Latest(r.ID, contracts.StageGround, contracts.StageVerify, contracts.StageRepair, contracts.StageMatch)
	judged := key.Stage == contracts.StageVerify || key.Stage == contracts.StageMatch
	if !judged {
		dossier, _ = journal.Output[contracts.Dossier](run, key) // there is none before the first grounding
	}
	add := func(finding contracts.Candidate, fate contracts.Fate, reason string) {
		fates = append(fates, contracts.Judged{ID: finding.ID, Text: finding.Claim, Fate: fate, Reason: reason})
	}
	for _, finding := range dossier.Findings {
		switch {
		case judged && dossier.Resolution == contracts.Fatal:
			add(finding, contracts.FateDropped, cmp.Or(finding.Problem, "the verifier distrusted the whole section"))
		case finding.Passed() && finding.Unverified:
			add(finding, contracts.FateUnverified, "")
		case finding.Passed():
			add(finding, contracts.FatePassed, "")
		case judged:
			add(finding, contracts.FateFailed, finding.Problem)
		default:
			add(finding, contracts.FatePending, "")
		}
	}
	for _, finding := range dossier.Unconfirmed {
		add(finding, contracts.FateUnconfirmed, finding.Problem)
	}
	for _, finding := range dossier.Dropped {
		add(finding, contracts.FateDropped, cmp.Or(finding.Problem, "the repairer took it out"))
	}
	slices.SortFunc(fates, func(a, b contracts.Judged) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
	return fates
}

// Struck returns the sentences of a section, or of the answer, that failed their latest check.
func Struck(run journal.Run, part string) (struck []contracts.Judged) {
	m, final, _ := Manuscript(run, part) // one that cannot be decoded has stopped the run
	fate := contracts.FateFailed
	if final {
		fate = contracts.FateDropped
	}
	for sentence := range m.Text.Sentences() {
		if problem, failed := m.Problems[sentence.ID]; failed {
			struck = append(struck, contracts.Judged{ID: sentence.ID, Text: sentence.Text, Fate: fate, Reason: problem})
		}
	}
	return struck
}
