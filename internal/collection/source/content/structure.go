package content

import (
	"iter"
	"strings"

	"compendium/internal/base/text"
)

// Structure is what evidence text cannot say. With that text, it is the whole of a document.
type Structure struct {
	// Values has what the file declares of its cells: a line for each row of the text, up to the last
	// that declares anything. Tabs part its cells, each a [Type] and then the value if that differs from the text.
	Values string `json:"values,omitempty"`
	// Pictures are in the order of their marks.
	Pictures []Picture `json:"pictures,omitempty"`
}

// Block is a block of evidence text, which knows its page or place.
type Block struct {
	text.Block
	// Cells are those of a row.
	Cells []Cell
}

// BlocksOf yields the blocks of the evidence text that s goes with.
func (s Structure) BlocksOf(evidence string) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		values := s.Values
		for b := range text.Blocks(evidence) {
			block := Block{Block: b}
			if b.Kind == text.Row {
				var declared string
				declared, values, _ = strings.Cut(values, "\n")
				block.Cells = unpackCells(b.Text, declared)
			}
			if !yield(block) {
				return
			}
		}
	}
}

// unpackCells joins a row's text with its line of [Structure.Values].
func unpackCells(row, declared string) []Cell {
	texts := text.Cells(row)
	cells := make([]Cell, len(texts))
	for i, shown := range texts {
		var field string
		field, declared, _ = strings.Cut(declared, "\t")
		if cells[i].Text = shown; field != "" {
			cells[i].Type, cells[i].Value = Type(field[0]), field[1:]
			if cells[i].Value == "" {
				cells[i].Value = shown
			}
		}
	}
	return cells
}
