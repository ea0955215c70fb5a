package compile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Kept is what a model decided about a document's earlier version. It is read back from
// the wiki's pages, and holds under any profile.
type Kept struct {
	// Unchanged places the blocks that are where they were. Nobody is asked about them again.
	Unchanged contracts.WikiEdits `json:"unchanged"`
	// Corrected puts a block's new version where the old one was. A model can only find that it contradicts or repeats a passage.
	Corrected contracts.WikiEdits `json:"corrected"`
	// Nearby places the others beside the text that they replace or follow, for when no model is asked.
	Nearby contracts.WikiEdits `json:"nearby"`
}

// home is where a block is. The zero value is nowhere.
type home struct {
	page string
	// repeats is the passage that says the same, and leftOut the reason why the block is on no page.
	repeats, leftOut string
}

// keep returns what stays of the places that a model gave a source's blocks, or nil if no model did.
func (f *folding) keep(doc *Document, rec *record) *Kept {
	if rec == nil || !f.sources.read(rec).byModel {
		return nil
	}
	earlier := f.documents(rec.raws[:1])
	l := &layout{doc: doc, corrected: true, earlier: func() []*Document { return earlier }}
	was, all := f.homesOf(earlier[0], rec), doc.split()
	byText, replaced := map[string][]home{}, map[int]blocks.Block{}
	for i, b := range earlier[0].split() {
		byText[b.Text] = append(byText[b.Text], was[i])
	}
	for _, fix := range l.findCorrections() {
		replaced[fix.now] = fix.was
	}
	// A corrected block takes the page of the block that it replaces, and an unchanged one the whole of its old home.
	kept, homes, unchanged := &Kept{}, make([]home, len(all)), make([]bool, len(all))
	for i, b := range all {
		if old := byText[replaced[i].Text]; len(old) > 0 {
			homes[i].page = old[0].page
		} else if old := byText[b.Text]; len(old) > 0 {
			homes[i], byText[b.Text] = old[0], old[1:]
			unchanged[i] = homes[i] != home{}
		}
	}
	// A block that is flagged on several pages stays on each.
	flagged := map[string][]contracts.BlockMatch{}
	for _, page := range f.sources.pagesOf(rec) {
		if doc, err := f.Base.Read(page.Path); err == nil {
			for _, c := range f.sources.conflicts(doc) {
				if c.Source == rec.id && c.Claim == "" && c.hasBothSides() {
					flagged[c.New.Words()] = append(flagged[c.New.Words()], contracts.BlockMatch{Page: page.Path, Passage: c.Passage})
				}
			}
		}
	}
	isTopic := func(page string) bool { return page != "" && page != rec.page }
	for i, h := range homes {
		span := contracts.BlockSpan{First: i + 1, Last: i + 1}
		switch {
		case !all[i].IsContent():
		case replaced[i].IsLike(all[i]) && isTopic(h.page):
			f.addSpan(&kept.Corrected, h.page, span)
		case !unchanged[i]:
			f.addSpan(&kept.Nearby, cmp.Or(h.page, neighbour(all, homes, i, isTopic)), span)
		case h.leftOut != "":
			kept.Unchanged.LeftOut = append(kept.Unchanged.LeftOut, contracts.Omission{Span: span, Reason: h.leftOut})
		default:
			if f.addSpan(&kept.Unchanged, h.page, span); h.repeats != "" {
				kept.Unchanged.Repeats = append(kept.Unchanged.Repeats, contracts.BlockMatch{Block: i + 1, Page: h.page, Passage: h.repeats})
			}
			for _, match := range flagged[copiedWords(all[i])] {
				match.Block = i + 1
				kept.Unchanged.Contradictions = append(kept.Unchanged.Contradictions, match)
			}
		}
	}
	for _, edits := range []contracts.WikiEdits{kept.Unchanged, kept.Corrected, kept.Nearby} {
		for i, page := range edits.Pages {
			edits.Pages[i].Related = f.relatedOn(page.Path, rec)
		}
	}
	return kept
}

// copiedWords is [blocks.Block.Words] for a document's block once it is on a page, where its links have their targets beside them.
func copiedWords(b blocks.Block) string { return blocks.Block{Text: withTargets(b)}.Words() }

func withTargets(b blocks.Block) string {
	return b.Relink(func(link markdown.Link) string { return link.Target })
}

func (f *folding) addSpan(edits *contracts.WikiEdits, name string, span contracts.BlockSpan) {
	if !f.Base.Has(name) {
		return
	}
	at := slices.IndexFunc(edits.Pages, func(p contracts.PageEdit) bool { return p.Path == name })
	if at < 0 {
		at, edits.Pages = len(edits.Pages), append(edits.Pages, contracts.PageEdit{Path: name, Title: f.Base.Page(name).Name()})
	}
	edits.Pages[at].Spans = append(edits.Pages[at].Spans, span)
}

