package compile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/ledger"
	"compendium/okf"
)

// Check refuses edits that could not be applied as they are. Its error is
// written for the model. Edits that pass may still leave blocks unnamed.
func Check(w *wikistore.Store, doc *Document, stretch []contracts.NumberedBlock, edits contracts.WikiEdits) error {
	bundle, err := w.Load()
	if err != nil {
		return err
	}
	var problems []error
	sources := newRegister(bundle)
	rec, _ := sources.find(doc)
	first, last := stretch[0].Number, stretch[len(stretch)-1].Number
	checkSpans := func(spans ...contracts.BlockSpan) {
		for _, s := range spans {
			if s.First > s.Last || s.First < first || s.Last > last {
				problems = append(problems, fmt.Errorf("blocks %d to %d are not among those given, %d to %d", s.First, s.Last, first, last))
			}
		}
	}
	for _, page := range edits.Pages {
		checkSpans(page.Spans...)
		if !mayHoldTopic(bundle, page.Path) || !canWrite(w, bundle, page.Path) {
			problems = append(problems, fmt.Errorf("%.80q is neither a page that you were shown nor a new path such as concepts/rate-limits.md", page.Path))
		}
		if bundle.Has(page.Path) {
			if sources.isRetiredFor(rec, page.Path) {
				problems = append(problems, fmt.Errorf("%.80q is a deprecated page; choose another path", page.Path))
			}
			continue
		}
		if label := page.Title + "\n" + strings.Join(page.Tags, "\n"); ledger.HasLink(label) && !strings.Contains(doc.Markdown, page.Title) || hasNewFigure(label, doc) {
			problems = append(problems, fmt.Errorf("the title or tags of %.80q have a link, or a figure that the document lacks", page.Path))
		}
	}
	if year, _, _ := strings.Cut(edits.Date, "-"); edits.Date != "" && (!isoDate().MatchString(edits.Date) || !strings.Contains(doc.Name()+doc.Date+doc.Markdown, year)) {
		problems = append(problems, errors.New("the date must be the document's own, as YYYY-MM-DD, YYYY-MM or YYYY, or else empty"))
	}
	if ledger.HasLink(edits.Name) || hasNewFigure(edits.Name, doc) {
		problems = append(problems, errors.New("the name has a link, or a figure that the document lacks"))
	}
	for _, relation := range edits.Relations {
		other := sources.ids[relation.Source]
		if other == nil && relation.Source != "" || other != nil && other == rec {
			problems = append(problems, fmt.Errorf("%.80q is not the id of another source; leave it empty if the document is not listed", relation.Source))
		} else if !doc.says(relation.Quote) && (other == nil || !slices.ContainsFunc(sources.read(other).relations, func(said contracts.Relation) bool { return blocks.Block{Text: said.Quote}.Says(relation.Quote) })) {
			problems = append(problems, fmt.Errorf("%.80q is in neither this document nor the other's says; copy the words exactly", relation.Quote))
		}
	}
	for _, omission := range edits.LeftOut {
		checkSpans(omission.Span)
	}
	for n, c := range slices.Concat(edits.Contradictions, edits.Repeats) {
		checkSpans(contracts.BlockSpan{First: c.Block, Last: c.Block})
		var passage blocks.Block
		if page, err := bundle.Read(c.Page); err == nil && mayHoldTopic(bundle, c.Page) {
			passage = blocks.Find(blocks.Passages(page.Body), c.Passage)
		}
		if passage.Text == "" {
			problems = append(problems, fmt.Errorf("%.80q has no passage %.20q", c.Page, c.Passage))
		} else if n >= len(edits.Contradictions) && first <= c.Block && c.Block <= last && !mayRepeat(doc.split()[c.Block-1], passage) {
			problems = append(problems, fmt.Errorf("block %d is no repeat: it has a figure that passage %s lacks, or is a heading or a listing; place it, or report a contradiction", c.Block, c.Passage))
		}
	}
	return errors.Join(problems[:min(len(problems), 5)]...)
}

var isoDate = text.Pattern(`^\d{4}(-\d\d){0,2}$`)

// isRetiredFor reports whether a page takes no text of a source: a person deprecated it, and it has none yet. Rec may be nil.
func (r *register) isRetiredFor(rec *record, name string) bool {
	if page := r.bundle.Page(name); page == nil || page.Status != okf.Deprecated || rec != nil && slices.ContainsFunc(page.Sources, rec.isEntry) {
		return false
	}
	doc, err := r.bundle.Read(name)
	return err != nil || r.statusOf(doc, func(rec *record) labels { return rec.given }) != okf.Deprecated
}

func canWrite(w *wikistore.Store, b *okf.Bundle, name string) bool {
	hash, err := w.OnDisk(name, map[string]bool{})
	return err == nil && (hash != "") == b.Has(name) // where case is ignored, another page may be there
}

func hasNewFigure(label string, doc *Document) bool {
	return strings.ContainsAny(label, "0123456789") && len(ledger.MissingFigures(label, []string{doc.Title, strings.Join(blocks.Terms(doc.stem()), " "), doc.Markdown})) > 0
}

// mayHoldTopic reports whether a model may put text on the page at name: a
// sound page that is in use, or a new one with a kebab-case path in a folder.
func mayHoldTopic(b *okf.Bundle, name string) bool {
	if !wikistore.IsVisiblePath(name) || !okf.IsMarkdown(name) || okf.IsReserved(name) || wikistore.InRaw(name) || strings.HasPrefix(name, wikistore.SourcesDir+"/") {
		return false
	}
	if page := b.Page(name); page != nil {
		return page.Path == name && page.Type != wikistore.SourceType && len(okf.Errors(page.Problems)) == 0
	}
	const mostFolders = 3
	names := strings.Split(okf.ID(name), "/")
	return path.Ext(name) == ".md" && len(names) > 1 && len(names) <= mostFolders+1 &&
		!slices.ContainsFunc(names, func(s string) bool { return s != text.Slug(s) || wikistore.IsDeviceName(s) })
}
