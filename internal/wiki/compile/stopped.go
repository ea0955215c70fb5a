package compile

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/journal"
	"compendium/internal/wiki/wikistore"
)

// stopped is a compile that has not ended.
type stopped struct {
	journal.Listing
	// documents are its own copies, by origin, each with all the replies that it has had.
	documents map[string]*Document
	// left are those that have not settled.
	left []*Document
}

// stoppedRuns leaves out runs that cannot be read, and those that came with a clone.
func stoppedRuns(ctx context.Context, w *wikistore.Store) (runs []stopped) {
	listings, _ := journal.List(w.RunsDir()) // there may be none yet
	for _, listed := range listings {
		if !listed.Resumable || listed.Request.Compile == nil || w.RunsAreShared(ctx) {
			continue
		}
		state, unreadable := journal.Read(listed.Base)
		documents, err := readDocuments(listed.Base.Sources(), listed.Request.SourcesHash)
		if cmp.Or(unreadable, err) != nil {
			continue
		}
		run, saved := stopped{Listing: listed, documents: map[string]*Document{}}, SavedBy(state)
		for i, doc := range documents {
			passes := Results(saved, i+1)
			if len(passes) == 0 || !passes[len(passes)-1].Settled {
				run.left = append(run.left, doc)
			}
			so, _ := doc.placements(saved, Pass{i + 1, len(passes) + 1}) // what cannot be read is asked again
			doc.Replies, run.documents[doc.Origin] = so.replies, doc
		}
		runs = append(runs, run)
	}
	return runs
}

// SavedBy returns the outputs of a run as a compile reads them.
func SavedBy(run journal.Run) Saved {
	return func(key contracts.Key) json.RawMessage { return run.Checkpoint(key).Output }
}

// isCurrent reports whether the survey read a run's document as the run has it.
func (s Survey) isCurrent(doc *Document) bool {
	return doc != nil && s.digests[doc.Origin] == disk.Digest(doc.Original)
}

// serves reports whether a stopped run's work on a document can be used: the file is the same, and if it is to be laid out afresh, that run did so too.
func (s Survey) serves(doc *Document) bool {
	return s.isCurrent(doc) && (!s.Force || doc.Kept == nil && !doc.ByHeadings)
}

// Continues returns the stopped run that is doing all that the survey found to do, and nothing else.
func (s Survey) Continues(request contracts.Compile, profile string) (journal.Base, bool) {
	for _, run := range s.stopped {
		lacks := func(doc *Document) bool {
			own := run.documents[doc.Origin]
			return !s.serves(own) || !s.Force && !slices.Contains(run.left, own)
		}
		asked := run.Request.Compile
		if run.Profile.Name == profile && asked.Passes == request.Passes && asked.NoCommit == request.NoCommit && len(s.filesOf(run)) > 0 &&
			!slices.ContainsFunc(s.Documents, lacks) && !slices.ContainsFunc(run.left, func(doc *Document) bool { return !s.isCurrent(doc) }) {
			return run.Base, true
		}
	}
	return "", false
}

// filesOf returns the files of a run that the survey read too.
func (s Survey) filesOf(run stopped) (files []string) {
	for origin := range run.documents {
		if s.digests[origin] != "" {
			files = append(files, s.file(origin))
		}
	}
	slices.Sort(files)
	return files
}

// inherit gives each document the replies that a stopped run has had about it, so that none is bought twice.
func (s Survey) inherit() {
	for _, run := range s.stopped {
		for _, doc := range s.Documents {
			if own := run.documents[doc.Origin]; s.serves(own) {
				doc.Replies = append(doc.Replies, own.Replies...)
			}
		}
	}
}

// EndOvertaken ends each stopped run that has yet to fold in a file that the survey read, or
// that is gone. Continued later, it would repeat the work, or put an old text over a newer one.
func (s Survey) EndOvertaken() (notes []string, err error) {
	for _, run := range s.stopped {
		if slices.ContainsFunc(run.left, func(doc *Document) bool { return s.digests[doc.Origin] != "" || !s.exists(doc.Origin) }) {
			if err := end(run.Base); err != nil {
				return notes, err
			}
			notes = append(notes, "ended the unfinished compile "+run.Base.State()+", since its documents have changed or are compiled now")
		}
	}
	return notes, nil
}

func end(base journal.Base) error {
	release, err := base.Own()
	if err != nil {
		return err
	}
	defer release()
	j, err := journal.Open(base)
	if err == nil {
		err = j.Record(journal.Event{Type: journal.Published, Published: &contracts.Published{}})
	}
	if err == nil {
		base.RemoveWorkingFiles()
	}
	return err
}
