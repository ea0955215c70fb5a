// Package docx reads Word documents, with tracked changes accepted.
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
		MediaTypes: []string{"application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
	}
}

type reader struct {
	styles    styles
	numbering *numbering
	links     ooxml.Relations
	notes     []note // in the order of their marks
	counts    map[string]int
	boxes     []*xmlzip.Node // text boxes that wait for the end of their paragraph
	// background is the colour behind the text, or empty if that is not known.
	background string
	size       int // of the tree, in bytes of memory, roughly
}

type note struct{ kind, id, label string }

func read(_ context.Context, file content.File) (*content.Content, error) {
	a, c, main, err := ooxml.Open("DOCX", file.Data, "word/document.xml")
	if err != nil {
		return nil, err
	}
	links := ooxml.RelationsOf(a, main)
	part := func(kind string) *xmlzip.Node { return a.XML(links.Part(kind, "word/"+kind+".xml")) }
	r := reader{styles: readStyles(part("styles")), links: links, counts: map[string]int{}}
	r.numbering = readNumbering(part("numbering"))
	document := a.Require(main)
	r.background = cmp.Or(document.Child("background").Attr("color"), content.White)
	r.blocks(c.Root, document.Child("body"))

	bodies := map[note]*xmlzip.Node{}
	for _, kind := range []string{"footnote", "endnote"} {
		for body := range part(kind + "s").All(kind) {
			bodies[note{kind: kind, id: cmp.Or(body.Attr("r:id"), body.Attr("id"))}] = body
		}
	}
	r.links = ooxml.RelationsOf(a, links.Part("footnotes", "word/footnotes.xml"))
	for _, n := range r.notes {
		key, box := note{kind: n.kind, id: n.id}, content.Add(c.Root, "div")
		if r.blocks(box, bodies[key]); box.FirstChild != nil {
			content.Prefix(box, n.label+" ")
		}
		delete(bodies, key)
	}
	if r.isFull() {
		a.Fail(content.Unreadable("DOCX with more than %d MB of text and links", xmlzip.MaxUnpackedBytes>>20))
	}
	return c, a.Err()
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
		case !isDiscarded(child):
			r.blocks(parent, child)
		}
	}
}

// isDiscarded matches deleted text, the second copy of a drawing, and settings.
func isDiscarded(n *xmlzip.Node) bool {
	return n.Name == "del" || n.Name == "moveFrom" || n.Name == "Fallback" || n.Name == "rt" || strings.HasSuffix(n.Name, "Pr")
}

func (r *reader) paragraph(parent *html.Node, p *xmlzip.Node) {
	id := p.Child("pPr", "pStyle").Attr("val")
	settings := r.styles.chain(p.Child("pPr"), id, "pPr")
	line, outer := content.NewRoot(), r.background
	r.background = shade(settings.get("shd"), outer)
	r.inline(line, p, r.styles.chain(nil, id, "rPr"))
	r.background = outer
	if mark := p.Child("pPr", "rPr"); line.FirstChild != nil || mark.Child("del") == nil && mark.Child("moveFrom") == nil && !ooxml.IsOn(mark.Child("vanish")) {
		label := r.numbering.next(settings, id)
		if r.size += len(label.text); line.FirstChild != nil {
			content.MoveChildren(line, r.container(parent, r.styles.name(id), settings, label))
		}
	}
	boxes := r.boxes
	r.boxes, r.background = nil, ""
	for _, box := range boxes {
		r.blocks(content.Add(parent, "div"), box)
	}
	r.background = outer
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
			r.run(parent, child, append(r.styles.chain(own, own.Child("rStyle").Attr("val"), "rPr"), inherited...))
		case child.Name == "oMath":
			if n.Name == "oMathPara" {
				content.AddText(parent, " ")
			}
			ooxml.AddEquation(parent, child)
		case child.Name == "hyperlink":
			target := r.links[cmp.Or(child.Attr("r:id"), child.Attr("id"))].Target
			r.size += len(target)
			r.inline(content.Add(parent, "a", "href", target), child, inherited)
		default:
			r.inline(parent, child, inherited)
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
	case look.isOn("vanish"), look.isOn("strike"), look.isOn("dstrike"), size > 0 && size <= 3, isLost && content.LookAlike(colour, content.White):
		return
	case isLost, look.get("highlight").Attr("val") == "black" && (colour == "" || colour == "AUTO"):
		content.AddText(parent, text.Gap) // blacked out
		return
	case run.Child("t") == nil && run.Child("sym") == nil:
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
		case "t":
			content.AddText(parent, content.InFont(child.Text(), look.get("rFonts").Attr("ascii")))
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
	n := note{kind: strings.TrimSuffix(reference.Name, "Reference"), id: cmp.Or(reference.Attr("r:id"), reference.Attr("id"))}
	r.counts[n.kind]++
	n.label = "[" + content.Numeral(r.counts[n.kind], map[string]string{"endnote": "i"}[n.kind]) + "]"
	r.notes = append(r.notes, n)
	return n.label
}

func (r *reader) drawing(parent *html.Node, n *xmlzip.Node) {
	if choice := n.Child("Choice"); choice != nil {
		n = choice
	}
	boxes := n.Find("txbxContent")
	// A picture that floats is not part of the sentence that it is anchored to.
	if r.boxes = append(r.boxes, boxes...); boxes == nil && n.Find("anchor") == nil {
		content.AddPicture(parent, n.Child("inline", "docPr").Attr("descr"))
	}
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
		if r.isFull() || tr.Child("trPr", "del") != nil {
			continue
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
				r.blocks(cell, tc)
			}
			column += span
		}
	}
	r.background = outer
}
