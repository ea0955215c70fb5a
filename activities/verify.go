package activities

import (
	"context"

	"compendium/contracts"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
)

// Verify judges a section's findings against their passages.
func (a *Activities) Verify(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, ctx context.Context) (Outcome, error) {
		return s.verify(ctx, contracts.StageGround, contracts.StageVerify)
	})
}

// FinalVerify judges a section after its one repair or targeted search, and
// drops what still fails.
func (a *Activities) FinalVerify(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, ctx context.Context) (Outcome, error) {
		from := contracts.StageRepair
		if !s.run.Done(from.In(s.Section)) {
			from = contracts.StageReground
		}
		return s.verify(ctx, from, contracts.StageFinalVerify)
	})
}

func (s *stage) verify(ctx context.Context, from, kind contracts.Stage) (Outcome, error) {
	dossier, err := journal.Output[contracts.Dossier](s.run, from.In(s.Section))
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := s.judge(ctx, kind, dossier)
	if err != nil || outcome.Again {
		return outcome, err
	}
	if s.run, err = s.journal.Snapshot(); err != nil {
		return Outcome{}, err
	}
	_, section, err := s.brief()
	if err != nil {
		return Outcome{}, err
	}
	record, err := report.RecordAt(s.run, section, kind)
	return Outcome{Resolution: record.Resolution, Stops: record.DeadEnd()}, err
}

func (s *stage) judge(ctx context.Context, kind contracts.Stage, dossier contracts.Dossier) (Outcome, error) {
	key := kind.In(s.Section)
	// With no finding there is nothing to pay a model for.
	if s.offline() || len(dossier.Findings) == 0 {
		dossier = grounding.ReviewExtracts(dossier)
		if dossier.Empty() && kind == contracts.StageVerify && !s.offline() {
			dossier.Resolution = contracts.NeedsResearch // it may still have the targeted search
		}
		return Outcome{}, journal.Accept(s.journal, key, dossier)
	}
	return ask(ctx, s, paid.Call[contracts.VerificationReport, contracts.Dossier]{
		Key: key, Agent: contracts.Verifier,
		Prepare: func(context.Context) (paid.Input, error) {
			input, err := s.reviewInput(dossier)
			if err != nil {
				return paid.Input{}, err
			}
			// A repaired claim is judged afresh, not against its old verdict.
			for i := range input.Findings {
				input.Findings[i].Problem = ""
			}
			return paid.NewInput(input)
		},
		Accept: func(verdicts contracts.VerificationReport, _ journal.Attempt) (contracts.Dossier, error) {
			reviewed, err := grounding.Review(dossier, verdicts, s.run.Request.Topic)
			if kind == contracts.StageFinalVerify {
				reviewed = grounding.DropFailed(reviewed)
			}
			return reviewed, err
		},
	})
}

func (s *stage) reviewInput(dossier contracts.Dossier) (contracts.ReviewInput, error) {
	agenda, section, err := s.brief()
	return contracts.ReviewInput{Subject: s.subject(), Section: section, VerificationFocus: agenda.VerificationFocus, Findings: grounding.Show(dossier)}, err
}
