// Package odf reads OpenDocument texts, spreadsheets and presentations, with their comments and pending changes.
package odf

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// Format is ODT, ODS and ODP.
func Format() content.Format {
	const family = "application/vnd.oasis.opendocument."
	return content.Format{
		Name: "ODT, ODS, ODP", Extensions: []string{".odt", ".ods", ".odp"}, Binary: true, Read: read,
		MediaTypes:   []string{family + "text", family + "spreadsheet", family + "presentation"},
		PrintFilters: map[string]string{".odt": "writer8", ".odp": "impress8"},
	}
}

type reader struct {
	*xmlzip.Archive
	styles    styles
	lists     map[string]*counter // the latest of each style, and each that has an id
	outline   counter
	notes     *html.Node
	remarks   content.Remarks
	drawn     *html.Node // what waits for the end of its paragraph
	inBody    bool       // the text is a document's own, outside its tables and frames
	inMargin  bool
	changes   map[string]*xmlzip.Node
	change    content.Change
	controls  map[string]string
	hidden    int  // paragraphs with hidden text
	hasHidden bool // the paragraph at hand is one
	// background is the colour behind the text, or empty if that is not known.
	background string
	book       sheet.Book
	cells      int
	size       int
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	a, err := xmlzip.Open("OpenDocument file", file.Data)
	if err != nil {
		return nil, err
	}
	if a.XML("META-INF/manifest.xml").Find("encryption-data") != nil {
		return nil, content.Unreadable("encrypted OpenDocument file")
	}
	c := &content.Content{Root: content.NewRoot()}
	meta := a.XML("meta.xml").Child("meta")
	for _, names := range [][2]string{{"title", "title"}, {"initial-creator", "author"}, {"language", "language"}} {
		c.Declare(names[1], meta.Child(names[0]).Text())
	}
	for field := range meta.All("user-defined") {
		c.Declare(field.Attr("name"), field.Text())
	}
	document := a.Require("content.xml")
	shared := a.XML("styles.xml")
	r := reader{Archive: a, styles: readStyles(shared, document), lists: map[string]*counter{}, notes: content.NewRoot()}
	r.drawn, r.controls, r.changes = content.NewRoot(), controlsOf(document), map[string]*xmlzip.Node{}
	for region := range document.Child("body", "text", "tracked-changes").All("changed-region") {
		r.changes[region.Attr("r:id")] = region
	}
	r.outline.style = r.styles["outline-style"]
	var hiddenSheets []string
	for table := range document.Child("body", "spreadsheet").All("table") {
		if r.styles.get("table", table.Attr("style-name"), "display") == "false" {
			hiddenSheets = append(hiddenSheets, table.Attr("name"))
		} else {
			r.sheet(c.Root, table)
		}
	}
	var hiddenSlides []int
	for i, page := range document.Child("body", "presentation").Find("page") {
		if r.styles.get("drawing-page", page.Attr("style-name"), "visibility") == "hidden" {
			hiddenSlides = append(hiddenSlides, i+1)
		} else {
			r.slide(c.Root, page, r.styles["master-page "+page.Attr("master-page-name")], "slide "+strconv.Itoa(i+1))
		}
	}
	r.inBody, r.background = true, content.White
	for _, layout := range shared.Find("page-layout-properties") {
		if paint(layout.Attr("background-color"), content.White) != content.White || layout.Child("background-image").Attr("href") != "" {
			r.background = ""
		}
	}
	r.blocks(c.Root, document.Child("body", "text"))
	if document.Child("body", "text") != nil {
		r.margins(shared, document)
	}
	content.MoveChildren(r.notes, c.Root)
	r.remarks.AppendTo(c.Root)
	content.NoteHiddenText(c.Root, r.hidden)
	content.NoteHidden(c.Root, content.Listed("sheet", len(hiddenSheets), hiddenSheets), content.Named("slide", hiddenSlides, strconv.Itoa))
	return c, a.Err()
}

func (r *reader) blocks(parent *html.Node, n *xmlzip.Node) {
	for child := range n.All("") {
		r.block(parent, child)
	}
}

