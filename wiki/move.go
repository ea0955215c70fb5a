package wiki

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// movedTo joins the two paths in the log's entry for a move. [Wiki.Sync] reads those entries.
const movedTo = " is now "

// Move gives a page, another file or a folder a new path. If to is a folder, or ends in a
// slash, it goes in there. Links follow, each in the form that it was written in.
func (w *Wiki) Move(ctx context.Context, from, to string) (Change, error) {
	return w.change(ctx, func(d *draft) (err error) {
		old, isFolder, err := w.movable(d.Base, from)
		if err != nil {
			return err
		}
		if to = filepath.ToSlash(to); strings.HasSuffix(to, "/") && !isFolder || w.folderPath(d.Base, to) != "" {
			to = path.Join(to, path.Base(old))
		}
		if d.Page, err = w.filePath(d.Base, to); err != nil {
			return err
		}
		if !okf.IsMarkdown(old) {
			d.Page = okf.ID(d.Page)
		}
		d.Moves, d.Subject = map[string]string{}, wikistore.SubjectOf("move", old, "")+" to "+okf.ID(d.Page)
		if isFolder {
			err = d.planFolderMove(old)
			d.Log("Move", wikistore.Escaped(old+"/"+movedTo+d.Page+"/"), "")
		} else {
			_, err = writable(d.Base, d.Page)
			d.Moves[old] = d.Page
			d.Log("Move", wikistore.Escaped(old)+movedTo+wikistore.LinkTo(d.Page, d.Page), "")
		}
		if err = cmp.Or(err, d.moveFiles()); err != nil {
			return err
		}
		return d.follow(old, isFolder)
	})
}

func (w *Wiki) movable(b *okf.Bundle, given string) (name string, isFolder bool, err error) {
	if folder := w.folderPath(b, given); folder != "" {
		return folder, true, nil
	}
	if name, err := w.filePath(b, given); err == nil && !b.Has(name) && b.Has(okf.ID(name)) { // a picture, say
		name, err = writable(b, okf.ID(name))
		return name, false, err
	}
	name, err = w.existingConcept(b, given)
	return name, false, err
}

func (d *draft) planFolderMove(folder string) error {
	switch {
	case wikistore.HasLayout(d.Base) && (folder == wikistore.SourcesDir || wikistore.InRaw(folder+"/") || wikistore.InRaw(d.Page+"/")):
		return wikistore.Invalidf("%s/ and %s/ are where a wiki looks for its sources, so they stay as they are", wikistore.RawDir, wikistore.SourcesDir)
	case strings.HasPrefix(d.Page+"/", folder+"/"):
		return wikistore.Invalidf("%s cannot be moved into itself", folder)
	}
	for _, file := range d.Base.Files {
		if rest, inside := strings.CutPrefix(file.Path, folder+"/"); inside {
			d.Moves[file.Path] = path.Join(d.Page, rest)
		}
	}
	return nil
}

func (d *draft) moveFiles() error {
	for _, from := range slices.Sorted(maps.Keys(d.Moves)) {
		if d.IsTaken(d.Moves[from]) {
			return wikistore.Invalidf("%s exists, or differs only in case from a page that does; choose another path", d.Moves[from])
		}
		data, err := d.Get(from)
		if err != nil {
			return err
		}
		// An index whose heading was the name of its folder gets the new name.
		if heading := wikistore.TitleLine(path.Base(path.Dir(from))); okf.IsIndex(from) && bytes.HasPrefix(data, []byte(heading)) {
			data = append([]byte(wikistore.TitleLine(path.Base(path.Dir(d.Moves[from])))), data[len(heading):]...)
		}
		d.Put(from, nil)
		d.Put(d.Moves[from], append([]byte{}, data...))
	}
	return nil
}

