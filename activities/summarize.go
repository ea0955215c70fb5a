package activities

import (
	"context"
	"fmt"

	"compendium/contracts"
	"compendium/internal/evidence/writing"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/internal/wiki/compile"
)

// MergedInput belongs to [Activities.Merged].
type MergedInput struct{ Run Run }

// MergedResult counts the pages that need a summary.
type MergedResult struct {
	Outcome
	Pages int
}

// Merged finds the pages that a compile has left without a summary.
func (a *Activities) Merged(ctx context.Context, in MergedInput) (out MergedResult, err error) {
	err = a.compiling(ctx, in.Run, &out.Outcome, func(s *stage, run *compile.Run) error {
		pages, err := s.mergedPages(run)
		out.Pages = len(pages)
		return err
	})
	return out, err
}

// mergedPages are chosen once, so that a saved summary stays with its evidence.
func (s *stage) mergedPages(run *compile.Run) ([]compile.Merged, error) {
	err := derive(s, contracts.StageMerged.Key(), func() ([]compile.Merged, error) {
		_, coverage := compile.Account(compile.SavedBy(s.run), run.Compile)
		return run.Unsummarized(coverage)
	})
	if err != nil {
		return nil, err
	}
	return journal.Output[[]compile.Merged](s.run, contracts.StageMerged.Key())
}

func summarySection(page int) string { return fmt.Sprintf("S%02d", page+1) }

// DraftSummaryInput says which wiki page to summarize, by its place, from 0, among those that need a summary.
type DraftSummaryInput struct {
	Run  Run
	Page int
}

// DraftSummaryResult belongs to [Activities.DraftSummary].
type DraftSummaryResult struct{ Outcome }

// DraftSummary has a page's summary written, and each of its sentences checked against the page.
func (a *Activities) DraftSummary(ctx context.Context, in DraftSummaryInput) (out DraftSummaryResult, err error) {
	err = a.compiling(ctx, in.Run, &out.Outcome, func(s *stage, run *compile.Run) error {
		pages, err := s.mergedPages(run)
		if err != nil {
			return err
		}
		page, id := pages[in.Page], summarySection(in.Page)
		part := writing.Part{ID: id, Report: page.AsReport(id), Subject: s.subject()}
		part.Subject.Topic = page.Title
		for round := 1; round <= 2 && err == nil; round++ { // the second mends what failed
			var m contracts.Manuscript
			if key := contracts.StageWrite.In(id).At(1, round); !s.run.Done(key) {
				err = s.write(ctx, key, part)
			}
			if err == nil {
				m, err = s.check(ctx, contracts.StageCheck.In(id).At(1, round), func() (writing.Part, error) { return part, nil })
			}
			if len(m.Problems) == 0 {
				break
			}
		}
		return err
	})
	return out, err
}

// SummarizeInput belongs to [Activities.Summarize].
type SummarizeInput struct{ Run Run }

// SummarizeResult belongs to [Activities.Summarize].
type SummarizeResult struct{ Outcome }

// Summarize opens each merged page with the facts that passed the check. A checker that passed a planted sentence passes none.
func (a *Activities) Summarize(ctx context.Context, in SummarizeInput) (out SummarizeResult, err error) {
	err = a.compiling(ctx, in.Run, &out.Outcome, func(s *stage, run *compile.Run) error {
		pages, err := s.mergedPages(run)
		if err != nil {
			return err
		}
		sentences := map[string][]string{}
		for i, page := range pages {
			m, _, err := report.Manuscript(s.run, summarySection(i))
			if err != nil {
				return err
			}
			for sentence := range (contracts.Text{Paragraphs: writing.Passed(m).Paragraphs}).Sentences() {
				if sentence.Kind == contracts.Fact && !m.Unverified {
					sentences[page.ID] = append(sentences[page.ID], sentence.Text)
				}
			}
		}
		return derive(s, contracts.StageSummarize.Key(), func() (contracts.PassResult, error) { return run.Summarize(ctx, pages, sentences) })
	})
	return out, err
}
