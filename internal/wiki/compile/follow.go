package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// forgottenPrefix marks a file among the followed folders that is not to be compiled again.
const forgottenPrefix = "!"

// place is a wiki's folder, without symbolic links. A document's origin is its path from there.
type place struct{ root string }

func (p place) file(origin string) string {
	if filepath.IsAbs(origin) { // it is on another drive
		return origin
	}
	return filepath.Join(p.root, origin)
}

func (p place) exists(origin string) bool {
	_, err := os.Lstat(p.file(origin))
	return !errors.Is(err, fs.ErrNotExist)
}

// isMissing reports whether a source came from a file that is no longer there.
func (p place) isMissing(rec *record) bool { return rec.hasFile() && !p.exists(rec.origin) }

// isInside reports whether name is folder, or lies in it.
func isInside(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator))
}

// findRenames gives each source whose file is missing the new document that has
// its text, or most of it. It returns the other such sources that count as deleted.
func (s *surveyor) findRenames(ctx context.Context, documents []*Document) (deleted []*record) {
	missing := map[*record]bool{}
	var origins []string
	for _, rec := range s.sources.all {
		if s.isMissing(rec) {
			missing[rec], origins = true, append(origins, rec.origin)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	// A file that git ignores is missing from every other clone.
	ignored := s.wiki.Ignored(ctx, origins)
	deleted = slices.DeleteFunc(slices.Clone(s.sources.all), func(rec *record) bool { return !missing[rec] || slices.Contains(ignored, rec.origin) })
	byLine := sync.OnceValue(func() map[string][]*record { return s.indexLines(deleted) })
	for _, match := range []func(*Document) *record{
		func(doc *Document) *record { return s.sources.byRaw[s.sources.original(doc.Original)] },
		func(doc *Document) *record { return s.mostAlike(doc, byLine(), missing) },
	} {
		for _, doc := range documents {
			if s.sources.from(doc.Origin) != nil {
				continue
			}
			if rec := match(doc); missing[rec] {
				s.sources.from(rec.origin) // this indexes it now, or a later lookup would index it under its old name
				s.renamed[rec.id], s.sources.byOrigin[doc.Origin], rec.origin, missing[rec] = doc.Origin, rec, doc.Origin, false
			}
		}
	}
	return slices.DeleteFunc(deleted, func(rec *record) bool { return !missing[rec] })
}

// linesOf returns the distinct lines of a file that are not blank, and their total length.
func linesOf(data []byte) (lines map[string]bool, size int) {
	lines = map[string]bool{}
	for line := range strings.Lines(string(unixText(data))) {
		if line = strings.TrimSpace(line); line != "" && !lines[line] {
			lines[line], size = true, size+len(line)
		}
	}
	return lines, size
}

func (s *surveyor) indexLines(sources []*record) map[string][]*record {
	byLine := map[string][]*record{}
	for _, rec := range sources {
		if !rec.archived && rec.carried.Status != okf.Deprecated {
			lines, _ := linesOf(s.sources.bytesOf(rec.raws[0]))
			for line := range lines {
				byLine[line] = append(byLine[line], rec)
			}
		}
	}
	return byLine
}

// mostAlike follows git, which takes a file for another's new version if they share half of their lines.
func (s *surveyor) mostAlike(doc *Document, byLine map[string][]*record, missing map[*record]bool) (best *record) {
	lines, size := linesOf(doc.Original)
	shared := map[*record]int{}
	for line := range lines {
		for _, rec := range byLine[line] {
			shared[rec] += len(line)
		}
	}
	for rec, n := range shared {
		if missing[rec] && (best == nil || n > shared[best] || n == shared[best] && rec.id < best.id) {
			best = rec
		}
	}
	if best == nil {
		return nil
	}
	if _, was := linesOf(s.sources.bytesOf(best.raws[0])); 2*shared[best] < max(size, was) && path.Base(best.origin) != path.Base(doc.Origin) {
		return nil
	}
	return best
}

// rename drafts a source's page for its file's new place.
func (f *folding) rename(rec *record, origin string) error {
	f.Log("Rename", wikistore.LinkTo(f.Base.Page(rec.page).Name(), rec.page)+" now comes from "+wikistore.Escaped(origin), "")
	rec.origin, f.changed[rec] = origin, true
	return f.editOwnPage(rec, rec.setOriginals)
}

// project is the folder whose files a wiki may read unasked.
type project struct {
	dir string
	// versioned reports that git keeps it together with the wiki, so that a clone has all of it.
	versioned bool
}

func (p place) project(ctx context.Context, w *wikistore.Store) project {
	found := project{dir: filepath.Dir(p.root)}
	if top, err := w.Git(ctx, nil, "rev-parse", "--show-toplevel"); err == nil && disk.RealPath(strings.TrimSpace(top)) != p.root {
		found = project{disk.RealPath(strings.TrimSpace(top)), true}
	}
	if home, err := os.UserHomeDir(); filepath.Dir(found.dir) == found.dir || err == nil && disk.RealPath(home) == found.dir {
		return project{}
	}
	return found
}

// holds reports whether a file is in the project and in no dot-folder. Anyone may have written
// the paths in a wiki, and they must not lead a sync to read and commit a private file.
func (p project) holds(file string) bool {
	file = disk.RealPath(file)
	return p.dir != "" && isInside(file, p.dir) && !strings.Contains(filepath.ToSlash(file[len(p.dir):]), "/.")
}

// Followed is a survey of all that a wiki follows.
type Followed struct {
	Survey
	// Files are those to compile: the survey's documents, and those of any compile that was stopped.
	Files []string
	// ByModel reports that a model has placed some of the wiki's sources, and should be asked about one of the files.
	ByModel bool
	// Profiles are those that the sources' pages name.
	Profiles []string
	Notes    []string
}

// TakeFollowed surveys the files that a wiki's sources came from, the folders that it
// follows, and the named paths, which it will follow too. Strays are further files to read; see [Mend].
func TakeFollowed(ctx context.Context, w *wikistore.Store, bundle *okf.Bundle, paths, strays []string, options Options) (Followed, error) {
	s, err := newSurveyor(ctx, w, bundle, paths, options)
	if err != nil {
		return Followed{}, err
	}
	s.syncing, s.follow = true, slices.Clone(s.folders)
	found, project := Followed{}, s.project(ctx, w)
	named := slices.Concat(s.folders, s.files)
	mayRead := func(origin string) bool {
		return project.holds(s.file(origin)) || slices.ContainsFunc(named, func(name string) bool { return isInside(s.file(origin), s.file(name)) })
	}
	inputs, outside := slices.Clone(paths), []string{}
	add := func(origin string) {
		if !mayRead(origin) {
			outside = append(outside, s.file(origin))
		} else if s.exists(origin) {
			inputs = append(inputs, s.file(origin))
		}
	}
	folders := w.Lines(wikistore.FollowedName)
	for _, run := range s.stopped { // the wiki does not know yet of all that it was given
		for _, doc := range run.left {
			if doc.Folder == "" {
				add(doc.Origin)
			} else if !slices.Contains(folders, doc.Folder) {
				folders = append(folders, doc.Folder)
			}
		}
	}
	for _, line := range folders {
		if !strings.HasPrefix(line, forgottenPrefix) {
			add(line)
			s.folders = append(s.folders, line)
		}
	}
	for _, rec := range s.sources.all {
		if found.ByModel = found.ByModel || rec.byModel; rec.profile != "" && !slices.Contains(found.Profiles, rec.profile) {
			found.Profiles = append(found.Profiles, rec.profile)
		}
		if rec.hasFile() && s.folderOf(rec.origin) == "" {
			add(rec.origin)
		}
	}
	for _, origin := range strays {
		add(origin)
	}
	if len(outside) > 0 {
		found.Notes = append(found.Notes, fmt.Sprintf("%s outside the project went unchecked; name each, as in: compendium wiki sync %s", text.Count(len(outside), "source"), text.ShellWord(outside[0])))
	}
	var documents []*Document
	if len(inputs) > 0 {
		documents, err = s.read(inputs)
	}
	// A followed folder may well be empty by now.
	if err != nil && slices.ContainsFunc(paths, func(name string) bool { _, err := os.Stat(name); return err != nil }) {
		return found, wikistore.Invalidf("%w", err)
	}
	err = s.compare(ctx, documents, func(rec *record) bool { return mayRead(rec.origin) && s.isDeleted(ctx, rec, project) })
	found.Survey, found.ByModel = s.Survey, found.ByModel && slices.ContainsFunc(s.Documents, func(doc *Document) bool { return !doc.ByHeadings })
	for _, doc := range s.Documents {
		found.Files = append(found.Files, s.file(doc.Origin))
	}
	for _, run := range s.stopped {
		for _, file := range s.filesOf(run) {
			if found.ByModel = found.ByModel || !run.Request.Compile.ByHeadings; !slices.Contains(found.Files, file) {
				found.Files = append(found.Files, file)
			}
		}
	}
	return found, err
}

// isDeleted tells a file that was deleted from one that this machine never had, and
// from a download that was ingested and then thrown away.
func (s *surveyor) isDeleted(ctx context.Context, rec *record, p project) bool {
	folder := s.folderOf(rec.origin)
	if !rec.compiled && folder == "" {
		commit, _ := s.wiki.Git(ctx, nil, "log", "-1", "--format=%h", "--", ":(literal)"+rec.origin) // there may be no history
		return commit != ""
	}
	return p.versioned && isInside(s.file(rec.origin), p.dir) || s.exists(cmp.Or(folder, path.Dir(rec.origin)))
}
