package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// newPage returns the page for a topic that has none. It is safe for concurrent use.
func (f *folding) newPage(l *layout, t *topic) ([]byte, error) {
	c := f.copyBlocks(l, t, nil)
	content := c.String()
	part := blocks.Split(blocks.Append(content, f.navigation(l, t, content)))
	body := blocks.Append(wikistore.TitleLine(t.heading), blocks.Enclose(l.source.id, part))
	head := wikistore.Header{
		Type: wikistore.TypeFor(t.path), Title: t.title, Description: cmp.Or(t.describe(part), t.title), Tags: t.tags,
		Generated: okf.Event{By: wikistore.Producer(), At: f.Now}, Sources: []okf.Source{l.source.entry(l.doc.Title)},
	}
	page, err := head.Page(body)
	if err = cmp.Or(err, checkCopied(t.path, body, c.texts)); err != nil {
		return nil, err
	}
	if page, err = relabel(page, labels{}, l.source.labels()); err != nil || !l.byModel && l.source.successors == nil {
		return page, err
	}
	return f.present(t.path, page)
}

// writeTopic returns how many blocks it left as a person had changed them.
func (f *folding) writeTopic(l *layout, t *topic) (withheld int, err error) {
	err = f.Edit(t.path, func(page []byte) ([]byte, error) {
		if page == nil {
			return t.page, nil
		}
		r := f.newRevision(l, t, page)
		c := f.copyBlocks(l, t, r)
		content := c.String()
		if withheld = r.replace(c, blocks.Append(content, f.navigation(l, t, content))); withheld == 0 && r.Err == nil {
			r.Err = checkCopied(t.path, okf.Parse(t.path, r.Data).Body, c.texts)
		}
		entry, was, now := l.source.entry(l.doc.Title), l.source.given.withoutStatus(), l.source.carried.withoutStatus()
		if !r.hadSource {
			was = labels{}
		}
		r.Do(func(data []byte) ([]byte, error) { return wikistore.SetSource(data, &entry, l.source.isEntry) })
		r.Do(func(data []byte) ([]byte, error) { return relabel(data, was, now) })
		if l.byModel || l.source.labels().Status != "" || l.source.successors != nil {
			r.Do(func(data []byte) ([]byte, error) { return f.present(t.path, data) })
		}
		return r.Data, r.Err
	})
	return withheld, err
}

// withdraw takes from a page what a source no longer gives it. A page of the
// source's own that has lost its markers is all a person's, and is deprecated.
func (f *folding) withdraw(l *layout, name string) error {
	return f.Edit(name, func(page []byte) ([]byte, error) {
		r := f.newRevision(l, &topic{path: name}, page)
		r.replace(copied{}, "")
		// A page that lost its markers gets new ones below its text, so text above the markers also shows that it lost them.
		passages := passagesBesides(r.doc, blocks.Part{})
		unmarked := !r.part.Found() || len(passages) > 0 && !r.part.Holds(passages[0]) || l.source.hasTrailIn(okf.Parse(name, r.Data).Body)
		isOwn := len(f.sources.giversOf(r.doc)) < 2 && !isPersons(r.doc)
		if unmarked && isOwn {
			wikistore.SetKey(&r.PageEditor, "status", okf.Deprecated)
		}
		r.Do(func(data []byte) ([]byte, error) { return wikistore.SetSource(data, nil, l.source.isEntry) })
		r.Do(func(data []byte) ([]byte, error) {
			return relabel(data, labels{StaleAfter: l.source.given.StaleAfter}, labels{})
		})
		if isBare(okf.Parse(name, r.Data)) {
			f.emptied = append(f.emptied, name)
		} else if len(okf.Parse(name, r.Data).Sources) == 0 && isOwn {
			// What a person wrote was about the source as it was.
			entry := okf.Source{ID: l.source.id, Resource: "/" + l.earlier()[0].raw, Title: l.doc.Title}
			r.Do(func(data []byte) ([]byte, error) { return wikistore.SetSource(data, &entry, l.source.isEntry) })
		}
		return r.Data, r.Err
	})
}

// navigation links a topic to its sections, to pages on what it mentions, and to its source.
func (f *folding) navigation(l *layout, t *topic, content string) string {
	var out strings.Builder
	if len(t.children) > 0 {
		out.WriteString(blocks.ContentsLabel + "\n\n")
		for _, child := range t.children {
			out.WriteString("* " + wikistore.LinkTo(child.heading, child.path) + "\n")
		}
		out.WriteString("\n")
	}
	trail := blocks.SourceLabel + wikistore.LinkTo(l.doc.Title, l.source.page)
	if t.parent != nil {
		trail += " · **Up:** " + wikistore.LinkTo(f.linkable[t.parent.path], t.parent.path)
	}
	if t.next != nil {
		trail += " · **Next:** " + wikistore.LinkTo(f.linkable[t.next.path], t.next.path)
	}
	const mostRelated = 8
	var related []string
	linked := content + out.String() + trail
	for _, name := range slices.Concat(t.related, f.mentions.in(l, t)) {
		title, exists := f.linkable[name]
		if link := wikistore.LinkTo(title, name); exists && name != t.path && len(related) < mostRelated && !slices.Contains(related, link) && !strings.Contains(linked, "("+wikistore.PageTarget(name)) {
			related = append(related, link)
		}
	}
	if len(related) > 0 {
		out.WriteString(blocks.RelatedLabel + strings.Join(related, ", ") + "\n\n")
	}
	return out.String() + trail
}

