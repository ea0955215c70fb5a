package wiki

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/internal/base/disk"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// logged returns the entries of one kind in the log as plain text, oldest first.
func (d *draft) logged(kind string) (entries []string) {
	log, err := d.Base.Read(okf.LogName)
	if err != nil {
		return nil
	}
	for line := range strings.Lines(log.Body) {
		if entry, ok := strings.CutPrefix(line, "* **"+kind+"**: "); ok {
			entries = append(entries, blocks.Block{Text: entry}.Plain())
		}
	}
	slices.Reverse(entries)
	return entries
}

// followMoves mends the links that one branch made to a page which another moved.
func (d *draft) followMoves() error {
	moves := sync.OnceValue(func() []string { return d.logged("Move") })
	return d.rewriteLinks(func(from string, link okf.Link) string {
		target := d.Base.Resolve(from, link)
		if target.Reach != okf.Broken || okf.IsLog(from) {
			return link.Target
		}
		// The page itself may be the one that moved, after the link was written.
		for _, origin := range append([]string{from}, earlierPaths(moves(), from)...) {
			name := d.Base.Resolve(origin, link).Path
			if link.Kind == okf.WikiLink {
				name, _, _ = strings.Cut(link.Target, "#")
			}
			if now := d.afterMoves(moves(), name, link.Kind == okf.WikiLink); now != "" {
				return leadTo(now, from, link)
			}
		}
		return link.Target
	})
}

// afterMoves returns where the log says that a path has gone, if a file is there.
func (d *draft) afterMoves(moves []string, name string, byEnding bool) string {
	// A merge mixes the entries of one day, so their order proves nothing.
	for range len(moves) + 1 {
		if page := d.Base.Page(name); page != nil || d.Base.Has(name) {
			return cmp.Or(page, &okf.Page{Path: name}).Path
		}
		was := name
		for _, move := range moves {
			old, now, _ := strings.Cut(move, movedTo)
			if rest, inside := strings.CutPrefix(was, old); inside && strings.HasSuffix(old, "/") {
				name = now + rest
			} else if okf.ID(old) == okf.ID(was) || byEnding && strings.HasSuffix(okf.ID(old), "/"+okf.ID(was)) {
				name = now
			}
		}
		if name == was {
			break
		}
	}
	return ""
}

func earlierPaths(moves []string, name string) (paths []string) {
	for _, move := range slices.Backward(moves) {
		old, now, _ := strings.Cut(move, movedTo)
		if rest, ok := strings.CutPrefix(name, now); ok && (rest == "" || strings.HasSuffix(now, "/")) {
			name = old + rest
			paths = append(paths, name)
		}
	}
	return paths
}

// settle removes each summary, flag and review that is about text which its page has lost. It gives the other reviews their page's fingerprint.
func (d *draft) settle() error {
	// A review that only lacks that fingerprint does not put the wiki out of step.
	needsSeal := func(r okf.Review) bool { return !r.Sealed && !d.DryRun }
	seal := func(page []byte) ([]byte, error) { return wikistore.SealReviews(page, needsSeal) }
	followsText := func(key string) bool {
		return key == wikistore.SummaryKey || key == okf.ContradictionsKey || key == wikistore.SettledKey
	}
	settleFlags, isOriginal := compile.SettleFlags(d.Base), Originals(d.Base)
	for _, page := range d.Base.Concepts() {
		if isOriginal(page.Path) || page.Reviews.Text == "" && !slices.ContainsFunc(page.Keys, followsText) {
			continue
		}
		err := d.Edit(page.Path, func(data []byte) ([]byte, error) {
			return d.Tidy(page.Path, data, wikistore.DropOutdatedSummary, settleFlags, seal)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// tidy drafts the repair of all that the wiki derives from its pages.
func (d *draft) tidy() error {
	d.restoreOriginals()
	if err := cmp.Or(d.restoreLinkedPages(), compile.FollowEdits(d.Draft)); err != nil {
		return err
	}
	indexes, err := d.Reindex(d.Base.With(d.Changes), nil)
	maps.Copy(d.Changes, indexes)
	return err
}

// restoreOriginals undoes what git does when one branch deletes a document and another
// edits it: it takes the copy in raw/ for the same file renamed, and merges the edit into that.
func (d *draft) restoreOriginals() {
	for _, problem := range changedOriginals(d.Base) {
		if !d.JustMerged(d.Context, problem.Path) {
			continue // a person may have taken a secret out of it
		}
		commits, _ := d.Git(d.Context, nil, "rev-list", "--ignore-missing", "HEAD", "MERGE_HEAD", "--", ":(literal)"+problem.Path) // then there is nothing to restore
		for _, commit := range strings.Fields(commits) {
			if blob, err := d.Git(d.Context, nil, "cat-file", "blob", commit+":./"+problem.Path); err == nil && strings.HasPrefix(disk.Digest([]byte(blob)), compile.RawHash(problem.Path)) {
				d.Put(problem.Path, []byte(blob))
				d.Notes = append(d.Notes, "git merged another branch's edit of a deleted document into "+problem.Path+", which was restored; the edit is in that branch")
				break
			}
		}
	}
}

// restoreLinkedPages brings back, empty and deprecated, a page that a compile removed on one branch while another linked to it.
func (d *draft) restoreLinkedPages() error {
	removals := sync.OnceValue(func() []string { return d.logged("Removal") })
	for _, page := range d.Base.Concepts() {
		for _, link := range page.Links {
			target := d.Base.Resolve(page.Path, link)
			name := okf.ID(target.Path) + ".md"
			if target.Reach != okf.Broken || d.IsTaken(name) || !slices.Contains(removals(), name+compile.RemovalReason) {
				continue
			}
			title := path.Base(okf.ID(name))
			data, err := wikistore.Header{Type: wikistore.TypeFor(name), Title: title, Description: title, Generated: okf.Event{By: wikistore.Producer()}}.Page(wikistore.TitleLine(title))
			if err == nil {
				data, err = okf.SetKey(data, "status", okf.Deprecated)
			}
			if err != nil {
				return err
			}
			d.Put(name, data)
		}
	}
	return nil
}
