package activities

import (
	"context"
	"errors"
	"os"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/run/planfile"
)

const mostListingTokens = 2_500

// PlanInput is the input of [Activities.Plan].
type PlanInput struct{ Run Run }

// PlanResult is the result of [Activities.Plan].
type PlanResult struct{ Outcome }

// Plan divides the topic into sections.
func (a *Activities) Plan(ctx context.Context, in PlanInput) (out PlanResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		_, err := ask(ctx, s, paid.Call[contracts.ResearchPlan, contracts.ResearchPlan]{
			Key: contracts.StagePlan.Key(), Agent: contracts.Planner, Prepare: s.plannerInput, Accept: s.acceptPlan,
		})
		return err
	})
	return out, err
}

func (s *stage) plannerInput(ctx context.Context) (paid.Input, error) {
	request := s.run.Request
	if request.Plan != nil {
		return instead(*request.Plan)
	}
	input := contracts.PlannerInput{Subject: s.informed(s.searchingSubject()), SectionCount: request.Sections}
	// A plan becomes search queries, so in a run that sends any it must owe nothing to local text.
	if !request.Public() || request.Scope.Scholar {
		documents, err := s.groundwork(ctx)
		if err != nil {
			return paid.Input{}, err
		}
		input.Documents = documents.listing(input.Topic, min(mostListingTokens, spare(s, contracts.Planner, input)/2), false)
	}
	return paid.NewInput(input, journal.Shown{})
}

func (s *stage) acceptPlan(plan contracts.ResearchPlan, _ journal.Attempt) (contracts.ResearchPlan, error) {
	return grounding.NumberPlan(plan), errors.Join(grounding.CheckPlan(plan, s.run.Request.Sections), s.inLanguage(grounding.PlanProse(plan)...))
}

// WritePlanInput is the input of [Activities.WritePlan].
type WritePlanInput struct{ Run Run }

// WritePlanResult is the result of [Activities.WritePlan].
type WritePlanResult struct{ Outcome }

// WritePlan saves the plan for a person to edit, with what it would cost to run.
func (a *Activities) WritePlan(ctx context.Context, in WritePlanInput) (out WritePlanResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, (*stage).writePlan)
	return out, err
}

func (s *stage) writePlan() error {
	request := s.run.Request
	plan, err := journal.Output[contracts.ResearchPlan](s.run, contracts.StagePlan.Key())
	if err != nil {
		return err
	}
	file := planfile.File{Plan: contracts.Plan{Topic: request.Topic, Language: request.Language, Depth: request.Depth, Scope: request.Scope, ResearchPlan: plan}}
	if estimate := paid.Estimate(s.run, len(plan.Sections)); estimate != nil {
		file.Cost = &planfile.Cost{Profile: s.run.Profile.Name, Estimate: *estimate}
	}
	data, err := file.Encode()
	if err != nil {
		return err
	}
	// A plan that is there already is ours from before a crash, and may have been edited since.
	path := s.journal.Base.Plan()
	if _, err := os.Lstat(path); err != nil {
		if err := disk.WriteFile(path, data); err != nil {
			return err
		}
	}
	return s.journal.Record(journal.Event{Type: journal.Published, Published: &contracts.Published{}})
}