func (r *reader) block(parent *html.Node, n *xmlzip.Node) {
	if !r.count("") {
		return
	}
	switch n.Name {
	case "p":
		r.paragraph(parent, content.Add(parent, "p"), n)
	case "h":
		level := max(n.Int("outline-level"), 1)
		heading := content.AddHeading(parent, level)
		if n.Attr("is-list-header") != "true" && parent.Data != "li" {
			label, _ := r.outline.next(level, n.Attr("start-value"))
			content.AddText(heading, label+" ")
		}
		r.paragraph(parent, heading, n)
	case "list":
		r.list(parent, n, r.counterFor(n), 1)
	case "table":
		r.table(parent, n)
	case "change", "change-start", "change-end":
		r.tracked(content.Add(parent, "p"), n)
	case "control":
		content.AddText(content.Add(parent, "p"), r.controls[n.Attr("control")])
	case "tracked-changes", "annotation", "notes", "forms", "table-of-content-source":
	default:
		switch class := n.Attr("class"); {
		case class == "title", class == "page-number", class == "date-time":
		case n.Attr("display") == "none":
			r.hidden += len(n.Find("p"))
		case n.Name == "frame":
			r.frame(content.Add(parent, "p"), parent, n)
		default:
			r.blocks(parent, n)
		}
	}
}

func (r *reader) paragraph(parent, line *html.Node, p *xmlzip.Node) {
	name := p.Attr("style-name")
	if strings.Contains(name+r.styles["paragraph "+name].Attr("parent-style-name"), "Title") && line.Data == "p" && r.inBody {
		parent.RemoveChild(line)
		line = content.AddHeading(parent, 1)
	}
	drawn := r.drawn
	r.drawn = content.NewRoot()
	if r.inline(line, p, r.styles.apply(look{}, "paragraph", name)); r.hasHidden {
		r.hidden, r.hasHidden = r.hidden+1, false
	}
	content.MoveChildren(r.drawn, parent)
	r.drawn = drawn
}

func (r *reader) inline(parent *html.Node, n *xmlzip.Node, l look) {
	if n == nil {
		return
	}
	for i, child := range n.Children {
		switch child.Name {
		case "":
			r.hasHidden = r.hasHidden || l.display == "none" && content.Ink(child.Data) > 0
			l.write(content.AddChange(parent, r.change), child.Data, r.background)
		case "s", "tab":
			content.AddText(content.AddChange(parent, r.change), " ")
		case "line-break":
			content.Add(parent, "br")
		case "a":
			r.inline(content.Add(parent, "a", "href", child.Attr("href")), child, l)
		case "note":
			label, note := "["+child.Child("note-citation").Text()+"]", content.Add(r.notes, "div")
			content.AddText(parent, label)
			r.blocks(note, child.Child("note-body"))
			content.Prefix(note, label+" ")
		case "frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "line", "connector", "caption":
			inBody, background := r.inBody, r.background
			r.inBody, r.background = false, ""
			r.frame(content.AddChange(parent, r.change), r.drawn, child)
			r.inBody, r.background = inBody, background
		case "change", "change-start", "change-end":
			r.tracked(parent, child)
		case "control":
			content.AddText(parent, r.controls[child.Attr("control")])
		case "fieldmark":
			content.AddText(parent, answerOf(child))
		case "annotation":
			r.comment(child, commented(n.Children[i+1:]))
		case "hidden-text", "ruby-text", "number":
		default:
			r.inline(parent, child, r.styles.apply(l, "text", child.Attr("style-name")))
		}
	}
}

func (r *reader) counterFor(list *xmlzip.Node) *counter {
	style := "list-style " + list.Attr("style-name")
	c := r.lists[list.Attr("continue-list")]
	if list.Attr("continue-numbering") == "true" {
		c = r.lists[style]
	}
	if c == nil {
		c = &counter{style: r.styles[style]}
	}
	if r.lists[style] = c; list.Attr("r:id") != "" {
		r.lists[list.Attr("r:id")] = c
	}
	return c
}

func (r *reader) list(parent *html.Node, list *xmlzip.Node, c *counter, level int) {
	for entry := range list.All("") {
		item := parent
		if entry.Name == "list-item" && (entry.Child("p") != nil || entry.Child("h") != nil) && !c.isUnmarked(level) {
			label, number := c.next(level, entry.Attr("start-value"))
			if item = content.AddItem(parent, number); number == 0 && label != "" {
				defer content.Prefix(item, label+" ")
			}
		}
		for child := range entry.All("") {
			if child.Name == "list" {
				r.list(item, child, c, level+1)
			} else {
				r.block(item, child)
			}
		}
	}
}
