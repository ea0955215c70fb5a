package extractive

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// Resolve returns the document that a URL means, which may lack its folders or its extension, or have a slip
// in its letters. Another number is never a slip, since it names another year or issue.
func (x *Index) Resolve(url string) (*source.Entry, error) {
	if entry := x.Entry(url); entry != nil {
		return entry, nil
	}
	stem := func(s string) string { return strings.TrimSuffix(path.Base(s), path.Ext(s)) }
	numbers := func(s string) []string {
		return strings.FieldsFunc(stem(s), func(r rune) bool { return !unicode.IsDigit(r) })
	}
	var near, fits []string
	for _, entry := range x.documents {
		if strings.HasSuffix("/"+entry.URL, "/"+url) || strings.HasSuffix(url, "/"+entry.URL) {
			fits = append(fits, entry.URL)
		} else if len(text.Near(stem(url), []string{stem(entry.URL)})) > 0 {
			near = append(near, entry.URL)
		}
	}
	if fits == nil {
		fits = slices.DeleteFunc(slices.Clone(near), func(other string) bool { return !slices.Equal(numbers(url), numbers(other)) })
	}
	if len(fits) == 1 {
		return x.Entry(fits[0]), nil
	} else if len(fits) > 0 {
		near = fits
	}
	return nil, fmt.Errorf("%.200s: %w%s", url, ErrNoDocument, text.DidYouMean(near[:min(len(near), 3)]...))
}

// leastSearchTokens hold one short hit.
const leastSearchTokens = 150

// Read returns a page of a document, or else what a search inside it finds, or else the part under a heading,
// or else all of it. But for a page that fits, it skips what was sent. The notes say how that differs from what was asked.
func (x *Index) Read(ask contracts.Read, maxTokens int, sent func(Excerpt) bool) (excerpts []Excerpt, notes []string) {
	entry, err := x.Resolve(ask.URL)
	if err != nil {
		return nil, []string{err.Error()}
	}
	note := func(format string, args ...any) { notes = append(notes, entry.URL+": "+fmt.Sprintf(format, args...)) }
	if x.Entry(ask.URL) == nil {
		note("given for %.200q", ask.URL)
	}
	at := x.byIdentity[ledger.Identity(entry.URL)]
	if err := x.load(at).err; err != nil {
		note("it has been deleted or changed, and cannot be read")
		return nil, notes
	}
	r, room, part := x.reading(at), budget{tokens: maxTokens}, "its text"
	isWanted := func(p *passage) bool { return ledger.PageNumber(p.pieces[0].Page, p.pieces[0].Place) == ask.Page }
	switch {
	case ask.Page != 0 && LastPage(r.Document) > 0:
		part = fmt.Sprint("page ", ask.Page)
		page := Excerpt{URL: r.URL, Title: r.Title, Page: ask.Page, Text: Pages(r.Document, ask.Page, ask.Page)}
		if entry.Pages == 0 {
			page.Page = 0 // a slide's text names its own place
		}
		for _, p := range r.passages {
			if isWanted(&p) {
				page.Marks = append(page.Marks, r.mark(p.span()))
			}
		}
		if ask.Page < 0 || page.Text == "" {
			note("%s has no text or does not exist; the last is %d", part, LastPage(r.Document))
			return nil, notes
		} else if room.take(page) {
			return []Excerpt{page}, notes
		}
	case ask.Query != "" && maxTokens < leastSearchTokens:
		note("there was no room to search it for %.200q; ask again", ask.Query)
		return nil, notes
	case ask.Query != "":
		if excerpts = choose(x.inside(at, ask.Query), maxTokens, maxTokens/2, sent); excerpts == nil {
			note("nothing more was found in it for %.200q", ask.Query)
		}
		return excerpts, notes
	default:
		var heading string
		if isWanted, heading = r.under(ask.Heading); isWanted == nil {
			note("it has no heading %.200q; search inside it instead", ask.Heading)
			return nil, notes
		} else if heading != "" {
			part = fmt.Sprintf("%q", heading)
		}
		if ask.Page != 0 {
			note("it has no pages, so this is %s", part)
		} else if heading != ask.Heading {
			note("it has no heading %.200q, so this is %s", ask.Heading, part)
		}
	}
	var previous *passage // the one before, if it was taken
	for i := range r.passages {
		p := &r.passages[i]
		if !isWanted(p) || sent(r.marked(p)) {
			previous = nil
			continue
		}
		e := located{r, p}.excerpt()
		// What follows on needs no heading or table's header of its own.
		joins := previous != nil && previous.trail() == p.trail() && !strings.Contains(r.Text[previous.span().End:p.span().Start], "\f")
		if joins {
			e = Excerpt{URL: e.URL, Text: r.Text[previous.span().End:p.span().End], Marks: e.Marks}
		}
		if !room.take(e) {
			note("there was no room for all of %s; ask for it again to go on", part)
			return excerpts, notes
		}
		if previous = p; joins {
			last := &excerpts[len(excerpts)-1]
			last.Text, last.Marks = last.Text+e.Text, append(last.Marks, e.Marks...)
		} else {
			excerpts = append(excerpts, e)
		}
	}
	if excerpts == nil {
		note("all of %s has been given before", part)
	}
	return excerpts, notes
}

