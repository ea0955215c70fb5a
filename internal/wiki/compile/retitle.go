package compile

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// formerTitle returns the title that a correction has replaced, if the source's pages
// are still named after it. A title that a person chose is never returned.
func (f *folding) formerTitle(l *layout) string {
	own := f.Base.Page(l.source.page)
	if !l.corrected || own == nil {
		return ""
	}
	title := topHeading(own)
	if title == l.doc.Title || !slices.ContainsFunc(l.earlier(), func(doc *Document) bool { return doc.Title == title }) {
		return ""
	}
	return title
}

// followTitle returns a page's title or heading with the document's present title in place of its former one.
func (l *layout) followTitle(title string) string {
	if l.formerTitle == "" {
		return title
	}
	if rest, ok := strings.CutPrefix(title, l.formerTitle); ok && (rest == "" || strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, ", part ")) {
		return l.doc.Title + rest
	}
	if heading, ok := strings.CutSuffix(title, qualified("", l.formerTitle)); ok {
		return qualified(heading, l.doc.Title)
	}
	return title
}

// retitle gives a page of the source the document's new title, wherever it had the former one.
// A page that a model named keeps its name.
func (l *layout) retitle(name string, page []byte) ([]byte, error) {
	if l.formerTitle == "" {
		return page, nil
	}
	doc, e := okf.Parse(name, page), wikistore.PageEditor{Data: page}
	if list := doc.Value("sources"); name != l.source.page {
		for _, entry := range wikistore.Items(list) {
			if id, title := okf.Lookup(entry, "id"), okf.Lookup(entry, "title"); id != nil && title != nil && id.Value == l.source.id && title.Value == l.formerTitle {
				title.SetString(l.doc.Title)
				wikistore.SetKey(&e, "sources", list)
			}
		}
		if l.byModel {
			return e.Data, e.Err
		}
	}
	if title := l.followTitle(doc.Title); title != doc.Title {
		if wikistore.SetKey(&e, "title", title); doc.Description == doc.Title {
			wikistore.SetKey(&e, "description", title)
		}
	}
	if all := blocks.Split(doc.Body); len(all) > 0 && all[0].Level == 1 && l.followTitle(all[0].Title) != all[0].Title {
		heading := strings.TrimSpace(wikistore.TitleLine(l.followTitle(all[0].Title)))
		e.Do(func(data []byte) ([]byte, error) {
			return wikistore.SetText(data, doc.Body[:all[0].Start]+heading+doc.Body[all[0].End():])
		})
	}
	return e.Data, e.Err
}

// retitleFolder does the same for the index of the document's sections.
func (f *folding) retitleFolder(l *layout) error {
	if l.formerTitle == "" || l.byModel || len(l.topics) < 2 {
		return nil
	}
	return f.Edit(path.Join(path.Dir(l.topics[1].path), okf.IndexName), func(index []byte) ([]byte, error) {
		if rest, ok := bytes.CutPrefix(index, []byte(wikistore.TitleLine(l.formerTitle))); ok {
			return append([]byte(wikistore.TitleLine(l.doc.Title)), rest...), nil
		}
		return index, nil
	})
}
