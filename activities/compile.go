package activities

import (
	"context"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/wiki/compile"
)

// compiling runs one stage of a compile, whose documents each worker reads once.
func (a *Activities) compiling(ctx context.Context, ref Run, outcome *Outcome, work func(*stage, *compile.Run) error) error {
	return a.do(ctx, ref, outcome, func(s *stage) (err error) {
		s.mu.Lock()
		if s.compilation == nil {
			s.compilation, err = compile.Open(filepath.Dir(ref.Base), s.journal.Base.Sources(), s.run.Request.SourcesHash, *s.run.Request.Compile)
		}
		run := s.compilation
		s.mu.Unlock()
		if err != nil {
			return err
		}
		return work(s, run)
	})
}

// UnsettledInput belongs to [Activities.Unsettled].
type UnsettledInput struct{ Run Run }

// UnsettledResult numbers the documents that need another pass.
type UnsettledResult struct {
	Outcome
	Documents []int
	// Merges reports that the compile may put several sources on one page.
	Merges bool
}

// Unsettled finds the documents that are still to be folded in.
func (a *Activities) Unsettled(ctx context.Context, in UnsettledInput) (out UnsettledResult, err error) {
	err = a.compiling(ctx, in.Run, &out.Outcome, func(s *stage, run *compile.Run) error {
		for _, pass := range run.Unsettled(compile.SavedBy(s.run)) {
			out.Documents = append(out.Documents, pass.Document)
		}
		out.Merges = !run.ByHeadings
		return nil
	})
	return out, err
}

// PlaceInput names a pass over a document.
type PlaceInput struct {
	Run            Run
	Document, Pass int
}

// PlaceResult belongs to [Activities.Place].
type PlaceResult struct{ Outcome }

// Place asks where the next stretch of a document belongs, and is run again until the pass has no question left.
func (a *Activities) Place(ctx context.Context, in PlaceInput) (out PlaceResult, err error) {
	err = a.compiling(ctx, in.Run, &out.Outcome, func(s *stage, run *compile.Run) error {
		q, err := run.Ask(compile.SavedBy(s.run), compile.Pass{Document: in.Document, Number: in.Pass}, func(input contracts.CompilerInput) int {
			return spare(s, contracts.Compiler, input)
		})
		if q == nil {
			return err
		}
		_, err = ask(ctx, s, paid.Call[contracts.WikiEdits, contracts.Placement]{
			Key: q.Key, Agent: contracts.Compiler,
			Prepare: func(context.Context) (paid.Input, error) {
				input, err := q.Input()
				if err != nil {
					return paid.Input{}, err
				}
				return paid.NewInput(input, journal.Shown{})
			},
			Accept: func(edits contracts.WikiEdits, _ journal.Attempt) (contracts.Placement, error) {
				return q.Accept(edits)
			},
		})
		if err == nil {
			err = errAgain
		}
		return err
	})
	return out, err
}

// FoldInput names a pass over a document.
type FoldInput struct {
	Run            Run
	Document, Pass int
}

// FoldResult belongs to [Activities.Fold].
type FoldResult struct {
	Outcome
	// Settled reports a pass that changed nothing.
	Settled bool
}

// Fold applies a pass to the wiki.
func (a *Activities) Fold(ctx context.Context, in FoldInput) (out FoldResult, err error) {
	pass := compile.Pass{Document: in.Document, Number: in.Pass}
	err = a.compiling(ctx, in.Run, &out.Outcome, func(s *stage, run *compile.Run) error {
		err := derive(s, pass.Key(), func() (contracts.PassResult, error) { return run.Fold(ctx, compile.SavedBy(s.run), pass) })
		if err == nil {
			out.Settled, err = run.Settled(compile.SavedBy(s.run), pass)
		}
		return err
	})
	return out, err
}

// ConcludeInput belongs to [Activities.Conclude].
type ConcludeInput struct{ Run Run }

// ConcludeResult belongs to [Activities.Conclude].
type ConcludeResult struct{ Outcome }

// Conclude records that every document has settled.
func (a *Activities) Conclude(ctx context.Context, in ConcludeInput) (out ConcludeResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) error {
		if s.run.Finished() {
			return nil
		}
		return s.journal.Record(journal.Event{Type: journal.Published, Published: &contracts.Published{}})
	})
	return out, err
}
