// Package pptx reads PowerPoint presentations, with their tables, charts and speaker's notes.
package pptx

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/xmlzip"
)

// Format is PPTX.
func Format() content.Format {
	return content.Format{
		Name: "PPTX", Extensions: []string{".pptx", ".ppsx"}, Binary: true, Read: read,
		MediaTypes:   []string{"application/vnd.openxmlformats-officedocument.presentationml.presentation"},
		PrintFilters: map[string]string{".pptx": "Impress MS PowerPoint 2007 XML", ".ppsx": "Impress MS PowerPoint 2007 XML AutoPlay"},
	}
}

type slide struct {
	*xmlzip.Archive
	*scene
	size *xmlzip.Node
	// unfilled has the ids of the table styles that fill no cell.
	unfilled map[string]bool
	// background is the colour behind the text at hand, or empty if that is not known.
	background string
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	a, c, main, err := ooxml.Open("PPTX", file.Data, "ppt/presentation.xml")
	if err != nil {
		return nil, err
	}
	deck, links := a.Require(main), ooxml.RelationsOf(a, main)
	unfilled, designs := map[string]bool{"": true}, map[string]design{}
	for style := range a.XML(links.Part("tableStyles", "")).All("tblStyle") {
		unfilled[style.Attr("styleId")] = !paints(style)
	}
	authors := map[string]string{}
	for _, kind := range []string{"commentAuthors", "authors"} { // PowerPoint's older comments, and its newer
		for author := range a.XML(links.Part(kind, "")).All("") {
			authors[author.Attr("id")] = author.Attr("name")
		}
	}
	var hidden []int
	for i, entry := range deck.Child("sldIdLst").Find("sldId") {
		name := links[entry.Attr("r:id")].Target
		part, own := a.Require(name), ooxml.RelationsOf(a, name)
		if part.Attr("show") == "0" || part.Attr("show") == "false" {
			hidden = append(hidden, i+1)
			continue
		}
		layout := own.Part("slideLayout", "")
		if _, ok := designs[layout]; !ok {
			designs[layout] = readDesign(a, layout)
		}
		s := slide{Archive: a, scene: newScene(part, designs[layout], own), size: deck.Child("sldSz"), unfilled: unfilled}
		place := "slide " + strconv.Itoa(i+1)
		box := content.Add(c.Root, "section")
		content.SetPlace(box, place)
		s.shapes(box, part.Child("cSld", "spTree"), true)
		if len(part.Find("stCxn")) > 0 || slices.ContainsFunc(part.Find("tailEnd"), func(end *xmlzip.Node) bool { return cmp.Or(end.Attr("type"), "none") != "none" }) {
			content.SetBox(content.AddPicture(content.Add(box, "p"), ""), content.WholePage) // shapes that lines or arrows join are a diagram
		}
		for _, shape := range a.XML(s.links.Part("notesSlide", "")).Find("sp") {
			if roleOf(shape) == "body" && strings.TrimSpace(shape.Child("txBody").Text()) != "" {
				notes := content.Add(c.Root, "blockquote")
				content.SetPlace(notes, place+", notes")
				s.text(notes, shape.Child("txBody"), false)
			}
		}
		var remarks content.Remarks
		for comment := range a.XML(own.Part("comments", "")).All("cm") {
			for _, said := range slices.Insert(comment.Find("reply"), 0, comment) {
				words := said.Child("text").Text()
				for p := range said.Child("txBody").All("p") {
					words += " " + p.Text()
				}
				remarks.AddNote(authors[said.Attr("authorId")], place, words)
			}
		}
		remarks.AppendTo(c.Root)
	}
	content.NoteHidden(c.Root, content.Named("slide", hidden, strconv.Itoa))
	return c, a.Err()
}

func settingsOf(shape *xmlzip.Node) *xmlzip.Node {
	return cmp.Or(shape.Child("nvSpPr"), shape.Child("nvGrpSpPr"), shape.Child("nvGraphicFramePr"), shape.Child("nvPicPr"))
}

func placeholderOf(shape *xmlzip.Node) *xmlzip.Node { return settingsOf(shape).Child("nvPr", "ph") }

func isSwitchedOff(shape *xmlzip.Node) bool {
	return ooxml.IsTrue(settingsOf(shape).Child("cNvPr").Attr("hidden"))
}

// roleOf is the kind of placeholder that a shape fills, or empty.
func roleOf(shape *xmlzip.Node) string {
	if placeholder := placeholderOf(shape); placeholder != nil {
		return cmp.Or(placeholder.Attr("type"), "body")
	}
	return ""
}

func isTitle(shape *xmlzip.Node) bool { return roleOf(shape) == "title" || roleOf(shape) == "ctrTitle" }

// isOffSlide matches a shape that was parked beside the slide.
func (s slide) isOffSlide(shape *xmlzip.Node) bool {
	from, size := shape.Child("spPr", "xfrm", "off"), shape.Child("spPr", "xfrm", "ext")
	return from != nil && s.size != nil &&
		(from.Int("x") > s.size.Int("cx") || from.Int("y") > s.size.Int("cy") || from.Int("x")+size.Int("cx") < 0 || from.Int("y")+size.Int("cy") < 0)
}

