package activities

import (
	"context"
	"fmt"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/paid"
	"compendium/internal/text"
)

// stage is one activity at work on one run.
type stage struct {
	*workspace
	Step
	options Options
	// run is the journal as it stood when the activity began.
	run journal.Run
}

// ask makes at most one attempt at a model call.
func ask[Reply, Output any](ctx context.Context, s *stage, call paid.Call[Reply, Output]) (Outcome, error) {
	accepted, err := paid.Attempt(ctx, s.caller(), call)
	return Outcome{Again: !accepted}, err
}

// derive saves an output that code makes, unless it is already saved.
func derive[Output any](s *stage, key contracts.Key, produce func() (Output, error)) (Outcome, error) {
	if s.run.Done(key) {
		return Outcome{}, nil
	}
	output, err := produce()
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{}, journal.Accept(s.journal, key, output)
}

func (s *stage) caller() *paid.Caller {
	return &paid.Caller{Journal: s.journal, Session: s.Run.Session, Env: s.options.Env, Shutdown: s.options.Shutdown}
}

func (s *stage) offline() bool { return s.run.Profile.API == contracts.NoAPI }

func (s *stage) hostedSearch() bool {
	return s.run.Request.Web() && s.run.Profile.Search.Backend == contracts.HostedSearch
}

func (s *stage) subject() contracts.Subject {
	return contracts.Subject{Topic: s.run.Request.Topic, Today: s.run.CreatedAt.Format(time.DateOnly), Language: s.run.Request.Language}
}

// brief returns the agenda, and the step's section in it.
func (s *stage) brief() (contracts.ResearchAgenda, contracts.PlannedSection, error) {
	agenda, err := journal.Output[contracts.ResearchAgenda](s.run, contracts.StageAgenda.Key())
	if err != nil {
		return agenda, contracts.PlannedSection{}, err
	}
	i := slices.IndexFunc(agenda.Sections, func(section contracts.PlannedSection) bool { return section.ID == s.Section })
	if i < 0 {
		return agenda, contracts.PlannedSection{}, fmt.Errorf("the agenda has no section %s", s.Section)
	}
	return agenda, agenda.Sections[i], nil
}

// correctionTokens is room for telling a retry what was wrong.
const correctionTokens = 400

// spare is how many more tokens would fit in the agent's context beside input.
func spare[Input any](s *stage, agent contracts.Agent, input Input) int {
	encoded, _ := paid.NewInput(input) // our own structs always encode
	request := model.Request{Agent: agent, Input: encoded.JSON}
	return s.run.Profile.InputTokens(agent) - text.EstimateTokens(request.Text()) - correctionTokens
}
