package compile

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"compendium/internal/blocks"
	"compendium/internal/markdown"
	"compendium/internal/text"
	"compendium/internal/wikistore"
	"compendium/okf"
)

func (f *folding) copyText(l *layout, t *topic) string {
	copied, _ := f.copyBlocks(l, t, "")
	return strings.Join(copied, "\n\n")
}

// copyBlocks returns a topic's blocks as they go on a page that has this body.
// Only heading levels and the targets of links differ from the document. A block
// that contradicts the page is followed by a notice.
func (f *folding) copyBlocks(l *layout, t *topic, body string) (copied []string, flags []wikistore.Flag) {
	all, own := l.doc.split(), t.blocks
	if l.opensWithHeading(t) {
		own = own[1:]
	}
	top, below := 6, 2
	if t == l.unplaced {
		below++
	}
	for _, i := range own {
		if all[i].Kind == blocks.Heading {
			top = min(top, all[i].Level)
		}
	}
	for _, i := range own {
		block := all[i].Relink(func(link markdown.Link) string { return f.resolve(l, t, link) })
		if all[i].Kind == blocks.Heading {
			block = blocks.AtLevel(block, all[i].Level-top+below)
		}
		copied = append(copied, block)
		if l.contradicts[i] == "" {
			continue
		}
		passages := PassagesOf(body, l.source.id)
		if at := slices.IndexFunc(passages, func(b blocks.Block) bool { return b.Print() == l.contradicts[i] }); at >= 0 {
			notice := flagLabel + "the text above disagrees with " + quoted(passages[at].Plain())
			copied = append(copied, notice)
			flags = append(flags, wikistore.Flag{Source: l.source.id, Passage: l.contradicts[i], Notice: blocks.Block{Text: notice}.Print()})
		}
	}
	return copied, flags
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
	} else if rec := f.sources.from(origin); rec != nil {
		target = wikistore.PageTarget(rec.page)
	} else if inWiki.Page != nil && inWiki.Page.IsConcept() && (kind == okf.WikiLink || strings.HasPrefix(name, "/")) {
		target = wikistore.PageTarget(inWiki.Path)
	}
	if target == wikistore.PageTarget(t.path) && kind != okf.WikiLink {
		return ""
	}
	return target
}

// entrance is the page to send a reader of the whole document to.
func (l *layout) entrance() string {
	if len(l.topics) == 1 || len(l.topics) > 0 && len(l.topics[0].children) > 0 {
		return l.topics[0].path
	}
	return l.source.page
}
