package compile

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Without a model, a document's headings say what its topics are.
const (
	// A section longer than this gives each subsection a page.
	splitBytes = 4_000
	// A subsection shorter than this stays with its parent.
	leastPageBytes = 160
	// Subsections that average less than this are the items of one topic, as in
	// a glossary, and only a long one gets a page.
	itemBytes = 700
	// Text with no headings to split at is cut into pages of about this size.
	mostPageBytes = 24_000
	// A document's pages share a folder, whose index then shows them all. Only a
	// section longer than this gets a folder of its own.
	folderBytes = 100_000
)

// section is blocks start to end, and opens with a heading unless it is the document.
type section struct{ start, end int }

type structurer struct {
	*layout
	*folding
	// size[i] is the length of the blocks before i.
	size []int
	// claimed holds the ids that topics have asked for.
	claimed map[string]bool
}

func (f *folding) byStructure(l *layout) {
	all := l.doc.split()
	s := structurer{layout: l, folding: f, size: make([]int, len(all)+1), claimed: map[string]bool{}}
	for i, b := range all {
		s.size[i+1] = s.size[i] + len(b.Text)
	}
	whole, heading := section{0, len(all)}, l.doc.Title
	root := s.newTopic(nil, path.Join("concepts", l.source.id), heading)
	// A heading over the whole document is its title, whatever its words.
	if len(all) > 0 && all[0].Kind == blocks.Heading && s.subsections(whole)[0].end == len(all) {
		root.blocks, whole.start = []int{0}, 1
	}
	s.fill(root, path.Join("concepts", l.source.id), whole)
	if root.description = l.doc.ownDescription(); root.description == "" && len(l.topics) > 1 {
		root.description = blocks.Describe(all)
	}
	s.assignPages()
	for i := 1; i < len(l.topics); i++ {
		l.topics[i-1].next = l.topics[i]
	}
}

// subsections splits at each heading that no earlier one in body outranks.
func (s *structurer) subsections(body section) []section {
	var found []section
	level := 7
	for i := body.start; i < body.end; i++ {
		if b := s.doc.split()[i]; b.Kind == blocks.Heading && b.Level <= level {
			if level = b.Level; len(found) > 0 {
				found[len(found)-1].end = i
			}
			found = append(found, section{i, body.end})
		}
	}
	return found
}

// fill gives t the blocks of body, less those that deserve pages of their own in folder.
func (s *structurer) fill(t *topic, folder string, body section) {
	own, length, parts := t, 0, 1
	keep := func(start, end int) {
		for i := start; i < end; i++ {
			if length > mostPageBytes || length > mostPageBytes*3/4 && s.doc.split()[i].Kind == blocks.Heading {
				parts, length = parts+1, 0
				own = s.newChild(t, folder, fmt.Sprintf("%s, part %d", t.heading, parts))
			}
			own.blocks, length = append(own.blocks, i), length+s.size[i+1]-s.size[i]
		}
	}
	at := body.start
	if size := s.size[body.end] - s.size[body.start]; size > splitBytes {
		subsections, least := s.subsections(body), leastPageBytes
		if size < len(subsections)*itemBytes {
			least = 3 * itemBytes
		}
		for _, sub := range subsections {
			if s.size[sub.end]-s.size[sub.start] < least {
				continue
			}
			keep(at, sub.start)
			words, _ := headingOf(s.doc.split()[sub.start])
			child, below := s.newChild(t, folder, blocks.Shorten(cmp.Or(words, t.heading), mostTitleBytes)), folder
			if s.size[sub.end]-s.size[sub.start] > folderBytes {
				below = path.Join(folder, text.Slug(blocks.Shorten(child.heading, mostSlugBytes)))
			}
			child.blocks, at = []int{sub.start}, sub.end
			s.fill(child, below, section{sub.start + 1, sub.end})
		}
	}
	keep(at, body.end)
}

// newChild names a page after its heading or, if that is not the first such, its parent's too.
func (s *structurer) newChild(parent *topic, folder, heading string) *topic {
	id := path.Join(folder, text.Slug(blocks.Shorten(heading, mostSlugBytes)))
	if s.claimed[id] {
		id = path.Join(folder, text.Slug(blocks.Shorten(parent.heading, mostSlugBytes/2)+" "+blocks.Shorten(heading, mostSlugBytes)))
	}
	s.claimed[id] = true
	return s.newTopic(parent, id, heading)
}

// newTopic adds a topic with the path that it would like. [structurer.assignPages] may give it another.
func (s *structurer) newTopic(parent *topic, id, heading string) *topic {
	t := &topic{path: id + ".md", heading: heading, parent: parent, tags: []string{s.source.id}}
	if s.topics = append(s.topics, t); parent != nil {
		parent.children = append(parent.children, t)
	}
	return t
}

// assignPages gives each topic the page that it had last time, even if that has
// been moved or retitled since, or else a new one.
func (s *structurer) assignPages() {
	free, byHeading := map[string]*okf.Page{}, map[string][]string{}
	for _, page := range slices.Concat(s.pages, s.sources.pagesLeftBy(s.source)) {
		free[page.Path], byHeading[topHeading(page)] = page, append(byHeading[topHeading(page)], page.Path)
	}
	for _, names := range byHeading {
		slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) }) // "-9" before "-10"
	}
	left := slices.Clone(s.topics)
	match := func(pick func(*topic) string) {
		left = slices.DeleteFunc(left, func(t *topic) bool {
			page := free[pick(t)]
			if page != nil {
				t.path = page.Path
				delete(free, page.Path)
			}
			return page != nil
		})
	}
	match(func(t *topic) string {
		if page := free[t.path]; page != nil && topHeading(page) == t.heading {
			return t.path
		}
		return ""
	})
	match(func(t *topic) (name string) {
		for free[name] == nil && len(byHeading[t.heading]) > 0 {
			name, byHeading[t.heading] = byHeading[t.heading][0], byHeading[t.heading][1:]
		}
		return name
	})
	match(func(t *topic) string { return t.path })
	if len(s.topics) == 1 && len(s.pages) == 1 && !s.source.byModel { // it may have been both moved and retitled
		match(func(*topic) string { return s.pages[0].Path })
	}
	for _, t := range left {
		title, qualifier := t.heading, s.source.id
		if t.path = s.FreePath(okf.ID(t.path)); t.parent != nil {
			if qualifier = t.parent.heading; s.shared[titleKey(title)] {
				title = qualified(title, s.doc.Title)
			}
			if index := path.Join(path.Dir(t.path), okf.IndexName); !s.IsTaken(index) {
				s.Put(index, []byte(wikistore.TitleLine(t.parent.heading)))
			}
		}
		t.title = s.uniqueTitle(wikistore.TypeFor(t.path), title, qualifier, s.doc.Title, s.source.id, okf.ID(t.path))
	}
}

// topHeading is the heading that opens a page, or "".
func topHeading(page *okf.Page) string {
	if len(page.Headings) == 0 || page.Headings[0].Level != 1 {
		return ""
	}
	return text.Squeeze(page.Headings[0].Text)
}
