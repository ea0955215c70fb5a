package compile

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// copied is a topic's share of a document, as it goes on its page.
type copied struct {
	texts []string
	// of gives the text that each block of a corrected document became.
	of        map[int]string
	conflicts []Conflict
}

func (c copied) String() string { return strings.Join(c.texts, "\n\n") }

// copyBlocks returns a topic's blocks for its page, which is nil if it is new. Only headings, the targets of links and
// clashing footnote labels differ from the document. A block that repeats a passage of the page becomes a hidden pointer to it.
func (f *folding) copyBlocks(l *layout, t *topic, page *revision) copied {
	all, own := l.doc.split(), t.blocks
	if l.opensWithHeading(t) {
		own = own[1:]
	}
	top, below := 6, 2
	if t == l.unplaced || l.byModel { // there is a heading above them
		below++
	}
	for _, i := range own {
		if all[i].Kind == blocks.Heading {
			top = min(top, all[i].Level)
		}
	}
	var others, current []blocks.Block
	if page != nil && l.byModel {
		others = passagesBesides(page.doc, page.part)
		current = f.sources.inForce(page.doc.Body, others)
	}
	c, said := copied{of: map[int]string{}}, map[string]blocks.Block{}
	for _, passage := range current {
		said[passage.Words()] = passage
	}
	clashes := page != nil && l.byModel && page.hasNoteLabelOf(all, own)
	for _, i := range own {
		block := all[i].Relink(func(link markdown.Link) string { return f.resolve(l, t, link) })
		if clashes {
			block = withOwnNotes(all[i], block, l.source)
		}
		if all[i].Kind == blocks.Heading {
			block = blocks.AtLevel(block, all[i].Level-top+below) + t.qualifier(all[i], wikistore.Escaped(l.source.name()))
		}
		pointer := blocks.Repeat(l.repeats[i], all[i].Print())
		if passage := repeated(all[i], l.repeats[i], current, said); passage.Text != "" && len(l.contradicts[i]) == 0 {
			block = blocks.Repeat(passage.Print(), all[i].Print())
		} else if page != nil && strings.Contains(page.doc.Body, pointer) && blocks.Find(blocks.Split(page.doc.Body), l.repeats[i]).Text == "" {
			block = pointer // a person has removed what it repeats
		}
		if c.texts = append(c.texts, block); l.corrected {
			c.of[i] = block
		}
		for _, match := range l.contradicts[i] {
			if passage := blocks.Find(others, match.Passage); passage.Text != "" {
				claim := blocks.Block{Text: block}
				c.conflicts = append(c.conflicts, Conflict{Flag: wikistore.Flag{Source: l.source.id}, Old: sideOf(passage, match.PassageWords), New: sideOf(claim, match.BlockWords)})
			}
		}
	}
	return c
}

// hasNoteLabelOf reports whether the page has, outside this source's part, a footnote under a label that one of these blocks uses.
func (r *revision) hasNoteLabelOf(all []blocks.Block, own []int) bool {
	return (r.part.Found() || !r.hadSource) && slices.ContainsFunc(blocks.Split(r.doc.Body), func(b blocks.Block) bool {
		return b.Kind == blocks.Footnote && !r.part.Holds(b) && slices.ContainsFunc(own, func(i int) bool { return slices.Contains(all[i].Notes, b.Title) })
	})
}

// withOwnNotes adds the source's name to the footnote labels in a copy of b, so that [^1] becomes [^1-handbook].
func withOwnNotes(b blocks.Block, content string, source *record) string {
	labels := b.Notes
	if b.Kind == blocks.Footnote {
		labels = append([]string{b.Title}, labels...)
	}
	for _, label := range labels {
		content = strings.ReplaceAll(content, "[^"+label+"]", "[^"+label+"-"+path.Base(okf.ID(source.page))+"]")
	}
	return content
}

