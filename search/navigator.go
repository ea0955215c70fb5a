package search

import (
	"context"
	"fmt"
	"slices"
)

// mostOffered is how many pages the model chooses among at a hop.
const mostOffered = 30

// navigator reads pages within a budget. Only visit reads and only call spends,
// and each checks the budget first, so no reply of a model can break it.
type navigator struct {
	AskOptions
	Answer
	ranking
	index    *Index
	question string
	seen     map[string]bool
	evidence []evidence
}

func (n *navigator) note(format string, args ...any) {
	n.Notes = append(n.Notes, fmt.Sprintf(format, args...))
}

// visit reads up to most of the pages, and returns those that it read.
func (n *navigator) visit(pages []match, most, hop int) (read []match) {
	for _, m := range pages {
		if len(read) == most || n.Used.Pages == n.Budget.Pages || hop > n.Budget.Hops {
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

func (n *navigator) linkedFrom(pages []match) ([]match, error) {
	return n.widen(pages, Out, &n.Filter, n.seen, map[string]string{})
}

// followLinks gives each hop half of the pages that are left, and what remains
// to the next best hits.
func (n *navigator) followLinks() error {
	frontier := n.matches
	for hop := 0; len(frontier) > 0; hop++ {
		read := n.visit(frontier, (n.Budget.Pages-n.Used.Pages+1)/2, hop)
		if hop == n.Budget.Hops || n.Used.Pages == n.Budget.Pages {
			break
		}
		var err error
		if frontier, err = n.linkedFrom(read); err != nil {
			return err
		}
	}
	n.visit(n.matches, n.Budget.Pages, 0)
	return nil
}

func (n *navigator) followModel(ctx context.Context) error {
	hits, err := n.startingPoints()
	if err != nil {
		return err
	}
	var linked []match
	for hop := 0; hop <= n.Budget.Hops && n.Used.Pages < n.Budget.Pages; hop++ {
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
		room := (n.Budget.Tokens/2 - n.Used.Tokens) / min(n.Budget.Hops-hop+1, n.Budget.Pages-n.Used.Pages, 3)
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
		for _, page := range bundle.Concepts() {
			if e := s.entryOf(page); n.Filter.admits(e) {
				hubs = append(hubs, match{s, e, float64(len(bundle.Backlinks(page.Path)))})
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
