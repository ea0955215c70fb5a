package activities

import (
	"context"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
	"compendium/ledger"
)

// AssignIDsInput belongs to [Activities.AssignIDs].
type AssignIDsInput struct{ Run Run }

// AssignIDsResult names the parts of the report that are to be written.
type AssignIDsResult struct {
	Outcome
	Parts []string
	// AnswerFirst reports that the sections are to wait until the answer is drafted.
	AnswerFirst bool
}

// AssignIDs numbers the cited sources, once every section is verified.
func (a *Activities) AssignIDs(ctx context.Context, in AssignIDsInput) (out AssignIDsResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		body, sources, err := report.Body(s.run)
		if err == nil {
			err = derive(s, contracts.StageLedger.Key(), func() (ledger.Ledger, error) { return sources, nil })
		}
		if err == nil {
			err = s.collectSummaries(ctx, body)
		}
		if err == nil && !s.run.Done(contracts.StageSummaries.Key()) {
			out.Parts, err = report.Parts(s.run, body)
			out.AnswerFirst = s.answersFirst() && !slices.ContainsFunc(out.Parts[1:], func(id string) bool { return report.IsBegun(s.run, id) })
		}
		return err
	})
	return out, err
}

// collectSummaries takes up the overview that a run bought under stage graph 1, so that it is not paid for twice.
func (s *stage) collectSummaries(ctx context.Context, body *contracts.Compendium) error {
	key := contracts.StageSummaries.Key()
	if !s.isUnderWay(key) {
		return nil
	}
	known := append([]string{body.Topic}, body.OpenQuestions...)
	for _, section := range body.Sections {
		for _, finding := range section.Findings {
			known = append(known, finding.Title, finding.Claim)
		}
	}
	lacks := checker.Rules{Question: strings.Join(known, "\n")}.Against(nil)
	unfounded := func(prose string) bool { return lacks("", prose) != "" }
	// No checker will see this prose, so each sentence with a link or a new figure goes.
	screen := func(prose string) string {
		for _, span := range slices.Backward(text.Sentences(prose)) {
			if unfounded(span.In(prose)) {
				prose = prose[:span.Start] + strings.TrimLeft(prose[span.End:], " ")
			}
		}
		return strings.TrimSpace(prose)
	}
	_, err := ask(ctx, s, paid.Call[contracts.Summaries, contracts.Summaries]{
		Key: key, Agent: contracts.Synthesizer,
		Prepare: func(context.Context) (paid.Input, error) { return paid.Input{}, errAgain },
		Accept: func(written contracts.Summaries, _ journal.Attempt) (contracts.Summaries, error) {
			written.Overview, written.OpenQuestions = screen(written.Overview), slices.DeleteFunc(grounding.Plain(written.OpenQuestions), unfounded)
			for i := range written.Sections {
				written.Sections[i].Summary = screen(written.Sections[i].Summary)
			}
			return written, nil
		},
	})
	return err
}
