package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxStyleBytes is the longest name that Word gives a style.
const maxStyleBytes = 255

// readDOCX rewrites a Word document as HTML, with tracked changes accepted.
func readDOCX(data []byte) (*content, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, unreadable("encrypted or old-format Word file")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unreadable("broken DOCX")
	}
	parts := wordParts{archive: archive}
	w := wordWriter{styles: map[string]string{}, links: map[string]string{}, numbered: numberedLists(parts.read("word/numbering.xml"))}
	for _, style := range parts.read("word/styles.xml").Children {
		name := style.child("name").attribute("val")
		w.styles[style.attribute("styleId")] = name[:min(len(name), maxStyleBytes)]
	}
	delete(w.styles, "") // or every paragraph without a style would have it
	for _, relationship := range parts.read("word/_rels/document.xml.rels").Children {
		w.links[relationship.attribute("Id")] = relationship.attribute("Target")
	}
	body, properties := parts.read("word/document.xml").child("body"), parts.read("docProps/core.xml")
	w.children(body)
	w.children(parts.read("word/footnotes.xml"))
	w.children(parts.read("word/endnotes.xml"))
	if err = parts.err; w.isFull() {
		err = unreadable("DOCX with more than %d MB of text and links", maxPartBytes>>20)
	}
	if tooLarge, ok := errors.AsType[*UnreadableError](err); ok {
		return nil, tooLarge
	}
	if err != nil || body.XMLName.Local == "" {
		return nil, unreadable("broken DOCX")
	}
	c, err := readHTML(w.out.String())
	if err != nil {
		return nil, err
	}
	c.isPage = false
	c.Document = Document{
		Title:       properties.child("title").Text,
		PublishedAt: firstDate(properties.child("created").Text),
		Revision:    properties.child("version").Text,
		Language:    properties.child("language").Text,
	}
	return c, nil
}

// numberedLists returns the lists, as "id/level", whose items have numbers rather than bullets.
func numberedLists(numbering element) map[string]bool {
	definitions, numbered := map[string]element{}, map[string]bool{}
	for _, e := range numbering.Children {
		if e.XMLName.Local == "abstractNum" {
			definitions[e.attribute("abstractNumId")] = e
			continue
		}
		levels := definitions[e.child("abstractNumId").attribute("val")].Children
		for _, level := range levels[:min(len(levels), 16)] { // nine levels, after a few settings
			numbered[e.attribute("numId")+"/"+level.attribute("ilvl")] = level.child("numFmt").attribute("val") != "bullet"
		}
	}
	return numbered
}

type wordWriter struct {
	out           strings.Builder
	styles, links map[string]string // by id
	numbered      map[string]bool
	lists         []string // the tags of the open lists, outermost first
}

func (w *wordWriter) children(e element) {
	for _, child := range e.Children {
		w.element(child)
	}
}

func (w *wordWriter) wrap(tag string, e element) {
	w.out.WriteString("<" + tag + ">")
	w.children(e)
	w.out.WriteString("</" + tag + ">")
}

// isFull can be true of a small file, since each use of a link repeats its address.
func (w *wordWriter) isFull() bool { return w.out.Len() > maxPartBytes }

func (w *wordWriter) element(e element) {
	if w.isFull() {
		return
	}
	switch e.XMLName.Local {
	case "t":
		w.out.WriteString(html.EscapeString(e.Text))
	case "tab":
		w.out.WriteString("\t")
	case "br", "cr":
		w.out.WriteString("<br>")
	case "noBreakHyphen":
		w.out.WriteString("-")
	case "del", "moveFrom", "Fallback", "pPr", "rPr":
	case "p":
		w.paragraph(e)
	case "r":
		w.run(e)
	case "hyperlink":
		fmt.Fprintf(&w.out, `<a href="%s">`, html.EscapeString(w.links[e.attribute("id")]))
		w.children(e)
		w.out.WriteString("</a>")
	case "tbl":
		w.closeLists(0)
		w.wrap("table", e)
	case "tr":
		w.wrap("tr", e)
	case "tc":
		span, _ := strconv.Atoi(e.child("tcPr", "gridSpan").attribute("val"))
		fmt.Fprintf(&w.out, `<td colspan="%d">`, max(span, 1))
		w.children(e)
		w.closeLists(0)
	default:
		w.children(e)
	}
}

func (w *wordWriter) run(e element) {
	switch format := e.child("rPr"); {
	case format.child("vanish").isOn():
	case format.child("vertAlign").attribute("val") == "superscript":
		w.wrap("sup", e)
	case format.child("b").isOn():
		w.wrap("b", e)
	case format.child("i").isOn():
		w.wrap("i", e)
	default:
		w.children(e)
	}
}

func (w *wordWriter) paragraph(e element) {
	id := e.child("pPr", "pStyle").attribute("val")
	style := strings.ToLower(w.styles[id]) // names are English, even where ids are translated
	if style == "" {
		style = strings.ToLower(id)
	}
	tag := "p"
	list := e.child("pPr", "numPr", "numId").attribute("val")
	switch level, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(style, "heading"))); {
	case style == "title":
		tag = "h1"
	case err == nil && strings.HasPrefix(style, "heading"):
		tag = "h" + strconv.Itoa(min(max(level, 1), 6))
	case strings.Contains(style, "code"), strings.Contains(style, "preformatted"):
		tag = "pre"
	case list != "" && list != "0", strings.HasPrefix(style, "list bullet"), strings.HasPrefix(style, "list number"):
		depth, _ := strconv.Atoi(e.child("pPr", "numPr", "ilvl").attribute("val"))
		w.openItem(min(max(depth, 0), 8), w.numbered[list+"/"+strconv.Itoa(depth)] || strings.HasPrefix(style, "list number"))
		w.children(e)
		return
	}
	w.closeLists(0)
	w.wrap(tag, e)
}

func (w *wordWriter) openItem(depth int, numbered bool) {
	tag := "ul"
	if numbered {
		tag = "ol"
	}
	w.closeLists(depth + 1)
	if len(w.lists) > depth && w.lists[depth] != tag {
		w.closeLists(depth)
	}
	if len(w.lists) <= depth {
		w.lists = append(w.lists, tag)
		w.out.WriteString("<" + tag + ">")
	}
	w.out.WriteString("<li>")
}

func (w *wordWriter) closeLists(keep int) {
	for ; len(w.lists) > keep; w.lists = w.lists[:len(w.lists)-1] {
		w.out.WriteString("</" + w.lists[len(w.lists)-1] + ">")
	}
}
