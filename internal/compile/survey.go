package compile

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/cores"
	"compendium/internal/disk"
	"compendium/internal/source"
	"compendium/internal/wikistore"
)

// Survey is what a compile would have to do.
type Survey struct {
	Found []contracts.FoundDocument
	// Documents are those to fold in.
	Documents []*Document
	Skipped   []source.Skipped
	// Digest identifies the files and their contents, whatever the wiki has of them.
	Digest string

	wiki *wikistore.Store
}

// Options adjust [Take].
type Options struct{ Force, IncludeIgnored bool }

// Record makes the changes that need no pass. It is called once: as the run begins, or in its place.
func (s Survey) Record(ctx context.Context) (notes []string, err error) { return s.wiki.Recover(ctx) }

// Save keeps a run's own copy of the documents, and returns its hash.
func (s Survey) Save(file string) (string, error) {
	data, err := json.Marshal(s.Documents)
	if err == nil {
		_, err = wikistore.OfRuns(s.wiki.RunsDir())
	}
	if err != nil {
		return "", err
	}
	return disk.Digest(data), disk.WriteFile(file, data)
}

// Take reads files and folders, and converts the documents that the wiki does
// not have as they are, or with Force all of them. It writes nothing.
func Take(ctx context.Context, w *wikistore.Store, paths []string, options Options) (Survey, error) {
	if err := w.Ready(ctx); err != nil { // before anything is spent
		return Survey{}, err
	}
	root := wikistore.RealPath(w.Dir)
	inWiki := func(file string, folder string) bool {
		return strings.HasPrefix(file, filepath.Join(root, folder)+string(filepath.Separator))
	}
	// A folder may hold the wiki itself. Files dropped into raw/ count only when asked for.
	wantsRaw := slices.ContainsFunc(paths, func(name string) bool {
		return inWiki(wikistore.RealPath(name)+string(filepath.Separator), wikistore.RawDir)
	})
	originals, skipped, err := source.Loader{IncludeIgnored: options.IncludeIgnored}.Originals(paths, func(file string) bool { return inWiki(file, "") && (!wantsRaw || !inWiki(file, wikistore.RawDir)) })
	if err != nil {
		return Survey{}, wikistore.Invalidf("%w", err)
	}
	bundle, err := w.Load()
	if err != nil {
		return Survey{}, err
	}
	s, sources := Survey{Skipped: skipped, wiki: w}, newRegister(bundle)
	documents, failures := make([]*Document, len(originals)), make([]error, len(originals))
	found, seen := make([]contracts.FoundDocument, len(originals)), map[string]bool{}
	var identity strings.Builder
	for i, original := range originals {
		documents[i] = &Document{Origin: originFrom(root, original.Path), Original: original.Data}
	}
	sources.release(documents)
	for i, original := range originals {
		doc, hash := documents[i], disk.Digest(original.Data)
		documents[i] = nil
		fmt.Fprintln(&identity, doc.Origin, hash)
		standing := sources.standing(doc)
		if rec, _ := sources.find(doc); rec != nil {
			hash = rec.page // two files may have become alike, and still be two sources
		}
		if seen[hash] || standing == contracts.DocumentNew && inWiki(original.Path, wikistore.RawDir) && RawName().MatchString(doc.Origin) {
			standing = contracts.DocumentUnchanged // a copy of another file, or an earlier version of a source
		} else if standing != contracts.DocumentUnchanged || options.Force {
			documents[i] = doc
		}
		found[i], seen[hash] = contracts.FoundDocument{File: original.Path, Standing: standing}, true
	}
	err = cores.Try(0, len(documents), func(i int) error {
		if documents[i] != nil {
			failures[i] = documents[i].Convert(ctx)
		}
		return ctx.Err()
	})
	if err != nil {
		return Survey{}, err
	}
	for i, doc := range documents {
		if failures[i] != nil {
			s.Skipped = append(s.Skipped, source.Skipped{Name: found[i].File, Reason: failures[i].Error()})
			continue
		}
		if s.Found = append(s.Found, found[i]); doc != nil {
			s.Documents = append(s.Documents, doc)
		}
	}
	if len(s.Found) == 0 {
		return Survey{}, wikistore.Invalidf("no readable document: %s: %w", found[0].File, failures[0])
	}
	s.Digest = disk.Digest([]byte(identity.String()))
	return s, nil
}

func (r *register) standing(doc *Document) contracts.DocumentState {
	switch rec, same := r.find(doc); {
	case rec == nil:
		return contracts.DocumentNew
	case !same:
		return contracts.DocumentCorrected
	case r.finished(rec):
		return contracts.DocumentUnchanged
	}
	return contracts.DocumentUnfinished
}
