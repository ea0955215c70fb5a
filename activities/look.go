package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/collection/page"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/sight"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/paid"
	"compendium/internal/run/supply"
	"compendium/ledger"
	"compendium/library"
)

// pageTokens is the most that the picture of a page takes. Services take no more than mostImages in a call, of mostImageBytes in all.
const pageTokens, mostImages, mostImageBytes = 3_000, 20, 20 << 20

// canShow reports whether the run's model can be shown the pages of one of the user's documents.
func (s *stage) canShow(entry source.Entry) bool {
	return s.run.Sees() && !s.traits().Silent && s.run.Request.Bundle == nil && entry.Path != "" && page.CanShow(entry.URL)
}

// sighted lets an agent ask for pages, if some can be shown. It is for those that cannot search.
func (s *stage) sighted(agent contracts.Agent) contracts.Agent {
	if c, err := s.documents(); err == nil && slices.ContainsFunc(c.Entries(), s.canShow) {
		return agent.WithLooks()
	}
	return agent
}

// pagesOf returns none for what is no document, or cannot be read.
func (c *collection) pagesOf(url string) sight.Pages {
	if c.Entry(url) == nil {
		return nil
	}
	return c.pages.Get(url, c.Entry(url).Bytes, func() sight.Pages {
		document, _ := c.Document(url)
		return sight.Of(document)
	})
}

// bestPictures returns the pages with pictures among the best few for a query.
func (c *collection) bestPictures(query string, few int, isOfKind func(sight.Page) bool) (pages []contracts.Look) {
	hits, _ := c.Hits(query, few, false)
	for _, hit := range hits {
		if n := ledger.PageNumber(hit.Page, hit.Heading); n > 0 && isOfKind(c.pagesOf(hit.URL)[n]) {
			pages = append(pages, contracts.Look{URL: hit.URL, Page: n})
		}
	}
	return pages
}

// viewing is the pages that one task shows as pictures, within so many tokens.
type viewing struct {
	*stage
	found         *contracts.Retrieved
	shown         *journal.Shown
	tokens, bytes int
}

// look draws pages of the user's documents, adds them to a task, and returns the tokens that are left. Its notes say why any is missing.
func (s *stage) look(ctx context.Context, looks []contracts.Look, tokens int, found *contracts.Retrieved, shown *journal.Shown) (int, error) {
	c, err := s.documents()
	if err != nil {
		return 0, err
	}
	var entries []*source.Entry
	asked := map[*source.Entry][]int{}
	for _, look := range looks {
		entry, err := c.Resolve(look.URL)
		if err != nil {
			found.Notes = append(found.Notes, err.Error())
		} else if asked[entry] = append(asked[entry], look.Page); len(asked[entry]) == 1 {
			entries = append(entries, entry)
		}
	}
	v := viewing{stage: s, found: found, shown: shown, tokens: tokens, bytes: mostImageBytes}
	for _, entry := range entries {
		if err := cmp.Or(s.keepShown(entry.URL), v.show(ctx, *entry, asked[entry], c.pagesOf(entry.URL)), ctx.Err()); err != nil {
			return 0, err
		}
	}
	return v.tokens, nil
}

// show adds pages of one document. Page 0 stands for all of them.
func (v *viewing) show(ctx context.Context, entry source.Entry, numbers []int, pages sight.Pages) error {
	note := func(why error) {
		v.found.Notes = append(v.found.Notes, fmt.Sprintf("%s: not shown as a picture: %v", entry.URL, why))
	}
	file, hash, err := v.openPages(ctx, entry)
	if err != nil {
		note(err)
		return nil
	}
	defer file.Close()
	isAll := slices.Contains(numbers, 0)
	for n := 1; isAll && n <= file.Count(); n++ {
		numbers = append(numbers, n)
	}
	for _, n := range numbers {
		look := contracts.Look{URL: entry.URL, Page: n}
		if n == 0 || sight.Has(v.shown.Looked, look) {
			continue
		}
		png, err := file.PNG(n, page.Box{})
		if err != nil {
			note(err)
			isAll = false
			continue
		}
		if len(v.found.Pages) == contracts.MostLooks || model.Image(png).Tokens() > v.tokens || len(png) > v.bytes {
			note(fmt.Errorf("there was no room for page %d or those asked for after it", n))
			return nil
		}
		drawing := contracts.Drawing{Hash: disk.Digest(png), FileHash: hash}
		// Only a page that comes to be cited outlives the run's own copies.
		if err := journal.WriteInside(supply.Sources(v.journal.Base).Path(drawing.Hash+".png"), png); err != nil {
			return err
		}
		v.tokens, v.bytes, v.shown.Looked = v.tokens-model.Image(png).Tokens(), v.bytes-len(png), append(v.shown.Looked, contracts.Looked{Look: look, Drawing: drawing})
		v.found.Pages = append(v.found.Pages, contracts.ShownPage{Look: look, Image: len(v.found.Pages) + 1, Pictures: pages[n].Cuts()})
	}
	if isAll {
		v.shown.Looked = append(v.shown.Looked, contracts.Looked{Look: contracts.Look{URL: entry.URL}})
	}
	return nil
}

// openPages opens a document's file, and returns its hash, if it still has the text that the run works from.
func (s *stage) openPages(ctx context.Context, entry source.Entry) (*page.File, string, error) {
	if !s.canShow(entry) {
		return nil, "", errors.New("its pages cannot be shown in this run")
	}
	data, err := source.ReadUnchanged(ctx, entry.Path, entry.URL, entry.TextHash)
	if err != nil {
		return nil, "", errors.New("its file has changed or cannot be read") // the error would tell a model where the file is
	}
	file, err := page.Open(ctx, entry.URL, data)
	return file, disk.Digest(data), err
}

// image returns a part of a page that this run has drawn, or the report that it refreshes.
func (s *stage) image(picture contracts.Picture) (model.Image, error) {
	base := s.journal.Base
	png, err := library.ReadPicture(base.Documents(), picture)
	if errors.Is(err, fs.ErrNotExist) {
		png, err = library.ReadPicture(base.Evidence(), picture)
	}
	if refresh := s.run.Request.Refresh; errors.Is(err, fs.ErrNotExist) && refresh != nil {
		return library.ReadPicture(library.EvidenceDir(base.Resolve(refresh.Bundle)), picture)
	}
	return png, err
}

// withPages is [paid.NewInput] with the pages that [stage.look] has noted in shown.
func withPages[Input any](s *stage, input Input, shown journal.Shown) (paid.Input, error) {
	encoded, err := paid.NewInput(input, shown)
	for _, looked := range shown.Looked {
		if looked.Hash != "" {
			image, unread := s.image(contracts.Picture{Drawing: looked.Drawing, Box: contracts.WholePage()})
			encoded.Images, err = append(encoded.Images, image), cmp.Or(err, unread)
		}
	}
	return encoded, err
}

// copyEvidence copies what c cites and one folder has to another.
func copyEvidence(from, to string, c *contracts.Compendium) error {
	missing, err := library.MissingEvidence(c, from, to)
	for name, data := range missing {
		err = cmp.Or(err, journal.WriteInside(filepath.Join(to, name), data))
	}
	return err
}
