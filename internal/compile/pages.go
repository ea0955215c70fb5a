package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"compendium/internal/blocks"
	"compendium/internal/text"
	"compendium/internal/wikistore"
	"compendium/okf"
)

// The blocks that code writes into a source's part of a page begin like this.
const (
	contentsLabel = "**In this section:**"
	relatedLabel  = "**See also:** "
	sourceLabel   = "**Source:** "
	flagLabel     = "> **Contradiction:** "
)

func isGenerated(b blocks.Block) bool {
	return slices.ContainsFunc([]string{contentsLabel, relatedLabel, sourceLabel, flagLabel}, func(label string) bool { return strings.HasPrefix(b.Text, label) })
}

// partFor returns a source's part of a topic's page, given the page's present body.
func (f *folding) partFor(l *layout, t *topic, body string) (content string, copied []string, flags []wikistore.Flag) {
	copied, flags = f.copyBlocks(l, t, body)
	content = strings.Join(copied, "\n\n")
	return blocks.Append(content, f.navigation(l, t, content)), copied, flags
}

// newPage returns the page for a topic that has none. It is safe for concurrent use.
func (f *folding) newPage(l *layout, t *topic) ([]byte, error) {
	content, copied, _ := f.partFor(l, t, "")
	part := blocks.Split(content)
	body := blocks.Append(wikistore.TitleLine(t.heading), blocks.Enclose(l.source.id, part))
	page, err := wikistore.Header{
		Type: wikistore.TypeFor(t.path), Title: t.title, Description: cmp.Or(describePart(part), t.title), Tags: t.tags,
		Generated: okf.Event{By: wikistore.Producer(), At: f.Now}, Sources: []okf.Source{l.source.entry(l.doc.Title)},
	}.Page(body)
	return page, cmp.Or(err, checkCopied(t.path, body, copied))
}

// writeTopic returns how many blocks it left as a person had changed them.
func (f *folding) writeTopic(l *layout, t *topic) (withheld int, err error) {
	err = f.Edit(t.path, func(page []byte) ([]byte, error) {
		if page == nil {
			return t.page, nil
		}
		content, copied, flags := f.partFor(l, t, okf.Parse(t.path, page).Body)
		e, entry := wikistore.PageEditor{Data: page}, l.source.entry(l.doc.Title)
		if withheld = f.replacePart(&e, l, content); withheld == 0 && e.Err == nil {
			e.Err = checkCopied(t.path, okf.Parse(t.path, e.Data).Body, copied)
		}
		e.Do(func(data []byte) ([]byte, error) { return wikistore.SetSource(data, &entry, l.isEntry) })
		e.Do(func(data []byte) ([]byte, error) { return wikistore.SetFlags(data, l.source.id, flags) })
		return e.Data, e.Err
	})
	return withheld, err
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

func (l *layout) isEntry(entry okf.Source) bool { return IsEntryOf(l.source.id, entry) }

// describePart describes a page by a source's part of it: by its first sentence
// or, failing that, by its sections.
func describePart(part []blocks.Block) string {
	own := part
	if at := slices.IndexFunc(part, isGenerated); at >= 0 {
		own = part[:at]
	}
	if description := blocks.Describe(own); description != "" || len(own)+1 >= len(part) || part[len(own)].Text != contentsLabel {
		return description
	}
	var sections []string
	for line := range strings.Lines(blocks.Shorten(part[len(own)+1].Text, 8*blocks.MostDescriptionBytes)) {
		if strings.HasSuffix(strings.TrimSpace(line), ")") {
			sections = append(sections, blocks.Block{Text: line}.Plain())
		}
	}
	return blocks.Shorten(strings.Join(sections, "; "), blocks.MostDescriptionBytes)
}

// replacePart makes content the source's part of a page. A description that was
// taken from the part follows it, and one that a person wrote stays.
func (f *folding) replacePart(e *wikistore.PageEditor, l *layout, content string) (withheld int) {
	doc := okf.Parse("page.md", e.Data)
	body, withheld := blocks.Replace(doc.Body, l.source.id, content)
	if strings.Trim(body, "\n") == strings.Trim(doc.Body, "\n") {
		return withheld
	}
	if was := describePart(blocks.PartOf(doc.Body, l.source.id).Blocks); was != "" && was == doc.Description {
		wikistore.SetKey(e, "description", cmp.Or(describePart(blocks.PartOf(body, l.source.id).Blocks), blocks.Describe(PassagesOf(body, "")), doc.Name()))
	}
	e.Do(func(data []byte) ([]byte, error) { return okf.SetBody(data, body) })
	e.Do(func(data []byte) ([]byte, error) { return wikistore.Stamp(data, f.Now, "") })
	return withheld
}

// withdraw takes from a page what a source no longer gives it.
func (f *folding) withdraw(l *layout, name string) error {
	return f.Edit(name, func(page []byte) ([]byte, error) {
		if !blocks.HasPart(okf.Parse(name, page).Body, l.source.id) {
			return page, nil // a person wrote it, and cited the source
		}
		e := wikistore.PageEditor{Data: page}
		f.replacePart(&e, l, "")
		e.Do(func(data []byte) ([]byte, error) { return wikistore.SetSource(data, nil, l.isEntry) })
		e.Do(func(data []byte) ([]byte, error) { return wikistore.SetFlags(data, l.source.id, nil) })
		if isBare(okf.Parse(name, e.Data)) {
			f.emptied = append(f.emptied, name)
		}
		return e.Data, e.Err
	})
}

// isBare reports whether a page is one of ours with nothing left but its
// title. A description other than that is a person's.
func isBare(doc *okf.Document) bool {
	ours := []string{"type", "title", "description", "tags", "generated"}
	body := strings.TrimSpace(doc.Body)
	return strings.HasPrefix(doc.Generated.By, wikistore.ProducerName) && strings.HasPrefix(body, "# ") && !strings.Contains(body, "\n") &&
		(doc.Description == "" || doc.Description == doc.Name()) &&
		!slices.ContainsFunc(doc.Page().Keys, func(key string) bool { return !slices.Contains(ours, key) })
}

// navigation links a topic to its sections, to pages on what it mentions, and to its source.
func (f *folding) navigation(l *layout, t *topic, content string) string {
	var out strings.Builder
	if len(t.children) > 0 {
		out.WriteString(contentsLabel + "\n\n")
		for _, child := range t.children {
			out.WriteString("* " + wikistore.LinkTo(child.heading, child.path) + "\n")
		}
		out.WriteString("\n")
	}
	trail := sourceLabel + wikistore.LinkTo(l.doc.Title, l.source.page)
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
		out.WriteString(relatedLabel + strings.Join(related, ", ") + "\n\n")
	}
	return out.String() + trail
}

