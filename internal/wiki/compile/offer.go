package compile

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
	"compendium/search"
)

// What one request holds, however large the document and the wiki.
const (
	mostStretchTokens = 16_000
	mostStretchBlocks = 400
	mostContextTokens = 8_000
	mostFound         = 8
	mostSources       = 16
	mostStarted       = 40
	// A block is shown by its beginning alone; all of it is copied.
	mostShownBytes = 3_000
	// itemTokens is the JSON around a block or a page.
	itemTokens = 16
)

// numbered yields the positions of the blocks that spans name, of count in all.
func numbered(count int, spans ...contracts.BlockSpan) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, span := range spans {
			for n := max(span.First, 1); n <= min(span.Last, count); n++ {
				if !yield(n - 1) {
					return
				}
			}
		}
	}
}

// unnamed returns the positions of the blocks that no edit has named.
func (doc *Document) unnamed(edits []contracts.WikiEdits) []int {
	if doc.ByHeadings {
		return nil
	}
	l := &layout{doc: doc}
	l.follow(edits, func(string) bool { return true })
	named := make([]bool, len(doc.split()))
	for _, t := range l.topics {
		for _, i := range t.blocks {
			named[i] = true
		}
	}
	var unnamed []int
	for i, b := range doc.split() {
		if !named[i] && l.leftOut[i] == "" && b.IsContent() {
			unnamed = append(unnamed, i)
		}
	}
	return unnamed
}

// Unnamed counts the blocks that no edit has named.
func (doc *Document) Unnamed(edits []contracts.WikiEdits) int { return len(doc.unnamed(edits)) }

// Stretch returns the next blocks, after the one with that number, that no edit
// has named. They take up a share of tokens that leaves room for [Offer].
func (doc *Document) Stretch(edits []contracts.WikiEdits, after, tokens int) []contracts.NumberedBlock {
	var stretch []contracts.NumberedBlock
	all, room, lastHeading := doc.split(), min(tokens*2/3, mostStretchTokens), 0
	for _, i := range doc.unnamed(edits) {
		if i < after {
			continue
		}
		shown := blocks.Shorten(all[i].Text, min(mostShownBytes, max(tokens/2, 200)))
		if all[i].Kind == blocks.Heading {
			lastHeading = len(stretch)
		}
		if room -= tokensOf(shown); len(stretch) > 0 && room < 0 || len(stretch) == mostStretchBlocks {
			if lastHeading > len(stretch)/2 {
				return stretch[:lastHeading] // so that a section is seen whole
			}
			break
		}
		stretch = append(stretch, contracts.NumberedBlock{Number: i + 1, Text: shown})
	}
	return stretch
}

