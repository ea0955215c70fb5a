package text

import (
	"slices"
	"strings"
	"testing"
)

func TestBlocksRecoversWhatComposeWrote(t *testing.T) {
	want := []Block{
		{Kind: Label, Text: "Title"},
		{Kind: Heading, Level: 2, Page: 1, Text: "One"},
		{Page: 1, Text: "# not a heading"},
		{Page: 1, Text: `\ nor an escape`},
		{Kind: Item, Page: 3, Text: "first"},
		{Kind: Item, Page: 3, Text: "second"},
		{Kind: Code, Page: 3, Text: "a"},
		{Kind: Code, Page: 3, Text: "b"},
		{Kind: Caption, Page: 2, Text: "Fees"},
		{Kind: Row, OpensTable: true, Header: true, Page: 2, Place: "sheet A, row 9", Text: "x | y"},
		{Kind: Row, Page: 2, Place: "sheet A, row 10", Text: "1 | 2"},
		{Kind: Row, Page: 3, Place: "sheet A, row 12", Text: "| 3"},
		{Kind: Row, OpensTable: true, Page: 3, OCR: true, Text: "no | header"},
		{Page: 3, Text: "|- typed"},
	}
	saved := Compose(want)
	got := slices.Collect(Blocks(saved))
	for i := range got {
		if !strings.HasPrefix(saved[got[i].Start:], got[i].Text) {
			t.Errorf("block %d is not at its Start", i)
		}
		got[i].Start = 0
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v\nfrom %q", got, saved)
	}
}

// No text can pass for structure: a block stays one block of its own kind and page.
func FuzzCompose(f *testing.F) {
	f.Add("a\n\n# b\n\f\n\tc", uint8(Paragraph))
	f.Add("\n a\n\n\f\nb\xff", uint8(Code))
	f.Fuzz(func(t *testing.T, s string, kind uint8) {
		block := Block{Kind: Kind(kind) % (Caption + 1), Text: s}
		got := slices.Collect(Blocks(Compose([]Block{block})))
		if len(got) > 1 || len(got) == 1 && (got[0].Kind != block.Kind || got[0].Page != 0) || len(got) == 0 && Squeeze(s) != "" {
			t.Fatalf("%+v came back as %+v", block, got)
		}
	})
}

func TestCellsUndoesJoinCells(t *testing.T) {
	want := []string{"", "a | b", "", `c\`, `\|`, ""}
	if got := Cells(JoinCells(want)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
