package text

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the role of a block in its document.
type Kind uint8

// The kinds of block, each with the mark that starts its lines in evidence text.
const (
	Paragraph Kind = iota // no mark, or `\ ` when the text itself begins like one
	Heading               // "# " to "###### "
	Item                  // "- ", or "-(2) " in a numbered list
	Row                   // "| ", and " | " between cells
	Code                  // a tab
	Aside                 // "~ ": menus, footers and the like
	Label                 // "@ ": the title, publisher, date or status that the source declares
	Caption               // "|= ": the caption of the table below
	Loose                 // [LooseMark]: the words that are printed in the picture above
)

// LooseMark starts the labels of a chart or the like. They can be searched, but only the picture says what belongs with what.
const LooseMark = "[words in the picture, in no order; not to be quoted] "

var marks = [...]string{Paragraph: `\ `, Item: "- ", Row: "| ", Code: "\t", Aside: "~ ", Label: "@ ", Caption: "|= ", Loose: LooseMark}

// headlessMark starts a table that has no header. Any other table's first row is its header.
const headlessMark = "|- "

// A line that starts with a form feed says where the blocks after it stand.
const (
	nextPageLine = "\f"
	pagePrefix   = "\fpage "
	placePrefix  = "\fat "
	ocrLine      = "\fOCR"
	typedLine    = "\ftyped"
)

// Gap stands in evidence text for something that could not be read, such as a blacked-out word.
const Gap = "[unreadable]"

// HasGap reports whether part of s could not be read.
func HasGap(s string) bool {
	return strings.Contains(s, Gap) || strings.Contains(s, "\ufffd") || strings.Contains(s, "[picture") && PictureMark().MatchString(s)
}

// Picture returns what stands in evidence text for a picture that was not read.
func Picture(description string) string {
	if description = Squeeze(description); description == "" {
		return "[picture]"
	}
	return "[picture: " + strings.ReplaceAll(strings.ReplaceAll(description, "[", "("), "]", ")") + "]"
}

// PictureMark matches what [Picture] returns.
var PictureMark = Pattern(`\[picture(?:: [^\]\n]*)?\]`)

// IsPicture reports whether s is what [Picture] returns, and no more.
func IsPicture(s string) bool {
	return strings.HasPrefix(s, "[picture") && PictureMark().FindString(s) == s
}

// Block is one piece of a document's plain text.
type Block struct {
	Kind Kind
	// OpensTable marks a table's first row, and Header such a row that names the columns.
	OpensTable, Header bool
	// OCR reports that the text was recognised from a picture.
	OCR   bool
	Level int // of a heading, or the number of an item, from 1
	Page  int // from 1, or 0 in a document without pages
	// Place is such as "slide 4" or "sheet Sales, row 12", in a document without pages.
	Place string
	Text  string
	// Start is where [Blocks] found Text. Lines of code after the first keep their mark.
	Start int
}

// JoinCells returns the text of a row.
func JoinCells(cells []string) string {
	var row strings.Builder
	for i, cell := range cells {
		if i > 0 {
			row.WriteString(" |")
		}
		if cell = Squeeze(cell); cell != "" {
			row.WriteString(" " + strings.ReplaceAll(cell, "|", `\|`))
		}
	}
	return strings.TrimPrefix(row.String(), " ")
}

// Cells undoes [JoinCells].
func Cells(row string) (cells []string) {
	start := 0
	for i := 0; i <= len(row); i++ {
		if i == len(row) || row[i] == '|' && (i == 0 || row[i-1] != '\\') {
			cells, start = append(cells, strings.ReplaceAll(strings.TrimSpace(row[start:i]), `\|`, "|")), i+1
		}
	}
	return cells
}