// neighbour returns the allowed page of the nearest block: in the same section if there is
// one, and before rather than after. A heading begins its section, so it goes with what follows.
func neighbour(all []blocks.Block, homes []home, at int, allowed func(page string) bool) string {
	search := func(step int, withinSection bool) string {
		for i := at + step; 0 <= i && i < len(all) && (!withinSection || all[min(i, i-step)+1].Kind != blocks.Heading); i += step {
			if page := homes[i].page; page != "" && allowed(page) {
				return page
			}
		}
		return ""
	}
	return cmp.Or(search(-1, true), search(1, true), search(-1, false), search(1, false))
}

// homesOf returns, for each block of a source's present original, where the wiki has it.
func (f *folding) homesOf(doc *Document, rec *record) []home {
	all, listed, edited := doc.split(), map[string][]home{}, map[string]bool{}
	for _, page := range f.sources.pagesOf(rec) {
		edited[page.Path] = f.listHomes(listed, page, rec)
	}
	f.listHomes(listed, f.Base.Page(rec.page), rec)
	homes, candidates := make([]home, len(all)), make([][]home, len(all))
	for i, b := range all {
		candidates[i] = slices.Concat(listed[b.Print()], listed[copiedWords(b)], listed[leftOutQuote(b)])
		if len(candidates[i]) == 0 && len(b.Notes) > 0 {
			candidates[i] = listed[blocks.Block{Text: withOwnNotes(b, withTargets(b), rec)}.Words()]
		}
		if len(candidates[i]) > 0 && !slices.ContainsFunc(candidates[i], func(h home) bool { return h.page != candidates[i][0].page }) {
			homes[i] = candidates[i][0]
		}
	}
	// Words such as "Example" are on several pages, and a block that a person reworded is on none.
	// Such a block belongs where the nearest other block does.
	for i, b := range all {
		if homes[i] != (home{}) || !b.IsContent() {
			continue
		}
		pages := map[string]home{}
		for _, h := range candidates[i] {
			pages[h.page] = h
		}
		if len(pages) == 0 {
			homes[i].page = neighbour(all, homes, i, func(page string) bool { return edited[page] })
		} else {
			page := neighbour(all, homes, i, func(page string) bool { return pages[page].page != "" })
			homes[i] = pages[cmp.Or(page, slices.Max(slices.Collect(maps.Keys(pages))))]
		}
	}
	return homes
}

// listHomes notes where a source's blocks on one page belong. Each is listed by its print and by its
// words, since copying rewrote its links. It reports whether a person has changed or removed any.
func (f *folding) listHomes(listed map[string][]home, page *okf.Page, rec *record) (edited bool) {
	doc, err := f.Base.Read(page.Path)
	if err != nil {
		return false
	}
	part, here := f.sources.partOf(doc.Body, rec.id), home{page: page.Path}
	add := func(key string, h home) {
		if key != "" && h != (home{}) {
			listed[key] = append(listed[key], h)
		}
	}
	if page.Path == rec.page {
		here = home{} // until a heading says what follows
	} else if !part.Found() {
		part.Blocks, edited = blocks.Split(doc.Body), true
	}
	add(blocks.Block{Text: wikistore.Escaped(topHeading(page))}.Words(), here)
	for _, id := range part.Missing() {
		add(id, here)
		edited = true
	}
	for _, b := range part.Blocks {
		switch passage, own, repeats := b.Repeats(); {
		case repeats:
			add(own, home{page: here.page, repeats: passage})
		case page.Path == rec.page && b.Level == 2:
			if here = (home{}); b.Title == blocks.LeftOutHeading {
				here.leftOut = blocks.LeftOutHeading
			} else if b.Title == blocks.UnplacedHeading && rec.finished {
				here.page = rec.page
			}
		case here.leftOut != "":
			for line := range strings.Lines(b.Text) {
				_, entry, _ := strings.Cut(strings.TrimSpace(line), ", ")
				reason, quote, _ := strings.Cut(entry, ": ")
				add(quote, home{leftOut: reason})
			}
		case part.Gave(b) || !part.Found():
			add(b.Print(), here)
			add(b.Words(), here)
			if bare, ok := strings.CutSuffix(b.Words(), strings.ToLower(qualified("", rec.name()))); ok && b.Kind == blocks.Heading {
				add(bare, here)
			}
		}
	}
	return edited
}

// relatedOn returns the pages that a source's part of a page refers its reader to.
func (f *folding) relatedOn(name string, rec *record) (related []string) {
	doc, err := f.Base.Read(name)
	if err != nil {
		return nil
	}
	for _, b := range blocks.PartOf(doc.Body, rec.id).Blocks {
		if strings.HasPrefix(b.Text, blocks.RelatedLabel) {
			for _, link := range markdown.Scan([]byte(b.Text)).Links {
				related = append(related, f.Base.Resolve(name, okf.Link{Target: link.Target}).Path)
			}
		}
	}
	return related
}
