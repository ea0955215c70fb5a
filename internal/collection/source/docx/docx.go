// Package docx reads Word documents, with their comments and pending changes.
package docx

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/xmlzip"
)

// Format is DOCX.
func Format() content.Format {
	return content.Format{
		Name: "DOCX", Extensions: []string{".docx", ".docm"}, Binary: true, Read: read,
		MediaTypes:   []string{"application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
		PrintFilters: map[string]string{".docx": "MS Word 2007 XML", ".docm": "MS Word 2007 XML VBA"},
	}
}

type reader struct {
	*xmlzip.Archive
	readInner func(content.File) (*content.Content, error)
	styles    styles
	numbering *numbering
	links     ooxml.Relations
	notes     []note // in the order of their marks
	counts    map[string]int
	drawn     *html.Node // what waits for the end of its paragraph
	change    content.Change
	// commented has the text that each comment is about, and inComments those that are about the text at hand.
	commented  map[string]string
	inComments []string
	inMargin   bool
	hidden     int // paragraphs with hidden text
	lastHidden *html.Node
	// background is the colour behind the text, or empty if that is not known.
	background string
	size       int // of the tree, in bytes of memory, roughly
}

type note struct {
	kind, id, label string
	change          content.Change
}

func read(ctx context.Context, file content.File) (*content.Content, error) {
	a, c, main, err := ooxml.Open("DOCX", file.Data, "word/document.xml")
	if err != nil {
		return nil, err
	}
	links := ooxml.RelationsOf(a, main)
	part := func(kind string) *xmlzip.Node { return a.XML(links.Part(kind, "word/"+kind+".xml")) }
	r := reader{
		Archive: a, readInner: file.ReadInner, styles: readStyles(part("styles")), numbering: readNumbering(part("numbering")),
		links: links, counts: map[string]int{}, commented: map[string]string{},
	}
	document := a.Require(main)
	r.background = cmp.Or(document.Child("background").Attr("color"), content.White)
	r.blocks(c.Root, document.Child("body"))
	r.inComments = nil
	r.addNotes(c.Root, links)
	r.addRemarks(c.Root, document, links)
	content.NoteHiddenText(c.Root, r.hidden)
	if r.isFull() {
		a.Fail(content.Unreadable("DOCX with more than %d MB of text and links", xmlzip.MaxUnpackedBytes>>20))
	}
	return c, cmp.Or(ctx.Err(), a.Err())
}

// isFull can be true of a small file, since each use of a link or a label repeats it.
func (r *reader) isFull() bool { return r.size > xmlzip.MaxUnpackedBytes }

func (r *reader) blocks(parent *html.Node, n *xmlzip.Node) {
	for child := range n.All("") {
		switch r.size += 64; {
		case r.isFull():
			return
		case child.Name == "p":
			r.paragraph(parent, child)
		case child.Name == "tbl":
			r.table(content.Add(parent, "table"), child)
		case child.Name == "altChunk":
			r.imported(parent, child)
		case strings.HasPrefix(child.Name, "commentRange"):
			r.comment(child)
		case !isDiscarded(child):
			r.within(changeOf(child.Name), func() { r.blocks(parent, child) })
		}
	}
}

// isDiscarded matches the second copy of a drawing, and settings.
func isDiscarded(n *xmlzip.Node) bool {
	return n.Name == "Fallback" || n.Name == "rt" || strings.HasSuffix(n.Name, "Pr")
}

// changeOf returns the pending change that an element of some name stands for.
func changeOf(name string) content.Change {
	switch name {
	case "ins", "moveTo", "cellIns":
		return content.Added
	case "del", "moveFrom", "cellDel":
		return content.Removed
	}
	return content.Unchanged
}

// changeIn returns the change that the settings of a row, a cell or a paragraph's end name.
func changeIn(settings *xmlzip.Node) (change content.Change) {
	for setting := range settings.All("") {
		change = cmp.Or(changeOf(setting.Name), change)
	}
	return change
}

// within reads something under a change. What was added and then removed was never the text, and is not proposed.
func (r *reader) within(change content.Change, read func()) {
	if outer := r.change; outer == content.Unchanged || change == content.Unchanged || change == outer {
		r.change = cmp.Or(change, outer)
		read()
		r.change = outer
	}
}

func (r *reader) paragraph(parent *html.Node, p *xmlzip.Node) {
	id := p.Child("pPr", "pStyle").Attr("val")
	settings := r.styles.chain(p.Child("pPr"), id, "pPr")
	line, outer, drawn := content.NewRoot(), r.background, r.drawn
	r.background, r.drawn = shade(settings.get("shd"), outer), content.NewRoot()
	r.inline(line, p, r.styles.chain(nil, id, "rPr"))
	r.write(content.NewRoot(), " ")
	// A paragraph that is hidden, or would be removed whole, takes no number.
	var label label
	mark := p.Child("pPr", "rPr")
	if isRemoved := r.change == content.Removed || changeIn(mark) == content.Removed && p.Child("r") == nil && p.Child("ins") == nil; !isRemoved && (line.FirstChild != nil || !ooxml.IsOn(mark.Child("vanish"))) {
		label = r.numbering.next(settings, id)
	}
	if r.size += len(label.text); line.FirstChild != nil {
		content.MoveChildren(line, r.container(parent, r.styles.name(id), settings, label))
	}
	content.MoveChildren(r.drawn, parent)
	r.background, r.drawn = outer, drawn
}

// container appends the heading, item or paragraph that a paragraph's text goes into.
func (r *reader) container(parent *html.Node, style string, settings chain, label label) (n *html.Node) {
	level, _ := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(style, "heading")))
	if outline := settings.get("outlineLvl"); !strings.HasPrefix(style, "heading") {
		if level = 0; outline != nil && outline.Int("val") < 9 {
			level = outline.Int("val") + 1
		}
	}
	switch {
	case style == "title" || level > 0:
		n = content.AddHeading(parent, level)
	case strings.Contains(style, "code"), strings.Contains(style, "preformatted"):
		if n = parent.LastChild; n != nil && n.Data == "pre" {
			return content.AddText(n, "\n")
		}
		return content.Add(parent, "pre")
	case label.isBullet || label.number > 0 || label.text == "" && strings.HasPrefix(style, "list bullet"):
		for range label.depth {
			if list := parent.LastChild; list != nil && (list.Data == "ul" || list.Data == "ol") {
				parent = list.LastChild
			}
		}
		return content.AddItem(parent, label.number)
	default:
		if n = content.Add(parent, "p"); strings.HasPrefix(style, "toc ") {
			content.MarkAside(n)
		}
	}
	if label.text != "" {
		content.AddText(n, label.text+" ")
	}
	return n
}