// ColumnName is a spreadsheet's name for a column, counted from 1: "A", or "AA" for 27.
func ColumnName(column int) (name string) {
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

// position is where the next block stands, unless a line says otherwise.
type position struct {
	page  int
	place string
	ocr   bool
}

// passRow counts the rows of a sheet, so that each needs no line of its own to place it.
func (p *position) passRow() {
	if stem := strings.TrimRight(p.place, "0123456789"); strings.HasSuffix(stem, "row ") {
		n, _ := strconv.Atoi(p.place[len(stem):])
		p.place = stem + strconv.Itoa(n+1)
	}
}

func (p *position) moveTo(block Block, out *strings.Builder) {
	// In an archive, a file without pages may follow one that has them.
	if block.Page < p.page && (block.Page > 0 || Squeeze(block.Place) != p.place) {
		p.page = block.Page
		out.WriteString(pagePrefix + strconv.Itoa(p.page) + "\n")
	}
	for ; p.page < block.Page; p.page++ {
		out.WriteString(nextPageLine + "\n")
	}
	if place := Squeeze(block.Place); place != p.place {
		p.place = place
		out.WriteString(placePrefix + place + "\n")
	}
	if block.OCR && !p.ocr {
		out.WriteString(ocrLine + "\n")
	} else if !block.OCR && p.ocr {
		out.WriteString(typedLine + "\n")
	}
	p.ocr = block.OCR
}

// read reports whether line is one that [position.moveTo] wrote, and follows it.
func (p *position) read(line string) bool {
	switch {
	case line == "" || line[0] != '\f':
		return false
	case line == nextPageLine:
		p.page++
	case line == ocrLine, line == typedLine:
		p.ocr = line == ocrLine
	case strings.HasPrefix(line, placePrefix):
		p.place = line[len(placePrefix):]
	case strings.HasPrefix(line, pagePrefix):
		p.page, _ = strconv.Atoi(line[len(pagePrefix):])
	default:
		return false
	}
	return true
}

// Compose writes blocks as evidence text: plain text that reads well by itself,
// and from which [Blocks] recovers the structure. White space is collapsed except
// in code, invisible characters are dropped, and so are empty blocks.
func Compose(blocks []Block) string {
	size := 0
	for _, block := range blocks {
		size += len(block.Text) + 4
	}
	var out strings.Builder
	out.Grow(size)
	var at position
	previous := Paragraph
	for _, block := range blocks {
		s := markedText(block)
		if s == "" {
			continue
		}
		if out.Len() > 0 && (block.Kind != previous || block.Kind == Paragraph || block.Kind == Code || block.OpensTable) {
			out.WriteByte('\n')
		}
		at.moveTo(block, &out)
		out.WriteString(s)
		out.WriteByte('\n')
		if previous = block.Kind; previous == Row {
			at.passRow()
		}
	}
	return out.String()
}

func markedText(block Block) string {
	if block.Kind == Code {
		code := strings.TrimRightFunc(strings.TrimLeft(strings.Map(visible, block.Text), "\n"), unicode.IsSpace)
		if code == "" {
			return ""
		}
		return "\t" + strings.ReplaceAll(code, "\n", "\n\t")
	}
	s := Squeeze(block.Text)
	switch _, _, mark := readMark(s); {
	case s == "", block.Kind == Paragraph && mark == 0:
		return s
	case block.Kind == Row && block.OpensTable && !block.Header:
		return headlessMark + s
	case block.Kind == Item && block.Level > 0:
		return ItemMark(block) + s
	case block.Kind == Heading:
		return strings.Repeat("#", min(max(block.Level, 1), 6)) + " " + s
	}
	return marks[block.Kind] + s
}

// ItemMark is what stands before a numbered item in evidence text, and empty for any other block.
func ItemMark(block Block) string {
	if block.Kind != Item || block.Level == 0 {
		return ""
	}
	return "-(" + strconv.Itoa(block.Level) + ") "
}

// Squeeze puts s on one line with single spaces, without invisible characters.
func Squeeze(s string) string {
	if s = strings.TrimSpace(s); isPlainLine(s) {
		return s
	}
	return OneLine(strings.Map(visible, s))
}

func visible(r rune) rune {
	switch {
	case r >= ' ' && r <= '~', r == '\n', r == '\t':
		return r
	case r == '\f', r == '\v':
		return ' '
	case unicode.IsControl(r), r == '\u00ad', r == '\u200b', r == '\ufeff', r >= '\u202a' && r <= '\u202e', r == '\ufffe', r == '\uffff':
		return -1
	}
	return r
}

func readMark(line string) (kind Kind, level, size int) {
	if line == "" || isAlphanumeric(line[0]) {
		return Paragraph, 0, 0
	}
	rest := strings.TrimLeft(line, "#")
	if level := len(line) - len(rest); level >= 1 && level <= 6 && strings.HasPrefix(rest, " ") {
		return Heading, level, level + 1
	}
	if strings.HasPrefix(line, headlessMark) {
		return Row, 0, len(headlessMark)
	}
	if rest, ok := strings.CutPrefix(line, "-("); ok {
		digits, _, closed := strings.Cut(rest[:min(len(rest), 12)], ") ")
		if number, err := strconv.ParseUint(digits, 10, 31); closed && err == nil && number > 0 {
			return Item, int(number), len("-() ") + len(digits)
		}
	}
	for kind, mark := range marks {
		if mark != "" && strings.HasPrefix(line, mark) {
			return Kind(kind), 0, len(mark)
		}
	}
	return Paragraph, 0, 0
}

// Blocks yields the blocks of evidence text. Any other text reads as paragraphs.
func Blocks(s string) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		var open Block
		var at position
		offset, continues, inTable := 0, false, false
		for line := range strings.Lines(s) {
			start := offset
			offset += len(line)
			line = strings.TrimSuffix(line, "\n")
			kind, level, mark := readMark(line)
			switch {
			case at.read(line):
				continues = false
			case line == "":
				continues, inTable = false, false
			case continues && kind == open.Kind && (kind == Code || mark == 0):
				open.Text = s[open.Start : start+len(line)]
			default:
				if open.Text != "" && !yield(open) {
					return
				}
				open = Block{Kind: kind, Level: level, Page: at.page, Place: at.place, OCR: at.ocr, Text: line[mark:], Start: start + mark}
				if kind == Row {
					open.OpensTable, open.Header = !inTable, !inTable && mark != len(headlessMark)
					at.passRow()
				}
				inTable = kind == Row
				continues = kind == Code || kind == Paragraph
			}
		}
		if open.Text != "" {
			yield(open)
		}
	}
}

// SplitsWord reports whether offset i of s lies inside a word or a number.
func SplitsWord(s string, i int) bool {
	if i <= 0 || i >= len(s) {
		return false
	}
	isDigit := func(at int) bool { return at >= 0 && at < len(s) && s[at]-'0' < 10 }
	isPoint := func(at int) bool { return (s[at] == '.' || s[at] == ',') && isDigit(at-1) && isDigit(at+1) }
	_, size := utf8.DecodeLastRuneInString(s[:i])
	before, _ := classAt(s, i-size)
	after, _ := classAt(s, i)
	return before == letter && after == letter || isPoint(i-1) || isPoint(i)
}