// writeSource drafts the source's own page, which says where each block went.
func (f *folding) writeSource(l *layout, finished bool) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Where each part of %s is in the wiki.\n", wikistore.LinkTo(l.doc.Name(), l.source.raw))
	if len(l.topics) > 0 {
		out.WriteString("\n## Pages\n\n")
	}
	for _, t := range l.topics {
		for above := t.parent; above != nil && above.parent != nil; above = above.parent {
			out.WriteString("  ")
		}
		out.WriteString("* " + wikistore.LinkTo(t.title, t.path) + "\n")
	}
	if len(l.leftOut) > 0 {
		out.WriteString("\n## Left out\n\n")
	}
	for _, i := range slices.Sorted(maps.Keys(l.leftOut)) {
		fmt.Fprintf(&out, "* Block %d, %s: %s\n", i+1, wikistore.Escaped(l.leftOut[i]), quoted(l.doc.split()[i].Text))
	}
	if len(l.unplaced.blocks) > 0 {
		out.WriteString("\n## Not on any other page\n\n" + f.copyText(l, l.unplaced))
	}
	if !f.Base.Has(l.source.page) {
		head := f.sourceHeader(l)
		part := blocks.Split(out.String())
		head.Description, head.Compiled = describePart(part), &finished
		page, err := head.Page(blocks.Append(wikistore.TitleLine(l.doc.Title), blocks.Enclose(l.source.id, part)))
		f.Put(l.source.page, page)
		return err
	}
	return f.Edit(l.source.page, func(page []byte) ([]byte, error) {
		e, entry := wikistore.PageEditor{Data: page}, l.source.entry(l.doc.Name())
		f.replacePart(&e, l, out.String())
		e.Do(func(data []byte) ([]byte, error) {
			return wikistore.SetSource(data, &entry, func(okf.Source) bool { return true })
		})
		if okf.Parse(l.source.page, page).Value(originKey) == nil {
			wikistore.SetKey(&e, originKey, l.doc.Origin)
		}
		wikistore.SetKey(&e, compiledKey, finished)
		return e.Data, e.Err
	})
}

func quoted(s string) string { return "“" + wikistore.Escaped(blocks.Shorten(s, 120)) + "”" }
