package xlsx

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// addSheet reads the rows first, since what says which of them show comes after them in the file.
func (w *workbook) addSheet(ctx context.Context, parent *html.Node, name, partName string) {
	s := w.book.NewSheet(name)
	var cells []sheet.Cell
	number, hiddenRows, hasFaint := 0, map[int]bool{}, false
	part := w.Stream(partName, "row", 2, func(row *xmlzip.Node) error {
		number, cells = cmp.Or(max(row.Int("r"), 0), number+1), cells[:0]
		column := 0
		for c := range row.All("c") {
			_, named := position(c.Attr("r"))
			column = min(cmp.Or(named, column+1), sheet.MaxColumns)
			look := at(w.styles, c.Int("s"))
			if cell := w.show(c, look); strings.TrimSpace(cell.Text) != "" {
				cells, hasFaint = append(cells, sheet.Cell{Cell: cell, Column: column, Faint: look.invisible, Bold: look.bold}), hasFaint || look.invisible
			}
		}
		if s.AddRow(number, cells); len(cells) > 0 && ooxml.IsTrue(row.Attr("hidden")) {
			hiddenRows[number] = true
		}
		return cmp.Or(ctx.Err(), w.book.Err())
	})
	if part == nil {
		w.Fail(content.Unreadable("broken XLSX"))
		return
	}
	links := ooxml.RelationsOf(w.Archive, partName)
	var tables []*xmlzip.Node
	for link := range part.Child("tableParts").All("tablePart") {
		table := w.XML(links[link.Attr("r:id")].Target)
		tables = append(tables, table)
		headers, _ := strconv.Atoi(cmp.Or(table.Attr("headerRowCount"), "1"))
		s.DeclareTable(areaOf(table.Attr("ref")), max(headers, 0))
	}
	for _, id := range slices.Sorted(maps.Keys(links)) {
		if links[id].Kind == "pivotTable" {
			pivot := w.XML(links[id].Target).Child("location")
			s.DeclareTable(areaOf(pivot.Attr("ref")), max(pivot.Int("firstDataRow"), 1))
		}
	}
	for merge := range part.Child("mergeCells").All("mergeCell") {
		s.Merge(areaOf(merge.Attr("ref")))
	}
	hiddenColumns, filtered := hiddenColumnsOf(part), filteredIn(part, tables)
	isRowHidden := func(row int) bool { return hiddenRows[row] && !filtered.hold(row, 1) }
	if !s.AsGrid && (hasFaint || len(hiddenRows)+len(hiddenColumns) > 0) {
		recoloured := recolouredIn(part, tables)
		s.Keep(func(row int, c sheet.Cell) bool {
			switch {
			case isRowHidden(row):
				s.HideRow(row)
			case hiddenColumns[c.Column]:
				s.HideColumn(c.Column)
			case c.Faint && !recoloured.hold(row, c.Column):
				s.HideCell(row, c.Column)
			default:
				return true
			}
			return false
		})
	}
	w.addDrawings(s, part, links)
	s.AppendTo(parent)
	addComments(parent, w.XML(links.Part("comments", "")), func(row, column int) bool {
		return isRowHidden(row) || hiddenColumns[column]
	})
}

// addComments appends the comments on the cells that show.
func addComments(parent *html.Node, part *xmlzip.Node, isHidden func(row, column int) bool) {
	var remarks content.Remarks
	authors := part.Child("authors").Find("author")
	for comment := range part.Child("commentList").All("comment") {
		author, words := at(authors, comment.Int("authorId")).Text(), readText(comment.Child("text")).shown
		// Excel copies a thread of comments here, under its id and after a notice for older versions.
		if _, thread, found := strings.Cut(words, ":\n"); found && strings.HasPrefix(author, "tc=") {
			author, words = "", thread
		}
		if !isHidden(position(comment.Attr("ref"))) {
			remarks.AddNote(author, comment.Attr("ref"), strings.TrimPrefix(words, author+":"))
		}
	}
	remarks.AppendTo(parent)
}

func hiddenColumnsOf(part *xmlzip.Node) map[int]bool {
	hidden, next := map[int]bool{}, 1
	for columns := range part.Child("cols").All("col") {
		for next = max(next, columns.Int("min")); next <= min(columns.Int("max"), sheet.MaxColumns); next++ {
			if ooxml.IsTrue(columns.Attr("hidden")) {
				hidden[next] = true
			}
		}
	}
	return hidden
}

func (w *workbook) show(c *xmlzip.Node, look style) content.Cell {
	value, kind := c.Child("v").Text(), c.Attr("t")
	var s richText
	cell := content.Cell{Type: content.Words}
	switch number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); {
	case kind == "s" && err == nil:
		s = w.shared.get(int(number))
	case kind == "inlineStr":
		s = readText(c.Child("is"))
	case kind == "b":
		cell.Type, cell.Value = content.Truth, strconv.FormatBool(value == "1")
		s.shown = strings.ToUpper(cell.Value)
	case value == "" && c.Child("f") != nil && kind != "str":
		cell.Type, s.shown = content.Failure, text.Gap // a formula that no spreadsheet program has worked out
	case err == nil && (kind == "" || kind == "n"):
		cell = look.format.Cell(number, w.from1904)
		s.shown = cell.Text
	case kind == "e":
		cell.Type, s.shown = content.Failure, value
	case kind == "d":
		cell.Type, cell.Value, s.shown = content.Day, strings.TrimSuffix(value, "T00:00:00"), value
	default:
		s.shown = unescape(value)
	}
	if cell.Text = s.shown; look.struck {
		cell.Text = s.ifStruck
	}
	return cell
}
