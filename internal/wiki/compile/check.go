package compile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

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
	sources := sync.OnceValue(func() *register { return newRegister(bundle) })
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
			if rec, _ := sources().find(doc); isRetiredFor(rec, bundle.Page(page.Path)) {
				problems = append(problems, fmt.Errorf("%.80q is a deprecated page; choose another path", page.Path))
			}
			continue
		}
		if label := page.Title + "\n" + strings.Join(page.Tags, "\n"); ledger.HasLink(label) && !strings.Contains(doc.Markdown, page.Title) || hasNewFigure(label, doc) {
			problems = append(problems, fmt.Errorf("the title or tags of %.80q have a link, or a figure that the document lacks", page.Path))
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

// isRetiredFor reports whether a page is deprecated, and not one that the source has had. Rec may be nil.
func isRetiredFor(rec *record, page *okf.Page) bool {
	return page != nil && page.Status == okf.Deprecated && (rec == nil || !slices.ContainsFunc(page.Sources, rec.isEntry))
}

func canWrite(w *wikistore.Store, b *okf.Bundle, name string) bool {
	hash, err := w.OnDisk(name, map[string]bool{})
	return err == nil && (hash != "") == b.Has(name) // where case is ignored, another page may be there
}

func hasNewFigure(label string, doc *Document) bool {
	return strings.ContainsAny(label, "0123456789") && len(ledger.MissingFigures(label, []string{doc.Title, doc.Markdown})) > 0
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
