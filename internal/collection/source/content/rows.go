package content

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// chunkBytes is how much of a sheet's rows one node holds.
const chunkBytes = 256 << 10

// SheetRow is a row of a sheet's table, which is too long to be kept as a tree of cells.
type SheetRow struct {
	Number int
	Cells  []Cell
}

// AddRows appends a table. A row's place is a prefix and its number. The first row is the header unless the table is headless.
func AddRows(parent *html.Node, prefix string, rows iter.Seq[SheetRow]) (table *html.Node) {
	table = Add(parent, "table", rowsKey, prefix)
	var chunk []byte
	flush := func() {
		table.AppendChild(&html.Node{Type: html.RawNode, Data: string(chunk)})
		chunk = chunk[:0]
	}
	var texts []string
	for row := range rows {
		// A line is a row's number, its text and its line of [Structure.Values], parted by tabs.
		texts = texts[:0]
		for _, cell := range row.Cells {
			texts = append(texts, cell.Text)
		}
		chunk = append(append(strconv.AppendInt(chunk, int64(row.Number), 10), '\t'), text.JoinCells(texts)...)
		start, end := len(chunk), len(chunk)
		for _, cell := range row.Cells {
			if chunk = append(chunk, '\t'); cell.Type != Undeclared {
				if chunk = append(chunk, byte(cell.Type)); cell.Value != cell.Text {
					chunk = append(chunk, text.Squeeze(cell.Value)...)
				}
				end = len(chunk)
			}
		}
		if chunk = append(chunk[:max(start+1, end)], '\n'); len(chunk) >= chunkBytes {
			flush()
		}
	}
	flush()
	return table
}

type packedRow struct{ number, text, values string }

func hasPackedRows(n *html.Node) bool { return Attr(n, rowsKey) != "" }

func packedRows(table *html.Node) iter.Seq[packedRow] {
	return func(yield func(packedRow) bool) {
		for chunk := range table.ChildNodes() {
			if chunk.Type != html.RawNode {
				continue
			}
			for line := range strings.Lines(chunk.Data) {
				var row packedRow
				row.number, line, _ = strings.Cut(line[:len(line)-1], "\t")
				if row.text, row.values, _ = strings.Cut(line, "\t"); !yield(row) {
					return
				}
			}
		}
	}
}

// packedSize counts the rows of a table, and their bytes.
func packedSize(table *html.Node) (rows, size int) {
	for row := range packedRows(table) {
		rows, size = rows+1, size+len(row.text)
	}
	return rows, size
}

// packedTable writes the rows that [AddRows] packed, without copying their text.
func (w *blockWriter) packedTable(table *html.Node) {
	if caption := table.LastChild; caption.Type == html.ElementNode {
		block := w.open
		block.Kind, block.Text = text.Caption, TextOf(caption)
		w.blocks = append(w.blocks, block)
	}
	rows, _ := packedSize(table)
	w.blocks = slices.Grow(w.blocks, rows)
	block := w.open
	block.Kind, block.OpensTable, block.Header = text.Row, true, Attr(table, headlessKey) == ""
	prefix := Attr(table, rowsKey)
	for row := range packedRows(table) {
		if row.values != "" {
			w.values.WriteString(strings.Repeat("\n", w.rows-w.valuesRow) + row.values)
			w.valuesRow = w.rows
		}
		block.Place, block.Text = prefix+row.number, row.text
		w.blocks, w.rows = append(w.blocks, block), w.rows+1
		block.OpensTable, block.Header = false, false
	}
}

// tableStandIn is a Unicode noncharacter. It keeps the place of a packed table while the rest is converted.
const tableStandIn = "\ufdd3"

// takePackedTables puts a stand-in and the caption in the place of each packed table.
func takePackedTables(root *html.Node) (tables []*html.Node) {
	for n := range root.Descendants() {
		if hasPackedRows(n) {
			tables = append(tables, n)
		} else if n.Type == html.TextNode {
			n.Data = strings.ReplaceAll(n.Data, tableStandIn, "")
		}
	}
	for i, table := range tables {
		tables[i] = &html.Node{Attr: table.Attr}
		MoveChildren(table, tables[i])
		rename(table, atom.Div)
		AddText(Add(table, "p"), TextOf(tables[i]))
		AddText(Add(table, "p"), tableStandIn)
	}
	return tables
}

// putPackedTables writes each table as Markdown, in the place of its stand-in.
func putPackedTables(converted string, tables []*html.Node) string {
	size := len(converted)
	for _, table := range tables {
		rows, bytes := packedSize(table)
		size += bytes + bytes/64 + rows*len("|  |\n")
	}
	var out strings.Builder
	out.Grow(size)
	for _, table := range tables {
		var before string
		before, converted, _ = strings.Cut(converted, tableStandIn+"\n")
		out.WriteString(before)
		isFirst := true
		for row := range packedRows(table) {
			// A bar inside a cell has its backslash already.
			line := "|" + strings.ReplaceAll(markdown.EscapeLine(" "+row.text+" |"), `\\|`, `\|`) + "\n"
			if isFirst {
				width := len(text.Cells(row.text))
				if rule := strings.Repeat("|---", width) + "|\n"; Attr(table, headlessKey) == "" {
					line += rule
				} else {
					line = strings.Repeat("| ", width) + "|\n" + rule + line
				}
			}
			out.WriteString(line)
			isFirst = false
		}
	}
	out.WriteString(converted)
	return out.String()
}
