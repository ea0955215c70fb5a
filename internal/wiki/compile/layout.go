package compile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// layout says where each block of a document goes.
type layout struct {
	doc    *Document
	source *record
	topics []*topic
	// unplaced has the blocks that got no topic. Its page is the source's own.
	unplaced *topic
	// leftOut gives the reason for each block that goes nowhere.
	leftOut map[int]string
	// contradicts gives, by block, the passages that it contradicts.
	contradicts map[int][]contracts.BlockMatch
	// repeats gives, by block, the passage of its page that says the same.
	repeats map[int]string
	// byModel reports that a model chose the pages, for this version or an earlier one.
	byModel bool
	// asked reports that a model was asked about this version.
	asked bool
	// pages are those that had the source's text before, and earlier are the originals that they had it from.
	pages   []*okf.Page
	earlier func() []*Document
	// versions are all the originals that the source has had.
	versions func() []*Document
	// corrections are the blocks that the document has dropped since the earlier originals.
	corrections func() []correction
	// corrected reports that the document differs from its earlier originals.
	corrected bool
	// formerTitle is the document's title before this correction, if that changed it.
	formerTitle string
	// gave holds the hashes of the blocks that the source gave each page, for the source's own page to record.
	gave map[string][]string
	// flagged counts the contradictions that stand on its pages.
	flagged int
	// anchors says where each of the document's fragments now leads.
	anchors map[string]string
}

// topic is a page's share of a document.
type topic struct {
	path, title string
	// heading is the one that opens the page. A block that repeats it is not copied again.
	heading string
	tags    []string
	blocks  []int
	related []string
	// description, if set, is the whole document's.
	description string

	// taken holds the headings that other sources have on the page, in lower case.
	taken map[string]bool

	parent, next *topic
	children     []*topic
	// page is the whole file, if the topic has no page yet.
	page []byte
}

// headingOf returns a heading's words, and the id that a "{#id}" after them gives it.
func headingOf(b blocks.Block) (words, id string) {
	if before, after, ok := strings.Cut(b.Title, "{#"); ok && strings.HasSuffix(after, "}") {
		return text.Squeeze(before), strings.TrimSuffix(after, "}")
	}
	return text.Squeeze(b.Title), ""
}

// qualifier is what follows a heading that another source has on the page too, so that a reader can tell them apart.
func (t *topic) qualifier(heading blocks.Block, source string) string {
	if !t.taken[strings.ToLower(heading.Title)] {
		return ""
	}
	return qualified("", source)
}

func (l *layout) opensWithHeading(t *topic) bool {
	if len(t.blocks) == 0 {
		return false
	}
	first := l.doc.split()[t.blocks[0]]
	words, _ := headingOf(first)
	return first.Kind == blocks.Heading && words == t.heading && !strings.Contains(first.Text, "\n\n")
}

// complete puts each block that is on no page on the source's own, or gives it a reason to be left out, and works
// out where the document's own links lead.
func (l *layout) complete() {
	all := l.doc.split()
	if l.leftOut == nil {
		l.leftOut = map[int]string{}
	}
	placed, footnotes := make([]bool, len(all)), map[string]int{}
	for _, t := range l.topics {
		t.blocks = slices.DeleteFunc(t.blocks, func(i int) bool { return !all[i].IsContent() })
		for _, i := range t.blocks {
			placed[i] = true
		}
	}
	l.unplaced = &topic{path: l.source.page}
	for i, b := range all {
		switch {
		case b.Kind == blocks.Footnote:
			l.leftOut[i] = "a footnote to text that is left out"
			if _, defined := footnotes[b.Title]; !defined {
				footnotes[b.Title] = i
			}
		case b.Kind == blocks.Marker:
			l.leftOut[i] = "a wiki's own marker"
		case b.Kind == blocks.Definition && !strings.Contains(b.Text, "\n[^"):
			l.leftOut[i] = "a link definition, now written into its links"
		case !placed[i] && l.leftOut[i] == "":
			l.unplaced.blocks = append(l.unplaced.blocks, i)
		}
	}
	l.anchors = map[string]string{}
	for _, t := range append(slices.Clip(l.topics), l.unplaced) {
		l.addFootnotes(t, footnotes)
		l.addAnchors(t)
	}
}

