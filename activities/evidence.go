package activities

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/find"
	"compendium/internal/find/literature"
	"compendium/internal/journal"
	"compendium/ledger"
	"compendium/library"
)

// mostFetches is how many pages one stage fetches at once.
const mostFetches = 16

// readCited reads every URL that some findings cite, at the same time.
func (s *stage) readCited(ctx context.Context, key contracts.Key, findings []contracts.DraftFinding, trail contracts.Trail) (map[string]grounding.Reading, error) {
	var cited []string
	for _, finding := range findings {
		for _, evidence := range finding.Evidence {
			cited = append(cited, evidence.URL)
		}
	}
	slices.Sort(cited)
	cited = slices.Compact(cited)
	saved := sync.OnceValues(func() (map[string]contracts.Source, error) { return savedSources(s.run) })
	results, err := cores.Map(mostFetches, cited, func(url string) (grounding.Reading, error) { return s.read(ctx, key, url, trail, saved) })
	if err != nil {
		return nil, err
	}
	// A work may have been read while the service that knows of its retraction was down.
	retracted, err := s.retractedWorks()
	readings := map[string]grounding.Reading{}
	for i, url := range cited {
		if readings[url] = results[i]; slices.ContainsFunc(retracted, results[i].Source.SameWork) {
			readings[url] = grounding.Reading{Problem: literature.ErrRetracted.Error()}
		}
	}
	return readings, err
}

// read decides whether a cited URL counts, and only then fetches it.
func (s *stage) read(ctx context.Context, key contracts.Key, cited string, trail contracts.Trail, saved func() (map[string]contracts.Source, error)) (grounding.Reading, error) {
	documents, err := s.documents()
	if err != nil {
		return grounding.Reading{}, err
	}
	identity := ledger.Identity(cited)
	if documents.Entry(cited) != nil {
		document, err := documents.Document(cited)
		if err != nil {
			return grounding.Reading{Problem: err.Error()}, s.sourcesMoved()
		}
		record := recordOf(document)
		if ledger.IsWeb(record.URL) {
			record.DOI = "" // a live audit looks up the DOI of a web source, and this one is the user's
		}
		reading, err := s.keep(literature.Paper{Document: document, Source: record}, s.run.CreatedAt)
		reading.Seen = extractive.Marked(&document, trail.Sent)
		reading.Picture = func(page int, id string) (ledger.Passage, error) {
			return documents.pagesOf(cited).Cite(trail.Looked, contracts.Look{URL: document.URL, Page: page}, id)
		}
		return reading, err
	}
	if result, ok := s.savedResult(cited); ok {
		return s.keep(result, s.run.CreatedAt)
	}
	copies, err := saved()
	if err != nil {
		return grounding.Reading{}, err
	}
	cited, isReturned := asReturned(trail, cited)
	url := ledger.Clean(cited)
	// A saved copy with a version is a paper that the run's search of the literature found.
	if !ledger.IsWeb(url) || !isReturned && !trail.Unlisted && copies[identity].Version == "" {
		return grounding.Reading{Problem: "it cites a source that neither search nor the user supplied"}, nil
	}
	scope := s.run.Request.Scope
	if reason := grounding.OutOfScope(scope, url); reason != "" {
		return grounding.Reading{Problem: reason}, nil
	}
	if reading, ok := s.reread(copies[identity]); ok {
		return reading, nil
	}
	page, err := s.readPage(ctx, key, find.Result{URL: cited})
	switch unreadable, ok := errors.AsType[*source.UnreadableError](err); {
	case ok:
		// An unread page cannot show that it is recent enough.
		return grounding.Reading{
			Source: contracts.Source{URL: url, Title: url}, Problem: unreadable.Reason,
			Returned: isReturned && scope.Since == "", Passing: unreadable.Passing,
		}, nil
	case errors.Is(err, literature.ErrRetracted):
		return grounding.Reading{Problem: err.Error()}, nil
	case err != nil:
		return grounding.Reading{}, err
	}
	if reason := grounding.Excludes(scope, page.Document, false); reason != "" {
		return grounding.Reading{Problem: reason}, nil
	}
	return s.keep(page, cmp.Or(page.Source.AccessedAt, time.Now().UTC().Truncate(time.Second)))
}

// asReturned reports whether search returned a cited page. Its spelling is then fetched and published, never the model's.
func asReturned(trail contracts.Trail, cited string) (string, bool) {
	identity := ledger.Identity(cited)
	if i := slices.IndexFunc(trail.Consulted, func(url string) bool { return ledger.Identity(url) == identity }); i >= 0 {
		return trail.Consulted[i], true
	}
	return cited, false
}

// keep saves a document's text under its hash, before anything can quote it.
func (s *stage) keep(paper literature.Paper, accessed time.Time) (grounding.Reading, error) {
	record, document := paper.Source, paper.Document
	record.AccessedAt, record.TextHash = accessed, document.Hash()
	err := saveEvidence(s.journal.Base.Evidence(), []byte(document.Text))
	return grounding.Reading{Source: record, Evidence: s.evidence(record.TextHash, document.Text)}, err
}

// recordOf is what a report says of a document.
func recordOf(document source.Document) contracts.Source {
	return contracts.Source{
		URL: document.URL, Title: document.Title, Publisher: document.Publisher, PublishedAt: document.PublishedAt,
		Revision: document.Revision, Authors: document.Authors, DOI: document.DOI, Status: document.Status,
	}
}

// reread returns the copy of a source that an earlier section saved.
func (s *stage) reread(record contracts.Source) (grounding.Reading, bool) {
	saved, err := library.ReadEvidence(s.journal.Base.Evidence(), record.TextHash)
	if err != nil {
		return grounding.Reading{}, false
	}
	return grounding.Reading{Source: record, Evidence: s.evidence(record.TextHash, string(saved))}, true
}

func saveEvidence(dir string, text []byte) error {
	path := filepath.Join(dir, disk.Digest(text)+".txt")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return journal.WriteInside(path, text)
}

func (w *workspace) evidence(hash, saved string) *ledger.Evidence {
	return w.texts.Get(hash, len(saved), func() *ledger.Evidence { return ledger.NewEvidence(saved) })
}

// savedSources returns, by identity, the first readable copy of each source that the run has grounded, and its papers.
func savedSources(run journal.Run) (map[string]contracts.Source, error) {
	saved := map[string]contracts.Source{}
	read, err := journal.Papers(run)
	if err != nil {
		return nil, err
	}
	for _, papers := range read {
		for _, record := range papers.Sources {
			saved[ledger.Identity(record.URL)] = record
		}
	}
	for _, key := range slices.Backward(run.Keys(contracts.StageGround)) {
		dossier, err := journal.Output[contracts.Dossier](run, key)
		if err != nil {
			return nil, err
		}
		for _, record := range dossier.Sources {
			if record.TextHash != "" {
				saved[ledger.Identity(record.URL)] = record
			}
		}
	}
	return saved, nil
}
