// Package delimited reads CSV and TSV files.
package delimited

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/sheet"
)

// Format is values separated by commas, semicolons, tabs or bars.
func Format() content.Format {
	return content.Format{Name: "CSV, TSV", Extensions: []string{".csv", ".tsv"}, MediaTypes: []string{"text/csv", "text/tab-separated-values"}, Read: read}
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	s, err := file.Text()
	if err != nil {
		return nil, err
	}
	s, separator := separatorOf(strings.TrimRight(s, "\x1a"))
	if strings.Count(s, string(separator))+strings.Count(s, "\n") > 2*content.MaxItems {
		return nil, content.TooMany(content.MaxItems, "cells")
	}
	cells, err := readCells(s, separator, false)
	if errors.Is(err, csv.ErrBareQuote) {
		cells, err = readCells(s, separator, true) // as in 5" nails
	}
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, content.Unreadable("broken CSV: a quote mark on line %d is not closed at the end of its cell", broken.StartLine)
	}
	if len(cells) > content.MaxItems {
		return nil, content.TooMany(content.MaxItems, "cells")
	}
	c := &content.Content{Root: content.NewRoot()}
	sheet.Add(c.Root, "", cells)
	return c, err
}

func newReader(s string, separator rune, lazy bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(s))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = separator, -1, lazy, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// readCells numbers rows as a spreadsheet does: an empty line is one, and a line break in a cell is none.
func readCells(s string, separator rune, lazy bool) (cells []sheet.Cell, err error) {
	reader, breaksInCells := newReader(s, separator, lazy), 0
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return cells, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		row := line - breaksInCells
		for i, value := range record {
			breaksInCells += strings.Count(value, "\n")
			if inner, ok := strings.CutPrefix(value, `="`); ok && strings.HasSuffix(inner, `"`) {
				value = inner[:len(inner)-1] // how an export keeps the zeros of 00501
			}
			if value = strings.TrimSpace(value); value != "" {
				cells = append(cells, sheet.Cell{Row: row, Column: i + 1, Text: value})
			}
		}
	}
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
		reader, rowsByLength := newReader(s[:min(len(s), 64<<10)], candidate, true), map[int]int{}
		for record, err := reader.Read(); err == nil; record, err = reader.Read() {
			if rowsByLength[len(record)]++; len(record) > 1 && rowsByLength[len(record)] > best {
				separator, best = candidate, rowsByLength[len(record)]
			}
		}
	}
	return s, separator
}
