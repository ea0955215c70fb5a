package wiki

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Archive marks a page, or every page in a folder, as deprecated. They stay where
// they are, so links to them hold. A source takes the pages that it gave along.
func (w *Wiki) Archive(ctx context.Context, page, message string) (Change, error) {
	return w.change(ctx, func(d *draft) (err error) {
		var names []string
		if d.Page = w.folderPath(d.Base, page); d.Page != "" {
			for _, p := range d.Base.Concepts() {
				if strings.HasPrefix(p.Path, d.Page+"/") && !Originals(d.Base)(p.Path) {
					names = append(names, p.Path)
				}
			}
			d.Log("Deprecation", wikistore.Escaped(d.Page+"/"), message)
		} else if d.Page, err = w.sourceOrConcept(d.Base, page); err == nil {
			names = []string{d.Page}
			d.Log("Deprecation", wikistore.LinkTo(d.Base.Page(d.Page).Name(), d.Page), message)
		}
		d.Subject = wikistore.SubjectOf("archive", d.Page, message)
		for _, name := range names {
			if err := d.Edit(name, func(data []byte) ([]byte, error) { return okf.SetKey(data, "status", okf.Deprecated) }); err != nil {
				return err
			}
		}
		return cmp.Or(err, compile.Archive(d.Draft, names...))
	})
}

// sourceOrConcept is existingConcept, which also takes the file that a source came from.
func (w *Wiki) sourceOrConcept(b *okf.Bundle, given string) (string, error) {
	name, err := w.existingConcept(b, given)
	if err != nil {
		if page := compile.PageOf(b, given); page != "" {
			return page, nil
		}
	}
	return name, err
}

// Forget removes a source, named by its page, title or file: its text from every
// page, all of its originals, and the working files that hold it. What people
// wrote stays. Git's history is not rewritten, and the change's notes say so.
func (w *Wiki) Forget(ctx context.Context, source string) (Change, error) {
	var left compile.Forgotten
	change, err := w.change(ctx, func(d *draft) (err error) {
		if pages := slices.DeleteFunc(titled(d.Base, source), func(p *okf.Page) bool { return !isSource(p) }); len(pages) > 0 {
			d.Page, err = theOne(pages, source)
		} else {
			d.Page, err = w.sourceOrConcept(d.Base, source)
		}
		if err == nil {
			d.Subject = wikistore.SubjectOf("forget", d.Page, "")
			left, err = compile.Forget(d.Draft, d.Page)
		}
		return err
	})
	if err != nil || w.DryRun {
		return change, err
	}
	notes, err := w.store().Purge(left.Project, left.Names, left.Passages)
	change.Notes = slices.Concat(change.Notes, notes, []string{
		"git's history, and every clone, still has this source's text; change any secret in it, and to erase it there use a tool such as git filter-repo",
	})
	return change, err
}
