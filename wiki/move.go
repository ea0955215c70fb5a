package wiki

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"compendium/internal/blocks"
	"compendium/internal/wikistore"
	"compendium/okf"
)

// Move gives a page another path, or another folder if to is one or ends in a slash.
// Links to it and from it follow, each in the form that it was written in.
func (w *Wiki) Move(ctx context.Context, from, to string) (Change, error) {
	return w.change(ctx, func(d *draft) (err error) {
		if d.From, err = w.existingConcept(d.Base, from); err != nil {
			return err
		}
		if to = filepath.ToSlash(to); strings.HasSuffix(to, "/") || d.Base.Has(path.Join(strings.TrimLeft(to, "/"), okf.IndexName)) {
			to = path.Join(to, path.Base(d.From))
		}
		if d.Page, err = w.conceptPath(d.Base, to); err != nil {
			return err
		}
		if d.IsTaken(d.Page) {
			return wikistore.Invalidf("%s exists, or differs only in case from a page that does; choose another path", d.Page)
		}
		data, err := d.Get(d.From)
		if err != nil {
			return err
		}
		d.Put(d.From, nil)
		d.Put(d.Page, data)
		d.Subject = wikistore.SubjectOf("move", d.From, "") + " to " + okf.ID(d.Page)
		d.Log("Move", wikistore.Escaped(d.From)+" is now "+wikistore.LinkTo(d.Page, d.Page), "")
		return d.follow(d.Base.With(d.Changes))
	})
}

func (d *draft) follow(after *okf.Bundle) error {
	// The old folder's index drops its entry, where one that a person worded follows.
	if folder := path.Dir(d.From); folder != path.Dir(d.Page) {
		indexes, err := after.Reindex(okf.IndexOptions{Folders: []string{folder}, Skip: Originals(after)})
		if err != nil {
			return err
		}
		if name := path.Join(folder, okf.IndexName); indexes[name] != nil && d.Base.Has(name) {
			d.Put(name, indexes[name])
		}
	}
	isOriginal := Originals(d.Base)
	// Every page is looked at, since the new name may also capture a wikilink to another.
	for _, page := range d.Base.Pages {
		affected := false
		for _, link := range page.Links {
			affected = affected || d.retarget(after, page.Path, link) != link.Target
		}
		if !affected || isOriginal(page.Path) {
			continue
		}
		err := d.Edit(d.moved(page.Path), func(old []byte) ([]byte, error) {
			data, err := okf.RewriteLinks(old, func(link okf.Link) string { return d.retarget(after, page.Path, link) })
			// A block whose link followed is still its source's, not a person's.
			if pairs := blocks.Renamed(okf.Parse(page.Path, old).Body, okf.Parse(page.Path, data).Body); len(pairs) > 0 {
				data = []byte(strings.NewReplacer(pairs...).Replace(string(data)))
			}
			return data, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) moved(name string) string {
	if name == d.From {
		return d.Page
	}
	return name
}

// retarget returns what a link in the page that was at from must say to lead where it did.
func (d *draft) retarget(after *okf.Bundle, from string, link okf.Link) string {
	was := d.Base.Resolve(from, link)
	if from != d.From && was.Path != d.From && link.Kind != okf.WikiLink || !was.Found() && (was.Reach != okf.Outside || from != d.From) {
		return link.Target
	}
	from, want := d.moved(from), d.moved(was.Path)
	if now := after.Resolve(from, link); now.Path == want && now.Reach == was.Reach {
		return link.Target
	}
	written, suffix := link.Target, ""
	if cut := strings.IndexAny(written, "#?"); cut >= 0 {
		written, suffix = written[:cut], written[cut:]
	}
	switch {
	case strings.HasSuffix(written, "/") && okf.IsIndex(want):
		want = path.Dir(want)
	case was.Reach == okf.ToPage && !okf.IsMarkdown(written):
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
