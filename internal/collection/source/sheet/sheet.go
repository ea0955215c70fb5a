// Package sheet finds the tables in a spreadsheet's cells, and shows numbers as their formats do.
package sheet

import (
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// The limits of all the sheets of a file together. They have room for a million rows of twenty columns.
const (
	MaxBytes = 256 << 20
	MaxCells = 25_000_000
	MaxRows  = 2_000_000
	// MaxColumns is the width of a sheet in Excel and LibreOffice.
	MaxColumns = 1 << 14
	// maxMerged is the most columns or rows that a merged cell is drawn over.
	maxMerged = 100
)

// Cell is a cell that shows something. Its column counts from 1.
type Cell struct {
	content.Cell
	Column int
	// Faint marks text that may not show, for [Sheet.Keep] to decide on.
	Faint bool
	Bold  bool

	isNumber     bool
	across, down int // the further columns and rows that it is merged over
}

// Area is a rectangle of cells, with its edges.
type Area struct{ Top, Left, Bottom, Right int }

// Holds reports whether a cell is inside.
func (a Area) Holds(row, column int) bool {
	return a.Top <= row && row <= a.Bottom && a.Left <= column && column <= a.Right
}

// Book holds the sheets of one file to the limits. After an error it takes no more, and [Book.Err] says why.
type Book struct {
	// AsGrid is as in [content.File].
	AsGrid bool

	rows, cells, size int
	// written and blocks count the bytes and the tables and notes that the sheets were written as.
	written, blocks int
}

// Err is an [*content.UnreadableError] or nil.
func (b *Book) Err() error {
	switch {
	case b.cells > MaxCells:
		return content.TooMany(MaxCells, "cells")
	case b.rows > MaxRows:
		return content.TooMany(MaxRows, "rows")
	case b.blocks > content.MaxItems/2:
		return content.Unreadable("more than %d separate tables and notes", content.MaxItems/2)
	case b.size > MaxBytes || b.written > MaxBytes:
		return content.Unreadable("more than %d MB of text in its cells", MaxBytes>>20)
	}
	return nil
}

// Sheet gathers cells, packed so that they take little more memory than their text.
type Sheet struct {
	*Book
	name string

	hiddenRows, hiddenColumns map[int]bool
	hiddenCells               int
	firstHiddenCells          []string

	lines    []line
	merged   map[[2]int]Area // by the first row and column
	declared []declaredTable
	drawn    *html.Node
	buffer   []byte
}

// NewSheet takes no name for a CSV file, whose sheet gets no heading.
func (b *Book) NewSheet(name string) *Sheet {
	return &Sheet{Book: b, name: name, drawn: content.NewRoot(), hiddenRows: map[int]bool{}, hiddenColumns: map[int]bool{}, merged: map[[2]int]Area{}}
}

// declaredTable is a table whose edges the file states.
type declaredTable struct {
	Area
	headers int
}

// line is a row, with its cells packed.
type line struct {
	number, count int
	packed        string
}

// Merge says that one cell covers an area.
func (s *Sheet) Merge(a Area) { s.merged[[2]int{a.Top, a.Left}] = a }

// HideRow says that cells of a row were left out, so that it is named after the sheet's tables.
func (s *Sheet) HideRow(number int) { s.hiddenRows[number] = true }

// HideColumn is [Sheet.HideRow] for a column.
func (s *Sheet) HideColumn(column int) { s.hiddenColumns[column] = true }

// HideCell is [Sheet.HideRow] for a cell.
func (s *Sheet) HideCell(row, column int) {
	if s.hiddenCells++; len(s.firstHiddenCells) <= content.MostNamed {
		s.firstHiddenCells = append(s.firstHiddenCells, CellName(row, column))
	}
}

// DeclareTable says that an area is a table of its own, with so many rows of names.
func (s *Sheet) DeclareTable(a Area, headers int) {
	const most = 100 // each row is tried against them all
	if len(s.declared) < most {
		s.declared = append(s.declared, declaredTable{a, headers})
	}
}

// AddRow takes the cells of a row, whose number counts from 1.
func (s *Sheet) AddRow(number int, cells []Cell) {
	for i, c := range cells {
		c.Text = text.Squeeze(c.Text)
		c.isNumber = isNumber(c.Text) || c.Type == content.Number || c.Type == content.Money || c.Type == content.Percent
		if s.size += len(c.Text); c.Value != cells[i].Text {
			s.size += len(c.Value)
		} else {
			c.Value = ""
		}
		cells[i] = c
	}
	cells = slices.DeleteFunc(cells, func(c Cell) bool { return c.Text == "" })
	slices.SortStableFunc(cells, func(a, b Cell) int { return a.Column - b.Column })
	if len(cells) > 0 && s.Err() == nil {
		s.lines, s.rows, s.cells = append(s.lines, s.pack(number, cells)), s.rows+1, s.cells+len(cells)
	}
}

// Keep leaves out the cells that shows rejects.
func (s *Sheet) Keep(shows func(row int, c Cell) bool) {
	s.lines = s.narrow(s.lines[:0], s.lines, shows)
}

// narrow appends to kept the rows that have any cell left.
func (s *Sheet) narrow(kept, lines []line, keeps func(row int, c Cell) bool) []line {
	for _, l := range lines {
		if cells := slices.DeleteFunc(s.unpack(l), func(c Cell) bool { return !keeps(l.number, c) }); len(cells) > 0 {
			kept = append(kept, s.pack(l.number, cells))
		}
	}
	return kept
}

// The bits that a packed cell has beside its column.
const (
	faintBit = 1 << iota
	boldBit
	numberBit
	columnShift = iota
)

func (s *Sheet) pack(number int, cells []Cell) line {
	b := s.buffer[:0]
	for _, c := range cells {
		head := uint64(c.Column) << columnShift
		if c.Faint {
			head |= faintBit
		}
		if c.Bold {
			head |= boldBit
		}
		if c.isNumber {
			head |= numberBit
		}
		b = append(binary.AppendUvarint(b, head), byte(c.Type))
		b = append(append(b, c.Text...), '\t')
		b = append(append(b, text.Squeeze(c.Value)...), '\t')
	}
	s.buffer = b
	return line{number, len(cells), string(b)}
}

func (s *Sheet) unpack(l line) row {
	cells, rest := make(row, l.count), l.packed
	for i := range cells {
		head, size := binary.Uvarint([]byte(rest[:min(len(rest), binary.MaxVarintLen64)]))
		c := &cells[i]
		c.Column, c.Type = int(head>>columnShift), content.Type(rest[size])
		c.Faint, c.Bold, c.isNumber = head&faintBit != 0, head&boldBit != 0, head&numberBit != 0
		c.Text, rest, _ = strings.Cut(rest[size+1:], "\t")
		c.Value, rest, _ = strings.Cut(rest, "\t")
		if a, ok := s.merged[[2]int{l.number, c.Column}]; ok {
			c.across, c.down = min(max(a.Right-a.Left, 0), maxMerged), max(a.Bottom-a.Top, 0)
		}
	}
	return cells
}

// AppendTo appends the sheet's tables and notes to parent, and empties it.
func (s *Sheet) AppendTo(parent *html.Node) {
	box, prefix := content.NewRoot(), "row "
	if s.name != "" {
		prefix = "sheet " + s.name + ", row "
	}
	slices.SortStableFunc(s.lines, func(a, b line) int { return a.number - b.number })
	lines := s.lines
	s.lines = nil
	w := writer{s, box, prefix}
	if s.AsGrid && len(lines) > 0 {
		w.table(nil, lines, false)
	} else {
		for _, region := range s.sideBySide(lines) {
			w.region(region)
		}
	}
	rest := content.Add(box, "div")
	content.SetPlace(rest, "sheet "+s.name)
	content.MoveChildren(s.drawn, rest)
	content.NoteHidden(rest, content.Named("row", slices.Sorted(maps.Keys(s.hiddenRows)), strconv.Itoa),
		content.Named("column", slices.Sorted(maps.Keys(s.hiddenColumns)), text.ColumnName), content.Listed("cell", s.hiddenCells, s.firstHiddenCells))
	if s.name != "" && (len(lines) > 0 || rest.FirstChild != nil) {
		content.SetPlace(content.AddText(content.AddHeading(parent, 2), s.name), "sheet "+s.name)
	}
	content.MoveChildren(box, parent)
}

// AddDrawing appends a box for something that lies over the cells from one of them on.
func (s *Sheet) AddDrawing(row, column int) *html.Node {
	box := content.Add(s.drawn, "div")
	if row > 0 && column > 0 {
		content.SetPlace(box, "sheet "+s.name+", drawn at "+CellName(row, column))
	}
	return box
}

// CellName is such as "B2".
func CellName(row, column int) string { return text.ColumnName(column) + strconv.Itoa(row) }

func isNumber(s string) bool {
	return strings.ContainsAny(s, "0123456789") && strings.Trim(s, "0123456789.,:/%$€£¥+-−() \u00a0") == ""
}
