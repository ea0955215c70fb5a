package ledger

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
)

const (
	maxUnitBytes = 700 // a longer sentence or listing is offered in parts
	maxPassages  = 40
	maxRows      = 8    // of one table, besides those quoted
	maxScanned   = 2000 // units read in one search for a figure
)

// units are the sentences, table rows and pieces of code that passages are made of.
type units struct {
	all    []unit
	ranker text.Ranker
}

type unit struct {
	text.Span
	text         string
	kind         text.Kind
	block, words int
	// table is, for a row, the unit that opens its table, and otherwise -1.
	table int
}

func unitsOf(blocks []block) *units {
	u := &units{}
	table := -1
	for i, b := range blocks {
		if b.Kind == text.Loose {
			continue
		}
		if b.Kind == text.Row && isTable(blocks[b.table]) {
			if b.OpensTable {
				table = len(u.all)
			}
			u.all = append(u.all, unit{b.span(), b.Text, b.Kind, i, text.CountWords(b.Text), table})
			u.ranker.Add(b.Text)
			continue
		}
		spans := []text.Span{{End: len(b.Text)}}
		if b.Kind == text.Paragraph || b.Kind == text.Item || b.Kind == text.Aside {
			spans = text.Sentences(b.Text)
		}
		for _, span := range spans {
			for _, part := range shorten(b.Text, span) {
				s := part.In(b.Text)
				at := text.Span{Start: b.Start + part.Start, End: b.Start + part.End}
				u.all = append(u.all, unit{at, s, b.Kind, i, text.CountWords(s), -1})
				u.ranker.Add(s)
			}
		}
	}
	return u
}

// shorten cuts a span into trimmed parts of at most about maxUnitBytes.
func shorten(s string, span text.Span) (parts []text.Span) {
	for {
		rest := strings.TrimLeftFunc(span.In(s), unicode.IsSpace)
		if rest == "" {
			return parts
		}
		span.Start = span.End - len(rest)
		part := rest
		if len(rest) > maxUnitBytes {
			for _, pause := range []string{"\n", "; ", ", ", "，", "、", " "} {
				if i := strings.LastIndex(rest[maxUnitBytes/2:maxUnitBytes], pause); i >= 0 {
					part = rest[:maxUnitBytes/2+i+len(pause)]
					break
				}
			}
		}
		parts = append(parts, text.Span{Start: span.Start, End: span.Start + len(strings.TrimRightFunc(part, unicode.IsSpace))})
		span.Start += len(part)
	}
}

// Passages returns what a verifier needs to judge claim, in about maxWords
// words. First come the whole sentences that hold quote, if it is there, marked
// Quoted. The rest follow in the source's order: its title and date, the best
// sentence for each figure, and the sentences that rank best against the claim,
// with their neighbours. The rows of one table come together, under its header.
// No sentence or row comes twice, and [Evidence.Locate] finds each passage.
func (e *Evidence) Passages(claim, quote string, maxWords int) []Passage {
	s := selection{units: e.units(), wordsLeft: maxWords, taken: map[int]bool{}, rowsTaken: map[int]int{}}
	scores := s.ranker.Scores(text.Keywords(claim))
	quoted := e.takeQuote(&s, quote)
	if len(quoted) == 0 && quote != "" {
		// A quote that is not there is usually a paraphrase of one that is.
		for i, score := range s.ranker.Scores(text.Keywords(quote)) {
			scores[i] += score / 2
		}
	}
	s.takeLabels()
	scores = s.inContext(scores, quoted)
	ranked := text.Best(scores)
	e.takeFigures(&s, claim, ranked)
	s.takeNovel(claim, ranked)
	for _, hit := range ranked {
		s.take(hit.ID)
	}
	slices.Sort(s.chosen)
	return e.gather(&s, quoted)
}

