package activities

import (
	"context"
	"math"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/draft"
	"compendium/internal/evidence/sight"
	"compendium/internal/journal"
	"compendium/ledger"
)

// likelyPictures returns the pages with pictures in some documents that may bear on a case, the likeliest first.
func (g *gathering) likelyPictures(c *draft.Case, urls []string) (likely []contracts.Look) {
	const fewHits = 6
	var content []contracts.Look // which may have no words to be found by
	for _, url := range urls {
		content = append(content, g.own.pagesOf(url).Unseen(url, sight.Page.IsContent, nil)...)
	}
	for _, p := range c.Passages {
		likely = append(likely, contracts.Look{URL: p.Source.URL, Page: ledger.PageNumber(p.Page, p.Place)})
	}
	if content != nil {
		likely = slices.Insert(likely, c.Cited, g.own.bestPictures(c.Alone(), fewHits, sight.Page.IsContent)...)
	}
	return slices.DeleteFunc(append(likely, content...), func(l contracts.Look) bool {
		return !slices.Contains(urls, l.URL) || !g.own.pagesOf(l.URL)[l.Page].HasPicture()
	})
}

// addPictures gives a case the first few of some pages as pictures, and notes the others as unseen.
func (g *gathering) addPictures(ctx context.Context, c *draft.Case, pages []contracts.Look) error {
	left := 3
	c.Unseen = nil
	for i, look := range pages {
		if slices.Contains(pages[:i], look) {
			continue
		}
		if g.drawn[look] == nil && left > 0 && look.Page > 0 {
			g.drawn[look] = new(journal.Shown)
			if _, err := g.look(ctx, []contracts.Look{look}, math.MaxInt, new(contracts.Retrieved), g.drawn[look]); err != nil {
				return err
			}
		}
		if drawn := g.drawn[look]; left == 0 || drawn == nil || drawn.Looked == nil {
			c.Unseen = append(c.Unseen, look)
		} else if picture, err := g.own.pagesOf(look.URL).Cite(drawn.Looked, look, ""); err == nil {
			left--
			g.add(c, g.opened[look.URL], picture)
		}
	}
	return nil
}
