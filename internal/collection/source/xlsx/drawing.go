package xlsx

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// addDrawings reads the text boxes, charts, pictures and tick boxes that lie over a sheet's cells.
func (w *workbook) addDrawings(s *sheet.Sheet, part *xmlzip.Node, links ooxml.Relations) {
	// The file counts from 0. A drawing that has no cell is placed at none.
	at := func(row, column string) *html.Node {
		y, _ := strconv.Atoi(cmp.Or(strings.TrimSpace(row), "-1"))
		x, _ := strconv.Atoi(strings.TrimSpace(column))
		return s.AddDrawing(y+1, x+1)
	}
	if name := links[part.Child("drawing").Attr("r:id")].Target; name != "" {
		own := ooxml.RelationsOf(w.Archive, name)
		for anchor := range w.XML(name).All("") {
			w.shapes(at(anchor.Child("from", "row").Text(), anchor.Child("from", "col").Text()), anchor, own)
		}
	}
	// Excel's own VML is not always well formed, which is no reason to refuse the cells.
	controls, _ := xmlzip.Parse(w.Bytes(links[part.Child("legacyDrawing").Attr("r:id")].Target))
	for shape := range controls.All("shape") {
		data := shape.Child("ClientData")
		if corner := strings.Split(data.Child("Anchor").Text(), ","); len(corner) > 2 && (data.Attr("ObjectType") == "Checkbox" || data.Attr("ObjectType") == "Radio") {
			content.AddText(at(corner[2], corner[0]), content.Tick(strings.TrimSpace(data.Child("Checked").Text()) == "1")+" "+shape.Child("textbox").Text())
		}
	}
}

func (w *workbook) shapes(parent *html.Node, group *xmlzip.Node, links ooxml.Relations) {
	for shape := range group.All("") {
		properties := shape.Find("cNvPr")
		switch {
		case properties == nil, ooxml.IsTrue(properties[0].Attr("hidden")), shape.Name == "Fallback":
		case shape.Name == "sp":
			for p := range shape.Child("txBody").All("p") {
				ooxml.AddRuns(content.Add(parent, "p"), p, nil)
			}
		case shape.Name == "pic":
			ooxml.AddPicture(content.Add(parent, "p"), properties[0], nil)
		case shape.Name == "graphicFrame":
			ooxml.AddGraphic(parent, w.Archive, links, shape.Child("graphic", "graphicData"))
		default:
			w.shapes(parent, shape, links)
		}
	}
}