// addFootnotes gives a topic a copy of each footnote that it uses.
func (l *layout) addFootnotes(t *topic, footnotes map[string]int) {
	added := map[int]bool{}
	for n := 0; n < len(t.blocks); n++ { // a footnote may use another
		for _, label := range l.doc.split()[t.blocks[n]].Notes {
			if i, defined := footnotes[label]; defined && !added[i] {
				added[i], t.blocks = true, append(t.blocks, i)
				delete(l.leftOut, i)
			}
		}
	}
}

func (l *layout) addAnchors(t *topic) {
	seen, name := map[string]int{markdown.Anchor(t.heading): 1}, t.path
	for n, i := range t.blocks {
		b := l.doc.split()[i]
		if strings.Contains(b.Text, "id=") || strings.Contains(b.Text, "name=") {
			for _, id := range markdown.Scan([]byte(b.Text)).IDs {
				if l.anchors[strings.ToLower(id)] = wikistore.PageTarget(name); n > 0 || !l.opensWithHeading(t) {
					l.anchors[strings.ToLower(id)] += "#" + okf.EscapePath(id)
				}
			}
		}
		if b.Kind != blocks.Heading {
			continue
		}
		target, anchor := wikistore.PageTarget(name), markdown.Anchor(b.Title+t.qualifier(b, l.source.name()))
		if anchor != "" && (n > 0 || !l.opensWithHeading(t)) {
			if target += "#" + anchor; seen[anchor] > 0 && t.heading != "" {
				target += "-" + strconv.Itoa(seen[anchor])
			}
			seen[anchor]++
		}
		_, id := headingOf(b)
		l.anchors[b.Anchor] = target
		for _, alias := range []string{strings.ToLower(id), text.Slug(b.Title)} {
			if l.anchors[alias] == "" && alias != "" {
				l.anchors[alias] = target
			}
		}
	}
}

// follow lays a document out as the model's edits say. The first edit to name a
// block decides, except that a repeat goes on the page of its passage, and a contradiction on that of each.
func (l *layout) follow(edits []contracts.WikiEdits, allowed func(path string) bool) {
	all, byPath := l.doc.split(), map[string]*topic{}
	homes := make([][]*topic, len(all))
	l.leftOut, l.contradicts, l.repeats = map[int]string{}, map[int][]contracts.BlockMatch{}, map[int]string{}
	topicAt := func(path string) *topic {
		if byPath[path] == nil {
			byPath[path] = &topic{path: path}
		}
		return byPath[path]
	}
	for _, edit := range edits {
		for _, page := range edit.Pages {
			if !allowed(page.Path) {
				continue
			}
			t := topicAt(page.Path)
			if t.related = append(t.related, page.Related...); t.title == "" {
				t.title = blocks.Shorten(text.Squeeze(page.Title), mostTitleBytes)
				for _, tag := range page.Tags {
					t.tags = append(t.tags, text.Slug(blocks.Shorten(tag, 40)))
				}
			}
			for i := range numbered(len(all), page.Spans...) {
				if homes[i] == nil && l.leftOut[i] == "" {
					homes[i] = []*topic{t}
				}
			}
		}
		for _, omission := range edit.LeftOut {
			for i := range numbered(len(all), omission.Span) {
				if homes[i] == nil && l.leftOut[i] == "" {
					l.leftOut[i] = omission.Reason
				}
			}
		}
		for n, c := range slices.Concat(edit.Contradictions, edit.Repeats) {
			i, isRepeat := c.Block-1, n >= len(edit.Contradictions)
			if !allowed(c.Page) || i < 0 || i >= len(all) || l.repeats[i] != "" || isRepeat && l.contradicts[i] != nil {
				continue
			}
			if delete(l.leftOut, i); l.contradicts[i] == nil {
				homes[i] = nil
			}
			if !slices.Contains(homes[i], topicAt(c.Page)) {
				homes[i] = append(homes[i], topicAt(c.Page))
			}
			if isRepeat {
				l.repeats[i] = c.Passage
			} else {
				l.contradicts[i] = append(l.contradicts[i], c)
			}
		}
	}
	for i, topics := range homes {
		for _, t := range topics {
			if all[i].IsContent() {
				if t.blocks = append(t.blocks, i); len(t.blocks) == 1 {
					l.topics = append(l.topics, t)
				}
			}
		}
	}
	maps.DeleteFunc(l.leftOut, func(i int, _ string) bool { return !all[i].IsContent() })
}