// gather makes passages of the quoted units, and then of the chosen ones.
func (e *Evidence) gather(s *selection, quoted []int) (passages []Passage) {
	type group struct {
		units  []int
		quoted bool
	}
	var groups []group
	for n, i := range slices.Concat(quoted, s.chosen) {
		u, isQuoted := s.all[i], n < len(quoted)
		at := slices.IndexFunc(groups, func(g group) bool {
			last := g.units[len(g.units)-1]
			if u.table < 0 {
				return isQuoted && last == i-1 && s.all[last].block == u.block
			}
			// In a long table, a quoted row is not buried among others that resemble it.
			isShort := u.table+maxRows+1 >= len(s.all) || s.all[u.table+maxRows+1].table != u.table
			return s.all[last].table == u.table && (isShort || g.quoted == isQuoted)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, group{quoted: isQuoted})
		}
		groups[at].units = append(groups[at].units, i)
	}
	for _, g := range groups {
		slices.Sort(g.units)
		first, last := s.all[g.units[0]], s.all[g.units[len(g.units)-1]]
		if first.table < 0 {
			passages = append(passages, e.passage(text.Span{Start: first.Start, End: last.End}, g.quoted))
		} else if g.quoted || !e.blocks()[last.block].Header {
			rows := make([]int, len(g.units))
			for n, i := range g.units {
				rows[n] = s.all[i].block
			}
			passages = append(passages, e.tablePassage(rows, g.quoted))
		}
	}
	return passages
}

// takeQuote returns the units that the quote runs through.
func (e *Evidence) takeQuote(s *selection, quote string) (quoted []int) {
	for _, found := range e.locateParts(quote) {
		first := sort.Search(len(s.all), func(i int) bool { return s.all[i].End > found.Start })
		for i := first; i < len(s.all) && s.all[i].Start < found.End && (s.wordsLeft > 0 || quoted == nil || s.all[i].table >= 0); i++ {
			if !s.taken[i] {
				quoted = append(quoted, i)
				s.wordsLeft -= s.cost(i)
				s.taken[i] = true
			}
		}
	}
	return quoted
}

// locateParts also accepts a quote with words left out at an ellipsis, or one
// that was cut short and given a full stop, if all that remains is there.
func (e *Evidence) locateParts(quote string) (parts []text.Span) {
	if whole := e.locate(quote); whole != nil {
		return whole
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(quote, "…", "..."), "...") {
		if part = strings.Trim(part, " \n.,;:[]\"“”。"); part == "" {
			continue
		}
		found := e.locate(part)
		if found == nil {
			return nil
		}
		parts = append(parts, found...)
	}
	return parts
}

// selection is the units chosen for one claim so far.
type selection struct {
	*units
	wordsLeft int
	taken     map[int]bool // quoted or chosen
	chosen    []int
	rowsTaken map[int]int // by table
}

// cost counts a table's header with the first of its rows.
func (s *selection) cost(i int) int {
	if table := s.all[i].table; table >= 0 && table != i && s.rowsTaken[table] == 0 && !s.taken[table] {
		return s.all[i].words + s.all[table].words
	}
	return s.all[i].words
}

func (s *selection) take(i int) bool {
	table := s.all[i].table
	if s.taken[i] || s.cost(i) > s.wordsLeft || len(s.taken) >= maxPassages || table >= 0 && s.rowsTaken[table] > maxRows {
		return false
	}
	s.wordsLeft -= s.cost(i)
	s.taken[i] = true
	s.rowsTaken[table]++
	s.chosen = append(s.chosen, i)
	return true
}

// takeLabels leaves the authors and the DOI to the claims that name them.
func (s *selection) takeLabels() {
	for i := 0; i < len(s.all) && s.all[i].kind == text.Label; i++ {
		if name, _, _ := strings.Cut(s.all[i].text, ": "); name != "Authors" && name != "DOI" {
			s.take(i)
		}
	}
}

// inContext lends each unit part of its neighbours' scores: the sentence beside
// a match often names its subject or finishes its thought.
func (s *selection) inContext(scores []float64, quoted []int) []float64 {
	if len(quoted) > 0 {
		best := max(slices.Max(scores), 1)
		for _, i := range quoted {
			scores[i] = 2 * best
		}
	}
	blended := slices.Clone(scores)
	for i, score := range scores {
		for distance, share := range []float64{0.3, 0.15} {
			for _, j := range [...]int{i - distance - 1, i + distance + 1} {
				if j >= 0 && j < len(scores) {
					blended[j] += share * score
				}
			}
		}
	}
	return blended
}

