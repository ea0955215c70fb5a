package activities

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/compile"
	"compendium/internal/journal"
	"compendium/internal/paid"
)

// compile opens the run's compile, whose documents each worker reads once.
func (s *stage) compile() (*compile.Run, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if s.compilation == nil {
		request := *s.run.Request.Compile
		request.ByHeadings = request.ByHeadings || s.offline() // the first release did not record it
		s.compilation, err = compile.Open(filepath.Dir(string(s.journal.Base)), s.journal.Base.Sources(), s.run.Request.SourcesHash, request)
	}
	return s.compilation, err
}

// SavedBy returns the outputs of a run as a compile reads them.
func SavedBy(run journal.Run) compile.Saved {
	return func(key contracts.Key) json.RawMessage { return run.Checkpoints[key].Output }
}

func passOf(step Step) (p compile.Pass) {
	_, _ = fmt.Sscanf(step.Section, "D%d.%d", &p.Document, &p.Number) // the workflow wrote it
	return p
}

// Unsettled lists the first pass of each document that needs another.
func (a *Activities) Unsettled(ctx context.Context, step Step) (Outcome, error) {
	return a.compiling(ctx, step, func(s *stage, _ context.Context, run *compile.Run) (Outcome, error) {
		var outcome Outcome
		for _, p := range run.Unsettled(SavedBy(s.run)) {
			outcome.Agenda.Sections = append(outcome.Agenda.Sections, fmt.Sprint("D", p.Document))
		}
		return outcome, nil
	})
}

// Place asks where the next stretch of a document belongs, and is run again until the pass has no question left.
func (a *Activities) Place(ctx context.Context, step Step) (Outcome, error) {
	return a.compiling(ctx, step, func(s *stage, ctx context.Context, run *compile.Run) (Outcome, error) {
		q, err := run.Ask(SavedBy(s.run), passOf(step), func(input contracts.CompilerInput) int { return spare(s, contracts.Compiler, input) })
		if q == nil {
			return Outcome{}, err
		}
		_, err = ask(ctx, s, paid.Call[contracts.WikiEdits, contracts.Placement]{
			Key: q.Key, Agent: contracts.Compiler,
			Prepare: func(context.Context) (paid.Input, error) {
				input, err := q.Input()
				if err != nil {
					return paid.Input{}, err
				}
				return paid.NewInput(input)
			},
			Accept: func(edits contracts.WikiEdits, _ journal.Attempt) (contracts.Placement, error) {
				return q.Accept(edits)
			},
		})
		return Outcome{Again: true}, err
	})
}

// Fold applies a pass to the wiki, and says whether the wiki has settled.
func (a *Activities) Fold(ctx context.Context, step Step) (Outcome, error) {
	return a.compiling(ctx, step, func(s *stage, ctx context.Context, run *compile.Run) (outcome Outcome, err error) {
		if _, err = derive(s, passOf(step).Key(), func() (contracts.PassResult, error) { return run.Fold(ctx, SavedBy(s.run), passOf(step)) }); err == nil {
			s.run, err = s.journal.Snapshot()
		}
		if err == nil {
			outcome.Settled, err = run.Settled(SavedBy(s.run), passOf(step))
		}
		return outcome, err
	})
}

func (a *Activities) compiling(ctx context.Context, step Step, work func(*stage, context.Context, *compile.Run) (Outcome, error)) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, ctx context.Context) (Outcome, error) {
		run, err := s.compile()
		if err != nil {
			return Outcome{}, err
		}
		return work(s, ctx, run)
	})
}

// Conclude records that every document has settled.
func (a *Activities) Conclude(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, _ context.Context) (Outcome, error) {
		if s.run.Finished() {
			return Outcome{}, nil
		}
		return Outcome{}, s.journal.Record(journal.Event{Type: journal.Published, Published: &contracts.Published{}})
	})
}
