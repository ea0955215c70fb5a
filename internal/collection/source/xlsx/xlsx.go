// Package xlsx reads Excel workbooks. Cells read as the sheet shows them, but for a filter, and what is hidden is left out.
package xlsx

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// Format is XLSX.
func Format() content.Format {
	return content.Format{
		Name: "XLSX", Extensions: []string{".xlsx", ".xlsm"}, Binary: true, MaxBytes: sheet.MaxBytes, Read: read,
		MediaTypes: []string{"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
	}
}

// maxRows is the length of a sheet in Excel.
const maxRows = 1 << 20

type workbook struct {
	*xmlzip.Archive
	book     sheet.Book
	shared   sharedStrings
	styles   []style
	from1904 bool
}

// sharedStrings keeps millions of short strings in one piece of memory.
type sharedStrings struct {
	all      strings.Builder
	ends     []int32
	ifStruck map[int]string
}

func (s *sharedStrings) add(item *xmlzip.Node) error {
	t := readText(item)
	if t.ifStruck != "" && len(s.ifStruck) < content.MaxItems {
		s.ifStruck[len(s.ends)] = t.ifStruck
	}
	s.all.WriteString(t.shown)
	if s.ends = append(s.ends, int32(s.all.Len())); s.all.Len() > sheet.MaxBytes || len(s.ends) > sheet.MaxCells {
		return content.Unreadable("XLSX with more than %d MB of text", sheet.MaxBytes>>20)
	}
	return nil
}

func (s *sharedStrings) get(i int) richText {
	if i < 0 || i >= len(s.ends) {
		return richText{}
	}
	return richText{s.all.String()[at(s.ends, i-1):s.ends[i]], s.ifStruck[i]}
}

// richText is a string as it shows in a plain cell, and in one whose font is struck out.
type richText struct{ shown, ifStruck string }

type style struct {
	format                  sheet.NumberFormat
	struck, invisible, bold bool
}

func read(ctx context.Context, file content.File) (*content.Content, error) {
	a, c, main, err := ooxml.Open("XLSX", file.Data, "xl/workbook.xml")
	if err != nil {
		return nil, err
	}
	book, links := a.Require(main), ooxml.RelationsOf(a, main)
	w := workbook{Archive: a, styles: readStyles(a.XML(links.Part("styles", "xl/styles.xml"))), from1904: ooxml.IsTrue(book.Child("workbookPr").Attr("date1904"))}
	w.shared.ifStruck, w.book.AsGrid = map[int]string{}, file.AsGrid
	a.Stream(links.Part("sharedStrings", "xl/sharedStrings.xml"), "si", 1, w.shared.add)
	var hidden []string
	for entry := range book.Child("sheets").All("sheet") {
		if state := entry.Attr("state"); state != "" && state != "visible" {
			hidden = append(hidden, entry.Attr("name"))
		} else if ctx.Err() == nil {
			w.addSheet(ctx, c.Root, entry.Attr("name"), links[entry.Attr("r:id")].Target)
		}
	}
	content.NoteHidden(c.Root, content.Listed("sheet", len(hidden), hidden))
	return c, cmp.Or(ctx.Err(), a.Err(), w.book.Err())
}

var escapedCharacter = text.Pattern(`_x[0-9A-Fa-f]{4}_`)

func unescape(s string) string {
	if !strings.Contains(s, "_x") {
		return s
	}
	return escapedCharacter().ReplaceAllStringFunc(s, func(escape string) string {
		code, _ := strconv.ParseInt(escape[2:6], 16, 32) // the pattern has checked it
		return string(rune(code))
	})
}

func readText(item *xmlzip.Node) richText {
	if item.Child("r") == nil {
		return richText{shown: unescape(item.Child("t").Text())}
	}
	shown, ownFont := content.NewRoot(), content.NewRoot()
	for run := range item.All("r") {
		font := run.Child("rPr")
		if ooxml.IsOn(font.Child("strike")) {
			continue
		}
		tag := cmp.Or(map[string]string{"superscript": "sup", "subscript": "sub"}[font.Child("vertAlign").Attr("val")], "span")
		s := content.InFont(unescape(run.Child("t").Text()), font.Child("rFont").Attr("val"))
		if content.AddText(content.Add(shown, tag), s); font != nil {
			content.AddText(content.Add(ownFont, tag), s)
		}
	}
	content.SpellOut(shown)
	content.SpellOut(ownFont)
	return richText{content.TextOf(shown), content.TextOf(ownFont)}
}

// builtInFormat returns a format that a file names only by number. Those that follow
// the reader's own region are given in a form that reads the same everywhere.
func builtInFormat(id int) string {
	if id >= 27 && id <= 31 || id >= 34 && id <= 36 || id >= 50 && id <= 58 {
		id = 14 // dates in East Asian forms
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "#,##0", 6: "#,##0", 7: "#,##0.00", 8: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
		12: "# ?/?", 13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
		20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 32: "h:mm", 33: "h:mm:ss", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)",
		39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)", 41: "#,##0;(#,##0)", 42: "#,##0;(#,##0)", 43: "#,##0.00;(#,##0.00)",
		44: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "0.0E+0",
	}[id]
}

func readStyles(part *xmlzip.Node) (styles []style) {
	codes, formats := map[int]string{}, map[int]sheet.NumberFormat{}
	for format := range part.Child("numFmts").All("numFmt") {
		codes[format.Int("numFmtId")] = format.Attr("formatCode")
	}
	fonts, fills := part.Child("fonts").Find("font"), part.Child("fills").Find("fill")
	for xf := range part.Child("cellXfs").All("xf") {
		id := xf.Int("numFmtId")
		if _, ok := formats[id]; !ok {
			formats[id] = sheet.ParseNumberFormat(cmp.Or(codes[id], builtInFormat(id)))
		}
		font, fill := at(fonts, xf.Int("fontId")), at(fills, xf.Int("fillId")).Child("patternFill")
		background := content.White
		if fill.Attr("patternType") != "none" && fill.Attr("patternType") != "" || fill == nil && xf.Int("fillId") > 0 {
			background = colourOf(fill.Child("fgColor"))
		}
		styles = append(styles, style{
			format: formats[id], struck: ooxml.IsOn(font.Child("strike")), bold: ooxml.IsOn(font.Child("b")),
			invisible: codes[id] == ";;;" || content.LookAlike(colourOf(font.Child("color")), background),
		})
	}
	return styles
}

// colourOf is empty for a colour that it cannot compare.
func colourOf(colour *xmlzip.Node) string {
	switch rgb := colour.Attr("rgb"); {
	case colour.Attr("tint") != "":
		return ""
	case len(rgb) >= 6:
		return rgb[len(rgb)-6:]
	}
	return map[string]string{"0": "FFFFFF", "1": "000000"}[colour.Attr("theme")]
}

func at[T any](list []T, i int) (item T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return item
}
