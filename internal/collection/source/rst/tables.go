package rst

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/text/width"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

var (
	gridBorder   = text.Pattern(`^\+[-=][-=+]*\+$`)
	simpleBorder = text.Pattern(`^=+(?: +=+)+$`)
)

func (p *parser) tableDirective(parent *html.Node, d directive) {
	box := content.Add(parent, "div")
	headers, _ := strconv.Atoi(strings.TrimSpace(d.options["header-rows"]))
	switch d.name {
	case "list-table":
		var rows [][][]string
		for _, row := range listItems(d.body) {
			rows = append(rows, listItems(row))
		}
		p.addRows(box, rows, headers)
	case "csv-table":
		if d.options["header"] != "" {
			d.body, headers = append([]string{d.options["header"]}, d.body...), headers+1
		}
		p.csvTable(box, d, headers)
	default:
		p.blocks(box, d.body)
	}
	if table := box.FirstChild; table != nil && d.argument != "" {
		p.inline(content.Add(table, "caption"), d.argument)
	}
}

func listItems(lines []string) (items [][]string) {
	for len(lines) > 0 {
		marker := bullet().FindString(lines[0])
		if marker == "" {
			lines = lines[1:]
			continue
		}
		var inner []string
		inner, lines = hanging(lines, len(marker))
		items = append(items, inner)
	}
	return items
}

func (p *parser) csvTable(parent *html.Node, d directive, headers int) {
	reader := csv.NewReader(strings.NewReader(strings.Join(d.body, "\n")))
	reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = -1, true, true
	if delimiter := []rune(strings.TrimSpace(d.options["delim"])); len(delimiter) == 1 {
		reader.Comma = delimiter[0]
	}
	records, err := reader.ReadAll()
	if err != nil {
		addCode(parent, d.body, "")
		return
	}
	rows := make([][][]string, len(records))
	for y, record := range records {
		for _, cell := range record {
			rows[y] = append(rows[y], strings.Split(cell, "\n"))
		}
	}
	p.addRows(parent, rows, headers)
}

// addRows takes the lines of each cell of each row.
func (p *parser) addRows(parent *html.Node, rows [][][]string, headers int) {
	table := content.Add(parent, "table")
	for y, cells := range rows {
		row := content.Add(table, "tr")
		for _, lines := range cells {
			p.cell(row, y < headers, 1, 1, lines)
		}
	}
}

func (p *parser) cell(row *html.Node, isHeader bool, columns, rows int, lines []string) {
	if p.cells++; p.cells > content.MaxItems {
		return
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(" "+line, " ")
	}
	lines, _ = indented(lines)
	cell := content.AddCell(row, isHeader, columns, rows)
	if s := strings.TrimSpace(strings.Join(lines, " ")); !strings.Contains(s, " ") {
		p.inline(cell, s) // a lone dash or "1." is a value, not a list
	} else {
		p.body(cell, lines)
	}
}

// filler follows a wide character, so that each rune of a line stands for one column.
const filler = 0

// picture is lines of text by column.
type picture [][]rune

func pictureOf(lines []string) picture {
	rows := make(picture, len(lines))
	for y, line := range lines {
		for _, r := range line {
			rows[y] = append(rows[y], r)
			if kind := width.LookupRune(r).Kind(); r > unicode.MaxLatin1 && (kind == width.EastAsianWide || kind == width.EastAsianFullwidth) {
				rows[y] = append(rows[y], filler)
			}
		}
	}
	return rows
}

func (g picture) at(x, y int) rune {
	if y >= len(g) || x >= len(g[y]) {
		return ' '
	}
	return g[y][x]
}

func (g picture) cut(left, top, right, bottom int) (lines []string) {
	for _, row := range g[top:bottom] {
		lines = append(lines, strings.ReplaceAll(string(row[min(left, len(row)):min(right, len(row))]), string(rune(filler)), ""))
	}
	return lines
}

type box struct{ left, top, right, bottom int }

