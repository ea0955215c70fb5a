package wiki

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/cores"
	"compendium/internal/disk"
	"compendium/internal/source"
	"compendium/okf"
)

// Standing is how a document relates to what a wiki has.
type Standing string

// The standings.
const (
	New       Standing = "new"
	Corrected Standing = "corrected"
	// Unfinished is a source that was only ingested, or whose compile stopped.
	Unfinished Standing = "unfinished"
	Unchanged  Standing = "unchanged"
)

// Found is a document that a survey found.
type Found struct {
	File     string   `json:"file"`
	Standing Standing `json:"standing"`
}

// Survey is what a compile would have to do.
type Survey struct {
	Found []Found
	// Documents are those to fold in.
	Documents []*Document
	Skipped   []source.Skipped
	// Digest identifies the files and their contents, whatever the wiki has of them.
	Digest string
}

// Survey reads files and folders, and converts the documents that the wiki does
// not have as they are, or with force all of them. It writes nothing.
func (w *Wiki) Survey(ctx context.Context, paths []string, force bool) (Survey, error) {
	root := realPath(w.Dir)
	inWiki := func(file string, folder string) bool {
		return strings.HasPrefix(file, filepath.Join(root, folder)+string(filepath.Separator))
	}
	// A folder may hold the wiki itself. Files dropped into raw/ count only when asked for.
	wantsRaw := slices.ContainsFunc(paths, func(name string) bool { return inWiki(realPath(name)+string(filepath.Separator), rawDir) })
	originals, skipped, err := source.ReadOriginals(paths, func(file string) bool { return inWiki(file, "") && (!wantsRaw || !inWiki(file, rawDir)) })
	if err != nil {
		return Survey{}, invalidError{err}
	}
	bundle, err := w.load()
	if err != nil {
		return Survey{}, err
	}
	s, sources := Survey{Skipped: skipped}, newRegister(bundle)
	documents, failures := make([]*Document, len(originals)), make([]error, len(originals))
	found, seen := make([]Found, len(originals)), map[string]bool{}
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
		if seen[hash] || standing == New && inWiki(original.Path, rawDir) && rawName().MatchString(doc.Origin) {
			standing = Unchanged // a copy of another file, or an earlier version of a source
		} else if standing != Unchanged || force {
			documents[i] = doc
		}
		found[i], seen[hash] = Found{original.Path, standing}, true
	}
	err = cores.Try(0, len(documents), func(i int) error {
		if documents[i] != nil {
			failures[i] = documents[i].convert(ctx)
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
		return Survey{}, invalidf("no readable document: %s: %w", found[0].File, failures[0])
	}
	s.Digest = disk.Digest([]byte(identity.String()))
	return s, nil
}

func (r *register) standing(doc *Document) Standing {
	switch rec, same := r.find(doc); {
	case rec == nil:
		return New
	case !same:
		return Corrected
	case r.finished(rec):
		return Unchanged
	}
	return Unfinished
}

// load returns the wiki's pages, of which a wiki that has no folder yet has none.
func (w *Wiki) load() (*okf.Bundle, error) {
	if _, err := os.Stat(w.Dir); errors.Is(err, fs.ErrNotExist) {
		return (&okf.Bundle{Dir: w.Dir}).With(nil), nil
	}
	return okf.LoadCached(w.Dir)
}
