package compile

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// present makes a page show how its sources stand: by its status, by current text coming first,
// by a caption over each source's text, and by which of its flags still need a choice.
func (f *folding) present(name string, page []byte) ([]byte, error) {
	r, doc, e := f.sources, okf.Parse(name, page), wikistore.PageEditor{Data: page}
	parts, isShared := r.partsOf(doc.Body), len(r.giversOf(doc)) > 1 || isPersons(doc)
	sourceOf := func(p blocks.Part) *record { return r.read(cmp.Or(r.ids[p.Source], &record{})) }
	compare := func(a, b blocks.Part) int {
		return cmp.Or(sourceOf(a).rank()-sourceOf(b).rank(), cmp.Compare(sourceOf(b).dated, sourceOf(a).dated))
	}
	body := blocks.Arrange(doc.Body, parts, compare, func(p blocks.Part) []string {
		rec := sourceOf(p)
		return rec.captions(rec.page != "" && rec.page != name && (rec.byModel || isShared))
	})
	e.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, f.restoreRepeats(name, body, body)) })
	e.Do(func(data []byte) ([]byte, error) { return r.flag(data, r.conflicts(doc), nil) })
	if !slices.IsSortedFunc(parts, compare) && blocks.OpensParagraph(doc.Body, doc.Description) {
		e.Do(wikistore.Redescribe)
	}
	if r.giversOf(doc) != nil {
		was := labels{}
		if before, err := f.Base.Read(name); err == nil {
			was.Status = r.statusOf(before, func(rec *record) labels { return rec.given })
		}
		e.Do(func(data []byte) ([]byte, error) {
			return relabel(data, was, labels{Status: r.statusOf(doc, (*record).labels)})
		})
	}
	return e.Data, e.Err
}

// rank puts the text that is in force first, then what has been amended, then drafts, and then what is deprecated.
func (rec *record) rank() int {
	return slices.Index([]bool{
		rec.labels().Status == "" && rec.successors == nil, rec.labels().Status == "", rec.labels().Status == okf.Draft, true,
	}, true)
}

// cite links to the source by its name, with its date.
func (rec *record) cite() string {
	return strings.TrimSuffix(wikistore.LinkTo(rec.name(), rec.page)+", "+wikistore.Escaped(rec.dated), ", ")
}

// captions returns the blocks that open the source's part of a page.
func (rec *record) captions(withHeading bool) (captions []string) {
	label := blocks.FromLabel
	switch {
	case rec.supersededBy() != nil || strings.Contains(strings.ToLower(rec.carried.Declared), "superseded"):
		label = blocks.SupersededLabel
	case rec.retired():
		label = blocks.DeprecatedLabel
	case rec.carried.Status == okf.Draft:
		label = blocks.DraftLabel
	}
	if withHeading {
		captions = append(captions, label+rec.cite())
	}
	for _, s := range rec.successors {
		if label = blocks.AmendedLabel; s.wholly {
			label = blocks.ReplacedLabel
		}
		captions = append(captions, label+s.cite()+": "+quoted(s.quote))
	}
	return captions
}

// giverOf returns the source that gave a block of a page with these parts. It is empty for a person's block.
func (r *register) giverOf(b blocks.Block, parts []blocks.Part) *record {
	if i := slices.IndexFunc(parts, func(p blocks.Part) bool { return p.Gave(b) }); i >= 0 && r.ids[parts[i].Source] != nil {
		return r.read(r.ids[parts[i].Source])
	}
	return &record{}
}

// giversOf returns the sources that a compile put on a page.
func (r *register) giversOf(page *okf.Document) (givers []*record) {
	for _, entry := range page.Sources {
		if rec := r.ids[entry.ID]; rec != nil && rec.page != page.Path && (entry.Resource == "/"+rec.page || blocks.HasPart(page.Body, rec.id) || rec.hasTrailIn(page.Body)) {
			givers = append(givers, r.read(rec))
		}
	}
	return givers
}

// isPersons reports whether a page was there before any source's text was added to it.
func isPersons(page *okf.Document) bool {
	parts, passages := blocks.Parts(blocks.Split(page.Body)), passagesBesides(page, blocks.Part{})
	return len(parts) > 0 && len(passages) > 0 && !slices.ContainsFunc(parts, func(p blocks.Part) bool {
		return p.Holds(passages[0]) || slices.Contains(page.Tags, p.Source) // as on the pages that headings give
	})
}

