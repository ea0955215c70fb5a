package pdf

import "testing"

func TestAColumnOfProseIsWiderThanOneOfFigures(t *testing.T) {
	widths := shareWidth([]demand{{50, 2000}, {55, 150}, {55, 150}, {30, 30}}, 400)
	if sum := widths[0] + widths[1] + widths[2] + widths[3]; widths[0] < 2*widths[1] || widths[1] < 55 || widths[3] != 30 || sum > 400.01 {
		t.Errorf("got %v", widths)
	}
}

func TestAFigureIsNotCutAtItsPunctuation(t *testing.T) {
	glyphs := typeset("a balance\u00a0of\u00a01,250.5", false)
	if lines := breakLines(glyphs, widthOf(glyphs)-1); len(lines) != 2 || len(lines[0]) != len("a") {
		t.Errorf("got %d lines, the first of %d characters", len(lines), len(lines[0]))
	}
}
