package compile

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/wiki/blocks"
	"compendium/ledger"
)

// repeated returns the passage that already says what a block says: the one that the model
// named, or else one with the same words. The result has no text if there is none.
func repeated(b blocks.Block, named string, passages []blocks.Block, byWords map[string]blocks.Block) blocks.Block {
	const leastBytes = 20 // less, such as "Example:", only leads up to something
	if passage := blocks.Find(passages, named); passage.Text != "" && mayRepeat(b, passage) {
		return passage
	}
	if words := b.Words(); b.States() && len(b.Notes) == 0 && len(words) >= leastBytes && !strings.HasSuffix(words, ":") {
		if passage := byWords[words]; b.Kind != blocks.Code || passage.Text == b.Text {
			return passage
		}
	}
	return blocks.Block{}
}

func mayRepeat(b, passage blocks.Block) bool {
	return b.States() && b.Kind != blocks.Code && len(ledger.MissingFigures(b.Plain(), []string{passage.Plain()})) == 0
}

// restoreRepeats gives sources their own words back on a page, where they had left it
// to a passage that the body had before, and that is now gone or deprecated.
func (f *folding) restoreRepeats(name, before, body string) string {
	if !strings.Contains(body, blocks.RepeatPrefix) {
		return body
	}
	restored := map[string]string{}
	for {
		all := blocks.Split(body)
		current := f.sources.inForce(body, all)
		at := slices.IndexFunc(all, func(b blocks.Block) bool {
			passage, _, ok := b.Repeats()
			among := all
			if ok && slices.ContainsFunc(current, func(c blocks.Block) bool { return c.Start == b.Start }) {
				among = current
			}
			return ok && blocks.Find(among, passage).Text == "" && blocks.Find(blocks.Split(before), passage).Text != ""
		})
		if at < 0 {
			return body
		}
		passage, own, _ := all[at].Repeats()
		content := blocks.Repeat(restored[passage], own)
		if restored[passage] == "" || blocks.Find(current, restored[passage]).Text == "" {
			block := blocks.Block{Text: cmp.Or(f.ownWords(name, all, all[at], own), blocks.Find(blocks.Split(before), passage).Text)}
			restored[passage] = blocks.Split(block.Text)[0].Print()
			content = blocks.Repeat(restored[passage], own) + "\n\n" + block.Text
		}
		body = body[:all[at].Start] + content + body[all[at].End():]
	}
}

// ownWords returns the block with this print of the source whose part holds a comment.
func (f *folding) ownWords(name string, page []blocks.Block, comment blocks.Block, id string) string {
	for _, part := range blocks.Parts(page) {
		if rec := f.sources.ids[part.Source]; rec != nil && part.Holds(comment) {
			l := &layout{doc: f.documents(rec.raws)[0], source: rec}
			l.doc.Origin = f.sources.read(rec).origin
			return blocks.Find(l.doc.split(), id).Relink(func(link markdown.Link) string { return f.resolve(l, &topic{path: name}, link) })
		}
	}
	return ""
}
