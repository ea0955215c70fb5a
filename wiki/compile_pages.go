package wiki

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"compendium/internal/text"
	"compendium/okf"
	"compendium/wiki/internal/blocks"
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
func (f *folding) partFor(l *layout, t *topic, body string) (content string, copied []string, flags []flag) {
	copied, flags = f.copyBlocks(l, t, body)
	content = strings.Join(copied, "\n\n")
	return blocks.Append(content, f.navigation(l, t, content)), copied, flags
}

// newPage returns the page for a topic that has none. It is safe for concurrent use.
func (f *folding) newPage(l *layout, t *topic) ([]byte, error) {
	content, copied, _ := f.partFor(l, t, "")
	part := blocks.Split(content)
	body := blocks.Append(titleLine(t.heading), blocks.Enclose(l.source.id, part))
	page, err := header{
		Type: typeFor(t.path), Title: t.title, Description: cmp.Or(describePart(part), t.title), Tags: t.tags,
		Generated: okf.Event{By: producer(), At: f.now}, Sources: []okf.Source{l.source.entry(l.doc.Title)},
	}.page(body)
	return page, cmp.Or(err, checkCopied(t.path, body, copied))
}

// writeTopic returns how many blocks it left as a person had changed them.
func (f *folding) writeTopic(l *layout, t *topic) (withheld int, err error) {
	err = f.edit(t.path, func(page []byte) ([]byte, error) {
		if page == nil {
			return t.page, nil
		}
		content, copied, flags := f.partFor(l, t, okf.Parse(t.path, page).Body)
		e, entry := pageEditor{data: page}, l.source.entry(l.doc.Title)
		if withheld = f.replacePart(&e, l, content); withheld == 0 && e.err == nil {
			e.err = checkCopied(t.path, okf.Parse(t.path, e.data).Body, copied)
		}
		e.do(func(data []byte) ([]byte, error) { return setSource(data, &entry, l.isEntry) })
		e.do(func(data []byte) ([]byte, error) { return setFlags(data, l.source.id, flags) })
		return e.data, e.err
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

func (l *layout) isEntry(entry okf.Source) bool { return isEntryOf(l.source.id, entry) }

// describePart describes a page by a source's part of it: by its first sentence
// or, failing that, by its sections.
func describePart(part []blocks.Block) string {
	own := part
	if at := slices.IndexFunc(part, isGenerated); at >= 0 {
		own = part[:at]
	}
	if description := describe(own); description != "" || len(own)+1 >= len(part) || part[len(own)].Text != contentsLabel {
		return description
	}
	var sections []string
	for line := range strings.Lines(shorten(part[len(own)+1].Text, 8*mostDescriptionBytes)) {
		if strings.HasSuffix(strings.TrimSpace(line), ")") {
			sections = append(sections, blocks.Block{Text: line}.Plain())
		}
	}
	return shorten(strings.Join(sections, "; "), mostDescriptionBytes)
}

// replacePart makes content the source's part of a page. A description that was
// taken from the part follows it, and one that a person wrote stays.
func (f *folding) replacePart(e *pageEditor, l *layout, content string) (withheld int) {
	doc := okf.Parse("page.md", e.data)
	body, withheld := blocks.Replace(doc.Body, l.source.id, content)
	if strings.Trim(body, "\n") == strings.Trim(doc.Body, "\n") {
		return withheld
	}
	if was := describePart(blocks.PartOf(doc.Body, l.source.id).Blocks); was != "" && was == doc.Description {
		setKey(e, "description", cmp.Or(describePart(blocks.PartOf(body, l.source.id).Blocks), describe(passagesOf(body, "")), doc.Name()))
	}
	e.do(func(data []byte) ([]byte, error) { return okf.SetBody(data, body) })
	e.do(func(data []byte) ([]byte, error) { return stamp(data, f.now, "") })
	return withheld
}

// withdraw takes from a page what a source no longer gives it.
func (f *folding) withdraw(l *layout, name string) error {
	return f.edit(name, func(page []byte) ([]byte, error) {
		if !blocks.HasPart(okf.Parse(name, page).Body, l.source.id) {
			return page, nil // a person wrote it, and cited the source
		}
		e := pageEditor{data: page}
		f.replacePart(&e, l, "")
		e.do(func(data []byte) ([]byte, error) { return setSource(data, nil, l.isEntry) })
		e.do(func(data []byte) ([]byte, error) { return setFlags(data, l.source.id, nil) })
		if isBare(okf.Parse(name, e.data)) {
			f.emptied = append(f.emptied, name)
		}
		return e.data, e.err
	})
}

// isBare reports whether a page is one of ours with nothing left but its
// title. A description other than that is a person's.
func isBare(doc *okf.Document) bool {
	ours := []string{"type", "title", "description", "tags", "generated"}
	body := strings.TrimSpace(doc.Body)
	return strings.HasPrefix(doc.Generated.By, producerName) && strings.HasPrefix(body, "# ") && !strings.Contains(body, "\n") &&
		(doc.Description == "" || doc.Description == doc.Name()) &&
		!slices.ContainsFunc(doc.Page().Keys, func(key string) bool { return !slices.Contains(ours, key) })
}

// navigation links a topic to its sections, to pages on what it mentions, and to its source.
func (f *folding) navigation(l *layout, t *topic, content string) string {
	var out strings.Builder
	if len(t.children) > 0 {
		out.WriteString(contentsLabel + "\n\n")
		for _, child := range t.children {
			out.WriteString("* " + linkTo(child.heading, child.path) + "\n")
		}
		out.WriteString("\n")
	}
	trail := sourceLabel + linkTo(l.doc.Title, l.source.page)
	if t.parent != nil {
		trail += " · **Up:** " + linkTo(f.linkable[t.parent.path], t.parent.path)
	}
	if t.next != nil {
		trail += " · **Next:** " + linkTo(f.linkable[t.next.path], t.next.path)
	}
	const mostRelated = 8
	var related []string
	linked := content + out.String() + trail
	for _, name := range slices.Concat(t.related, f.mentions.in(l, t)) {
		title, exists := f.linkable[name]
		if link := linkTo(title, name); exists && name != t.path && len(related) < mostRelated && !slices.Contains(related, link) && !strings.Contains(linked, "("+pageTarget(name)) {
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
	fmt.Fprintf(&out, "Where each part of %s is in the wiki.\n", linkTo(l.doc.Name(), l.source.raw))
	if len(l.topics) > 0 {
		out.WriteString("\n## Pages\n\n")
	}
	for _, t := range l.topics {
		for above := t.parent; above != nil && above.parent != nil; above = above.parent {
			out.WriteString("  ")
		}
		out.WriteString("* " + linkTo(t.title, t.path) + "\n")
	}
	if len(l.leftOut) > 0 {
		out.WriteString("\n## Left out\n\n")
	}
	for _, i := range slices.Sorted(maps.Keys(l.leftOut)) {
		fmt.Fprintf(&out, "* Block %d, %s: %s\n", i+1, escaped(l.leftOut[i]), quoted(l.doc.split()[i].Text))
	}
	if len(l.unplaced.blocks) > 0 {
		out.WriteString("\n## Not on any other page\n\n" + f.copyText(l, l.unplaced))
	}
	if !f.base.Has(l.source.page) {
		head := f.sourceHeader(l)
		part := blocks.Split(out.String())
		head.Description, head.Compiled = describePart(part), &finished
		page, err := head.page(blocks.Append(titleLine(l.doc.Title), blocks.Enclose(l.source.id, part)))
		f.put(l.source.page, page)
		return err
	}
	return f.edit(l.source.page, func(page []byte) ([]byte, error) {
		e, entry := pageEditor{data: page}, l.source.entry(l.doc.Name())
		f.replacePart(&e, l, out.String())
		e.do(func(data []byte) ([]byte, error) {
			return setSource(data, &entry, func(okf.Source) bool { return true })
		})
		if okf.Parse(l.source.page, page).Value(originKey) == nil {
			setKey(&e, originKey, l.doc.Origin)
		}
		setKey(&e, compiledKey, finished)
		return e.data, e.err
	})
}

func quoted(s string) string { return "“" + escaped(shorten(s, 120)) + "”" }
