package compile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/collection/source"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Survey is what a compile would have to do.
type Survey struct {
	Found []contracts.FoundDocument
	// Documents are those to fold in.
	Documents []*Document
	Skipped   []source.Skipped
	// Unreadable are the skipped files that have changed, so that their pages are out of date.
	Unreadable []string

	wiki *wikistore.Store
	place
	Options
	// digests holds that of every file that was read, by origin.
	digests map[string]string
	stopped []stopped
	// These changes need no pass, and are keyed by source id: new origins, new labels, and new text for a source that is only ingested.
	renamed    map[string]string
	relabelled map[string]labels
	ingested   map[string]*Document
	// follow holds folders to add to those that the wiki follows.
	follow []string
}

// Options adjust [Take].
type Options struct {
	Force, IncludeIgnored bool
	// Summarize counts a source as unfinished while a page that a model made of it lacks a summary.
	Summarize bool
}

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

// surveyor compares files with a wiki.
type surveyor struct {
	Survey
	sources *register
	// syncing leaves the sources that are only ingested as they are.
	syncing bool
	// folders and files are those that were named, as paths from the wiki's folder.
	folders, files []string
}

func newSurveyor(ctx context.Context, w *wikistore.Store, bundle *okf.Bundle, paths []string, options Options) (*surveyor, error) {
	if err := cmp.Or(wikistore.RefuseConflicts(bundle), w.Ready(ctx)); err != nil { // before anything is spent
		return nil, err
	}
	s := &surveyor{sources: newRegister(bundle)}
	s.Survey = Survey{
		wiki: w, place: place{disk.RealPath(w.Dir)}, Options: options, digests: map[string]string{}, stopped: stoppedRuns(ctx, w),
		renamed: map[string]string{}, relabelled: map[string]labels{}, ingested: map[string]*Document{},
	}
	cores.Each(len(s.sources.all), func(i int) { s.sources.read(s.sources.all[i]) })
	for _, name := range paths {
		if origin := originFrom(s.root, disk.RealPath(name)); wikistore.StatDir(name) != nil {
			s.folders = append(s.folders, origin)
		} else {
			s.files = append(s.files, origin)
		}
	}
	return s, nil
}

// Take reads files and folders, and converts the documents that the wiki does
// not have as they are, or with Force all of them. It writes nothing.
func Take(ctx context.Context, w *wikistore.Store, paths []string, options Options) (Survey, error) {
	bundle, err := w.Load()
	if err != nil {
		return Survey{}, err
	}
	s, err := newSurveyor(ctx, w, bundle, paths, options)
	if err != nil {
		return Survey{}, err
	}
	documents, err := s.read(paths)
	if err != nil {
		return Survey{}, wikistore.Invalidf("%w", err)
	}
	err = s.compare(ctx, documents, func(rec *record) bool { return s.folderOf(rec.origin) != "" })
	if err == nil && len(s.Found) == 0 {
		last := s.Skipped[len(s.Skipped)-1]
		err = wikistore.Invalidf("no readable document: %s: %s", last.Name, last.Reason)
	}
	return s.Survey, err
}

// folderOf returns the named folder that a file is in, or "".
func (s *surveyor) folderOf(origin string) string {
	if at := slices.IndexFunc(s.folders, func(folder string) bool { return isInside(s.file(origin), s.file(folder)) }); at >= 0 {
		return s.folders[at]
	}
	return ""
}

// read returns the files as documents that are not yet converted.
func (s *surveyor) read(paths []string) (documents []*Document, err error) {
	// A folder may hold the wiki itself. Files dropped into raw/ count only when asked for.
	raw := s.file(wikistore.RawDir)
	wantsRaw := slices.ContainsFunc(paths, func(name string) bool { return isInside(disk.RealPath(name), raw) })
	originals, skipped, err := source.Loader{IncludeIgnored: s.IncludeIgnored}.Originals(paths, func(file string) bool {
		return isInside(file, s.root) && (!wantsRaw || !isInside(file, raw))
	})
	s.Skipped = append(s.Skipped, skipped...)
	followed := s.wiki.Lines(wikistore.FollowedName)
	for _, original := range originals {
		doc := &Document{Origin: originFrom(s.root, original.Path), Original: original.Data}
		switch {
		case original.Ignored && !s.IncludeIgnored:
			s.Skipped = append(s.Skipped, source.Skipped{Name: doc.Name(), Reason: source.IgnoredByGit})
		case slices.Contains(followed, forgottenPrefix+doc.Origin) && !slices.Contains(s.files, doc.Origin) && s.sources.from(doc.Origin) == nil:
			s.Skipped = append(s.Skipped, source.Skipped{Name: doc.Name(), Reason: "the wiki was told to forget it; name the file itself to compile it again"})
		default:
			doc.Folder, documents = s.folderOf(doc.Origin), append(documents, doc)
		}
	}
	return documents, err
}

