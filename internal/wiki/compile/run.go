// Package compile turns documents into wiki pages.
//
// [Take] surveys the documents, and a [Run] folds them in, a [Pass] at a time. It
// says what to ask a model and checks the reply, but asks and saves nothing itself.
//
// To fold a document in is to copy its blocks onto pages. A source is a document that the wiki has, with its own
// page in sources/ and its original in raw/. To draft a file is to give it new contents in a change that is not yet saved.
package compile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/wiki/wikistore"
)

// Pass is one round over a document. Both count from 1. Where headings give the
// topics no document waits for another, so document 0 stands for all at once.
type Pass struct {
	Document int `json:"document"`
	Number   int `json:"number"`
}

// Key names the pass's saved [contracts.PassResult].
func (p Pass) Key() contracts.Key {
	return contracts.StageFold.In(fmt.Sprint("D", p.Document)).At(p.Number, 1)
}

// Next is the pass that follows one which did not settle.
func (p Pass) Next() Pass { return Pass{p.Document, p.Number + 1} }

// Saved returns the output that a run has saved under a key, or nil.
type Saved func(contracts.Key) json.RawMessage

// Run is a compile under way. It is safe for concurrent use.
type Run struct {
	contracts.Compile
	wiki      *wikistore.Store
	documents func() ([]*Document, error)
}

// Open returns the run whose documents [Survey.Save] put in file, for a run with sidecars in runsDir. It reads them when it needs them.
func Open(runsDir, file, hash string, request contracts.Compile) (*Run, error) {
	w, err := wikistore.OfRuns(runsDir)
	if err != nil {
		return nil, err
	}
	w.NoCommit = request.NoCommit
	return &Run{request, w, sync.OnceValues(func() ([]*Document, error) { return readDocuments(file, hash) })}, nil
}

func readDocuments(file, hash string) (documents []*Document, err error) {
	data, err := os.ReadFile(file)
	if err == nil && disk.Digest(data) != hash {
		err = errors.New("it has changed since the run began")
	}
	if err = cmp.Or(err, json.Unmarshal(data, &documents)); err != nil {
		return nil, fmt.Errorf("the run needs its copy of the documents, %s: %w", file, err)
	}
	return documents, nil
}

// Results returns the passes that a document has had.
func Results(saved Saved, document int) (results []contracts.PassResult) {
	for p := (Pass{document, 1}); ; p = p.Next() {
		var result contracts.PassResult
		if json.Unmarshal(saved(p.Key()), &result) != nil {
			return results
		}
		results = append(results, result)
	}
}

// Unsettled returns the first pass of each document that has not settled. A pass that is saved costs nothing again.
func (r *Run) Unsettled(saved Saved) (passes []Pass) {
	first, last := 1, r.Documents
	if r.ByHeadings {
		first, last = 0, 0
	}
	for document := first; document <= last; document++ {
		if done := Results(saved, document); len(done) == 0 || !done[len(done)-1].Settled {
			passes = append(passes, Pass{document, 1})
		}
	}
	return passes
}

// placements is what the model has said about a document up to some pass.
type placements struct {
	doc     *Document
	replies []contracts.WikiEdits
	// next names the next call of that pass, which goes on after block number through.
	next    contracts.Key
	through int
	// gains says, for each pass, whether the model placed or left out a block that it had not before.
	gains []bool
}

// edits returns the places that unchanged blocks keep from an earlier version, and then the model's replies.
func (p placements) edits() []contracts.WikiEdits {
	if p.doc.Kept == nil {
		return p.replies
	}
	return append([]contracts.WikiEdits{p.doc.Kept.Unchanged}, p.replies...)
}

func (r *Run) placements(saved Saved, upTo Pass) (placements, error) {
	documents, err := r.documents()
	if err != nil {
		return placements{}, err
	}
	return documents[upTo.Document-1].placements(saved, upTo)
}

func (doc *Document) placements(saved Saved, upTo Pass) (placements, error) {
	all := placements{doc: doc, replies: slices.Clip(doc.Replies)}
	for p := (Pass{upTo.Document, 1}); p.Number <= upTo.Number; p = p.Next() {
		before := doc.Unnamed(all.edits())
		all.through = 0
		for call := 1; ; call++ {
			var placement contracts.Placement
			if all.next = contracts.StagePlace.In(p.Key().Section).At(p.Number, call); saved(all.next) == nil {
				break
			} else if err := json.Unmarshal(saved(all.next), &placement); err != nil {
				return all, fmt.Errorf("the saved output of %s: %w", all.next, err)
			}
			all.replies, all.through = append(all.replies, placement.Edits), placement.Through
		}
		all.gains = append(all.gains, doc.Unnamed(all.edits()) < before)
	}
	return all, nil
}

