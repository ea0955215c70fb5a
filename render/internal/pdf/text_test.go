package pdf

import (
	"slices"
	"strings"
	"testing"
)

func typeset(text string, rtl bool) []glyph {
	t := &typesetter{fonts: fontSet{system: func() []string { return nil }}, lost: map[rune]int{}}
	glyphs, _ := t.glyphs([]span{{text, bodyStyle}}, rtl)
	return glyphs
}

func TestDrawingOrder(t *testing.T) {
	// Each want lists the characters as they stand on the page, from the left.
	for _, test := range []struct {
		text string
		rtl  bool
		want []rune
	}{
		{"a אב c", false, []rune{'a', ' ', 'ב', 'א', ' ', 'c'}},
		{"א 1.5% ב.", true, []rune{'.', 'ב', ' ', '1', '.', '5', '%', ' ', 'א'}},
		{"א (Go) ב", true, []rune{'ב', ' ', '(', 'G', 'o', ')', ' ', 'א'}},
		{"א f(x)", true, []rune{'f', '(', 'x', ')', ' ', 'א'}},
		{"Go א", true, []rune{'א', ' ', 'G', 'o'}},
		{"سلام", true, []rune{0xFEE1, 0xFEFC, 0xFEB3}}, // meem alone, final lam-alef, initial seen
		{"بيت", true, []rune{0xFE96, 0xFEF4, 0xFE91}},  // final, medial, initial
	} {
		glyphs := typeset(test.text, test.rtl)
		reorder(glyphs)
		var got []rune
		for _, g := range glyphs {
			got = append(got, g.shown)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %U, want %U", test.text, got, test.want)
		}
	}
}

func FuzzBreakLines(f *testing.F) {
	f.Add("a few words\n\nhttps://a.example/"+strings.Repeat("long/", 30), uint8(60))
	f.Add("水車が、回る。 سلام (1)", uint8(0))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		glyphs := typeset(text, false)
		visible := func(glyphs []glyph) []glyph {
			return slices.DeleteFunc(slices.Clone(glyphs), func(g glyph) bool { return g.r == ' ' || g.r == '\n' })
		}
		lines := breakLines(glyphs, float64(width))
		for _, line := range lines {
			if len(visible(line)) > 1 && widthOf(line) > float64(width) {
				t.Errorf("a line is %.1f wide", widthOf(line))
			}
		}
		if !slices.Equal(visible(slices.Concat(lines...)), visible(glyphs)) {
			t.Error("characters were lost")
		}
	})
}
