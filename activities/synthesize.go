package activities

import (
	"context"

	"compendium/contracts"
	"compendium/internal/extractive"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/language"
	"compendium/internal/paid"
	"compendium/internal/report"
	"compendium/ledger"
)

// AssignIDs numbers the cited sources, once every section is verified.
func (a *Activities) AssignIDs(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, _ context.Context) (Outcome, error) {
		return derive(s, contracts.StageLedger.Key(), func() (ledger.Ledger, error) {
			_, sources, err := report.Body(s.run)
			return sources, err
		})
	})
}

// Synthesize writes the overview and summaries from the verified findings.
func (a *Activities) Synthesize(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).synthesize)
}

func (s *stage) synthesize(ctx context.Context) (Outcome, error) {
	key := contracts.StageSynthesis.Key()
	body, _, err := report.Body(s.run)
	if err != nil {
		return Outcome{}, err
	}
	if s.offline() {
		synthesis := extractive.Synthesize(body.Topic, body.Sections)
		synthesis.OpenQuestions = body.OpenQuestions
		return Outcome{}, journal.Accept(s.journal, key, synthesis)
	}
	input, shortened := s.synthesizerInput(body)
	outcome, err := ask(ctx, s, paid.Call[contracts.Synthesis, contracts.Synthesis]{
		Key: key, Agent: contracts.Synthesizer,
		Prepare: func(context.Context) (paid.Input, error) { return paid.NewInput(input) },
		Accept: func(synthesis contracts.Synthesis, _ journal.Attempt) (contracts.Synthesis, error) {
			prose := []string{synthesis.Overview}
			for _, section := range synthesis.Sections {
				prose = append(prose, section.Summary)
			}
			return grounding.Screen(synthesis, input), language.Check(s.run.Request.Language, prose...)
		},
	})
	if shortened {
		outcome.Warnings = []string{"the model's context had no room for every finding, so the overview and summaries rest on each section's first ones"}
	}
	return outcome, err
}

// synthesizerInput shows every verified finding or, in a small context, as many
// of each section's as fit.
func (s *stage) synthesizerInput(body *contracts.Compendium) (input contracts.SynthesizerInput, shortened bool) {
	most := 0
	for _, section := range body.Sections {
		most = max(most, len(section.Findings))
	}
	for each := most; ; each-- {
		input = contracts.SynthesizerInput{Subject: s.subject(), Title: body.Title, OpenQuestions: body.OpenQuestions}
		for _, section := range body.Sections {
			shown := contracts.ShownSection{ID: section.ID, Title: section.Title}
			for _, finding := range section.Findings[:min(each, len(section.Findings))] {
				shown.Findings = append(shown.Findings, contracts.ShownFinding{ID: finding.ID, Title: finding.Title, Claim: finding.Claim})
			}
			if len(shown.Findings) > 0 {
				input.Sections = append(input.Sections, shown)
			}
		}
		if each <= 1 || spare(s, contracts.Synthesizer, input) >= 0 {
			return input, each < most
		}
	}
}
