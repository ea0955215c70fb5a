package activities

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"compendium/contracts"
	"compendium/internal/disk"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/wiki"
)

// SaveDocuments is [SaveSources] for a compile.
func SaveDocuments(base journal.Base, documents []*wiki.Document) (string, error) {
	data, err := json.Marshal(documents)
	if err != nil {
		return "", err
	}
	return disk.Digest(data), disk.WriteFile(base.Sources(), data)
}

// compilation is a compile's documents, read once by each worker.
type compilation struct {
	once      sync.Once
	documents []*wiki.Document
	err       error
}

func (s *stage) documents() ([]*wiki.Document, error) {
	c := &s.compilation
	c.once.Do(func() {
		data, err := os.ReadFile(s.journal.Base.Sources())
		if err == nil && disk.Digest(data) != s.run.Request.SourcesHash {
			err = errors.New("it has changed since the run began")
		}
		if err == nil {
			err = json.Unmarshal(data, &c.documents)
		}
		if err != nil {
			c.err = fmt.Errorf("the run needs its copy of the documents, %s: %w", s.journal.Base.Sources(), err)
		}
	})
	return c.documents, c.err
}

func (s *stage) wiki() (*wiki.Wiki, error) {
	w, err := wiki.OfRuns(filepath.Dir(string(s.journal.Base)))
	if err == nil {
		w.NoCommit = s.run.Request.Compile.NoCommit
	}
	return w, err
}

// pass is one round over a document, which counts from 1. Offline no document
// waits for another, so document 0 stands for all of them at once.
type pass struct{ document, number int }

// PassSection names a pass over one of the documents that [Activities.Unsettled] lists.
func PassSection(document string, number int) string { return fmt.Sprintf("%s.%d", document, number) }

func documentID(document int) string { return fmt.Sprintf("D%d", document) }

func (p pass) foldKey() contracts.Key {
	return contracts.StageFold.In(PassSection(documentID(p.document), p.number))
}

func (p pass) placeKey(stretch int) contracts.Key {
	return contracts.StagePlace.In(fmt.Sprintf("%s.%d", PassSection(documentID(p.document), p.number), stretch))
}

func (s *stage) pass() (p pass, err error) {
	_, err = fmt.Sscanf(s.Section, "D%d.%d", &p.document, &p.number)
	return p, err
}

// Unsettled lists, as the agenda's sections, the documents that need another pass.
func (a *Activities) Unsettled(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, func(s *stage, _ context.Context) (Outcome, error) {
		first, last := 1, s.run.Request.Compile.Documents
		if s.offline() {
			first, last = 0, 0
		}
		var outcome Outcome
		for document := first; document <= last; document++ {
			p := pass{document, 1}
			for s.run.Done(pass{document, p.number + 1}.foldKey()) {
				p.number++
			}
			if latest, _ := journal.Output[contracts.Pass](s.run, p.foldKey()); !latest.Settled { // there may be none yet
				outcome.Agenda.Sections = append(outcome.Agenda.Sections, documentID(document))
			}
		}
		return outcome, nil
	})
}

// placements is what the model has said about a document up to some pass.
type placements struct {
	edits []contracts.WikiEdits
	// stretches and through count the calls of that pass, and the blocks that they went through.
	stretches, through int
	// gains says, for each pass, whether it named any block.
	gains []bool
}

func (s *stage) placements(doc *wiki.Document, upTo pass) (placements, error) {
	var all placements
	for p := (pass{upTo.document, 1}); p.number <= upTo.number; p.number++ {
		before := doc.Unnamed(all.edits)
		for all.stretches, all.through = 0, 0; s.run.Done(p.placeKey(all.stretches + 1)); all.stretches++ {
			placement, err := journal.Output[contracts.Placement](s.run, p.placeKey(all.stretches+1))
			if err != nil {
				return all, err
			}
			all.edits, all.through = append(all.edits, placement.Edits), placement.Through
		}
		all.gains = append(all.gains, doc.Unnamed(all.edits) < before)
	}
	return all, nil
}

// Place asks where the next stretch of a document belongs, and is run again
// until the pass has offered every block that has no place. Once a repeat
// has placed nothing, asking again would only cost money.
func (a *Activities) Place(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).place)
}

