package blocks

import (
	"strings"

	"compendium/internal/base/text"
)

// Says reports whether the block has these words in a row, whatever the markup and punctuation of either.
func (b Block) Says(words string) bool {
	spaced := func(s string) string { return " " + strings.Join(Terms(s), " ") + " " }
	want := spaced(words)
	return want != "  " && (strings.Contains(spaced(b.Text), want) || strings.Contains(spaced(b.Plain()), want))
}

// itemStart matches what opens an item of a list or a row of a table.
var itemStart = text.Pattern(`(?m)^[ \t]*(?:[-*+] +|\d+[.)] +|\|)`)

// Sentences returns the pieces that a claim can be in: a block's sentences, its table's rows, or all of
// its code. Their Start is an offset in the block.
func (b Block) Sentences() (pieces []Block) {
	if b.Kind == Code {
		return []Block{{Text: b.Text}}
	}
	start := 0
	for _, mark := range append(itemStart().FindAllStringIndex(b.Text, -1), []int{len(b.Text), len(b.Text)}) {
		item := strings.TrimRight(b.Text[start:mark[0]], "\n")
		spans := text.Sentences(strings.ReplaceAll(item, "\n", " "))
		if strings.HasSuffix(b.Text[:start], "|") {
			spans = []text.Span{{End: len(item)}}
		}
		for _, span := range spans {
			pieces = append(pieces, Block{Text: span.In(item), Start: start + span.Start})
		}
		start = mark[1]
	}
	return pieces
}

// WithoutSentence returns a block's text without one of its [Block.Sentences], and without the item or row if that was all of it.
func WithoutSentence(block string, sentence Block) string {
	before, after := block[:sentence.Start], block[min(sentence.End(), len(block)):]
	line, next := strings.LastIndexByte(before, '\n')+1, strings.TrimLeft(after, " \n")
	isFirst, endsLine := before[line:] == itemStart().FindString(before[line:]), strings.HasPrefix(strings.TrimLeft(after, " "), "\n")
	switch opensItem := itemStart().FindStringIndex(next); {
	case isFirst && (next == "" || endsLine && opensItem != nil && opensItem[0] == 0):
		before, next = before[:line], strings.TrimPrefix(strings.TrimLeft(after, " "), "\n")
	case !isFirst && endsLine:
		before, next = strings.TrimRight(before, " \n"), strings.TrimLeft(after, " ")
	}
	return strings.TrimRight(before+next, " \n")
}
