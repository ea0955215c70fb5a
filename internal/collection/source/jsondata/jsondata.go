// Package jsondata reads JSON: lists of records as tables, and other values under their paths.
package jsondata

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
)

// Format is JSON.
func Format() content.Format {
	return content.Format{Name: "JSON", Extensions: []string{".json"}, MediaTypes: []string{"application/json"}, Incidental: true, Screen: screen, Read: read}
}

const (
	maxDepth = 64
	// A list whose records have more fields than this, or a longer value, is not made a table.
	maxColumns, longestCell = 50, 300
	longestPath             = 200
)

// value keeps the order of an object's keys and the spelling of numbers, which decoding into Go's types would lose.
type value struct {
	key, text string
	opener    json.Delim // 0 for a string, a number, a truth value or null
	inner     []value
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	top, s, err := parse(file)
	if err != nil {
		return nil, err
	}
	// A "title", "status" or "date" in data is seldom that of the file.
	c := &content.Content{Root: content.NewRoot(), Markup: s, ShowsLabels: true}
	top.write(c.Root, "")
	return c, nil
}

// parse takes several values in a row, as in JSON Lines, for a list. It returns the text too.
func parse(file content.File) (_ value, s string, err error) {
	if s, err = file.Text(); err != nil {
		return value{}, s, err
	}
	decoder := json.NewDecoder(strings.NewReader(s))
	decoder.UseNumber()
	open := []value{{opener: '['}}
	key, hasKey := "", false
	for count := 0; count <= 2*content.MaxItems; count++ {
		token, err := decoder.Token()
		last := len(open) - 1
		delimiter, _ := token.(json.Delim)
		switch {
		case errors.Is(err, io.EOF) && last == 0 && len(open[0].inner) == 1:
			return open[0].inner[0], s, nil
		case errors.Is(err, io.EOF) && last == 0:
			return open[0], s, nil
		case err != nil:
			return value{}, s, content.Unreadable("broken JSON on line %d", 1+strings.Count(s[:decoder.InputOffset()], "\n"))
		case last > maxDepth:
			return value{}, s, content.Unreadable("JSON nested more than %d deep", maxDepth)
		case delimiter == '}' || delimiter == ']':
			open[last-1].inner, open = append(open[last-1].inner, open[last]), open[:last]
		case open[last].opener == '{' && !hasKey:
			key, hasKey = fmt.Sprint(token), true
			continue
		case delimiter != 0:
			open = append(open, value{key: key, opener: delimiter})
		case token == nil:
			open[last].inner = append(open[last].inner, value{key: key, text: "null"})
		default:
			open[last].inner = append(open[last].inner, value{key: key, text: fmt.Sprint(token)})
		}
		key, hasKey = "", false
	}
	return value{}, s, content.TooMany(2*content.MaxItems, "keys and values")
}

// line is a plain value, or a list of short ones, as text.
func (v value) line() (s string, ok bool) {
	if v.opener == 0 {
		return v.text, true
	}
	texts := make([]string, len(v.inner))
	for i, item := range v.inner {
		if texts[i] = item.text; v.opener == '{' || item.opener != 0 || len(item.text) > longestCell/5 {
			return "", false
		}
	}
	return cmp.Or(strings.Join(texts, "; "), "(empty)"), true
}

// write puts v's plain values under its path, and then those that hold others.
func (v value) write(parent *html.Node, path string) {
	var section *html.Node
	begin := func() *html.Node {
		if section == nil {
			if section = content.Add(parent, "section"); path != "" {
				content.AddText(content.AddHeading(section, 2), path)
			}
		}
		return section
	}
	if s, ok := v.line(); ok && (v.opener == 0 || v.inner != nil) {
		content.AddText(content.Add(begin(), "p"), s)
		return
	}
	if columns, rows := v.table(); rows != nil {
		writeTable(content.Add(begin(), "table"), columns, rows)
		return
	}
	var nested []int
	for i, field := range v.inner {
		if s, ok := field.line(); ok {
			content.AddText(content.AddItem(begin(), 0), strings.TrimPrefix(field.key+": "+s, ": "))
		} else {
			nested = append(nested, i)
		}
	}
	for _, i := range nested {
		v.inner[i].write(parent, extend(path, cmp.Or(v.inner[i].key, "item "+strconv.Itoa(i+1))))
	}
}

// extend keeps the end of a long path, since each is repeated for all that is below it.
func extend(path, step string) string {
	if path = strings.TrimPrefix(path+" › "+step, " › "); len(path) > longestPath {
		return "…" + strings.ToValidUTF8(path[len(path)-longestPath:], "")
	}
	return path
}

// table is nil unless v is a list of records, in which every field fits a cell.
func (v value) table() (columns []string, rows [][]string) {
	var fill func(row *[]string, record value, path string) bool
	fill = func(row *[]string, record value, path string) bool {
		return record.opener == '{' && !slices.ContainsFunc(record.inner, func(field value) bool {
			name := extend(path, field.key)
			s, ok := field.line()
			if !ok {
				return !fill(row, field, name)
			}
			if !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
			*row = append(*row, make([]string, len(columns)-len(*row))...)
			cell := &(*row)[slices.Index(columns, name)]
			isTaken := *cell != ""
			*cell = s
			return isTaken || len(columns) > maxColumns || len(s) > longestCell
		})
	}
	if v.opener != '[' || len(v.inner) < 2 {
		return nil, nil
	}
	rows = make([][]string, len(v.inner))
	for i, record := range v.inner {
		if !fill(&rows[i], record, "") || len(columns)*len(rows) > content.MaxItems {
			return nil, nil
		}
	}
	return columns, rows
}

func writeTable(table *html.Node, columns []string, rows [][]string) {
	for i, cells := range slices.Insert(rows, 0, columns) {
		row := content.Add(table, "tr")
		if i > 0 {
			content.SetPlace(row, "record "+strconv.Itoa(i))
		}
		for _, s := range append(cells, make([]string, len(columns)-len(cells))...) {
			content.AddText(content.AddCell(row, i == 0, 1, 1), s)
		}
	}
}
