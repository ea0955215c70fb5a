package audit

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/environ"
	"compendium/internal/collection/source"
	"compendium/internal/collection/tables"
	"compendium/internal/find/literature"
	"compendium/internal/find/services"
	"compendium/ledger"
)

type checker struct {
	Options
	fetcher *source.Fetcher
	// documents are by identity. inner has the local ones by their path inside
	// the folder that was named, since that folder may have been renamed.
	documents, inner map[string]*source.Entry
	byName           map[string][]*source.Entry // by file name
	skipped          map[string]string
	folders          map[string]bool

	tables     func() tables.Set
	review     *contracts.Review
	literature *literature.Reader
	// lookUp reports that the works which the compendium at hand cites may be named to the scholarly services.
	lookUp bool
	// recordsStatus reports that, in the compendium at hand, a source without a status declared none.
	recordsStatus bool
}

func newChecker(ctx context.Context, opts Options) (k *checker, err error) {
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: opts.AllowHosts})
	if err != nil {
		return nil, err
	}
	listed := source.Attached(ctx) // a refresh has listed its sources already
	if opts.Live && len(opts.Sources) > 0 {
		// A report may have been made with --include-ignored, and an audit keeps nothing of what it reads.
		if listed, err = (source.Loader{Fetcher: fetcher, IncludeIgnored: true}).Catalogue(ctx, opts.Sources); err != nil {
			return nil, err
		}
	}
	k = &checker{
		Options: opts, fetcher: fetcher, documents: map[string]*source.Entry{}, inner: map[string]*source.Entry{},
		byName: map[string][]*source.Entry{}, skipped: map[string]string{}, folders: map[string]bool{},
	}
	if k.literature, err = openLiterature(opts, fetcher); err != nil {
		return nil, err
	}
	k.tables = sync.OnceValue(func() tables.Set { return tables.NewSet(listed.Entries, opts.Sources) })
	documents := slices.Concat(listed.Entries, listed.Reports)
	for i := range documents {
		doc := &documents[i]
		k.documents[ledger.Identity(doc.URL)] = doc
		if ledger.IsWeb(doc.URL) {
			continue
		}
		k.byName[path.Base(doc.URL)] = append(k.byName[path.Base(doc.URL)], doc)
		if folder, inner, nested := strings.Cut(doc.URL, "/"); nested {
			if _, ambiguous := k.inner[inner]; ambiguous {
				doc = nil
			}
			k.folders[folder], k.inner[inner] = true, doc
		}
	}
	for _, s := range listed.Skipped {
		k.skipped[s.Name] = s.Reason
	}
	return k, nil
}

func openLiterature(opts Options, fetcher *source.Fetcher) (*literature.Reader, error) {
	if !opts.Live || opts.NoLookUps {
		return nil, nil
	}
	env, err := environ.Load(opts.Getenv, opts.EnvFile)
	if err != nil {
		return nil, err
	}
	connections, err := services.ConnectScholarly(env)
	return literature.NewReader(connections, fetcher), err
}

func (k *checker) fetch(ctx context.Context, s contracts.Source) (source.Document, error) {
	if k.Live && k.lookUp {
		return k.literature.Recheck(ctx, s)
	}
	return k.fetcher.Fetch(ctx, s.URL)
}

// coveredFolders are the folders of c's local sources that were given again:
// under their own name or, to judge by a file that is the same, under another.
// Only in those is a missing file gone.
func (k *checker) coveredFolders(c *contracts.Compendium) map[string]bool {
	covered := map[string]bool{}
	for _, s := range c.Sources {
		if folder, inner, nested := strings.Cut(s.URL, "/"); nested && !covered[folder] {
			doc := k.inner[inner]
			covered[folder] = k.folders[folder] || doc != nil && mayBe(doc, s)
		}
	}
	return covered
}

// read returns the source as it is now or, if it cannot, the status of its quotes.
// With linkOnly, a file that is served is enough, such as a picture or a scan.
func (k *checker) read(ctx context.Context, s contracts.Source, covered map[string]bool, linkOnly bool) (doc *source.Document, status Status, reason string) {
	if s.Query != "" {
		return k.runAgain(ctx, s, covered)
	}
	if doc := k.documents[ledger.Identity(s.URL)]; doc != nil {
		return textOf(doc)
	}
	if ledger.IsWeb(s.URL) {
		doc, err := k.fetch(ctx, s)
		if err == nil {
			return &doc, Intact, ""
		}
		switch unreadable, ok := errors.AsType[*source.UnreadableError](err); {
		case errors.Is(err, literature.ErrRetracted):
			return nil, Retracted, err.Error()
		case ok && unreadable.Gone:
			return nil, Gone, unreadable.Reason
		case ok && unreadable.Served && linkOnly:
			return nil, Intact, ""
		}
		return nil, Unreachable, err.Error()
	}
	folder, inner, _ := strings.Cut(s.URL, "/")
	switch why, skipped := k.skipped[s.URL]; {
	case skipped:
		return nil, Unreachable, why
	case !covered[folder] && k.namesake(s) != nil:
		return textOf(k.namesake(s))
	case !covered[folder] && len(k.documents) > 0:
		return nil, NotChecked, "the documents given do not include " + strings.TrimSuffix(s.URL, inner)
	case !covered[folder]:
		return nil, NotChecked, "a local source is read again only if it is named; pass --live --sources"
	case !k.folders[folder] && k.inner[inner] != nil:
		return textOf(k.inner[inner])
	}
	return nil, Gone, "the folder no longer has this file"
}

// textOf is [checker.read] for one of the documents. Only those that are cited are ever read.
func textOf(entry *source.Entry) (*source.Document, Status, string) {
	doc, err := entry.Read()
	if err != nil {
		return nil, Unreachable, err.Error()
	}
	return &doc, Intact, ""
}

// mayBe reports whether a document has the text or the title that s was cited with.
func mayBe(entry *source.Entry, s contracts.Source) bool {
	doc, _, _ := textOf(entry)
	return doc != nil && (doc.Hash() == s.TextHash || doc.GoesBy(s.Title))
}

// runAgain is [checker.read] for the result of a query.
func (k *checker) runAgain(ctx context.Context, s contracts.Source, covered map[string]bool) (*source.Document, Status, string) {
	result, err := k.tables().With(k.review).Query(ctx, s.Query)
	if err == nil {
		return new(result.Document()), Intact, ""
	}
	file, _, _ := strings.Cut(s.URL, contracts.QueryMark)
	if doc, status, reason := k.read(ctx, contracts.Source{URL: file}, covered, false); doc == nil {
		return nil, status, reason
	}
	return nil, Changed, "its query fails: " + err.Error()
}

// namesake finds s where it was given another way this time: as a file instead
// of its folder, or under a folder further up or down. It must be the only one.
func (k *checker) namesake(s contracts.Source) (found *source.Entry) {
	for _, doc := range k.byName[path.Base(s.URL)] {
		samePath := strings.HasSuffix("/"+doc.URL, "/"+s.URL) || strings.HasSuffix("/"+s.URL, "/"+doc.URL)
		if !samePath || !mayBe(doc, s) {
			continue
		}
		if found != nil {
			return nil
		}
		found = doc
	}
	return found
}
