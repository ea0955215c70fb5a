package pdf

import (
	"fmt"
	"testing"

	"compendium/render/internal/display"
)

func TestCitationsAreOrderedAndRanged(t *testing.T) {
	sections := []*display.Section{1: {Number: 1}, 2: {Number: 2}}
	var findings []*display.Finding
	for _, at := range [][2]int{{2, 3}, {1, 10}, {2, 1}, {1, 9}, {2, 2}, {2, 5}} {
		findings = append(findings, &display.Finding{Section: sections[at[0]], Position: at[1], Number: fmt.Sprintf("%d.%d", at[0], at[1])})
	}
	got := ""
	for _, s := range findingCites(findings) {
		got += s.text
	}
	if want := "\u00a0[1.9, 1.10, 2.1–2.3, 2.5]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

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