// drawnTitle finds a title that is a plain text box: one short paragraph, near the top and above all other text.
func (s slide) drawnTitle(shapes []*xmlzip.Node) *xmlzip.Node {
	const longest = 120
	top := func(shape *xmlzip.Node) int { return shape.Child("spPr", "xfrm", "off").Int("y") }
	boxes := slices.DeleteFunc(slices.Clone(shapes), func(shape *xmlzip.Node) bool {
		return shape.Name != "sp" || shape.Child("spPr", "xfrm") == nil || s.isOffSlide(shape) || strings.TrimSpace(shape.Child("txBody").Text()) == ""
	})
	if len(boxes) == 0 {
		return nil
	}
	box := slices.MinFunc(boxes, func(a, b *xmlzip.Node) int { return cmp.Compare(top(a), top(b)) })
	body := box.Child("txBody")
	words := strings.TrimSpace(body.Text())
	isOneParagraph := slices.ContainsFunc(body.Find("p"), func(p *xmlzip.Node) bool { return strings.TrimSpace(p.Text()) == words })
	if roleOf(box) != "" || top(box) >= s.size.Int("cy")/5 || !isOneParagraph || len(words) > longest || strings.HasSuffix(words, ".") || body.Find("buChar") != nil {
		return nil
	}
	return box
}

// shapes reads the title first, and the rest in the order that a screen reader does.
func (s slide) shapes(parent *html.Node, tree *xmlzip.Node, onSlide bool) {
	shapes := slices.Collect(tree.All(""))
	var title *xmlzip.Node
	if i := slices.IndexFunc(shapes, isTitle); i >= 0 {
		title = shapes[i]
	} else if onSlide {
		title = s.drawnTitle(shapes)
	}
	if i := slices.Index(shapes, title); i > 0 {
		shapes = slices.Concat(shapes[i:i+1], shapes[:i], shapes[i+1:])
	}
	for _, shape := range shapes {
		var isCovered bool
		s.background, isCovered = s.behind(shape)
		switch role := roleOf(shape); {
		case isCovered, isSwitchedOff(shape), onSlide && s.isOffSlide(shape), role == "sldNum", role == "dt":
		case shape == title, isTitle(shape):
			heading := content.AddHeading(parent, 2)
			for p := range shape.Child("txBody").All("p") {
				s.runs(content.AddText(heading, " "), p)
			}
		case shape.Name == "sp":
			box := content.Add(parent, "div")
			if s.text(box, shape.Child("txBody"), role == "body"); role == "ftr" {
				content.MarkAside(box)
			}
		case shape.Name == "grpSp":
			s.shapes(parent, shape, false)
		case shape.Name == "AlternateContent":
			s.shapes(parent, shape.Child("Choice"), onSlide)
		case shape.Name == "graphicFrame", shape.Name == "pic":
			s.graphic(parent, shape)
		}
	}
}

func (s slide) graphic(parent *html.Node, frame *xmlzip.Node) {
	if data := frame.Child("graphic", "graphicData"); data.Child("tbl") != nil {
		s.table(content.Add(parent, "table"), data.Child("tbl"))
	} else if !ooxml.AddGraphic(parent, s.Archive, s.links, data) {
		picture := ooxml.AddPicture(content.Add(parent, "p"), settingsOf(frame).Child("cNvPr"), frame.Child("spPr", "xfrm", "ext"))
		width, height := float64(s.size.Int("cx")), float64(s.size.Int("cy"))
		if layer, ok := s.places[frame]; ok && width > 0 && height > 0 {
			box := s.Layers[layer].Box
			content.SetBox(picture, content.Box{Left: box.X / width, Top: box.Y / height, Right: (box.X + box.Width) / width, Bottom: (box.Y + box.Height) / height})
		}
	}
}

func (s slide) text(parent *html.Node, body *xmlzip.Node, bulleted bool) {
	var counts [9]int
	for p := range body.All("p") {
		line, settings := content.NewRoot(), p.Child("pPr")
		if s.runs(line, p); content.InkIn(line) == 0 {
			continue
		}
		depth, into := min(max(settings.Int("lvl"), 0), len(counts)-1), parent
		clear(counts[depth+1:])
		for range depth {
			if list := into.LastChild; list != nil && (list.Data == "ul" || list.Data == "ol") {
				into = list.LastChild
			}
		}
		numbering := settings.Child("buAutoNum")
		switch counts[depth]++; {
		case numbering != nil:
			number, scheme := max(numbering.Int("startAt"), 1)+counts[depth]-1, numbering.Attr("type")
			if kind := map[string]string{"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}[scheme[:min(len(scheme), 7)]]; kind != "" {
				into = content.AddText(content.AddItem(into, 0), content.Numeral(number, kind)+". ")
			} else {
				into = content.AddItem(into, number)
			}
		case settings.Child("buChar") != nil || bulleted && settings.Child("buNone") == nil:
			into, counts[depth] = content.AddItem(into, 0), 0
		default:
			into, counts[depth] = content.Add(parent, "p"), 0
		}
		content.MoveChildren(line, into)
	}
}

func (s slide) runs(parent *html.Node, p *xmlzip.Node) {
	ooxml.AddRuns(parent, p, func(look *xmlzip.Node) bool { return s.isLost(look, s.background) })
}

func (s slide) table(table *html.Node, n *xmlzip.Node) {
	under, isUnfilled := s.background, s.unfilled[n.Child("tblPr", "tableStyleId").Text()]
	for tr := range n.All("tr") {
		row := content.Add(table, "tr")
		for tc := range tr.All("tc") {
			colour, isFilled, isSet := s.fillIn(tc.Child("tcPr"))
			if s.background = colour; !isFilled && (isSet || isUnfilled) {
				s.background = under
			}
			if !ooxml.IsTrue(tc.Attr("hMerge")) && !ooxml.IsTrue(tc.Attr("vMerge")) {
				s.text(content.AddCell(row, false, tc.Int("gridSpan"), tc.Int("rowSpan")), tc.Child("txBody"), false)
			}
		}
	}
}

// paints reports whether a table's style fills any of its cells.
func paints(style *xmlzip.Node) bool {
	return style.Find("fillRef") != nil || slices.ContainsFunc(style.Find("fill"), func(fill *xmlzip.Node) bool { return fill.Child("noFill") == nil })
}
