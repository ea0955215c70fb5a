package ooxml

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// AddPicture appends a picture, given its non-visual properties and its extent, unless it is marked as decoration.
func AddPicture(parent *html.Node, properties, extent *xmlzip.Node) *html.Node {
	const unitsInPixel = 9525
	picture := content.AddPicture(parent, cmp.Or(properties.Attr("descr"), properties.Attr("title")))
	if extent != nil {
		content.SetAttr(picture, "height", strconv.Itoa(min(extent.Int("cx"), extent.Int("cy"))/unitsInPixel))
	}
	if slices.ContainsFunc(properties.Find("decorative"), IsOn) {
		content.SetAttr(picture, "role", "presentation")
	}
	return picture
}

// AddGraphic appends the values of a chart or the words of SmartArt, and reports whether the graphic's data was either.
func AddGraphic(parent *html.Node, a *xmlzip.Archive, links Relations, data *xmlzip.Node) bool {
	switch {
	case data.Child("chart") != nil:
		addChart(parent, a.XML(links[data.Child("chart").Attr("r:id")].Target).Child("chart"))
	case data.Child("relIds") != nil:
		for point := range a.XML(links[data.Child("relIds").Attr("dm")].Target).Child("ptLst").All("pt") {
			for p := range point.Child("t").All("p") {
				if strings.TrimSpace(p.Text()) != "" {
					AddRuns(content.AddItem(parent, 0), p, nil)
				}
			}
		}
	default:
		return false
	}
	return true
}

// symbolCodes matches the characters that a run's symbol font draws.
var symbolCodes = text.Pattern(`[\x{f000}-\x{f0ff}]+`)

// AddRuns appends the text of a shape's paragraph. IsLost, which may be nil, tells the text that cannot be seen.
func AddRuns(parent *html.Node, p *xmlzip.Node, isLost func(look *xmlzip.Node) bool) {
	for run := range p.All("") {
		look, into := run.Child("rPr"), parent
		switch {
		case run.Name == "br":
			content.Add(parent, "br")
		case run.Name == "m":
			AddEquation(parent, run)
		case run.Name == "AlternateContent":
			AddRuns(parent, run.Child("Choice"), isLost)
		case run.Name != "r" && run.Name != "fld", cmp.Or(look.Attr("strike"), "noStrike") != "noStrike":
		case isLost != nil && isLost(look), look.Int("sz") > 0 && look.Int("sz") <= 150:
		default:
			if raised := look.Int("baseline"); raised > 0 {
				into = content.Add(parent, "sup")
			} else if raised < 0 {
				into = content.Add(parent, "sub")
			}
			shown := content.InFont(run.Child("t").Text(), look.Child("latin").Attr("typeface"))
			content.AddText(into, symbolCodes().ReplaceAllStringFunc(shown, func(codes string) string {
				return content.InFont(codes, look.Child("sym").Attr("typeface"))
			}))
		}
	}
}

// addChart writes the values that a chart draws as a table, with a row for each point.
func addChart(parent *html.Node, chart *xmlzip.Node) {
	table := content.Add(parent, "table")
	var title []string
	for _, p := range chart.Child("title").Find("p") {
		title = append(title, p.Text())
	}
	content.AddText(content.Add(table, "caption"), strings.Join(title, " "))
	addRow := func(isHeader bool, cells ...string) {
		row := content.Add(table, "tr")
		for _, cell := range cells {
			content.AddText(content.AddCell(row, isHeader, 1, 1), strings.ToValidUTF8(cell[:min(len(cell), 500)], ""))
		}
	}
	for _, series := range chart.Find("ser") {
		if table.LastChild.Data != "tr" {
			addRow(true, "Series", "Category", "Value")
		}
		name, labels := "", map[int]string{}
		for _, v := range series.Child("tx").Find("v") {
			name = v.Text()
		}
		for point, label := range points(cmp.Or(series.Child("cat"), series.Child("xVal"))) {
			labels[point] = strings.TrimSpace(label + " " + labels[point])
		}
		for point, value := range points(cmp.Or(series.Child("val"), series.Child("yVal"))) {
			addRow(false, name, labels[point], value)
		}
	}
	if content.First(table, atom.Td) == nil { // the file has no copy of the values
		parent.RemoveChild(table)
		content.AddPicture(content.Add(parent, "p"), strings.Join(title, " "))
	}
}

// points yields the number of each point of a series, and its value as shown.
func points(values *xmlzip.Node) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var format *sheet.NumberFormat
		for _, code := range values.Find("formatCode") {
			format = new(sheet.ParseNumberFormat(code.Text()))
		}
		for _, point := range values.Find("pt") {
			shown := point.Child("v").Text()
			if number, err := strconv.ParseFloat(shown, 64); err == nil && format != nil {
				shown = format.Show(number, false)
			}
			if !yield(point.Int("idx"), shown) {
				return
			}
		}
	}
}