// takeFigures adds the best unit that holds each of the claim's figures. It may
// share no word with the claim: a table row, or a sentence in another language.
func (e *Evidence) takeFigures(s *selection, claim string, ranked []text.Hit) {
	wanted, isRead := figure.Evidence{}.Lacks(figure.In(claim)), map[int]bool{}
	consider := func(i int) {
		if isRead[i] {
			return
		}
		isRead[i] = true
		// A row's figures mean what its header and the table's note make of them.
		passage := figure.Passage{Text: s.all[i].text}
		if s.all[i].table >= 0 {
			passage.Table = e.tablePassage([]int{s.all[i].block}, false).Table
		}
		held := figure.Read(passage)
		if slices.ContainsFunc(wanted, held.Holds) && (s.taken[i] || s.take(i)) {
			wanted = slices.DeleteFunc(wanted, held.Holds)
		}
	}
	// Reading figures is slow, so past the best matches only those units are read whose digits are like a wanted figure's.
	const mostAlwaysRead = 100
	isLikely := func(i int) bool {
		return slices.ContainsFunc(wanted, func(f figure.Figure) bool { return f.MayBeRoundedFrom(s.all[i].text) })
	}
	for i := 0; i < min(len(ranked), maxScanned) && len(wanted) > 0; i++ {
		if i < mostAlwaysRead || isLikely(ranked[i].ID) {
			consider(ranked[i].ID)
		}
	}
	for i, scanned := 0, 0; i < len(s.all) && scanned < maxScanned && len(wanted) > 0; i++ {
		if scanned < mostAlwaysRead && strings.ContainsFunc(s.all[i].text, unicode.IsDigit) || isLikely(i) {
			consider(i)
			scanned++
		}
	}
}

// takeNovel adds the best unit that holds each of the claim's words, so that the
// many sentences on its main subject do not crowd out the one on a detail.
func (s *selection) takeNovel(claim string, ranked []text.Hit) {
	wanted := slices.DeleteFunc(text.Keywords(claim), func(term string) bool { return s.ranker.Frequency(term) == 0 })
	for _, hit := range ranked[:min(len(ranked), 200)] {
		if len(wanted) == 0 {
			return
		}
		terms := text.Terms(s.all[hit.ID].text)
		held := func(term string) bool { return slices.Contains(terms, term) }
		if slices.ContainsFunc(wanted, held) && (s.taken[hit.ID] || s.take(hit.ID)) {
			wanted = slices.DeleteFunc(wanted, held)
		}
	}
}

// PageNumber returns the page on which something stands. A slide is a page, and any other place is on page 0.
func PageNumber(page int, place string) int {
	if number, isSlide := strings.CutPrefix(place, "slide "); isSlide && page == 0 {
		_, _ = fmt.Sscanf(number, "%d", &page) // without a number it has no page
	}
	return page
}

// OnPages returns the pages from first to last, by their place in the file or by the numbers that are printed on them.
// It is all of the evidence if first is 0, or if that has no pages.
func (e *Evidence) OnPages(first, last int) *Evidence {
	isOn := map[int]bool{}
	for _, b := range e.blocks() {
		printed, _ := strconv.Atoi(strings.TrimPrefix(b.Place, text.PrintedPrefix)) // most pages have no label
		if b.isMargin() && printed == 0 {
			printed, _ = strconv.Atoi(b.Text)
		}
		if n := PageNumber(b.Page, b.Place); n > 0 && first > 0 {
			isOn[n] = isOn[n] || n >= first && n <= last || printed >= first && printed <= last
		}
	}
	if len(isOn) == 0 {
		return e
	}
	var blocks []text.Block
	for _, b := range e.blocks() {
		if isOn[PageNumber(b.Page, b.Place)] {
			blocks = append(blocks, b.Block)
		}
	}
	return NewEvidence(text.Compose(blocks))
}

// All returns the whole evidence, a sentence or a table to a passage.
func (e *Evidence) All() []Passage {
	s := selection{units: e.units()}
	for i := range s.all {
		s.chosen = append(s.chosen, i)
	}
	return e.gather(&s, nil)
}

// Has reports whether the evidence, which may be nil, has a quotation, of which words may be left out at an ellipsis.
func (e *Evidence) Has(quotation string) bool { return e != nil && e.locateParts(quotation) != nil }
