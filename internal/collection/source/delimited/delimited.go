// Package delimited reads CSV and TSV files.
package delimited

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"strings"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/sheet"
)

// Format is values separated by commas, semicolons, tabs or bars.
func Format() content.Format {
	return content.Format{
		Name: "CSV, TSV", Extensions: []string{".csv", ".tsv"}, MediaTypes: []string{"text/csv", "text/tab-separated-values"},
		MaxBytes: sheet.MaxBytes, Read: read,
	}
}

func read(ctx context.Context, file content.File) (*content.Content, error) {
	s, err := decode(file)
	if err != nil {
		return nil, err
	}
	s, separator := separatorOf(strings.TrimRight(s, "\x1a"))
	for line := range strings.Lines(s) {
		if len(line) > content.MaxItems && strings.Count(line, string(separator)) > content.MaxItems {
			return nil, errTooWide
		}
	}
	book := sheet.Book{AsGrid: file.AsGrid}
	header, _, _ := strings.Cut(s, "\n")
	c, rows := &content.Content{Root: content.NewRoot(), IsReport: strings.Contains(header, string(separator)+content.ReportColumn)}, book.NewSheet("")
	if err := readRows(ctx, rows, s, separator); err != nil {
		return nil, err
	}
	rows.AppendTo(c.Root)
	return c, book.Err()
}

var errTooWide = content.Unreadable("more than %d columns", sheet.MaxColumns)

// decode takes a long file some lines at a time, so that it is copied only once. UTF-16 cannot be cut so.
func decode(file content.File) (string, error) {
	const piece = 4 << 20
	if len(file.Data) <= content.MaxTextBytes || file.Data[0] >= 0xfe {
		return file.Text()
	}
	var all strings.Builder
	all.Grow(len(file.Data))
	for rest := file.Data; len(rest) > 0; rest = rest[len(file.Data):] {
		start := min(piece, len(rest))
		line, _, _ := bytes.Cut(rest[start:], []byte("\n"))
		file.Data = rest[:min(start+len(line)+1, len(rest))]
		s, err := file.Text()
		if err != nil {
			return "", err
		}
		all.WriteString(s)
	}
	return all.String(), nil
}

// newReader takes a quote mark inside a cell as it stands, as in 5" nails.
func newReader(s string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(s))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = separator, -1, true, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// readRows numbers rows as a spreadsheet does: an empty line is one, and a line break in a cell is none.
func readRows(ctx context.Context, rows *sheet.Sheet, s string, separator rune) error {
	reader, breaksInCells := newReader(s, separator), 0
	var cells []sheet.Cell
	for rows.Err() == nil && ctx.Err() == nil {
		start := reader.InputOffset()
		record, err := reader.Read()
		if err != nil { // with lazy quotes, only the end is one
			break
		} else if len(record) > sheet.MaxColumns {
			return errTooWide
		}
		line, _ := reader.FieldPos(0)
		row, written := line-breaksInCells, s[start:reader.InputOffset()]
		cells = cells[:0]
		for i, value := range record {
			// A quote mark that is never closed swallows the cells after it.
			if strings.Contains(value, "\n") || strings.ContainsRune(value, separator) {
				var isClosed bool
				if _, written, isClosed = strings.Cut(written, `"`+strings.ReplaceAll(value, `"`, `""`)+`"`); !isClosed {
					line, _ = reader.FieldPos(i)
					return content.Unreadable("broken CSV: a quote mark on line %d is not closed at the end of its cell", line)
				}
				breaksInCells += strings.Count(value, "\n")
			}
			cell := content.Cell{Text: value}
			if inner, ok := strings.CutPrefix(value, `="`); ok && strings.HasSuffix(inner, `"`) {
				cell = content.Cell{Text: inner[:len(inner)-1], Type: content.Words} // how an export keeps the zeros of 00501
			}
			cells = append(cells, sheet.Cell{Cell: cell, Column: i + 1})
		}
		rows.AddRow(row, cells)
	}
	return cmp.Or(ctx.Err(), rows.Err())
}

// separatorOf obeys Excel's "sep=" line, and otherwise picks the separator that gives the most rows
// of one length. A comma comes last, since it is also a decimal mark.
func separatorOf(s string) (rest string, separator rune) {
	first, rest, _ := strings.Cut(s, "\n")
	if named := strings.TrimPrefix(strings.Trim(first, `"`), "sep="); len(named) == 1 && len(first) > 4 && strings.ContainsAny(named, "\t;|,") {
		return rest, rune(named[0])
	}
	separator, best := ',', 0
	for _, candidate := range "\t;|," {
		reader, rowsByLength := newReader(s[:min(len(s), 64<<10)], candidate), map[int]int{}
		for record, err := reader.Read(); err == nil; record, err = reader.Read() {
			if rowsByLength[len(record)]++; len(record) > 1 && rowsByLength[len(record)] > best {
				separator, best = candidate, rowsByLength[len(record)]
			}
		}
	}
	return s, separator
}
