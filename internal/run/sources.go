package run

import (
	"context"
	"fmt"
	"strings"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
)

// readSources reads the request's documents, and names those that it skips.
func (o Options) readSources(ctx context.Context, request contracts.Request, supplied ...source.Document) (*source.Corpus, error) {
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: request.AllowHosts})
	if err != nil || !request.HasDocuments() {
		return &source.Corpus{}, err
	}
	corpus, err := activities.ReadSources(ctx, request, source.Loader{Fetcher: fetcher, Progress: o.Reading}, supplied...)
	if err != nil {
		return nil, err
	}
	for _, skipped := range corpus.Skipped {
		// The run would go on for good without it.
		if skipped.Passing {
			return nil, fmt.Errorf("%s cannot be reached for now (%s); try again, or leave it out of --sources", skipped.Name, skipped.Reason)
		}
	}
	o.notifySkipped(corpus.Skipped)
	return &corpus, nil
}

func (o Options) notifySkipped(files []source.Skipped) {
	for _, kind := range describeSkipped(files) {
		o.notify("skipped " + kind)
	}
}

// describeSkipped has a line for each cause, with its first files.
func describeSkipped(files []source.Skipped) (kinds []string) {
	const mostKinds, mostNames = 20, 5
	for i, kind := range source.GroupSkipped(files) {
		if i == mostKinds {
			return append(kinds, "files for other causes too")
		}
		names := strings.Join(kind.Names[:min(len(kind.Names), mostNames)], ", ")
		if names == "" {
			names = text.Count(kind.Count, "file")
		} else if kind.Count > mostNames {
			names += fmt.Sprintf(" and %d more", kind.Count-mostNames)
		}
		kinds = append(kinds, names+": "+kind.Reason)
	}
	return kinds
}
