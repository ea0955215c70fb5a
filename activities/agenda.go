package activities

import (
	"context"

	"compendium/contracts"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/language"
	"compendium/internal/paid"
)

// Agenda sharpens the plan for the researchers, and says how to fan out.
func (a *Activities) Agenda(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).agenda)
}

func (s *stage) agenda(ctx context.Context) (Outcome, error) {
	request := s.run.Request
	plan, err := journal.Output[contracts.ResearchPlan](s.run, contracts.StagePlan.Key())
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := s.manage(ctx, plan)
	outcome.Agenda = Agenda{Parallel: s.run.Profile.Limits.ParallelSections, Web: request.Web(), Local: request.SourcesHash != ""}
	for _, section := range plan.Sections {
		outcome.Agenda.Sections = append(outcome.Agenda.Sections, section.ID)
	}
	return outcome, err
}

func (s *stage) manage(ctx context.Context, plan contracts.ResearchPlan) (Outcome, error) {
	request, key := s.run.Request, contracts.StageAgenda.Key()
	// A refresh pays for its sections alone, and they were sharpened once already.
	if s.offline() || request.Refresh != nil {
		return Outcome{}, journal.Accept(s.journal, key, contracts.ResearchAgenda{Sections: plan.Sections})
	}
	return ask(ctx, s, paid.Call[contracts.ResearchAgenda, contracts.ResearchAgenda]{
		Key: key, Agent: contracts.Manager.WithSearch(s.hostedSearch()),
		Prepare: func(context.Context) (paid.Input, error) {
			return paid.NewInput(contracts.ManagerInput{Subject: s.subject(), Scope: request.Scope, Plan: plan})
		},
		Accept: func(agenda contracts.ResearchAgenda, _ journal.Attempt) (contracts.ResearchAgenda, error) {
			if request.Plan != nil {
				agenda.Sections = plan.Sections // the user's own words stay
				return agenda, nil
			}
			agenda.Sections = grounding.Sharpen(plan, agenda.Sections)
			return agenda, language.Check(request.Language, grounding.PlanProse(contracts.ResearchPlan{Sections: agenda.Sections})...)
		},
	})
}