// tokensOf allows for the escapes that s needs in JSON.
func tokensOf(s string) int {
	return text.EstimateTokens(s) + strings.Count(s, "\n") + strings.Count(s, `"`) + strings.Count(s, `\`) + itemTokens
}

// Offer returns what the model is shown: a stretch, and within tokens the pages
// that a search finds for it. It never shows an index.
func Offer(w *wikistore.Store, doc *Document, edits []contracts.WikiEdits, stretch []contracts.NumberedBlock, tokens int) (contracts.CompilerInput, error) {
	input := contracts.CompilerInput{Document: doc.Title, File: doc.Name(), Sources: []contracts.WikiSource{}, Blocks: stretch, Started: []contracts.WikiPage{}, Found: []contracts.WikiPage{}}
	bundle, err := w.Load()
	if err != nil {
		return input, err
	}
	var words []string
	for _, b := range stretch {
		words, tokens = append(words, b.Text), tokens-tokensOf(b.Text)
	}
	room, sources, id := min(tokens, mostContextTokens), newRegister(bundle), ""
	var earlier []*okf.Page
	if rec, _ := sources.find(doc); rec != nil {
		id, earlier = rec.id, sources.pagesOf(rec)
	}
	for _, page := range started(doc.near(stretch), edits, earlier) {
		if cost := tokensOf(page.Path+" "+page.Title) + 2*len(page.Near); cost < room/4 {
			input.Started, room = append(input.Started, page), room-cost
		}
	}
	found, err := searchFor(w.Dir, words)
	terms := text.Keywords(strings.Join(words, "\n"))
	for _, source := range sources.closest(id, found, append(text.Keywords(doc.Title+" "+doc.stem()), terms...)) {
		if cost := tokensOf(source.ID + " " + source.Title + " " + source.Status + " " + strings.Join(source.Says, " ")); cost < room/4 {
			input.Sources, room = append(input.Sources, source), room-cost
		}
	}
	for n, name := range found {
		page, err := bundle.Read(name)
		if err != nil {
			continue // it has just gone
		}
		shown, cost := sources.excerpt(page, id, terms, room/(len(found)-n))
		if cost <= room {
			input.Found, room = append(input.Found, shown), room-cost
		}
	}
	return input, err
}

// closest returns the sources, other than the one with this id, that a document is most likely to replace or be replaced by:
// those whose names or relations have its words, and then those of the pages that were found for it.
func (r *register) closest(id string, found, terms []string) (shown []contracts.WikiSource) {
	says := func(rec *record) (quotes []string) {
		for _, relation := range rec.relations {
			quotes = append(quotes, blocks.Shorten(relation.Quote, 2*mostQuotedBytes))
		}
		return slices.Compact(quotes)
	}
	add := func(rec *record, most int) {
		if rec != nil && rec.id != id && len(shown) < most && !slices.ContainsFunc(shown, func(s contracts.WikiSource) bool { return s.ID == rec.id }) {
			r.read(rec)
			shown = append(shown, contracts.WikiSource{ID: rec.id, Title: rec.name(), Date: rec.dated, Status: rec.status(), Says: says(rec)})
		}
	}
	var ranker text.Ranker
	for _, rec := range r.all {
		ranker.Add(append(says(rec), strings.Join(blocks.Terms(rec.file), " "), rec.title)...)
	}
	for _, hit := range ranker.Rank(terms) {
		add(r.all[hit.ID], mostSources/2)
	}
	for _, name := range found {
		for _, entry := range cmp.Or(r.bundle.Page(name), &okf.Page{}).Sources {
			add(r.ids[entry.ID], mostSources)
		}
	}
	for _, rec := range r.all { // a small wiki has room for all
		add(rec, mostSources/2)
	}
	return shown
}

// near returns the pages that hold the text around the changed blocks of a stretch.
func (doc *Document) near(stretch []contracts.NumberedBlock) (pages []contracts.WikiPage) {
	kept := cmp.Or(doc.Kept, &Kept{})
	for _, edit := range slices.Concat(kept.Corrected.Pages, kept.Nearby.Pages) {
		for i := range numbered(len(doc.split()), edit.Spans...) {
			if !slices.ContainsFunc(stretch, func(b contracts.NumberedBlock) bool { return b.Number == i+1 }) {
				continue
			}
			at := slices.IndexFunc(pages, func(p contracts.WikiPage) bool { return p.Path == edit.Path })
			if at < 0 {
				at, pages = len(pages), append(pages, contracts.WikiPage{Path: edit.Path, Title: blocks.Shorten(edit.Title, mostTitleBytes)})
			}
			pages[at].Near = append(pages[at].Near, i+1)
		}
	}
	return pages
}

// started adds to pages the latest that the edits name, and those of an earlier version.
func started(pages []contracts.WikiPage, edits []contracts.WikiEdits, earlier []*okf.Page) []contracts.WikiPage {
	add := func(name, title string) {
		if len(pages) < mostStarted && !strings.HasPrefix(name, wikistore.SourcesDir+"/") && !slices.ContainsFunc(pages, func(p contracts.WikiPage) bool { return p.Path == name }) {
			pages = append(pages, contracts.WikiPage{Path: name, Title: blocks.Shorten(title, mostTitleBytes)})
		}
	}
	for _, edit := range slices.Backward(edits) {
		for _, page := range slices.Backward(edit.Pages) {
			add(page.Path, page.Title)
		}
	}
	for _, page := range earlier {
		add(page.Path, page.Name())
	}
	return pages
}

// searchFor runs a query for each part of a stretch, since it may have many
// topics, and takes the best pages of each in turn.
func searchFor(dir string, words []string) ([]string, error) {
	index := search.Open(dir)
	defer index.Close()
	ranks := map[string]int{}
	for part := range slices.Chunk(words, max(4, (len(words)+mostFound-1)/mostFound)) {
		query := commonestWords(strings.Join(part, "\n"))
		if query == "" {
			continue
		}
		hits, err := index.Search(search.Query{Text: query, Limit: 3 * mostFound})
		if err != nil {
			return nil, err
		}
		hits = slices.DeleteFunc(hits, func(h search.Hit) bool {
			return h.Type == wikistore.SourceType || h.Status == okf.Deprecated || wikistore.InRaw(h.ID)
		})
		for rank, hit := range hits {
			if best, seen := ranks[hit.ID]; !seen || rank < best {
				ranks[hit.ID] = rank
			}
		}
	}
	found := slices.SortedFunc(maps.Keys(ranks), func(a, b string) int { return cmp.Or(ranks[a]-ranks[b], strings.Compare(a, b)) })
	return found[:min(len(found), mostFound)], nil
}

func commonestWords(s string) string {
	const most = 32
	var terms []string
	counts, spelling := map[string]int{}, map[string]string{}
	for token := range text.Tokens(s) {
		if token.Stop || token.End-token.Start > 40 {
			continue
		}
		if counts[token.Term]++; counts[token.Term] == 1 {
			terms, spelling[token.Term] = append(terms, token.Term), s[token.Start:token.End]
		}
	}
	slices.SortStableFunc(terms, func(a, b string) int { return counts[b] - counts[a] })
	terms = terms[:min(len(terms), most)]
	for i, term := range terms {
		terms[i] = spelling[term]
	}
	return strings.Join(terms, " ")
}

// excerpt shows the passages of a page that are closest to terms. Those that the
// source with this id gave are about to be replaced, and cannot be contradicted.
func (r *register) excerpt(page *okf.Document, id string, terms []string, tokens int) (shown contracts.WikiPage, cost int) {
	shown = contracts.WikiPage{Path: page.Path, Title: blocks.Shorten(page.Name(), mostTitleBytes)}
	cost = tokensOf(shown.Path + " " + shown.Title)
	passages, parts := passagesBesides(page, r.partOf(page.Body, id)), r.partsOf(page.Body)
	var ranker text.Ranker
	for _, b := range passages {
		ranker.Add(b.Text)
	}
	for _, hit := range ranker.Rank(terms) {
		b := passages[hit.ID]
		passage := contracts.WikiPassage{ID: b.Print(), Source: r.giverOf(b, parts).id, Text: blocks.Shorten(b.Text, mostShownBytes/2)}
		if more := tokensOf(passage.Text + " source " + passage.Source); cost+more <= tokens {
			shown.Passages, cost = append(shown.Passages, passage), cost+more
		}
	}
	return shown, cost
}