// follow rewrites the links that lead to the moved page or folder, whose path was old, and the links in it.
func (d *draft) follow(old string, isFolder bool) error {
	after := d.Base.With(d.Changes)
	// The old folder's index drops its generated entry. An entry that a person worded stays, and gets the new link.
	if folder := path.Dir(old); isFolder || folder != path.Dir(d.Page) {
		indexes, err := d.Reindex(after, []string{folder})
		if err != nil {
			return err
		}
		if name := path.Join(folder, okf.IndexName); indexes[name] != nil && d.Base.Has(name) {
			d.Put(name, indexes[name])
		}
	}
	// Every page is looked at, since the new name may also capture a wikilink to another.
	return d.rewriteLinks(func(from string, link okf.Link) string { return d.retarget(after, from, link) })
}

// rewriteLinks drafts each page in which retarget changes a link. From is where the page was before the change.
func (d *draft) rewriteLinks(retarget func(from string, link okf.Link) string) error {
	isOriginal := Originals(d.Base)
	for _, page := range d.Base.Pages {
		change := func(link okf.Link) string { return retarget(page.Path, link) }
		if isOriginal(page.Path) || !slices.ContainsFunc(page.Links, func(link okf.Link) bool { return change(link) != link.Target }) {
			continue
		}
		if err := d.Relink(d.moved(page.Path), func(old []byte) ([]byte, error) { return okf.RewriteLinks(old, change) }); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) moved(name string) string { return cmp.Or(d.Moves[name], name) }

// retarget returns what a link in the page that was at from must say after the move, to lead to the same file.
func (d *draft) retarget(after *okf.Bundle, from string, link okf.Link) string {
	was, moves := d.Base.Resolve(from, link), d.Moves[from] != ""
	want := d.moved(was.Path)
	if was.Reach == okf.ToFolder {
		for old, now := range d.Moves {
			if rest, inside := strings.CutPrefix(old, was.Path+"/"); inside && !okf.IsMarkdown(d.Page) && strings.HasSuffix(now, "/"+rest) && strings.HasPrefix(now[:len(now)-len(rest)], d.Page+"/") {
				want = strings.TrimSuffix(now, "/"+rest)
			}
		}
	}
	if !moves && want == was.Path && link.Kind != okf.WikiLink || !was.Found() && (was.Reach != okf.Outside || !moves) {
		return link.Target
	}
	if now := after.Resolve(d.moved(from), link); now.Path == want && now.Reach == was.Reach && (!namesFile(link, was.Path) || namesFile(link, want)) {
		return link.Target
	}
	return leadTo(want, d.moved(from), link)
}

// namesFile reports whether a wikilink gives a file's name. Obsidian follows only such a link, and not one by title.
func namesFile(link okf.Link, name string) bool {
	written, _, _ := strings.Cut(link.Target, "#")
	return link.Kind == okf.WikiLink && strings.EqualFold(path.Base(okf.ID(written)), path.Base(okf.ID(name)))
}

// leadTo writes a link of the page at from to another path, in the form that it has.
func leadTo(want, from string, link okf.Link) string {
	written, suffix := link.Target, ""
	if cut := strings.IndexAny(written, "#?"); cut >= 0 {
		written, suffix = written[:cut], written[cut:]
	}
	switch {
	case strings.HasSuffix(written, "/") && okf.IsIndex(want):
		want = path.Dir(want)
	case !okf.IsMarkdown(written):
		want = okf.ID(want)
	}
	switch {
	case strings.HasPrefix(written, "/"):
		want = "/" + want
	case link.Kind != okf.WikiLink:
		want = relativePath(path.Dir(from), want)
		if strings.HasPrefix(written, "./") && !strings.HasPrefix(want, "../") {
			want = "./" + want
		}
	}
	if strings.HasSuffix(written, "/") {
		want += "/"
	}
	if link.Kind == okf.MarkdownLink || link.Kind == okf.ImageLink {
		want = okf.EscapePath(want)
	}
	return want + suffix
}

// relativePath leads from a folder of the wiki to target, which may be outside it.
func relativePath(folder, target string) string {
	up := ""
	for folder != "." && !strings.HasPrefix(target, folder+"/") {
		folder, up = path.Dir(folder), up+"../"
	}
	return up + strings.TrimPrefix(target, folder+"/")
}
