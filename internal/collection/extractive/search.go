package extractive

import (
	"fmt"
	"slices"
	"strings"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// framingTokens are the field names and punctuation around an excerpt in a prompt.
const framingTokens = 12

// Excerpt is a stretch of one document, cut from its text. Rows of a table come after its header.
type Excerpt struct {
	URL, Title string
	// Heading is the headings above it from the outermost, such as "Rejected ideas > Locks".
	Heading string
	// Caption has the scale and period of the rows in Text, if they stand elsewhere.
	Caption string
	Text    string
	Page    int
	// Marks name the stretches of the document that it holds, for a record of what was shown. See [Marked].
	Marks []string
}

// markOf begins the marks of one text at one URL.
func markOf(document *source.Document) string {
	return disk.Digest([]byte(document.URL + "\n" + document.Hash()))[:8]
}

func (r *reading) mark(span text.Span) string {
	return fmt.Sprintf("%s:%d-%d", r.id, span.Start, span.End)
}

// marked returns a passage as an excerpt with only its text and its mark, which is enough to ask whether it was sent.
func (r *reading) marked(p *passage) Excerpt {
	return Excerpt{URL: r.URL, Text: p.text, Marks: []string{r.mark(p.span())}}
}

// Marked returns in order the stretches of a document that some [Excerpt.Marks] name.
func Marked(document *source.Document, marks []string) (spans []text.Span) {
	form := markOf(document) + ":%d-%d"
	for _, mark := range marks {
		var span text.Span
		if _, err := fmt.Sscanf(mark, form, &span.Start, &span.End); err == nil {
			spans = append(spans, span)
		}
	}
	return spans
}

func (at located) excerpt() Excerpt {
	e := at.marked(at.passage)
	e.Title, e.Heading, e.Page = at.Title, at.trail(), at.pieces[0].Page
	if e.Page > 0 {
		// On a page the outer headings are only guesses, and its number says where it stands.
		e.Heading = strings.Join(at.headings[max(len(at.headings)-2, 0):], trailMark)
	}
	if row := slices.IndexFunc(at.pieces, func(p piece) bool { return p.Kind == text.Row }); row >= 0 {
		if caption := at.evidence.CaptionAt(at.pieces[row].Start); !strings.Contains(e.Heading+"\n"+e.Text, caption) {
			e.Caption = caption
		}
	}
	return e
}

// Tokens is what it costs in a prompt.
func (e Excerpt) Tokens() int {
	return framingTokens + text.EstimateTokens(e.URL+e.Heading+e.Caption+e.Text)
}

// budget is the tokens that are left for excerpts. A document's title is sent once.
type budget struct {
	tokens int
	urls   []string
}

// take pays for an excerpt, if it fits.
func (b *budget) take(e Excerpt) bool {
	cost, isNew := e.Tokens(), !slices.Contains(b.urls, e.URL)
	if isNew {
		cost += framingTokens + text.EstimateTokens(e.URL+e.Title)
	}
	if cost > b.tokens {
		return false
	}
	if b.tokens -= cost; isNew {
		b.urls = append(b.urls, e.URL)
	}
	return true
}

// Search returns what a researcher is shown, best first, within maxTokens. Each query is ranked by itself,
// with the topic as context. Weak matches are left out. So are excerpts for which sent is true, and
// their repeats in the same document; sent may be nil.
func (x *Index) Search(topic string, queries []string, maxTokens int, sent func(Excerpt) bool) []Excerpt {
	if len(queries) == 0 {
		queries = []string{topic}
	}
	return x.Glance(topic, queries, maxTokens, maxTokens, sent)
}

// Glance is [Index.Search], but once wholeTokens are spent, it cuts each passage down to its best row or sentence.
func (x *Index) Glance(topic string, queries []string, maxTokens, wholeTokens int, sent func(Excerpt) bool) []Excerpt {
	var parts []*found
	for i, query := range queries {
		if !slices.Contains(queries[:i], query) {
			parts = append(parts, x.find(query, topic)...)
		}
	}
	return choose(parts, maxTokens, wholeTokens, sent)
}

// choose fills the budget with excerpts, taking the next best for each part of the question in turn.
func choose(parts []*found, maxTokens, wholeTokens int, sent func(Excerpt) bool) (chosen []Excerpt) {
	lists, taken, looked := make([][]located, len(parts)), map[string]bool{}, map[*reading]bool{}
	for i, part := range parts {
		lists[i] = part.varied()
		for _, r := range part.readings {
			for p := 0; sent != nil && !looked[r] && p < len(r.passages); p++ {
				if e := r.marked(&r.passages[p]); sent(e) {
					taken[e.repeatKey()] = true
				}
			}
			looked[r] = true
		}
	}
	room := budget{tokens: maxTokens}
	take := func(part *found, at located) bool {
		key, page := at.marked(at.passage).repeatKey(), at.pieces[0].Page
		// A passage with no word of the question is left out, even if its document or the feedback words ranked it.
		if room.tokens < 2*framingTokens || taken[key] || part.Query.Share(at.words().Terms(at.Title+"\n"+at.trail()+"\n"+at.text)) == 0 {
			return false
		}
		if spent := maxTokens - room.tokens; spent >= wholeTokens || spent == 0 && wholeTokens < maxTokens && 2*at.excerpt().Tokens() > maxTokens {
			// A single row or sentence only shows which page to read, so a page needs no more than one.
			if page > 0 && slices.ContainsFunc(chosen, func(other Excerpt) bool { return other.URL == at.URL && other.Page == page }) {
				return false
			}
			at = part.gist(at)
		}
		// A table's caption is slow to find, and most passages are too long for what is left even without one.
		if (Excerpt{URL: at.URL, Text: at.text}).Tokens() > room.tokens {
			return false
		}
		e := at.excerpt()
		if sent != nil && sent(e) || !room.take(e) {
			return false
		}
		chosen, taken[key] = append(chosen, e), true
		return true
	}
	for before := -1; before < len(chosen); {
		before = len(chosen)
		for i, list := range lists {
			lists[i] = nil
			if at := slices.IndexFunc(list, func(at located) bool { return take(parts[i], at) }); at >= 0 {
				lists[i] = list[at+1:]
			}
		}
	}
	return chosen
}

// copyKey is the same for copies of a text. Two that differ in one word may
// disagree, so they are not copies.
func copyKey(s string) string { return strings.ToLower(text.OneLine(s)) }

// repeatKey is the same for repeats of a text within one document. The same text in another document is shown again, as a second source.
func (e Excerpt) repeatKey() string { return e.URL + "\n" + copyKey(e.Text) }

// IsAllSent reports whether sent is true of every passage of a document.
func (x *Index) IsAllSent(url string, sent func(Excerpt) bool) bool {
	r := x.reading(x.byIdentity[ledger.Identity(url)])
	return !slices.ContainsFunc(r.passages, func(p passage) bool { return !sent(r.marked(&p)) })
}

// termsOf returns the distinct keywords of s, sorted.
func termsOf(s string) []string {
	return slices.Compact(slices.Sorted(slices.Values(text.Keywords(s))))
}

// Listed is a document as a planner sees it.
type Listed struct {
	URL, Title, PublishedAt, Status string
	// Headings are those that bear most on the topic, best first.
	Headings []string
}

func namingTokens(d *source.Document) int {
	return framingTokens + text.EstimateTokens(d.URL+d.Title+d.PublishedAt+d.Status)
}

// Listing returns the documents that bear most on topic, best first, within maxTokens. The rest
// follow if there is room to name them all, since one may matter and have few of the topic's words.
// For a reader who can ask for pages, headings on a page are left out.
func (x *Index) Listing(topic string, maxTokens int, byPage bool) []Listed {
	naming := 0
	for i := range x.documents {
		if naming += namingTokens(&x.documents[i].Document); naming > maxTokens*3/4 {
			return x.listRelevant(topic, maxTokens, byPage, namingTokens)
		}
	}
	listed := x.listRelevant(topic, maxTokens-naming, byPage, func(*source.Document) int { return 0 })
	for _, d := range x.documents {
		if !slices.ContainsFunc(listed, func(l Listed) bool { return l.URL == d.URL }) {
			listed = append(listed, Listed{d.URL, d.Title, d.PublishedAt, d.Status, nil})
		}
	}
	return listed
}

func (x *Index) listRelevant(topic string, maxTokens int, byPage bool, cost func(*source.Document) int) (listed []Listed) {
	const mostHeadings = 20
	places := map[*reading]int{}
	add := func(r *reading, heading string) (fits bool) {
		at, ok := places[r]
		if !ok {
			if maxTokens -= cost(r.Document); maxTokens < 0 {
				return false
			}
			at, places[r], listed = len(listed), len(listed), append(listed, Listed{r.URL, r.Title, r.PublishedAt, r.Status, nil})
		}
		if own := listed[at].Headings; heading != "" && len(own) < mostHeadings && !slices.Contains(own, heading) {
			if maxTokens -= text.EstimateTokens(heading) + 2; maxTokens < 0 {
				return false
			}
			listed[at].Headings = append(listed[at].Headings, heading)
		}
		return true
	}
	for _, at := range x.relevant(topic) {
		heading := at.heading()
		if byPage && at.pieces[0].Page > 0 {
			heading = ""
		}
		if !add(at.reading, heading) {
			return listed
		}
	}
	// The next best documents have no hit of their own, and may be the right ones all the same.
	likely := x.find(topic, topic)[0].readings
	for _, r := range likely[:min(len(likely), leastDocuments)] {
		if !add(r, "") {
			return listed
		}
	}
	// The topic may be in other words, or another language, than the documents.
	if listed == nil {
		for at := range x.documents {
			r := x.reading(at)
			for i := range r.passages {
				if !add(r, r.passages[i].heading()) {
					return listed
				}
			}
		}
	}
	return listed
}