func (r *reader) inline(parent *html.Node, n *xmlzip.Node, inherited chain) {
	for child := range n.All("") {
		switch r.size += 16; {
		case r.isFull() || isDiscarded(child):
		case child.Name == "r":
			own := child.Child("rPr")
			r.run(content.AddChange(parent, r.change), child, append(r.styles.chain(own, own.Child("rStyle").Attr("val"), "rPr"), inherited...))
		case child.Name == "oMath":
			if n.Name == "oMathPara" {
				content.AddText(parent, " ")
			}
			ooxml.AddEquation(content.AddChange(parent, r.change), child)
		case strings.HasPrefix(child.Name, "commentRange"):
			r.comment(child)
		case child.Name == "hyperlink":
			target := r.links[idOf(child)].Target
			r.size += len(target)
			r.inline(content.Add(parent, "a", "href", target), child, inherited)
		default:
			r.within(changeOf(child.Name), func() { r.inline(parent, child, inherited) })
		}
	}
}

func (r *reader) run(parent *html.Node, run *xmlzip.Node, look chain) {
	background := shade(look.get("shd"), r.background)
	if highlight := look.get("highlight").Attr("val"); highlight != "" && highlight != "none" {
		background = cmp.Or(map[string]string{"black": "000000", "white": "FFFFFF"}[highlight], highlight)
	}
	colour, size := strings.ToUpper(look.get("color").Attr("val")), look.get("sz").Int("val")
	isLost := content.LookAlike(colour, background)
	switch raised := look.get("position").Int("val"); {
	case look.isOn("vanish"):
		if r.lastHidden != r.drawn && strings.TrimSpace(run.Child("t").Text()) != "" {
			r.hidden, r.lastHidden = r.hidden+1, r.drawn
		}
		return
	case look.isOn("strike"), look.isOn("dstrike"), size > 0 && size <= 3, isLost && content.LookAlike(colour, content.White):
		return
	case isLost, look.get("highlight").Attr("val") == "black" && (colour == "" || colour == "AUTO"):
		content.AddText(parent, text.Gap) // blacked out
		return
	case run.Child("t") == nil && run.Child("delText") == nil && run.Child("sym") == nil:
	case look.get("vertAlign").Attr("val") == "superscript", raised >= 4:
		parent = emphasis(parent, "sup")
	case look.get("vertAlign").Attr("val") == "subscript", raised <= -4:
		parent = emphasis(parent, "sub")
	case look.isOn("b") && ooxml.IsOn(run.Child("rPr", "b")):
		parent = emphasis(parent, "b")
	case look.isOn("i") && ooxml.IsOn(run.Child("rPr", "i")):
		parent = emphasis(parent, "i")
	}
	for child := range run.All("") {
		switch child.Name {
		case "fldChar":
			r.write(parent, answerOf(child.Child("ffData")))
		case "t", "delText":
			r.write(parent, content.InFont(child.Text(), look.get("rFonts").Attr("ascii")))
		case "sym":
			code, _ := strconv.ParseInt(child.Attr("char"), 16, 32)
			content.AddText(parent, content.InFont(string(rune(code)), child.Attr("font")))
		case "tab", "ptab":
			content.AddText(parent, "\t")
		case "br", "cr":
			content.Add(parent, "br")
		case "noBreakHyphen":
			content.AddText(parent, "-")
		case "footnoteReference", "endnoteReference":
			content.AddText(parent, r.mark(child))
		case "drawing", "pict", "object", "AlternateContent":
			r.drawing(parent, child)
		case "ruby":
			r.inline(parent, child, look)
		}
	}
}

