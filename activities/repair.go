package activities

import (
	"context"
	"errors"

	"compendium/contracts"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/internal/paid"
)

// RepairInput names one pass over a section.
type RepairInput struct {
	Run     Run
	Section string
	Pass    int
}

// RepairResult belongs to [Activities.Repair].
type RepairResult struct{ Outcome }

// Repair mends a section's failed findings from the saved evidence alone.
func (a *Activities) Repair(ctx context.Context, in RepairInput) (out RepairResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error { return s.repair(ctx, in) })
	return out, err
}

func (s *stage) repair(ctx context.Context, in RepairInput) error {
	dossier, err := journal.Output[contracts.Dossier](s.run, contracts.StageVerify.In(in.Section).At(in.Pass, 1))
	if err != nil {
		return err
	}
	_, err = ask(ctx, s, paid.Call[contracts.SectionRepair, contracts.Dossier]{
		Key: contracts.StageRepair.In(in.Section).At(in.Pass, 1), Agent: contracts.Repairer,
		Prepare: func(context.Context) (paid.Input, error) {
			if len(dossier.Pending()) == 0 {
				return instead(dossier)
			}
			input, err := s.reviewInput(in.Section, dossier)
			if err != nil {
				return paid.Input{}, err
			}
			input.Subject = s.searchingSubject() // the critic reads the mended claims
			for most := len(dossier.Passages); ; most /= 2 {
				if input.Findings, input.Sources = grounding.Show(dossier, most); most <= 1 || spare(s, contracts.Repairer, input) >= 0 {
					return paid.NewInput(input, journal.Shown{})
				}
			}
		},
		Accept: func(repair contracts.SectionRepair, attempt journal.Attempt) (contracts.Dossier, error) {
			var prose []string
			for _, edit := range repair.Edits {
				prose = append(prose, edit.Claim, edit.Implications)
			}
			repaired, err := grounding.Repair(dossier, repair, s.run.Request.Topic)
			if err = errors.Join(err, s.inLanguage(prose...)); err != nil {
				return repaired, err
			}
			return repaired, s.refusal(attempt, func() []checker.Objection { return grounding.Objections(repaired, s.rules()) })
		},
	})
	return err
}
