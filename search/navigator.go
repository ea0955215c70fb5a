package search

import (
	"context"
	"fmt"
	"slices"

	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/okf"
)

// mostOffered is how many pages the model chooses among at a hop.
const mostOffered = 30

// navigator reads pages within a budget. Only visit reads and only send spends,
// and each checks the budget first, so no reply of a model can break it.
type navigator struct {
	AskOptions
	Answer
	ranking
	index    *Index
	question string
	parts    []retrieval.Part
	// mostPages is the part of the budget that may be read so far.
	mostPages int
	seen      map[string]bool
	// pages and candidates hold what was read, each page at the same place in both.
	pages      [][]Citation
	candidates []retrieval.Candidate
}

func (n *navigator) note(format string, args ...any) {
	n.Notes = append(n.Notes, fmt.Sprintf(format, args...))
}

// visit reads up to most of the pages, and returns those that it read.
func (n *navigator) visit(pages []match, most, hop int) (read []match) {
	for _, m := range pages {
		if len(read) == most || n.Used.Pages == n.mostPages || hop > n.Budget.Hops {
			break
		}
		if n.seen[m.id()] {
			continue
		}
		n.seen[m.id()] = true
		page, err := m.shelf.read(m.Path)
		if err != nil {
			n.note("%v", err)
			continue
		}
		n.Used.Pages, n.Used.Hops = n.Used.Pages+1, max(n.Used.Hops, hop)
		n.Read, read = append(n.Read, page.ID), append(read, m)
		share := 0.0
		if len(n.matches) > 0 {
			share = m.score / n.matches[0].score
		}
		n.weigh(page, share)
	}
	return read
}

// weigh adds a page's passages to those that are ranked. Share is the page's score divided by the best page's.
func (n *navigator) weigh(page Page, share float64) {
	citations := citationsIn(page)
	var list []retrieval.Passage
	for _, p := range citations {
		passage := retrieval.Passage{Text: p.Text, Worth: 1}
		if p.Heading != "" && p.Heading != page.Title {
			passage.Headings = []string{p.Heading}
		}
		if isMenu(p.Text) {
			passage.Worth = 0.5
		} else if p.Superseded && page.Status != okf.Deprecated {
			passage.Worth = deprecatedShare
		}
		list = append(list, passage)
	}
	candidate := retrieval.Candidate{Text: n.collection.NewText(page.Title, list), Score: share, Standing: 1}
	if page.Status == okf.Deprecated {
		candidate.Standing = deprecatedShare
	}
	n.pages, n.candidates = append(n.pages, citations), append(n.candidates, candidate)
}

// evidence is a passage of a page that was read.
type evidence struct {
	Citation
	// matches is whether the passage or its page's title has a word of the question.
	matches bool
}

// evidence returns the passages of the pages read so far: the best for each part, then the next best.
func (n *navigator) evidence(parts []retrieval.Part) (all []evidence) {
	var lists [][]retrieval.Hit
	for _, part := range parts {
		lists = append(lists, part.Query.Passages(n.candidates))
	}
	taken := map[[2]int]bool{}
	for _, hit := range retrieval.Interleave(lists) {
		if place := [2]int{hit.Candidate, hit.Passage}; !taken[place] {
			citation := n.pages[hit.Candidate][hit.Passage]
			all, taken[place] = append(all, evidence{citation, hit.Match > 0 || n.query.Share(n.candidates[hit.Candidate].Terms(citation.Title)) > 0}), true
		}
	}
	return all
}