// emphasis continues the element that parent ends with, since Word cuts text into runs at any point.
func emphasis(parent *html.Node, tag string) *html.Node {
	if last := parent.LastChild; last != nil && last.Type == html.ElementNode && last.Data == tag {
		return last
	}
	return content.Add(parent, tag)
}

func (r *reader) mark(reference *xmlzip.Node) string {
	n := note{kind: strings.TrimSuffix(reference.Name, "Reference"), id: idOf(reference), change: r.change, label: "[*]"}
	if n.change != content.Removed {
		r.counts[n.kind]++
		n.label = "[" + content.Numeral(r.counts[n.kind], map[string]string{"endnote": "i"}[n.kind]) + "]"
	}
	r.notes = append(r.notes, n)
	return n.label
}

func (r *reader) table(table *html.Node, n *xmlzip.Node) {
	outer, rows := r.background, n.Find("tr")
	shading := r.styles.shadingOf(n.Child("tblPr"), len(rows), outer)
	type merged struct {
		cell *html.Node
		rows int
	}
	above := map[int]merged{} // by column
	for y, tr := range rows {
		if r.isFull() {
			break
		}
		row, column := content.Add(table, "tr"), max(tr.Child("trPr", "gridBefore").Int("val"), 0)
		if column > 0 {
			content.AddCell(row, false, column, 1)
		}
		cells := tr.Find("tc")
		for x, tc := range cells {
			span, merge := max(tc.Child("tcPr", "gridSpan").Int("val"), 1), tc.Child("tcPr", "vMerge")
			if m := above[column]; merge != nil && merge.Attr("val") != "restart" && m.cell != nil {
				above[column] = merged{m.cell, m.rows + 1}
				content.SetAttr(m.cell, "rowspan", strconv.Itoa(m.rows+1))
			} else {
				cell := content.AddCell(row, ooxml.IsOn(tr.Child("trPr", "tblHeader")), span, 1)
				above[column], r.background = merged{cell, 1}, shade(tc.Child("tcPr", "shd"), shading.at(x, y, len(cells), ooxml.IsOn(tr.Child("trPr", "tblHeader"))))
				r.within(cmp.Or(changeIn(tc.Child("tcPr")), changeIn(tr.Child("trPr"))), func() { r.blocks(cell, tc) })
			}
			column += span
		}
	}
	r.background = outer
}
