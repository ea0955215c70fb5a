package activities

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"compendium/contracts"
	"compendium/internal/disk"
	"compendium/internal/grounding"
	"compendium/internal/journal"
	"compendium/internal/source"
	"compendium/ledger"
	"compendium/library"
)

// readCited reads every URL that a brief cites, at the same time.
func (s *stage) readCited(ctx context.Context, draft sectionResearch) (map[string]grounding.Reading, error) {
	saved, err := savedSources(s.run)
	if err != nil {
		return nil, err
	}
	var cited []string
	for _, finding := range draft.Brief.Findings {
		for _, evidence := range finding.Evidence {
			cited = append(cited, evidence.URL)
		}
	}
	slices.Sort(cited)
	cited = slices.Compact(cited)
	results, errs := make([]grounding.Reading, len(cited)), make([]error, len(cited))
	var reads sync.WaitGroup
	for i, url := range cited {
		reads.Go(func() { results[i], errs[i] = s.read(ctx, url, draft.Trail, saved) })
	}
	reads.Wait()
	readings := map[string]grounding.Reading{}
	for i, url := range cited {
		readings[url] = results[i]
	}
	return readings, errors.Join(errs...)
}

// read decides whether a cited URL counts, and only then fetches it.
func (s *stage) read(ctx context.Context, cited string, trail contracts.Trail, saved map[string]contracts.Source) (grounding.Reading, error) {
	shelf, err := s.shelf()
	if err != nil {
		return grounding.Reading{}, err
	}
	identity := ledger.Identity(cited)
	if document := shelf.byIdentity[identity]; document != nil {
		return s.keep(*document, s.run.CreatedAt)
	}
	// Search's own spelling is fetched and published, never the model's.
	returned := slices.IndexFunc(trail.Consulted, func(url string) bool { return ledger.Identity(url) == identity })
	if returned >= 0 {
		cited = trail.Consulted[returned]
	}
	url := ledger.Clean(cited)
	if !ledger.IsWeb(url) || returned < 0 && !trail.Unlisted {
		return grounding.Reading{Problem: "it cites a source that neither search nor the user supplied"}, nil
	}
	scope := s.run.Request.Scope
	if reason := grounding.OutOfScope(scope, url); reason != "" {
		return grounding.Reading{Problem: reason}, nil
	}
	if reading, ok := s.reread(saved[identity]); ok {
		return reading, nil
	}
	document, err := s.fetcher.Fetch(ctx, url)
	if unreadable, ok := errors.AsType[*source.UnreadableError](err); ok {
		// An unread page cannot show that it is recent enough.
		return grounding.Reading{Source: contracts.Source{URL: url, Title: url}, Problem: unreadable.Reason, Returned: returned >= 0 && scope.Since == ""}, nil
	}
	if err != nil {
		return grounding.Reading{}, err
	}
	if reason := grounding.Excludes(scope, document, false); reason != "" {
		return grounding.Reading{Problem: reason}, nil
	}
	document.URL = url
	return s.keep(document, time.Now().UTC().Truncate(time.Second))
}

// keep saves a document's text under its hash, before anything can quote it.
func (s *stage) keep(document source.Document, accessed time.Time) (grounding.Reading, error) {
	record := contracts.Source{
		URL: document.URL, Title: document.Title, Publisher: document.Publisher, PublishedAt: document.PublishedAt,
		Revision: document.Revision, AccessedAt: accessed, TextHash: document.Hash(),
	}
	err := saveEvidence(s.journal.Base.Evidence(), []byte(document.Text))
	return grounding.Reading{Source: record, Evidence: s.evidence(record.TextHash, document.Text)}, err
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
	return disk.WriteFile(path, text)
}

func (w *workspace) evidence(hash, saved string) *ledger.Evidence {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.texts[hash] == nil {
		w.texts[hash] = ledger.NewEvidence(saved)
	}
	return w.texts[hash]
}

// savedSources returns, by identity, the first readable copy of each source that the run has grounded.
func savedSources(run journal.Run) (map[string]contracts.Source, error) {
	var keys []contracts.Key
	for key := range run.Checkpoints {
		if _, stage := key.Split(); stage == contracts.StageGround || stage == contracts.StageReground {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b contracts.Key) int { return run.Checkpoints[b].Seq - run.Checkpoints[a].Seq })
	saved := map[string]contracts.Source{}
	for _, key := range keys {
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
