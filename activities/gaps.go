package activities

import (
	"context"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/grounding"
	"compendium/internal/evidence/writing"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
)

// FindGapsInput names the pass that is about to begin.
type FindGapsInput struct {
	Run  Run
	Pass int
}

// FindGapsResult names the sections that the pass takes up, of which some may be new.
type FindGapsResult struct {
	Outcome
	Sections []string
}

// FindGaps has a critic name what is missing, and what would count against the findings.
func (a *Activities) FindGaps(ctx context.Context, in FindGapsInput) (out FindGapsResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		gaps, err := s.findGaps(ctx, in.Pass)
		out.Sections = idsOf(gaps.Sections)
		return err
	})
	return out, err
}

func (s *stage) findGaps(ctx context.Context, pass int) (contracts.Gaps, error) {
	records, err := report.Records(s.run)
	if err != nil {
		return contracts.Gaps{}, err
	}
	channels := s.run.Request.Channels()
	researcher, _ := s.channel(channels[0], contracts.Researcher)
	affordable := func(wanted int) int {
		return paid.Affordable(s.run, researcher, wanted*len(channels), len(records)) / len(channels)
	}
	return ask(ctx, s, paid.Call[contracts.ResearchGaps, contracts.Gaps]{
		Key: contracts.StageGaps.Key().At(pass, 1), Agent: contracts.Critic,
		Prepare: func(context.Context) (paid.Input, error) {
			if affordable(1) == 0 {
				return instead(contracts.Gaps{NearCap: true})
			}
			return s.criticInput(records)
		},
		Accept: func(reply contracts.ResearchGaps, _ journal.Attempt) (contracts.Gaps, error) {
			sections, err := report.Sections(s.run)
			if err == nil {
				sections, err = grounding.Assign(reply.Gaps, sections)
			}
			bought := affordable(len(sections))
			return contracts.Gaps{Sections: sections[:bought], NearCap: bought < len(sections)},
				errors.Join(err, s.inLanguage(grounding.PlanProse(contracts.ResearchPlan{Sections: sections})...))
		},
	})
}

func (s *stage) criticInput(records []report.Record) (paid.Input, error) {
	input := contracts.CriticInput{Subject: s.searchingSubject()}
	sections := make([]contracts.Section, len(records))
	for i := range records {
		// The critic's questions become search queries, so they must owe nothing to local text.
		if s.run.Request.Public() {
			records[i].Findings = slices.DeleteFunc(records[i].Findings, func(f contracts.Candidate) bool { return f.Private })
		}
		sections[i] = contracts.Section{ID: records[i].ID, Title: records[i].Title, Focus: records[i].Focus}
	}
	for _, key := range s.run.Keys(contracts.StageAgenda, contracts.StageGaps) {
		asked, err := journal.Output[contracts.Gaps](s.run, key)
		if err != nil {
			return paid.Input{}, err
		}
		for _, section := range asked.Sections {
			input.Asked = append(input.Asked, section.GuidingQuestions...)
		}
	}
	// With no finding at all there is no body, and most need of a critic.
	body, _, _ := report.BodyOf(s.run, records)
	most := 0
	for i := range sections {
		if body == nil {
			break
		}
		if j := slices.IndexFunc(body.Sections, func(section contracts.Section) bool { return section.ID == sections[i].ID }); j >= 0 {
			sections[i], most = body.Sections[j], max(most, len(body.Sections[j].Findings))
		}
	}
	for ; ; most-- {
		if input.Sections, input.Sources = writing.Sections(body, sections, most); most <= 1 || spare(s, contracts.Critic, input) >= 0 {
			return paid.NewInput(input, journal.Shown{})
		}
	}
}
