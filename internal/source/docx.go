package source

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxPartBytes bounds one unpacked part of a DOCX file, which is mostly markup.
const maxPartBytes = 64 << 20

// element is any element of a Word document.
type element struct {
	XMLName  xml.Name
	Attr     []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

// child follows names down the tree, and is empty where they lead nowhere.
func (e element) child(names ...string) element {
	if len(names) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.XMLName.Local == names[0] {
			return child.child(names[1:]...)
		}
	}
	return element{}
}

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// isOn reads a switch such as bold, which is on when present unless it says otherwise.
func (e element) isOn() bool {
	value := e.attribute("val")
	return e.XMLName.Local != "" && value != "0" && value != "false"
}

// readDOCX rewrites a Word document as HTML, with tracked changes accepted.
func readDOCX(data []byte) (*content, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, unreadable("encrypted or old-format Word file")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unreadable("broken DOCX")
	}
	part := func(name string) element {
		e, partErr := readPart(archive, name)
		err = errors.Join(err, partErr)
		return e
	}
	w := wordWriter{styles: map[string]string{}, links: map[string]string{}, numbered: numberedLists(part("word/numbering.xml"))}
	for _, style := range part("word/styles.xml").Children {
		w.styles[style.attribute("styleId")] = style.child("name").attribute("val")
	}
	for _, relationship := range part("word/_rels/document.xml.rels").Children {
		w.links[relationship.attribute("Id")] = relationship.attribute("Target")
	}
	body, properties := part("word/document.xml").child("body"), part("docProps/core.xml")
	w.children(body)
	w.children(part("word/footnotes.xml"))
	w.children(part("word/endnotes.xml"))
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

// readPart returns an empty element for a part that the file does not have.
func readPart(archive *zip.Reader, name string) (e element, err error) {
	f, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return e, nil
	} else if err != nil {
		return e, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if info, err := f.Stat(); err != nil || info.Size() > maxPartBytes {
		return e, unreadable("DOCX that unpacks to more than %d MB", maxPartBytes>>20)
	}
	err = xml.NewDecoder(io.LimitReader(f, maxPartBytes)).Decode(&e)
	return e, err
}

// numberedLists returns the lists, as "id/level", whose items have numbers rather than bullets.
func numberedLists(numbering element) map[string]bool {
	definitions, numbered := map[string]element{}, map[string]bool{}
	for _, e := range numbering.Children {
		if e.XMLName.Local == "abstractNum" {
			definitions[e.attribute("abstractNumId")] = e
			continue
		}
		for _, level := range definitions[e.child("abstractNumId").attribute("val")].Children {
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

func (w *wordWriter) element(e element) {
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
