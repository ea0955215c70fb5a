package docx

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/xmlzip"
)

func idOf(n *xmlzip.Node) string { return cmp.Or(n.Attr("r:id"), n.Attr("id")) }

// part returns a part's root, and makes its links the ones in use.
func (r *reader) part(name string) *xmlzip.Node {
	r.links = ooxml.RelationsOf(r.Archive, name)
	return r.XML(name)
}

func (r *reader) addNotes(parent *html.Node, links ooxml.Relations) {
	for _, kind := range []string{"footnote", "endnote"} {
		bodies := map[string]*xmlzip.Node{}
		for body := range r.part(links.Part(kind+"s", "word/"+kind+"s.xml")).All(kind) {
			bodies[idOf(body)] = body
		}
		for _, n := range r.notes {
			if box := content.Add(parent, "div"); n.kind == kind {
				r.change = n.change
				if r.blocks(box, bodies[n.id]); box.FirstChild != nil {
					content.Prefix(box, n.label+" ")
				}
				delete(bodies, n.id)
			}
		}
	}
	r.change = content.Unchanged
}

// addRemarks appends the comments, and the headers and footers that some page shows.
func (r *reader) addRemarks(parent *html.Node, document *xmlzip.Node, links ooxml.Relations) {
	var remarks content.Remarks
	read := func(n *xmlzip.Node) *html.Node {
		body := content.NewRoot()
		r.blocks(body, n)
		return body
	}
	for comment := range r.part(links.Part("comments", "word/comments.xml")).All("comment") {
		remarks.AddComment(comment.Attr("author"), r.commented[idOf(comment)], read(comment))
	}
	hasEven, done := ooxml.IsOn(r.XML(links.Part("settings", "")).Child("evenAndOddHeaders")), map[string]bool{}
	r.inMargin = true
	for _, section := range document.Find("sectPr") {
		for reference := range section.All("") {
			kind, isReference := strings.CutSuffix(reference.Name, "Reference")
			pages, name := reference.Attr("type"), links[idOf(reference)].Target
			if isReference && !done[name] && (pages != "first" || ooxml.IsOn(section.Child("titlePg"))) && (pages != "even" || hasEven) {
				done[name] = true
				remarks.AddMargin(kind, read(r.part(name)))
			}
		}
	}
	remarks.AppendTo(parent)
}

// comment follows where a comment's range starts and ends.
func (r *reader) comment(mark *xmlzip.Node) {
	const mostOpen = 20
	if r.inComments = slices.DeleteFunc(r.inComments, func(id string) bool { return id == idOf(mark) }); mark.Name == "commentRangeStart" && len(r.inComments) < mostOpen {
		r.inComments = append(r.inComments, idOf(mark))
	}
}

// write appends some text, and keeps the first of it for the comments that are about it.
func (r *reader) write(parent *html.Node, s string) {
	const enough = 200
	content.AddText(parent, s)
	for _, id := range r.inComments {
		if len(r.commented[id]) < enough && r.change != content.Removed {
			r.commented[id] += s[:min(len(s), enough)]
		}
	}
}

// imported appends a file that Word shows as part of the document, such as a web page.
func (r *reader) imported(parent *html.Node, chunk *xmlzip.Node) {
	name := r.links[idOf(chunk)].Target
	inner, err := r.readInner(content.File{Name: path.Base(name), Data: r.Bytes(name)})
	if err != nil {
		content.AddText(content.Add(parent, "p"), "(an imported part was not read: "+err.Error()+")")
		return
	}
	for n := range inner.Root.Descendants() {
		r.size += 64 + len(n.Data)
	}
	content.MoveChildren(inner.Root, content.AddChange(content.Add(parent, "div"), r.change))
}

// answerOf is what a form's tick box or drop-down list shows. A field for text has its answer in runs of its own.
func answerOf(field *xmlzip.Node) string {
	if box := field.Child("checkBox"); box != nil {
		return content.Tick(ooxml.IsOn(cmp.Or(box.Child("checked"), box.Child("default"))))
	}
	list := field.Child("ddList")
	entries, chosen := list.Find("listEntry"), cmp.Or(list.Child("result"), list.Child("default")).Int("val")
	if chosen < 0 || chosen >= len(entries) {
		return ""
	}
	return entries[chosen].Attr("val")
}

// drawing reads a picture that is part of a line. Whatever else was drawn waits for the end of its paragraph.
func (r *reader) drawing(parent *html.Node, n *xmlzip.Node) {
	n = cmp.Or(n.Child("Choice", "drawing"), n.Child("Choice"), n)
	frame, boxes, after := cmp.Or(n.Child("inline"), n.Child("anchor")), n.Find("txbxContent"), content.Add(r.drawn, "div")
	outer := r.background
	r.background = ""
	for _, box := range boxes {
		r.blocks(content.Add(after, "div"), box)
	}
	r.background = outer
	after = content.AddChange(content.Add(after, "div"), r.change) // the boxes' own text has its marks
	for _, art := range n.Find("textpath") {                       // a watermark or WordArt
		content.AddText(content.Add(after, "p"), art.Attr("string"))
	}
	switch floats := n.Child("anchor") != nil; {
	case ooxml.AddGraphic(after, r.Archive, r.links, frame.Child("graphic", "graphicData")), r.inMargin, n.Child("rect").Attr("hr") != "":
	case !floats && content.InkIn(after) == 0 && boxes == nil:
		ooxml.AddPicture(parent, frame.Child("docPr"), frame.Child("extent"))
	case n.Find("blip") != nil, len(n.Find("wsp")) > 2: // several shapes are a diagram
		ooxml.AddPicture(content.Add(after, "p"), frame.Child("docPr"), frame.Child("extent"))
	}
}
