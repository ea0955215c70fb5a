package activities

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/journal"
)

// ReadSources reads the documents that a request names, and skips those outside its scope.
func ReadSources(ctx context.Context, request contracts.Request, loader source.Loader, supplied ...source.Document) (source.Corpus, error) {
	loader.IncludeIgnored = request.IncludeIgnored
	var corpus source.Corpus
	if len(request.Sources) > 0 {
		var err error
		if corpus, err = loader.Load(ctx, request.Sources); err != nil {
			return corpus, err
		}
	}
	for _, document := range supplied {
		if !slices.ContainsFunc(corpus.Documents, func(d source.Document) bool { return d.URL == document.URL }) {
			corpus.Documents = append(corpus.Documents, document)
		}
	}
	corpus.Documents = slices.DeleteFunc(corpus.Documents, func(document source.Document) bool {
		reason := grounding.Excludes(request.Scope, document, true)
		if reason != "" {
			corpus.Skipped = append(corpus.Skipped, source.Skipped{Name: document.URL, Reason: reason, ByRule: true})
		}
		return reason != ""
	})
	if len(corpus.Documents) == 0 {
		return corpus, errors.New("--domain, --exclude-domain and --since rule out every document in --sources")
	}
	return corpus, nil
}

// SaveSources keeps a copy of a run's documents beside its sidecars, so that it
// works from the same text on every worker and after every recovery. It returns
// the copy's hash.
func SaveSources(base journal.Base, documents []source.Document) (string, error) {
	data, err := encodeSources(documents)
	if err != nil {
		return "", err
	}
	return disk.Digest(data), errors.Join(journal.WriteInside(base.Sources(), data), saveOrigins(base, documents))
}

// keepShown saves the run's own copy of some of the user's documents. A stage calls it before
// a model is shown any of their text, so that every later session works from the same text.
// The copy that the run began with has them all.
func (s *stage) keepShown(...string) error { return nil }

func loadSources(ctx context.Context, base journal.Base, request contracts.Request, fetcher *source.Fetcher) ([]source.Document, error) {
	data, err := os.ReadFile(base.Sources())
	if errors.Is(err, fs.ErrNotExist) {
		// The originals will do, as long as they still say the same.
		var corpus source.Corpus
		if corpus, err = ReadSources(ctx, request, source.Loader{Fetcher: fetcher}); err == nil {
			data, err = encodeSources(corpus.Documents)
		}
	}
	if err == nil && disk.Digest(data) != request.SourcesHash {
		err = errors.New("the documents have changed since the run began")
	}
	if err != nil {
		return nil, fmt.Errorf("the run needs its copy of the sources, %s: %w", base.Sources(), err)
	}
	var documents []source.Document
	for line := range bytes.Lines(data) {
		var document source.Document
		if err := json.Unmarshal(line, &document); err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func encodeSources(documents []source.Document) ([]byte, error) {
	size := 0
	for _, document := range documents {
		size += len(document.Text) + len(document.Text)/16 + 256
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
