package wiki

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/text"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// PagePath returns the path in the wiki of the page with this id, title or path.
func (w *Wiki) PagePath(given string) (string, error) {
	b, err := w.store().Load()
	if err != nil {
		return "", err
	}
	name, err := w.pagePath(b, given)
	if err == nil && !b.Has(name) {
		err = noSuchPage(b, name)
	}
	return name, err
}

// pagePath reads the name of a page, which may not exist yet.
func (w *Wiki) pagePath(b *okf.Bundle, given string) (string, error) {
	name, err := w.filePath(b, given)
	if err == nil && b.Has(name) {
		return name, nil
	}
	pages := titled(b, given)
	// A topic and its source often share a title.
	if topics := slices.DeleteFunc(slices.Clone(pages), isSource); len(topics) > 0 {
		pages = topics
	}
	if len(pages) == 0 {
		return name, err
	}
	return theOne(pages, given)
}

func isSource(page *okf.Page) bool { return page.Type == wikistore.SourceType }

// titled returns the pages that have this title, alias or file name.
func titled(b *okf.Bundle, given string) []*okf.Page {
	isGiven := func(name string) bool {
		return strings.EqualFold(norm.NFC.String(name), norm.NFC.String(text.OneLine(given)))
	}
	return slices.DeleteFunc(b.Concepts(), func(p *okf.Page) bool {
		return wikistore.InRaw(p.Path) || !isGiven(p.Name()) && !isGiven(path.Base(p.ID())) && !slices.ContainsFunc(p.Aliases, isGiven)
	})
}

func theOne(pages []*okf.Page, given string) (string, error) {
	if len(pages) > 1 {
		return "", wikistore.Invalidf("%q names %d pages%s", given, len(pages), text.DidYouMean(pages[0].ID(), pages[1].ID()))
	}
	return pages[0].Path, nil
}

// folderPath returns the folder of the wiki that is named, or "". A page of the same name comes first, unless the name ends in a slash.
func (w *Wiki) folderPath(b *okf.Bundle, given string) string {
	name, err := w.filePath(b, strings.TrimRight(given, `/\`))
	if err != nil || b.Has(name) && !strings.HasSuffix(filepath.ToSlash(given), "/") {
		return ""
	}
	if !slices.ContainsFunc(b.Files, func(f okf.File) bool { return strings.HasPrefix(f.Path, okf.ID(name)+"/") }) {
		return ""
	}
	return okf.ID(name)
}

// filePath reads a page's id, its path in the wiki, or the path of its file.
func (w *Wiki) filePath(b *okf.Bundle, given string) (string, error) {
	name := strings.TrimLeft(filepath.ToSlash(given), "/")
	if page := b.Page(name); page != nil {
		return page.Path, nil
	}
	file, _ := filepath.Abs(given) // if it fails, so does the next step
	root, _ := filepath.Abs(w.Dir)
	if inside, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(inside) {
		if _, err := os.Stat(file); err == nil || filepath.IsAbs(given) || strings.HasPrefix(path.Clean(name), filepath.ToSlash(w.Dir)+"/") {
			name = filepath.ToSlash(inside)
		}
	} else if folder := path.Dir(name); filepath.IsAbs(given) && folder != "." && wikistore.StatDir(filepath.Dir(given)) != nil && wikistore.StatDir(filepath.Join(w.Dir, folder)) == nil {
		return "", wikistore.Invalidf("%s is outside the wiki %s; name a page, such as notes/%s", given, w.Dir, path.Base(okf.ID(name)))
	}
	if page := b.Page(name); page != nil {
		return page.Path, nil
	}
	if name = path.Clean(name); !okf.IsMarkdown(name) {
		name += ".md"
	}
	if !wikistore.IsVisiblePath(name) {
		return "", wikistore.Invalidf("%q is not the path of a page inside %s", given, w.Dir)
	}
	return name, nil
}

// conceptPath is pagePath for a page that is to be written.
func (w *Wiki) conceptPath(b *okf.Bundle, given string) (string, error) {
	name, err := w.pagePath(b, given)
	if err != nil {
		return "", err
	}
	return writable(b, name)
}

func writable(b *okf.Bundle, name string) (string, error) {
	switch {
	case okf.IsReserved(strings.ToLower(name)):
		return "", wikistore.Invalidf("%s is an index or a log, which every change keeps up by itself", name)
	case Originals(b)(strings.ToLower(name)):
		return "", wikistore.Invalidf("%s is among the originals, which never change; add one with: compendium wiki ingest FILE", name)
	}
	return name, nil
}

func (w *Wiki) existingConcept(b *okf.Bundle, given string) (string, error) {
	name, err := w.conceptPath(b, given)
	if err == nil && !b.Has(name) {
		err = noSuchPage(b, name)
	}
	return name, err
}

func noSuchPage(b *okf.Bundle, name string) error {
	var ids []string
	byName := map[string]string{}
	for _, page := range b.Concepts() {
		ids, byName[path.Base(page.ID())], byName[page.Name()] = append(ids, page.ID()), cmp.Or(byName[path.Base(page.ID())], page.ID()), cmp.Or(byName[page.Name()], page.ID())
	}
	near := text.Near(okf.ID(name), ids)
	for _, like := range text.Near(path.Base(okf.ID(name)), slices.Sorted(maps.Keys(byName))) {
		if len(near) == 0 {
			near = []string{byName[like]}
		}
	}
	if len(near) > 0 {
		return wikistore.Invalidf("there is no page %s%s", name, text.DidYouMean(near...))
	}
	return wikistore.Invalidf("there is no page %s; find it with: compendium search %s", name, text.ShellWord(path.Base(okf.ID(name))))
}