// statusOf returns the status that all of a page's sources have, or "" if they differ or the page is a person's.
func (r *register) statusOf(page *okf.Document, of func(*record) labels) string {
	var statuses []string
	for _, rec := range r.giversOf(page) {
		statuses = append(statuses, of(rec).Status)
	}
	if statuses = slices.Compact(statuses); len(statuses) != 1 || statuses[0] == "" || isPersons(page) {
		return ""
	}
	return statuses[0]
}

// inForce returns those of a body's blocks that are not in the part of a deprecated source.
func (r *register) inForce(body string, among []blocks.Block) []blocks.Block {
	retired := slices.DeleteFunc(blocks.Parts(blocks.Split(body)), func(p blocks.Part) bool { return r.ids[p.Source] == nil || !r.read(r.ids[p.Source]).retired() })
	return slices.DeleteFunc(slices.Clone(among), func(b blocks.Block) bool {
		return slices.ContainsFunc(retired, func(p blocks.Part) bool { return p.Holds(b) })
	})
}

// restate drafts what follows from the standing of each source that the change has looked at, or that is
// related to another: on the source's own page, on the pages that have its text, and on any others given.
func (f *folding) restate(pages ...*okf.Page) error {
	r := f.sources
	r.relate()
	for _, id := range slices.Sorted(maps.Keys(r.ids)) {
		rec := r.ids[id]
		own := cmp.Or(f.Base.Page(rec.page), &okf.Page{})
		isRelated := rec.relations != nil || rec.successors != nil || slices.Contains(own.Keys, replacedKey)
		if !isRelated && !f.changed[rec] {
			continue
		}
		if err := f.editOwnPage(r.read(rec), func(page []byte) ([]byte, error) { return f.restateOwn(rec, page) }); err != nil {
			return err
		}
		if isRelated || rec.byModel || !rec.given.equal(rec.labels()) {
			pages = append(pages, r.pagesOf(rec)...)
		}
	}
	for _, page := range pages {
		err := f.Edit(page.Path, func(data []byte) ([]byte, error) {
			if data == nil {
				return nil, nil // the change removes it
			}
			return f.present(page.Path, data)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// restateOwn records on a source's own page what [register.read] reads from it.
func (f *folding) restateOwn(rec *record, page []byte) ([]byte, error) {
	doc, e, replaced := okf.Parse(rec.page, page), wikistore.PageEditor{Data: page}, ""
	if rec.supersededBy() != nil {
		replaced = wholly
	} else if rec.successors != nil {
		replaced = partly
	}
	setOrDelete(&e, doc, originKey, rec.origin)
	if rec.compiled && doc.String(compiledKey) != strconv.FormatBool(rec.finished) {
		wikistore.SetKey(&e, compiledKey, rec.finished)
	}
	setOrDelete(&e, doc, placedByKey, map[bool]string{true: byModel}[rec.byModel])
	setOrDelete(&e, doc, placedWithKey, map[bool]string{true: rec.profile}[rec.byModel])
	e.Do(func(data []byte) ([]byte, error) { return relabel(data, rec.given, rec.labels()) })
	setOrDelete(&e, doc, carriedKey, rec.carried)
	setOrDelete(&e, doc, archivedKey, rec.archived && rec.compiled)
	setOrDelete(&e, doc, calledKey, rec.called)
	setOrDelete(&e, doc, datedKey, rec.dated)
	setOrDelete(&e, doc, relationsKey, rec.relations)
	setOrDelete(&e, doc, replacedKey, replaced)
	if replaced != "" || doc.Value(replacedKey) != nil {
		e.Do(func(data []byte) ([]byte, error) { return f.present(rec.page, data) })
	}
	return e.Data, e.Err
}

// setOrDelete sets a key of a page on one line, unless it has that value. A zero value removes it.
func setOrDelete[T any](e *wikistore.PageEditor, doc *okf.Document, key string, value T) {
	if doc.Value(key) == nil && reflect.ValueOf(value).IsZero() {
		return // as for most keys of most sources, and encoding is slow
	}
	var node, zero yaml.Node
	e.Err = cmp.Or(e.Err, node.Encode(value), zero.Encode(*new(T)))
	if isZero := sameValue(&node, &zero); isZero && doc.Value(key) != nil {
		e.DeleteKeys(key)
	} else if !isZero && !sameValue(&node, doc.Value(key)) {
		node.Style |= yaml.FlowStyle
		wikistore.SetKey(e, key, &node)
	}
}