// Question is one call of [contracts.Compiler].
type Question struct {
	// Key names the saved [contracts.Placement].
	Key   contracts.Key
	Input func() (contracts.CompilerInput, error)
	// Accept checks a reply. Its error is written for the model.
	Accept func(contracts.WikiEdits) (contracts.Placement, error)
}

// Ask returns the pass's next question, or nil once it has offered every block that
// has no place. Spare says how many tokens fit in a call beside the given input.
func (r *Run) Ask(saved Saved, p Pass, spare func(contracts.CompilerInput) int) (*Question, error) {
	if p.Document == 0 || saved(p.Key()) != nil {
		return nil, nil
	}
	so, err := r.placements(saved, p)
	if err != nil || p.Number > 2 && !so.gains[p.Number-2] { // after a repeat that placed nothing, another would only cost money
		return nil, err
	}
	tokens := spare(contracts.CompilerInput{Document: so.doc.Title})
	stretch := so.doc.Stretch(so.edits(), so.through, tokens)
	if len(stretch) == 0 {
		return nil, nil
	}
	return &Question{
		Key:   so.next,
		Input: func() (contracts.CompilerInput, error) { return Offer(r.wiki, so.doc, so.edits(), stretch, tokens) },
		Accept: func(edits contracts.WikiEdits) (contracts.Placement, error) {
			return contracts.Placement{Edits: edits, Through: stretch[len(stretch)-1].Number}, Check(r.wiki, so.doc, stretch, edits)
		},
	}, nil
}

// Fold applies a pass to the wiki. The caller saves the result under [Pass.Key].
func (r *Run) Fold(ctx context.Context, saved Saved, p Pass) (contracts.PassResult, error) {
	if p.Document == 0 {
		return r.foldByHeadings(ctx, p.Number)
	}
	so, err := r.placements(saved, p)
	if err != nil {
		return contracts.PassResult{}, err
	}
	stalled := p.Number > 1 && !so.gains[p.Number-1]
	done, err := Fold(ctx, r.wiki, []Job{{Document: so.doc, Edits: so.edits(), Stalled: stalled, Profile: r.Profile}})
	// A pass that is applied again after a crash leaves the hash alone, and may still have blocks to place.
	done.Settled = done.Before == done.After && (stalled || so.doc.Unnamed(so.edits()) == 0)
	done.Number, done.Document = p.Number, so.doc.Name()
	return done, err
}

// foldByHeadings places every block on its first pass, so a second has only the hash to take.
func (r *Run) foldByHeadings(ctx context.Context, number int) (done contracts.PassResult, err error) {
	documents, err := r.documents()
	if err != nil {
		return done, err
	}
	if number == 1 {
		jobs := make([]Job, len(documents))
		for i, doc := range documents {
			jobs[i] = Job{Document: doc, ByStructure: true}
		}
		done, err = Fold(ctx, r.wiki, jobs)
	} else {
		done.Before, err = r.wiki.Hash()
		done.After = done.Before
	}
	if done.Number, done.Document, done.Settled = number, documents[0].Name(), done.Before == done.After; len(documents) > 1 {
		done.Document = text.Count(len(documents), "document")
	}
	return done, err
}

// Settled reports whether a saved pass was its document's last. It stops a run that is out of passes.
func (r *Run) Settled(saved Saved, p Pass) (bool, error) {
	var done contracts.PassResult
	err := json.Unmarshal(saved(p.Key()), &done)
	if err == nil && !done.Settled && p.Number >= r.Passes {
		err = contracts.Stopf(contracts.StopUnsettled,
			"%s still changed the wiki on pass %d of %[2]d; all of its text is in the wiki, and a compile with a higher -n may place more", done.Document, r.Passes)
	}
	return done.Settled, err
}

// Account returns a compile's passes in order, and the latest coverage of each document.
func Account(saved Saved, request contracts.Compile) ([]contracts.PassResult, []contracts.Coverage) {
	passes, latest, at := []contracts.PassResult{}, []contracts.Coverage{}, map[string]int{}
	for document := range request.Documents + 1 {
		for _, pass := range Results(saved, document) {
			for _, coverage := range pass.Coverage {
				if i, seen := at[coverage.Source]; seen {
					latest[i] = coverage
				} else {
					at[coverage.Source], latest = len(latest), append(latest, coverage)
				}
			}
			pass.Coverage = nil
			passes = append(passes, pass)
		}
	}
	var summaries contracts.PassResult
	if json.Unmarshal(saved(contracts.StageSummarize.Key()), &summaries) == nil && summaries.Before != summaries.After {
		passes = append(passes, summaries)
	}
	return passes, latest
}
