package text

import (
	"iter"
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
	Item                  // "- "
	Row                   // "| ", and " | " between cells
	Code                  // a tab
	Aside                 // "~ ": menus, footers and the like
	Label                 // "@ ": the title, publisher or date that the source declares
)

var marks = [...]string{Paragraph: `\ `, Item: "- ", Row: "| ", Code: "\t", Aside: "~ ", Label: "@ "}

// Block is one piece of a document's plain text.
type Block struct {
	Kind  Kind
	Level int // of a heading, from 1
	Page  int // from 1, or 0 in a document without pages
	Text  string
	// Start is where [Blocks] found Text. Lines of code after the first keep their mark.
	Start int
}

// Compose writes blocks as evidence text: plain text that reads well by itself,
// and from which [Blocks] recovers the structure. A line holding only a form
// feed starts each page. White space is collapsed except in code, invisible
// characters are dropped, and so are empty blocks.
func Compose(blocks []Block) string {
	size := 0
	for _, block := range blocks {
		size += len(block.Text) + 4
	}
	var out strings.Builder
	out.Grow(size)
	page, previous := 0, Paragraph
	for _, block := range blocks {
		s := markedText(block)
		if s == "" {
			continue
		}
		if out.Len() > 0 && (block.Kind != previous || block.Kind == Paragraph || block.Kind == Code) {
			out.WriteByte('\n')
		}
		for ; page < block.Page; page++ {
			out.WriteString("\f\n")
		}
		out.WriteString(s)
		out.WriteByte('\n')
		previous = block.Kind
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
	case block.Kind == Heading:
		return strings.Repeat("#", min(max(block.Level, 1), 6)) + " " + s
	}
	return marks[block.Kind] + s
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
	case unicode.IsControl(r), r == '\u00ad', r == '\u200b', r == '\ufeff', r == '\ufffe', r == '\uffff':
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
		page, offset, continues := 0, 0, false
		for line := range strings.Lines(s) {
			start := offset
			offset += len(line)
			line = strings.TrimSuffix(line, "\n")
			kind, level, mark := readMark(line)
			switch {
			case line == "\f":
				page++
				continues = false
			case line == "":
				continues = false
			case continues && kind == open.Kind && (kind == Code || mark == 0):
				open.Text = s[open.Start : start+len(line)]
			default:
				if open.Text != "" && !yield(open) {
					return
				}
				open = Block{Kind: kind, Level: level, Page: page, Text: line[mark:], Start: start + mark}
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
