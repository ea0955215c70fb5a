package activities

import (
	"context"
	"errors"

	"compendium/contracts"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/language"
	"compendium/internal/paid"
)

// Repair mends a section's failed findings from the saved evidence alone.
func (a *Activities) Repair(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).repair)
}

func (s *stage) repair(ctx context.Context) (Outcome, error) {
	dossier, err := journal.Output[contracts.Dossier](s.run, contracts.StageVerify.In(s.Section))
	if err != nil {
		return Outcome{}, err
	}
	return ask(ctx, s, paid.Call[contracts.SectionRepair, contracts.Dossier]{
		Key: contracts.StageRepair.In(s.Section), Agent: contracts.Repairer,
		Prepare: func(context.Context) (paid.Input, error) {
			input, err := s.reviewInput(dossier)
			if err != nil {
				return paid.Input{}, err
			}
			input.Issues = dossier.Report.Issues
			return paid.NewInput(input)
		},
		Accept: func(repair contracts.SectionRepair, _ journal.Attempt) (contracts.Dossier, error) {
			var prose []string
			for _, edit := range repair.Edits {
				prose = append(prose, edit.Claim, edit.Implications)
			}
			repaired, err := grounding.Repair(dossier, repair, s.run.Request.Topic)
			return repaired, errors.Join(err, language.Check(s.run.Request.Language, prose...))
		},
	})
}
