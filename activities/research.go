package activities

import (
	"context"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/language"
	"compendium/internal/paid"
)

type sectionResearch = contracts.Research[contracts.SectionBrief]

// Research researches one section on the web.
func (a *Activities) Research(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, ctx context.Context) (Outcome, error) {
		return s.research(ctx, contracts.StageResearch, contracts.Researcher.WithSearch(s.hostedSearch()), s.webExcerpts)
	})
}

// Read researches one section in the user's documents, with no search.
func (a *Activities) Read(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, ctx context.Context) (Outcome, error) {
		if s.offline() {
			return derive(s, contracts.StageRead.In(s.Section), s.readOffline)
		}
		return s.research(ctx, contracts.StageRead, contracts.Researcher.WithSearch(false), s.localExcerpts)
	})
}

func (s *stage) research(ctx context.Context, kind contracts.Stage, agent contracts.Agent, retrieve retriever) (Outcome, error) {
	key := kind.In(s.Section)
	outcome, err := ask(ctx, s, paid.Call[contracts.SectionBrief, sectionResearch]{
		Key: key, Agent: agent,
		Prepare: func(ctx context.Context) (paid.Input, error) {
			input, err := s.researcherInput()
			if err == nil && !agent.Search {
				input.Excerpts, err = retrieve(ctx, queriesFor(input.Section, nil), spare(s, agent, input))
			}
			if err != nil {
				return paid.Input{}, err
			}
			return paid.NewInput(input, urlsOf(input.Excerpts)...)
		},
		Accept: func(brief contracts.SectionBrief, attempt journal.Attempt) (sectionResearch, error) {
			trail, err := s.checkResearch(brief.Findings, attempt)
			return sectionResearch{Brief: brief, Trail: trail}, err
		},
	})
	if errors.Is(err, errNothingToRead) {
		return Outcome{}, journal.Accept(s.journal, key, sectionResearch{})
	}
	return outcome, err
}

func (s *stage) researcherInput() (contracts.ResearcherInput, error) {
	agenda, section, err := s.brief()
	input := contracts.ResearcherInput{Subject: s.subject(), Scope: s.run.Request.Scope, Section: section, SourceStrategy: agenda.SourceStrategy}
	for _, other := range agenda.Sections {
		if other.ID != section.ID {
			input.OtherSections = append(input.OtherSections, other.Title)
		}
	}
	return input, err
}

// checkResearch returns what an attempt could have read, or why its findings will not do.
func (s *stage) checkResearch(findings []contracts.DraftFinding, attempt journal.Attempt) (contracts.Trail, error) {
	trail := contracts.Trail{Consulted: slices.Concat(attempt.Reply.Consulted, attempt.Offered), Unlisted: attempt.Reply.SourcesUnlisted}
	if attempt.Search && len(findings) > 0 && len(attempt.Reply.HostedCalls) == 0 {
		return trail, errors.New("the findings were written without searching; only pages that search returns can be cited")
	}
	var prose []string
	for _, finding := range findings {
		prose = append(prose, finding.Claim, finding.Implications)
	}
	return trail, language.Check(s.run.Request.Language, prose...)
}

func (s *stage) readOffline() (sectionResearch, error) {
	shelf, err := s.shelf()
	if err != nil {
		return sectionResearch{}, err
	}
	plan, err := journal.Output[contracts.ResearchPlan](s.run, contracts.StagePlan.Key())
	if err != nil {
		return sectionResearch{}, err
	}
	// A refreshed section must not take the sentences that a kept one has.
	if refresh := s.run.Request.Refresh; refresh != nil {
		plan = refresh.Before.Plan()
	}
	return sectionResearch{Brief: shelf.index().Brief(s.run.Request.Topic, plan, s.Section)}, nil
}