// searchAgain reads the best new pages for each of the model's searches, which become the question's parts.
func (n *navigator) searchAgain(ctx context.Context, searches []string) error {
	const mostSearches, searchBytes = 3, 300
	var lists [][]match
	var parts []retrieval.Part
	for _, words := range searches[:min(len(searches), mostSearches)] {
		if words = text.OneLine(retrieval.Unquote(cut(words, searchBytes))); words == "" {
			continue
		}
		r, _, err := n.index.route(ctx, Query{Text: words, Filter: n.Filter}, Retrieval{Vectors: n.Vectors})
		if err != nil {
			return err
		}
		found := r.matches[:min(len(r.matches), n.Budget.Pages)]
		for i := range slices.Backward(found) {
			found[i].score /= found[0].score
		}
		lists, parts = append(lists, found), append(parts, retrieval.Part{Text: words, Query: r.query, Own: r.query})
		n.SearchedAgain = append(n.SearchedAgain, words)
	}
	if parts != nil {
		n.matches, n.parts, n.mostPages = retrieval.Interleave(lists), parts, n.Budget.Pages
		// The pages that were read before did not answer, so they keep only the score that the new searches give them.
		for i, id := range n.Read {
			n.candidates[i].Score = 0
			if at := slices.IndexFunc(n.matches, func(m match) bool { return m.id() == id }); at >= 0 {
				n.candidates[i].Score = n.matches[at].score
			}
		}
		n.visit(n.matches, n.mostPages, 0)
	}
	return nil
}

func (n *navigator) linkedFrom(pages []match) ([]match, error) {
	return n.widen(pages, Out, &n.Filter, n.seen, map[string]string{})
}

// followLinks gives each hop half of the pages that are left, and what remains
// to the next best hits.
func (n *navigator) followLinks() error {
	frontier := n.matches
	for hop := 0; len(frontier) > 0; hop++ {
		read := n.visit(frontier, (n.mostPages-n.Used.Pages+1)/2, hop)
		if hop == n.Budget.Hops || n.Used.Pages == n.mostPages {
			break
		}
		var err error
		if frontier, err = n.linkedFrom(read); err != nil {
			return err
		}
	}
	n.visit(n.matches, n.mostPages, 0)
	return nil
}

func (n *navigator) followModel(ctx context.Context) error {
	hits, err := n.startingPoints()
	if err != nil {
		return err
	}
	var linked []match
	for hop := 0; hop <= n.Budget.Hops && n.Used.Pages < n.mostPages; hop++ {
		offered := map[string]bool{}
		offer := slices.DeleteFunc(slices.Concat(linked[:min(len(linked), mostOffered/2)], hits), func(m match) bool {
			repeated := offered[m.id()]
			offered[m.id()] = true
			return repeated || n.seen[m.id()]
		})
		if len(offer) == 0 {
			break
		}
		// Half of the tokens are kept for the answer.
		room := (n.Budget.Tokens/2 - n.Used.Tokens) / min(n.Budget.Hops-hop+1, n.mostPages-n.Used.Pages, 3)
		chosen, ok, err := n.choose(ctx, offer[:min(len(offer), mostOffered)], room)
		if err != nil {
			return err
		}
		if !ok && hop == 0 {
			return n.followLinks()
		}
		read := n.visit(chosen, len(chosen), hop)
		if len(read) == 0 {
			break
		}
		if linked, err = n.linkedFrom(read); err != nil {
			return err
		}
	}
	return nil
}

// startingPoints are the hits, topped up with the most linked-to pages for a
// question whose words the bundle does not use. They stand in for the index,
// which may be larger than the whole budget.
func (n *navigator) startingPoints() ([]match, error) {
	if len(n.matches) >= mostOffered {
		return n.matches[:mostOffered], nil
	}
	var hubs []match
	for _, s := range n.index.shelves {
		bundle, err := n.graph(s)
		if err != nil {
			return nil, err
		}
		for _, e := range n.outlines[s]().entries {
			if n.Filter.admits(e) {
				hubs = append(hubs, match{s, e, float64(len(bundle.Backlinks(e.Path)))})
			}
		}
	}
	sortMatches(hubs)
	hubs = hubs[:min(len(hubs), mostOffered)]
	for i := range hubs {
		hubs[i].score = 0
	}
	return slices.Concat(n.matches, hubs), nil
}