// sideOf gives a block a model's quote of it, or the sentence around one that is too short to stand alone.
// A quote that the block lacks, or has in several sentences, is dropped.
func sideOf(b blocks.Block, words string) Side {
	words = blocks.Block{Text: words}.Plain()
	if having := slices.DeleteFunc(b.Sentences(), func(s blocks.Block) bool { return !s.Says(words) }); len(having) > 1 || !b.Says(words) {
		words = ""
	} else if len(having) == 1 && len(blocks.Terms(words)) < leastClaimWords {
		words = having[0].Plain()
	}
	return Side{b, text.Squeeze(words)}
}

// resolve returns where a document's link leads in the wiki, or "" for nowhere.
func (f *folding) resolve(l *layout, t *topic, link markdown.Link) string {
	kind := okf.MarkdownLink
	if link.Form == markdown.Wiki {
		kind = okf.WikiLink
	}
	inWiki := f.Base.Resolve(t.path, okf.Link{Target: link.Target, Kind: kind})
	if inWiki.Reach == okf.External {
		return link.Target
	}
	name, fragment, _ := strings.Cut(link.Target, "#")
	name, _, _ = strings.Cut(name, "?")
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	origin := path.Join(path.Dir(l.doc.Origin), name)
	to := cmp.Or(f.layouts[origin], f.layouts[origin+".md"])
	switch {
	case link.Image:
		return ""
	case name == "":
		to = l
	case kind == okf.WikiLink && to == nil:
		to = f.named[text.Slug(path.Base(okf.ID(name)))]
	}
	target := ""
	if to != nil {
		if target = cmp.Or(to.anchors[strings.ToLower(inWiki.Fragment)], to.anchors[text.Slug(fragment)]); fragment == "" || target == "" && to != l {
			target = wikistore.PageTarget(to.entrance())
		}
	} else if rec := cmp.Or(f.sources.from(origin), f.sources.from(origin+".md")); rec != nil {
		target = f.placeOf(rec, cmp.Or(inWiki.Fragment, fragment))
	} else if inWiki.Page != nil && inWiki.Page.IsConcept() && (kind == okf.WikiLink || strings.HasPrefix(name, "/")) {
		target = wikistore.PageTarget(inWiki.Path)
	} else if kind != okf.WikiLink && !strings.HasPrefix(name, "/") && strings.HasPrefix(origin, "../") {
		// A file of the project, such as its code, is linked to where it is.
		if _, err := os.Stat(filepath.Join(f.root, origin)); err == nil {
			target = okf.EscapePath(strings.Repeat("../", strings.Count(t.path, "/")) + origin)
			if fragment != "" {
				target += "#" + fragment
			}
		}
	}
	if target == wikistore.PageTarget(t.path) && kind != okf.WikiLink {
		return ""
	}
	return target
}

// placeOf returns where a link to a document of an earlier compile leads. It gives
// what that document's own layout would, so that a link does not change from one compile to the next.
func (f *folding) placeOf(rec *record, fragment string) string {
	pages := f.sources.pagesOf(rec)
	for _, page := range pages {
		for i, h := range page.Headings {
			switch {
			case fragment == "" || h.Anchor != strings.ToLower(fragment) && text.Slug(h.Text) != text.Slug(fragment):
			case i == 0 && h.Level == 1:
				return wikistore.PageTarget(page.Path)
			default:
				return wikistore.PageTarget(page.Path) + "#" + h.Anchor
			}
		}
	}
	if len(pages) == 1 || len(pages) > 1 && !f.sources.read(rec).byModel {
		return wikistore.PageTarget(pages[0].Path)
	}
	return wikistore.PageTarget(rec.page)
}

// entrance is the page to send a reader of the whole document to.
func (l *layout) entrance() string {
	if len(l.topics) == 1 || len(l.topics) > 0 && len(l.topics[0].children) > 0 {
		return l.topics[0].path
	}
	return l.source.page
}
