package activities

import (
	"context"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/internal/report"
)

// VerifyInput names a verification. Round 2 follows a repair, and drops what still fails.
type VerifyInput struct {
	Run         Run
	Section     string
	Pass, Round int
}

// VerifyResult says what the section needs next.
type VerifyResult struct {
	Outcome
	Repair, FollowUp bool
}

// Verify judges a section's new or repaired findings against their passages.
func (a *Activities) Verify(ctx context.Context, in VerifyInput) (out VerifyResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		dossier, err := s.verify(ctx, contracts.StageVerify.In(in.Section).At(in.Pass, in.Round))
		record := report.Record{Dossier: dossier}
		// A repair that was paid for is always collected. A new one is bought only if no later pass has begun.
		latest, _ := s.run.Latest(in.Section, contracts.StageGround)
		repair := contracts.StageRepair.In(in.Section).At(in.Pass, 1)
		out.Repair = in.Round == 1 && (s.run.Done(repair) || s.run.Used(repair) > 0 || record.NeedsRepair() && latest.Pass == in.Pass)
		out.FollowUp = record.NeedsFollowUp()
		return err
	})
	return out, err
}

func (s *stage) verify(ctx context.Context, key contracts.Key) (contracts.Dossier, error) {
	if s.run.Done(key) {
		return journal.Output[contracts.Dossier](s.run, key)
	}
	from := contracts.StageGround
	if key.Round > 1 {
		from = contracts.StageRepair
	}
	dossier, err := journal.Output[contracts.Dossier](s.run, from.In(key.Section).At(key.Pass, 1))
	if err != nil {
		return dossier, err
	}
	assignment, err := s.reviewInput(key.Section, dossier)
	if err != nil {
		return dossier, err
	}
	pending, passed := grounding.Statements(dossier)
	return judge(ctx, s, hearing[contracts.ReviewInput, contracts.VerificationReport, contracts.Dossier]{
		key: key, part: contracts.StageVerifyPart, agent: contracts.Verifier, statements: pending, spares: passed, sources: dossier.Sources,
		moreSpares: func() []checker.Statement { return s.otherFindings(key.Section, dossier) },
		input: func(call checker.Call, heard checker.Result, _ bool) contracts.ReviewInput {
			input := assignment
			input.Findings, input.Sources = call.Findings(), call.Sources
			input.Verified += len(slices.DeleteFunc(slices.Clone(heard.Verdicts), func(v checker.Verdict) bool { return v.Problem() != "" }))
			return input
		},
		read: checker.FromVerifier,
		conclude: func(result checker.Result, reply contracts.VerificationReport, shown journal.Shown) (contracts.Dossier, error) {
			if len(pending) == 0 {
				return s.conclude(key, dossier), nil
			}
			// A verifier speaks only for the findings that it was shown, and those that it distrusts have failed.
			if isPart := shown.Items != nil && len(shown.Items) <= len(pending); isPart && reply.Resolution == contracts.Fatal {
				reply.Resolution = contracts.NeedsRepair
			}
			// Under stage graph 1, which planted nothing, a verifier saw the findings that had passed too.
			reviewed, err := grounding.Review(dossier, reply.Resolution, result, !shown.HasPlanted(), s.rules())
			reviewed.Words = max(reviewed.Words, shown.Words)
			// Mending some findings does not supply what the whole section was found to lack.
			if key.Round > 1 && dossier.Resolution == contracts.NeedsResearch && reviewed.Resolution != contracts.Fatal {
				reviewed.Report, reviewed.Resolution = dossier.Report, dossier.Resolution
			}
			return s.conclude(key, reviewed), err
		},
	})
}

// otherFindings returns those that other sections have so far. A planted claim that is made from one has a model's voice.
func (s *stage) otherFindings(section string, own contracts.Dossier) (others []checker.Statement) {
	const enough = 30
	// What a verifier says of a section with no private finding may become a search.
	mayBePrivate := slices.ContainsFunc(own.Findings, func(f contracts.Candidate) bool { return f.Private })
	for _, key := range s.run.Keys(contracts.StageGround) {
		if key.Section != section && key.Pass == 1 && len(others) < enough {
			dossier, _ := journal.Output[contracts.Dossier](s.run, key) // one that cannot be decoded has stopped the run
			dossier.Findings = slices.DeleteFunc(dossier.Findings, func(f contracts.Candidate) bool { return f.Private && !mayBePrivate })
			pending, _ := grounding.Statements(dossier)
			others = append(others, pending...)
		}
	}
	return others
}

// conclude drops what has had its repair and still fails, and decides what a section with nothing needs.
func (s *stage) conclude(key contracts.Key, dossier contracts.Dossier) contracts.Dossier {
	if key.Round > 1 {
		dossier = grounding.DropFailed(dossier)
	}
	if dossier.Empty() && dossier.Resolution != contracts.Fatal {
		// The user's documents have been searched in full, but the web may have more.
		searchedOut := dossier.Count() == 0 && !s.run.Request.Public()
		if dossier.Resolution = contracts.NeedsResearch; searchedOut {
			dossier.Resolution = contracts.Accepted
		}
	}
	return dossier
}

// reviewInput is what the verifier and the repairer are told besides the findings.
func (s *stage) reviewInput(id string, dossier contracts.Dossier) (input contracts.ReviewInput, err error) {
	agenda, err := journal.Output[contracts.ResearchAgenda](s.run, contracts.StageAgenda.Key())
	if err != nil {
		return input, err
	}
	input = contracts.ReviewInput{Subject: s.subject(), VerificationFocus: agenda.VerificationFocus, Verified: len(dossier.Findings) - len(dossier.Pending())}
	input.Section, err = s.section(id)
	return input, err
}
