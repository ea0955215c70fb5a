package extractive

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// framingTokens are the field names and punctuation around an excerpt in a prompt.
const framingTokens = 12

// Excerpt is a stretch of one document, cut from its text. Rows of a table come after its header.
type Excerpt struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Heading is the headings above it from the outermost, such as "Rejected ideas > Locks".
	Heading string `json:"heading,omitempty"`
	// Caption has the scale and period of the rows in Text, if they stand elsewhere.
	Caption string `json:"caption,omitempty"`
	Text    string `json:"text"`
	Page    int    `json:"page,omitempty"`
}

func (at located) excerpt() Excerpt {
	e := Excerpt{URL: at.URL, Title: at.Title, Heading: at.trail(), Text: at.text, Page: at.pieces[0].Page}
	if row := slices.IndexFunc(at.pieces, func(p piece) bool { return p.Kind == text.Row }); row >= 0 {
		if caption := at.evidence.CaptionAt(at.pieces[row].Start); !strings.Contains(e.Text, caption) {
			e.Caption = caption
		}
	}
	return e
}

func (e Excerpt) tokens() int {
	return framingTokens + text.EstimateTokens(e.URL+e.Heading+e.Caption+e.Text)
}

// budget is the tokens that are left for excerpts. A document's title is sent once.
type budget struct {
	tokens int
	urls   []string
}