// checkCopied is the last guard of fidelity: each block is on the page.
func checkCopied(name, body string, copied []string) error {
	rest := body
	for _, block := range copied {
		block = strings.Trim(block, "\n")
		if at := strings.Index(rest, block); at >= 0 {
			rest = rest[at+len(block):]
		} else if !strings.Contains(text.Squeeze(body), text.Squeeze(block)) { // a person may have reordered them
			return fmt.Errorf("%s would lack %.60q, so nothing was changed", name, block)
		}
	}
	return nil
}

// isBare reports whether a page is one of ours with nothing left but its
// title. A description other than that is a person's.
func isBare(doc *okf.Document) bool {
	ours := []string{"type", "title", "description", "tags", "generated", "status", "stale_after"}
	body := strings.TrimSpace(doc.Body)
	return strings.HasPrefix(doc.Generated.By, wikistore.ProducerName) && strings.HasPrefix(body, "# ") && !strings.Contains(body, "\n") &&
		(doc.Description == "" || doc.Description == doc.Name()) &&
		!slices.ContainsFunc(doc.Page().Keys, func(key string) bool { return !slices.Contains(ours, key) })
}

// leftOutQuote names a block that is on no page, without showing a comment that is in it.
func leftOutQuote(b blocks.Block) string {
	const mostBytes = 120
	if strings.Contains(b.Text, "<!--") {
		return wikistore.Quoted(b.Plain(), mostBytes)
	}
	return wikistore.Quoted(b.Text, mostBytes)
}

// writeSource drafts the source's own page, which says where each block went.
func (f *folding) writeSource(l *layout, finished bool) error {
	var out strings.Builder
	out.WriteString(blocks.AccountLabel + wikistore.Escaped(l.doc.Name()) + " is in the wiki.\n")
	if len(l.topics) > 0 {
		out.WriteString("\n## " + blocks.PagesHeading + "\n\n")
	}
	for _, t := range l.topics {
		for above := t.parent; above != nil && above.parent != nil; above = above.parent {
			out.WriteString("  ")
		}
		out.WriteString("* " + wikistore.LinkTo(t.title, t.path) + "\n")
	}
	if len(l.leftOut) > 0 {
		out.WriteString("\n## " + blocks.LeftOutHeading + "\n\n")
	}
	for _, i := range slices.Sorted(maps.Keys(l.leftOut)) {
		fmt.Fprintf(&out, "* Block %d, %s: %s\n", i+1, wikistore.Escaped(l.leftOut[i]), leftOutQuote(l.doc.split()[i]))
	}
	c := f.copyBlocks(l, l.unplaced, nil)
	if len(l.unplaced.blocks) > 0 {
		out.WriteString("\n## " + blocks.UnplacedHeading + "\n\n" + c.String())
	}
	l.unplaced.description = cmp.Or(l.doc.ownDescription(), blocks.Describe(l.doc.split()), l.doc.Title)
	l.source.compiled, l.source.finished = true, finished
	return f.writeOwnPage(l, l.unplaced, c, out.String())
}

// writeOwnPage drafts a source's page with this content. [folding.restateOwn] adds what else the wiki knows of the source.
func (f *folding) writeOwnPage(l *layout, t *topic, c copied, content string) error {
	rec := l.source
	return f.editOwnPage(rec, func(page []byte) ([]byte, error) {
		if part := blocks.Split(content); page == nil {
			return wikistore.Header{
				Type: wikistore.SourceType, Title: f.uniqueTitle(wikistore.SourceType, l.doc.Title, rec.id), Description: cmp.Or(t.describe(part), l.doc.Title),
				Tags: []string{rec.id}, Generated: okf.Event{By: wikistore.Producer(), At: f.Now}, Sources: rec.originals(),
				Origin: rec.origin, Compiled: map[bool]*bool{true: &rec.finished}[rec.compiled],
			}.Page(blocks.Append(wikistore.TitleLine(l.doc.Title), blocks.Enclose(rec.id, part)))
		}
		r := f.newRevision(l, t, page)
		r.replace(c, content)
		var lists []string
		for _, list := range slices.Sorted(maps.Keys(l.gave)) {
			lists = append(lists, list+" "+strings.Join(l.gave[list], " "))
		}
		r.Do(rec.setOriginals)
		r.Do(func(data []byte) ([]byte, error) { return wikistore.SetList(data, wikistore.GaveKey, lists) })
		return r.Data, r.Err
	})
}
