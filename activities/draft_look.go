package activities

import (
	"context"
	"math"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/draft"
	"compendium/internal/evidence/sight"
	"compendium/internal/journal"
)

// addPictures gives a case the likeliest pages with pictures in some documents, and notes the others as unseen.
func (g *gathering) addPictures(ctx context.Context, c *draft.Case, urls []string) error {
	const fewHits, mostShown = 6, 3
	var likely, all []contracts.Look
	for _, url := range urls {
		all = append(all, g.own.pagesOf(url).Unseen(url, sight.Page.HasPicture, nil)...)
	}
	if len(all) == 0 {
		return nil
	}
	for _, p := range c.Passages {
		likely = append(likely, contracts.Look{URL: p.Source.URL, Page: sight.Number(p.Page, p.Place)})
	}
	likely = slices.Insert(likely, c.Cited, g.own.bestPictures(c.Alone(), fewHits, sight.Page.HasPicture)...)
	// A page that is only a picture has no words to be found by.
	likely = append(likely, slices.DeleteFunc(slices.Clone(all), func(l contracts.Look) bool { return !g.own.pagesOf(l.URL)[l.Page].IsContent() })...)
	shown := 0
	c.Unseen = nil
	for i, look := range likely {
		if !slices.Contains(all, look) || slices.Contains(likely[:i], look) {
			continue
		}
		if _, isTried := g.drawn[look]; !isTried && shown < mostShown && look.Page > 0 {
			var drawn journal.Shown
			if _, err := g.look(ctx, []contracts.Look{look}, math.MaxInt, new(contracts.Retrieved), &drawn); err != nil {
				return err
			}
			g.drawn[look] = drawn.Looked
		}
		picture, err := g.own.pagesOf(look.URL).Cite(g.drawn[look], look, "")
		if err != nil || shown == mostShown {
			c.Unseen = append(c.Unseen, look)
			continue
		}
		shown++
		g.add(c, g.opened[look.URL], picture)
	}
	return nil
}
