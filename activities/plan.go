package activities

import (
	"context"
	"errors"
	"os"

	"compendium/contracts"
	"compendium/internal/disk"
	"compendium/internal/extractive"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/language"
	"compendium/internal/paid"
	"compendium/internal/planfile"
)

const mostOutlineTokens = 6_000

// Plan divides the topic into sections.
func (a *Activities) Plan(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).plan)
}

func (s *stage) plan(ctx context.Context) (Outcome, error) {
	request, key := s.run.Request, contracts.StagePlan.Key()
	switch {
	case request.Plan != nil:
		return Outcome{}, journal.Accept(s.journal, key, request.Plan)
	case s.offline():
		return derive(s, key, s.planOffline)
	}
	return ask(ctx, s, paid.Call[contracts.ResearchPlan, contracts.ResearchPlan]{
		Key: key, Agent: contracts.Planner, Prepare: s.plannerInput,
		Accept: func(plan contracts.ResearchPlan, _ journal.Attempt) (contracts.ResearchPlan, error) {
			return grounding.NumberPlan(plan), errors.Join(
				grounding.CheckPlan(plan, request.Sections), language.Check(request.Language, grounding.PlanProse(plan)...))
		},
	})
}

func (s *stage) plannerInput(context.Context) (paid.Input, error) {
	input := contracts.PlannerInput{Subject: s.subject(), SectionCount: s.run.Request.Sections}
	// A plan goes to agents that can search, so with the web on it must owe nothing to local text.
	if !s.run.Request.Web() {
		shelf, err := s.shelf()
		if err != nil {
			return paid.Input{}, err
		}
		input.Outline = shelf.index().Outline(input.Topic, min(mostOutlineTokens, spare(s, contracts.Planner, input)/2))
	}
	return paid.NewInput(input)
}

func (s *stage) planOffline() (contracts.ResearchPlan, error) {
	shelf, err := s.shelf()
	if err != nil {
		return contracts.ResearchPlan{}, err
	}
	plan, err := shelf.index().Plan(s.run.Request.Topic, s.run.Request.Sections)
	if errors.Is(err, extractive.ErrNoEvidence) {
		err = contracts.Stopf(contracts.StopNoEvidence, "%v, so nothing is published; try the words that the documents use", err)
	}
	return plan, err
}

// PlanPath is where a planning run writes its plan.
func PlanPath(base journal.Base) string { return string(base) + ".yaml" }

// WritePlan saves the plan for a person to edit, with what it would cost to run.
func (a *Activities) WritePlan(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).writePlan)
}

func (s *stage) writePlan(context.Context) (Outcome, error) {
	request, profile := s.run.Request, s.run.Profile
	plan, err := journal.Output[contracts.ResearchPlan](s.run, contracts.StagePlan.Key())
	if err != nil {
		return Outcome{}, err
	}
	file := planfile.File{Topic: request.Topic, Language: request.Language, Scope: request.Scope, ResearchPlan: plan}
	if estimate := paid.Estimate(s.run, len(plan.Sections)); estimate != nil {
		file.Cost = &planfile.Cost{Profile: profile.Name, Estimate: *estimate}
	}
	data, err := file.Encode()
	if err != nil {
		return Outcome{}, err
	}
	// A plan that is there already is ours from before a crash, and may have been edited since.
	path := PlanPath(s.journal.Base)
	if _, err := os.Lstat(path); err != nil {
		if err := disk.WriteFile(path, data); err != nil {
			return Outcome{}, err
		}
	}
	return Outcome{}, s.journal.Record(journal.Event{Type: journal.Published, Published: &contracts.Published{}})
}