func (s *stage) place(ctx context.Context) (Outcome, error) {
	p, err := s.pass()
	if err != nil || s.offline() || s.run.Done(p.foldKey()) {
		return Outcome{}, err
	}
	documents, err := s.documents()
	if err != nil {
		return Outcome{}, err
	}
	doc := documents[p.document-1]
	so, err := s.placements(doc, p)
	if err != nil || p.number > 2 && !so.gains[p.number-2] {
		return Outcome{}, err
	}
	tokens := spare(s, contracts.Compiler, contracts.CompilerInput{Document: doc.Title})
	stretch := doc.Stretch(so.edits, so.through, tokens)
	w, err := s.wiki()
	if err != nil || len(stretch) == 0 {
		return Outcome{}, err
	}
	_, err = ask(ctx, s, paid.Call[contracts.WikiEdits, contracts.Placement]{
		Key: p.placeKey(so.stretches + 1), Agent: contracts.Compiler,
		Prepare: func(context.Context) (paid.Input, error) {
			input, err := w.Offer(doc, so.edits, stretch, tokens)
			if err != nil {
				return paid.Input{}, err
			}
			return paid.NewInput(input)
		},
		Accept: func(edits contracts.WikiEdits, _ journal.Attempt) (contracts.Placement, error) {
			return contracts.Placement{Edits: edits, Through: stretch[len(stretch)-1].Number}, w.Check(doc, stretch, edits)
		},
	})
	return Outcome{Again: true}, err
}

// Fold applies a pass to the wiki, and says whether the wiki has settled.
func (a *Activities) Fold(ctx context.Context, step Step) (Outcome, error) {
	return a.do(ctx, step, (*stage).fold)
}

func (s *stage) fold(ctx context.Context) (Outcome, error) {
	p, err := s.pass()
	if err != nil {
		return Outcome{}, err
	}
	if _, err := derive(s, p.foldKey(), func() (contracts.Pass, error) { return s.applyPass(ctx, p) }); err != nil {
		return Outcome{}, err
	}
	run, err := s.journal.Snapshot()
	if err != nil {
		return Outcome{}, err
	}
	done, err := journal.Output[contracts.Pass](run, p.foldKey())
	if most := run.Request.Compile.Passes; err == nil && !done.Settled && p.number >= most {
		err = contracts.Stopf(contracts.StopUnsettled,
			"%s still changed the wiki on pass %d of %[2]d; all of its text is in the wiki, and a compile with a higher -n may place more", done.Document, most)
	}
	return Outcome{Settled: done.Settled}, err
}

func (s *stage) applyPass(ctx context.Context, p pass) (contracts.Pass, error) {
	documents, err := s.documents()
	if err != nil {
		return contracts.Pass{}, err
	}
	w, err := s.wiki()
	if err != nil {
		return contracts.Pass{}, err
	}
	if s.offline() {
		return foldByStructure(ctx, w, documents, p.number)
	}
	doc := documents[p.document-1]
	so, err := s.placements(doc, p)
	if err != nil {
		return contracts.Pass{}, err
	}
	stalled := p.number > 1 && !so.gains[p.number-1]
	done, err := w.Fold(ctx, []wiki.Job{{Document: doc, Edits: so.edits, Stalled: stalled}})
	// A pass that is applied again after a crash leaves the hash alone, and may still have blocks to place.
	done.Settled = done.Before == done.After && (stalled || doc.Unnamed(so.edits) == 0)
	done.Number, done.Document = p.number, doc.Name()
	return done, err
}

// foldByStructure places every block on its first pass, so a second has only the hash to take.
func foldByStructure(ctx context.Context, w *wiki.Wiki, documents []*wiki.Document, number int) (done contracts.Pass, err error) {
	if number == 1 {
		jobs := make([]wiki.Job, len(documents))
		for i, doc := range documents {
			jobs[i] = wiki.Job{Document: doc, ByStructure: true}
		}
		done, err = w.Fold(ctx, jobs)
	} else {
		done.Before, err = w.Hash()
		done.After = done.Before
	}
	if done.Number, done.Document, done.Settled = number, documents[0].Name(), done.Before == done.After; len(documents) > 1 {
		done.Document = fmt.Sprintf("%d documents", len(documents))
	}
	return done, err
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