// take pays for an excerpt, if it fits.
func (b *budget) take(e Excerpt) bool {
	cost, isNew := e.tokens(), !slices.Contains(b.urls, e.URL)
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

// Search returns what a researcher is shown, best first, within maxTokens. Each query
// is ranked by itself, with the topic as context, and they take turns at the budget.
// Weak matches are left out. So are excerpts for which sent is true, and their repeats in the same document; sent may be nil.
func (x *Index) Search(topic string, queries []string, maxTokens int, sent func(Excerpt) bool) (chosen []Excerpt) {
	if len(queries) == 0 {
		queries = []string{topic}
	}
	var lists [][]Excerpt
	taken, looked := map[string]bool{}, map[*reading]bool{}
	for i, query := range queries {
		if slices.Contains(queries[:i], query) {
			continue
		}
		for _, part := range x.find(query, topic) {
			var list []Excerpt
			for _, at := range part.varied() {
				// Standing near a match, or sharing its other words, is not worth a reader's tokens.
				if part.Query.Share(at.words.Terms(at.Title+"\n"+at.trail()+"\n"+at.text)) > 0 {
					list = append(list, at.excerpt())
				}
			}
			lists = append(lists, list)
			for _, r := range part.readings {
				for p := 0; sent != nil && !looked[r] && p < len(r.passages); p++ {
					if e := (located{r, &r.passages[p]}).excerpt(); sent(e) {
						taken[e.repeatKey()] = true
					}
				}
				looked[r] = true
			}
		}
	}
	room := budget{tokens: maxTokens}
	for len(lists) > 0 {
		for i, list := range lists {
			for lists[i] = nil; len(list) > 0; list = list[1:] {
				if e := list[0]; !taken[e.repeatKey()] && room.take(e) {
					chosen, taken[e.repeatKey()], lists[i] = append(chosen, e), true, list[1:]
					break
				}
			}
		}
		lists = slices.DeleteFunc(lists, func(list []Excerpt) bool { return len(list) == 0 })
	}
	return chosen
}

// copyKey is the same for copies of a text. Two that differ in one word may
// disagree, so they are not copies.
func copyKey(s string) string { return strings.ToLower(text.OneLine(s)) }

// repeatKey is the same for a document's repeats of a text. That a second document says it too is news.
func (e Excerpt) repeatKey() string { return e.URL + "\n" + copyKey(e.Text) }

// IsAllSent reports whether sent is true of every passage of a document.
func (x *Index) IsAllSent(url string, sent func(Excerpt) bool) bool {
	r := x.reading(x.byIdentity[ledger.Identity(url)])
	return !slices.ContainsFunc(r.passages, func(p passage) bool { return !sent(located{r, &p}.excerpt()) })
}

// Read returns in order the part of a document under a heading, with its subsections, or
// the document from its start if heading is empty. It skips what was sent, and stops at maxTokens.
func (x *Index) Read(url, heading string, maxTokens int, sent func(Excerpt) bool) (excerpts []Excerpt) {
	at, ok := x.byIdentity[ledger.Identity(url)]
	if !ok {
		return nil
	}
	r := x.reading(at)
	isUnder := r.under(heading)
	room := budget{tokens: maxTokens}
	for i := range r.passages {
		e := located{r, &r.passages[i]}.excerpt()
		if !isUnder(&r.passages[i]) || sent != nil && sent(e) {
			continue
		}
		if !room.take(e) {
			break
		}
		excerpts = append(excerpts, e)
	}
	return excerpts
}

// under returns a test for the passages below a heading, or below a trail of them.
func (r *reading) under(typed string) func(*passage) bool {
	isBelow := func(p *passage) bool { return strings.HasPrefix(p.trail()+trailMark, typed+trailMark) }
	if strings.Contains(typed, trailMark) && slices.ContainsFunc(r.passages, func(p passage) bool { return isBelow(&p) }) {
		return isBelow
	}
	steps := strings.Split(typed, trailMark)
	wanted, ok := r.nearestHeading(steps[len(steps)-1])
	return func(p *passage) bool { return ok && (wanted == "" || slices.Contains(p.headings, wanted)) }
}

// nearestHeading returns the heading that shares most of its words with typed, or "" for the whole document.
func (r *reading) nearestHeading(typed string) (nearest string, ok bool) {
	wanted := termsOf(typed)
	// Two fifths is enough for "Rationale" to find "Rationale and design goals".
	best := 0.39
	if len(wanted) == 0 {
		return "", true
	} else if slices.Equal(wanted, termsOf(r.Title)) {
		best, ok = 0.99, true
	}
	var headings []string
	for _, p := range r.passages {
		for _, heading := range p.headings {
			if heading == typed {
				return heading, true
			}
			if !slices.Contains(headings, heading) {
				headings = append(headings, heading)
			}
		}
	}
	for _, heading := range headings {
		terms := termsOf(heading)
		if likeness := 2 * float64(countShared(wanted, terms)) / float64(len(wanted)+len(terms)); likeness > best {
			nearest, best, ok = heading, likeness, true
		}
	}
	if near := text.Near(typed, headings); !ok && len(near) > 0 {
		return near[0], true
	}
	return nearest, ok
}

// termsOf returns the distinct keywords of s, sorted.
func termsOf(s string) []string {
	return slices.Compact(slices.Sorted(slices.Values(text.Keywords(s))))
}

// countShared counts the terms of a that b, which is sorted, has too.
func countShared(a, b []string) (count int) {
	for _, term := range a {
		if _, ok := slices.BinarySearch(b, term); ok {
			count++
		}
	}
	return count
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
func (x *Index) Listing(topic string, maxTokens int) []Listed {
	naming := 0
	for i := range x.documents {
		if naming += namingTokens(&x.documents[i].Document); naming > maxTokens*3/4 {
			return x.listRelevant(topic, maxTokens, namingTokens)
		}
	}
	listed := x.listRelevant(topic, maxTokens-naming, func(*source.Document) int { return 0 })
	for _, d := range x.documents {
		if !slices.ContainsFunc(listed, func(l Listed) bool { return l.URL == d.URL }) {
			listed = append(listed, Listed{d.URL, d.Title, d.PublishedAt, d.Status, nil})
		}
	}
	return listed
}

func (x *Index) listRelevant(topic string, maxTokens int, cost func(*source.Document) int) (listed []Listed) {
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
		if !add(at.reading, at.heading()) {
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