// boxAt follows the borders from a top left corner to the first corner that closes a cell.
func (g picture) boxAt(left, top int) (box, bool) {
	isLevel := func(r rune) bool { return r == '-' || r == '=' || r == '+' }
	right := left + 1
	for ; g.at(right, top) != '+' || g.at(right, top+1) != '|' && g.at(right, top+1) != '+'; right++ {
		if !isLevel(g.at(right, top)) {
			return box{}, false
		}
	}
	for bottom := top + 1; g.at(right, bottom) == '|' || g.at(right, bottom) == '+'; bottom++ {
		if g.at(right, bottom) == '+' && g.at(left, bottom) == '+' && !slices.ContainsFunc(g[bottom][left:right], func(r rune) bool { return !isLevel(r) }) {
			return box{left, top, right, bottom}, true
		}
	}
	return box{}, false
}

func (p *parser) gridTable(parent *html.Node, lines []string) (rest []string) {
	lines, rest = untilBlank(lines)
	g := pictureOf(lines)
	var boxes []box
	xs, ys, area := []int{0}, []int{0}, 0
	for y, row := range g {
		for x, r := range row {
			if r != '+' || g.at(x, y+1) != '|' || g.at(x+1, y) != '-' && g.at(x+1, y) != '=' {
				continue
			}
			if b, ok := g.boxAt(x, y); ok {
				boxes, xs, ys, area = append(boxes, b), append(xs, b.right), append(ys, b.bottom), area+(b.right-x)*(b.bottom-y)
			}
		}
	}
	// A drawing that its cells do not fill exactly is kept as it is, so that nothing in it is lost.
	if area == 0 || area != (len(g[0])-1)*(len(g)-1) {
		addCode(parent, lines, "")
		return rest
	}
	slices.Sort(xs)
	slices.Sort(ys)
	xs, ys = slices.Compact(xs), slices.Compact(ys)
	count := func(edges []int, from, to int) int {
		i, _ := slices.BinarySearch(edges, from)
		j, _ := slices.BinarySearch(edges, to)
		return j - i
	}
	headerEnd := slices.IndexFunc(lines[1:], func(line string) bool { return strings.HasPrefix(line, "+=") }) + 1
	table := content.Add(parent, "table")
	for i, b := range boxes {
		if i == 0 || b.top != boxes[i-1].top {
			content.Add(table, "tr")
		}
		p.cell(table.LastChild, b.bottom <= headerEnd, count(xs, b.left, b.right), count(ys, b.top, b.bottom), g.cut(b.left+1, b.top+1, b.right, b.bottom))
	}
	return rest
}

// runStarts returns the column at which each run of a border starts.
func runStarts(border string) (starts []int) {
	for x := range len(border) {
		if border[x] != ' ' && (x == 0 || border[x-1] == ' ') {
			starts = append(starts, x)
		}
	}
	return starts
}

func (p *parser) simpleTable(parent *html.Node, lines []string) (rest []string) {
	isRule := func(line string) bool {
		return len(line) > 1 && line[0] != ' ' && (strings.Trim(line, "= ") == "" || strings.Trim(line, "- ") == "" && line[1] == '-')
	}
	end, headerEnd := 0, 0
	for y := 1; y < len(lines) && end == 0; y++ {
		switch {
		case !isRule(lines[y]) || lines[y][0] != '=':
		case y+1 == len(lines) || lines[y+1] == "" || headerEnd > 0:
			end = y
		default:
			headerEnd = y
		}
	}
	if end == 0 {
		lines, rest = untilBlank(lines)
		addCode(parent, lines, "")
		return rest
	}
	g, columns, table := pictureOf(lines[:end]), runStarts(lines[0]), content.Add(parent, "table")
	for top := 1; top < end; top++ {
		if lines[top] == "" || isRule(lines[top]) {
			continue
		}
		// A line with nothing in its first column continues the row above.
		bottom := top + 1
		for bottom < end && (lines[bottom] == "" || indentOf(lines[bottom]) >= columns[1]) {
			bottom++
		}
		starts := columns
		if isRule(lines[bottom]) {
			starts = runStarts(lines[bottom]) // an underline joins the columns that it spans
		}
		row := content.Add(table, "tr")
		for i, left := range starts {
			right := content.MaxTextBytes // the last column has no end
			if i+1 < len(starts) {
				right = starts[i+1]
			}
			first, _ := slices.BinarySearch(columns, left)
			last, _ := slices.BinarySearch(columns, right)
			p.cell(row, top < headerEnd, last-first, 1, g.cut(left, top, right, bottom))
		}
		top = bottom - 1
	}
	return lines[end+1:]
}
