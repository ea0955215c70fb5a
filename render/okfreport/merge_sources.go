package okfreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/render/internal/seal"
)

// citedByHand returns the ids of the sources whose pages people edited, and of
// those that their own text cites, by a link or by a footnote.
func (b *Bundle) citedByHand(files Files) map[string]bool {
	ids, cited := map[string]string{}, map[string]bool{}
	for id, name := range b.sources {
		ids[name], cited[id] = id, b.isHandWork(name)
	}
	for name, data := range files {
		if p, read := b.pages[name]; read && !b.isHandWork(name) {
			data = []byte(p.notes)
		} else if !isConcept(name) {
			continue
		}
		for _, link := range localLinks(name, data) {
			cited[ids[link.target]] = true
		}
		for _, note := range markdown.Scan(seal.Normal(data)).Footnotes {
			cited[ids[sourcePage(note.Label)]] = true
		}
	}
	return cited
}

// separateVersions gives another id to each source of c that has a new text
// while a person's work rests on the old one.
func (b *Bundle) separateVersions(c *contracts.Compendium, pinned map[string]bool) {
	known, renamed := b.Compendium.Sources, map[string]string{}
	for i := range c.Sources {
		now := &c.Sources[i]
		if !pinned[now.ID] {
			continue
		}
		at := slices.IndexFunc(known, func(s contracts.Source) bool { return s.ID == now.ID })
		if at < 0 || known[at].TextHash == "" || known[at].TextHash == now.TextHash {
			continue
		}
		id := freeSourceID(slices.Concat(known, c.Sources))
		// An earlier update may have separated this version already.
		if same := slices.IndexFunc(known, func(s contracts.Source) bool { return s.URL == now.URL && s.TextHash == now.TextHash }); same >= 0 {
			id = known[same].ID
		}
		renamed[now.ID], now.ID = id, id
	}
	listed := map[string]bool{}
	c.Sources = slices.DeleteFunc(c.Sources, func(s contracts.Source) (repeated bool) {
		repeated, listed[s.ID] = listed[s.ID], true
		return repeated
	})
	for _, section := range c.Sections {
		// Each f is a copy, but its lists are those of c, so c is changed.
		for _, f := range slices.Concat(section.Findings, section.Unconfirmed) {
			for i, id := range f.Citations {
				f.Citations[i] = cmp.Or(renamed[id], id)
			}
			for i, q := range f.Quotes {
				f.Quotes[i].SourceID = cmp.Or(renamed[q.SourceID], q.SourceID)
			}
		}
	}
}

func freeSourceID(taken []contracts.Source) string {
	last := 0
	for _, s := range taken {
		if n, err := strconv.Atoi(strings.TrimPrefix(s.ID, "C")); err == nil {
			last = max(last, n)
		}
	}
	return fmt.Sprintf("C%02d", last+1)
}
