package wiki

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"compendium/internal/wikistore"
	"compendium/okf"
)

// pagePath reads the name of a page: its id, its path in the wiki, or the path
// of its file.
func (w *Wiki) pagePath(b *okf.Bundle, given string) (string, error) {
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
	switch {
	case err != nil:
		return "", err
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
	if like := b.Resolve(okf.IndexName, okf.Link{Target: path.Base(okf.ID(name)), Kind: okf.WikiLink}).Page; like != nil && like.IsConcept() {
		return wikistore.Invalidf("there is no page %s; did you mean %s?", name, like.ID())
	}
	return wikistore.Invalidf("there is no page %s; find it with: compendium search %q", name, path.Base(okf.ID(name)))
}