// placeLine matches a line that says where the blocks after it stand, and keeps what is not a page.
var placeLine = text.Pattern(`\f(?:page \d+|at )?(.*)\n`)

// LastPage returns the number of a document's last page or slide, or 0 if it has neither.
func LastPage(document *source.Document) (last int) {
	for block := range text.Blocks(document.Text) {
		last = max(last, ledger.PageNumber(block.Page, block.Place))
	}
	return last
}

// Pages returns all the text on some pages or slides of a document, with a line such as "[page 2]" or "[slide 4]"
// wherever that changes. Page 0 holds the text that is on no page.
func Pages(document *source.Document, first, last int) string {
	var out strings.Builder
	end, page, header := 0, 0, ""
	for block := range text.Blocks(document.Text) {
		lead := document.Text[end:block.Start]
		if end = block.Start + len(block.Text); block.Kind != text.Row || block.OpensTable {
			header = ""
		}
		if n := ledger.PageNumber(block.Page, block.Place); first <= n && n <= last && (block.Kind != text.Label || first == 0) {
			if block.Page != page && first != last {
				fmt.Fprintf(&out, "\n\n[page %d]\n", block.Page)
			} else if out.Len() == 0 {
				out.WriteString(header) // of a table that began on an earlier page
			}
			page = block.Page
			out.WriteString(strings.ReplaceAll(placeLine().ReplaceAllString(lead, "[$1]\n"), "[]\n", "") + block.Text)
		}
		if block.Header {
			header = "| " + block.Text
		}
	}
	return strings.TrimLeft(out.String(), "\n")
}

// under returns a test for the passages below a heading or a trail of them, or at a place such as "slide 4",
// and what it took typed to mean: "" for the whole document. The test is nil if there is nothing like it.
func (r *reading) under(typed string) (func(*passage) bool, string) {
	isBelow := func(p *passage) bool {
		return typed == "" || strings.Contains(trailMark+p.trail()+trailMark, trailMark+typed+trailMark) ||
			slices.ContainsFunc(p.pieces, func(b piece) bool { return strings.HasPrefix(b.Place+",", typed+",") })
	}
	if slices.ContainsFunc(r.passages, func(p passage) bool { return isBelow(&p) }) {
		return isBelow, typed
	}
	headings := []string{r.Title}
	var ranker text.Ranker
	ranker.Add(r.Title)
	for _, p := range r.passages {
		for _, heading := range p.headings {
			if !slices.Contains(headings, heading) {
				headings = append(headings, heading)
				ranker.Add(heading)
			}
		}
	}
	steps := strings.Split(typed, trailMark)
	last := steps[len(steps)-1]
	if best := ranker.Rank(text.Keywords(last)); best != nil {
		typed = headings[best[0].ID]
	} else if near := text.Near(last, headings); len(near) > 0 {
		typed = near[0]
	} else {
		return nil, ""
	}
	if typed == r.Title {
		typed = ""
	}
	return isBelow, typed
}
