package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/run/supply"
)

// readSources lists the request's documents and those that came with it, and names those that it skips.
func (o Options) readSources(ctx context.Context, request contracts.Request, supplied ...source.Document) (*source.Catalogue, error) {
	var c source.Catalogue
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: request.AllowHosts})
	if err == nil && len(request.Sources) > 0 {
		c, err = source.Loader{Fetcher: fetcher, IncludeIgnored: request.IncludeIgnored, Progress: o.Reading}.Catalogue(ctx, request.Sources)
	}
	if err != nil || !request.HasDocuments() {
		return &c, err
	}
	c.Entries = withSaved(c.Entries, supplied, request.Follow)
	c.Entries = slices.DeleteFunc(c.Entries, func(e source.Entry) bool {
		reason := grounding.Excludes(request.Scope, e.Document, true)
		if reason != "" {
			c.Skipped = append(c.Skipped, source.Skipped{Name: e.URL, Reason: reason, ByRule: true})
		}
		return reason != ""
	})
	if len(c.Entries) == 0 {
		return nil, errors.New("--domain, --exclude-domain and --since rule out every document in --sources")
	}
	for _, skipped := range c.Skipped {
		// A run cannot add a source later, so one that may come back is not left out.
		if skipped.Passing {
			return nil, fmt.Errorf("%s cannot be reached for now (%s); try again, or leave it out of --sources", skipped.Name, skipped.Reason)
		}
	}
	o.notifySkipped(c.Skipped)
	return &c, nil
}

// relocate finds a run's files among other sources: by name, by their path within a renamed folder, or by their text.
// The run gains no document, so that its counts stay true.
func (s *session) relocate(ctx context.Context, request contracts.Request, sources []string) error {
	request.Sources = sources
	found, err := s.readSources(ctx, request)
	if err != nil {
		return err
	}
	if s.documents = supply.Sources(s.base).List(); len(s.documents) < request.Documents {
		s.documents = found.Entries
	}
	keysOf := func(e source.Entry) []string {
		return []string{e.URL, e.URL[max(strings.Index(e.URL, "/"), 0):], e.TextHash}
	}
	paths, lost := map[string]string{}, 0
	for _, e := range found.Entries {
		for _, key := range keysOf(e) {
			paths[key] = e.Path
		}
	}
	for i, e := range s.documents {
		keys := keysOf(e)
		if at := slices.IndexFunc(keys, func(key string) bool { return paths[key] != "" }); at >= 0 {
			s.documents[i].Path = paths[keys[at]]
		} else if e.Path != "" && !exists(e.Path) {
			s.documents[i].Path, lost = "", lost+1
		}
	}
	if lost == len(s.documents) || len(s.documents) != request.Documents {
		return fmt.Errorf("--sources does not hold the %s that the run began with; name the same files or folder", text.Count(request.Documents, "document"))
	} else if lost > 0 {
		s.notify(fmt.Sprintf("--sources lacks %d of the run's %d documents; it goes on without those that it has not kept", lost, request.Documents))
	}
	return supply.Sources(s.base).Save(s.documents, false)
}

func (o Options) notifySkipped(files []source.Skipped) {
	for _, kind := range describeSkipped(slices.DeleteFunc(slices.Clone(files), source.Skipped.IsReport)) {
		o.notify("skipped " + kind)
	}
}

// describeSkipped has a line for each cause, with its first files.
func describeSkipped(files []source.Skipped) (kinds []string) {
	const mostKinds = 20
	for i, kind := range source.GroupSkipped(files) {
		if i == mostKinds {
			return append(kinds, "files for other causes too")
		}
		kinds = append(kinds, cmp.Or(text.FirstFew(kind.Names), text.Count(kind.Count, "file"))+": "+kind.Reason)
	}
	return kinds
}
