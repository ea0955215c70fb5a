package activities

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/ledger"
)

// AgendaInput belongs to [Activities.Agenda].
type AgendaInput struct{ Run Run }

// AgendaResult is what the workflow needs in order to fan out.
type AgendaResult struct {
	Outcome
	Sections []string
	// Channels are the stages in which each section is researched.
	Channels []contracts.Stage
	// Parallel is how many sections are at work at once, and Passes how often one may be researched.
	Parallel, Passes int
}

// Agenda sharpens the plan for the researchers.
func (a *Activities) Agenda(ctx context.Context, in AgendaInput) (out AgendaResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		agenda, err := s.agenda(ctx)
		if err != nil {
			return err
		}
		out.Sections, out.Channels = idsOf(agenda.Sections), s.run.Request.Channels()
		out.Parallel, out.Passes = s.run.Profile.Limits.ParallelSections, s.run.Request.Depth.Passes()
		return s.checkReach(ctx)
	})
	return out, err
}

func idsOf(sections []contracts.PlannedSection) (ids []string) {
	for _, section := range sections {
		ids = append(ids, section.ID)
	}
	return ids
}

func (s *stage) agenda(ctx context.Context) (contracts.ResearchAgenda, error) {
	request := s.run.Request
	plan, err := journal.Output[contracts.ResearchPlan](s.run, contracts.StagePlan.Key())
	if err != nil {
		return contracts.ResearchAgenda{}, err
	}
	return ask(ctx, s, paid.Call[contracts.ResearchAgenda, contracts.ResearchAgenda]{
		Key: contracts.StageAgenda.Key(), Agent: contracts.Manager.WithSearch(s.hostedSearch()),
		Prepare: func(context.Context) (paid.Input, error) {
			// Without search the manager knows no more than the planner, and a refresh was sharpened once already.
			if !s.hostedSearch() || request.Refresh != nil {
				return instead(contracts.ResearchAgenda{Sections: plan.Sections})
			}
			return paid.NewInput(contracts.ManagerInput{Subject: s.searchingSubject(), Scope: request.Scope, Plan: plan}, journal.Shown{})
		},
		Accept: func(agenda contracts.ResearchAgenda, _ journal.Attempt) (contracts.ResearchAgenda, error) {
			if request.Plan != nil {
				agenda.Sections = plan.Sections // the user's own words stay
				return agenda, nil
			}
			agenda.Sections = grounding.Sharpen(plan, agenda.Sections)
			return agenda, s.inLanguage(grounding.PlanProse(contracts.ResearchPlan{Sections: agenda.Sections})...)
		},
	})
}

var errReached = errors.New("a server answered")

// checkReach stops a run before its researchers are paid, if it can reach none
// of the pages that the manager's search returned.
func (s *stage) checkReach(ctx context.Context) error {
	const mostHosts = 6
	if slices.ContainsFunc(s.run.Attempts(), func(a journal.Attempt) bool { return a.Invocation.Section != "" }) {
		return nil
	}
	manager, _ := s.run.Attempt(s.run.Checkpoint(contracts.StageAgenda.Key()).Attempt)
	var pages, hosts []string
	for _, page := range manager.Reply.Consulted {
		parsed, err := url.Parse(page)
		if err == nil && ledger.IsWeb(page) && len(hosts) < mostHosts && !slices.Contains(hosts, parsed.Host) && grounding.OutOfScope(s.run.Request.Scope, page) == "" {
			pages, hosts = append(pages, page), append(hosts, parsed.Host)
		}
	}
	probing, stop := context.WithCancel(ctx)
	defer stop()
	problems, _ := cores.Map(mostHosts, pages, func(page string) (string, error) {
		_, err := s.fetcher.Fetch(probing, ledger.Fetchable(page))
		if unreadable, ok := errors.AsType[*source.UnreadableError](err); ok && (unreadable.Passing || unreadable.Unreached) {
			return ledger.Clean(page) + ": " + unreadable.Reason, nil
		}
		stop()
		return "", errReached
	})
	if len(pages) == 0 || probing.Err() != nil {
		return ctx.Err()
	}
	return contracts.Stops{{Reason: contracts.StopUnreachable, Issues: problems,
		Message: "none of the pages that search returned can be reached from here, so no researcher has been paid; check the network and HTTPS_PROXY"}}
}