// compare finds the state of each document, and of each source in scope whose file is gone.
func (s *surveyor) compare(ctx context.Context, documents []*Document, inScope func(*record) bool) error {
	deleted := s.findRenames(ctx, documents)
	s.sources.release(documents)
	found, seen := make([]contracts.FoundDocument, len(documents)), map[string]bool{}
	for i, doc := range documents {
		key := disk.Digest(doc.Original)
		s.digests[doc.Origin] = key
		rec, same := s.sources.find(doc)
		if rec != nil {
			key = rec.page // two files may have become alike, and still be two sources
		}
		state := s.stateOf(doc, rec, same)
		// A copy of another file, or an earlier version of a source, is no source of its own.
		isCopy := seen[key] || rec == nil && RawHash(doc.Origin) != "" || rec != nil && rec.origin != doc.Origin && state == contracts.DocumentUnchanged && !s.Force
		if isCopy {
			state = contracts.DocumentUnchanged
		}
		found[i], seen[key] = contracts.FoundDocument{File: s.file(doc.Origin), Standing: state}, seen[key] || !isCopy
		if isCopy || !s.Force && !needsPass(state) {
			documents[i] = nil
		}
	}
	if err := s.convert(ctx, documents, found); err != nil {
		return err
	}
	for _, rec := range deleted {
		if inScope(rec) && rec.carried.Status != okf.Deprecated {
			s.relabelled[rec.id] = rec.carried.deprecated()
			s.Found = append(s.Found, contracts.FoundDocument{File: s.file(rec.origin), Standing: contracts.DocumentDeleted})
		}
	}
	return nil
}

func needsPass(state contracts.DocumentState) bool {
	return state == contracts.DocumentNew || state == contracts.DocumentCorrected || state == contracts.DocumentUnfinished
}

func (s *surveyor) stateOf(doc *Document, rec *record, same bool) contracts.DocumentState {
	if same {
		doc.Status = rec.carried.Declared
	}
	now := labelsOf(doc)
	state := s.sources.standing(rec, same)
	if state == contracts.DocumentUnfinished && s.syncing && !rec.compiled {
		state = contracts.DocumentUnchanged
	}
	if state == contracts.DocumentUnchanged && s.Summarize && s.stopped == nil && s.sources.unsummarized(rec) != nil {
		state = contracts.DocumentUnfinished
	}
	if state != contracts.DocumentUnchanged {
		return state
	}
	if !now.equal(rec.carried) || rec.compiled && rec.given.Status != rec.labels().Status {
		s.relabelled[rec.id], state = now, contracts.DocumentRelabelled
	}
	if s.renamed[rec.id] != "" {
		state = contracts.DocumentRenamed
	}
	return state
}

func (r *register) standing(rec *record, same bool) contracts.DocumentState {
	switch {
	case rec == nil:
		return contracts.DocumentNew
	case !same:
		return contracts.DocumentCorrected
	case !r.isWhole(rec):
		return contracts.DocumentUnfinished
	}
	return contracts.DocumentUnchanged
}

// convert converts the documents that are not nil, and keeps those that can be read.
func (s *surveyor) convert(ctx context.Context, documents []*Document, found []contracts.FoundDocument) error {
	failures := make([]error, len(documents))
	err := cores.Try(0, len(documents), func(i int) error {
		if documents[i] != nil {
			failures[i] = documents[i].Convert(ctx)
		}
		return ctx.Err()
	})
	for i, doc := range documents {
		if failures[i] != nil {
			s.Skipped = append(s.Skipped, source.Skipped{Name: found[i].File, Reason: failures[i].Error()})
			if found[i].Standing == contracts.DocumentCorrected {
				s.Unreadable = append(s.Unreadable, found[i].File)
			}
			continue
		}
		if s.Found = append(s.Found, found[i]); doc == nil {
			continue
		}
		if rec := s.sources.from(doc.Origin); s.syncing && rec != nil && !rec.compiled {
			s.ingested[rec.id] = doc
		} else {
			s.Documents = append(s.Documents, doc)
		}
	}
	// This folding drafts nothing. It only finds where the documents' blocks are.
	f := &folding{Draft: &wikistore.Draft{Context: ctx, Base: s.sources.bundle}, sources: s.sources}
	cores.Each(len(s.Documents), func(i int) {
		doc := s.Documents[i]
		if rec, _ := s.sources.find(doc); rec != nil && rec.compiled && !s.Force {
			// Bringing back text that an earlier release took off shared pages needs no model.
			doc.Kept, doc.ByHeadings = f.keep(doc, rec), !rec.byModel || rec.retired() && s.sources.pagesLeftBy(rec) != nil
		}
	})
	s.inherit()
	return err
}

// Record makes the changes that need no pass. It is called once: as the run begins, or in its place.
func (s Survey) Record(ctx context.Context) (notes []string, err error) {
	if len(s.renamed)+len(s.relabelled) == 0 {
		return s.wiki.Recover(ctx)
	}
	change, err := s.wiki.Change(ctx, s.Draft)
	if change.Commit != "" {
		change.Notes = append(change.Notes, "recorded the renamed, deleted and relabelled sources in commit "+change.Commit)
	}
	return change.Notes, err
}

// Draft drafts what [Survey.Record] records.
func (s Survey) Draft(d *wikistore.Draft) error {
	f := newFolding(d)
	d.Subject = "follow the sources"
	for _, rec := range f.sources.all {
		var err error
		if origin := s.renamed[rec.id]; origin != "" {
			err = f.rename(f.sources.read(rec), origin)
		}
		if doc := s.ingested[rec.id]; doc != nil && err == nil {
			err = f.ingest(doc, rec, len(rec.raws) == 1 && f.sources.holds(rec.raws[0], doc.Original))
		} else if now, ok := s.relabelled[rec.id]; ok && err == nil {
			if err = f.relabelSource(f.sources.read(rec), now); rec.retired() && rec.given.Status != okf.Deprecated {
				d.Log("Deprecation", wikistore.LinkTo(d.Base.Page(rec.page).Name(), rec.page)+" and its pages", "")
			}
		}
		if err != nil {
			return err
		}
		// A person may have set or removed the status on the page of a source whose file is gone.
		f.changed[rec] = f.changed[rec] || f.sources.read(rec).given.Status != rec.labels().Status
	}
	return errors.Join(d.AddLines(wikistore.FollowedName, s.follow...), f.restate())
}
