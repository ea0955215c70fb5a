package figure

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
)

const longestNote = 240

// Caption returns what must go with every row of the table that opens at block top, of so many: its own caption, and
// the notes that give its scale, currency or period. Those stand in the lines just above it, in its first rows, or just below it.
func Caption(count, top int, block func(int) text.Block) string {
	const mostAbove, mostTopRows = 4, 3
	first := block(top)
	inTable := func(i int) bool { return i < count && block(i).Kind == text.Row && (i == top || !block(i).OpensTable) }
	var notes []string
	for i, lines := top-1, 0; i >= 0 && lines < mostAbove; i-- {
		b := block(i)
		if b.Kind == text.Row {
			// A table that goes on under the same header has the same notes.
			for i > 0 && !block(i).OpensTable {
				i--
			}
			// A header of several rows may have been read as a table of its own.
			if end := i + 1; (end == top || end+1 == top) && !hasAmounts(b.Text) && isNote(block(i).Text+" "+b.Text) {
				notes = append(notes, strings.Join(slices.Compact(strings.Fields(strings.ReplaceAll(block(i).Text+" "+b.Text, "|", " "))), " "))
				continue
			}
			if block(i).Text == first.Text && !slices.ContainsFunc(notes, isScaleNote) {
				continue
			}
			break
		}
		if b.Kind == text.Aside {
			continue
		}
		if b.Kind == text.Heading || b.Kind == text.Label || b.Kind == text.Code {
			break
		}
		line, sentences := b.Text, text.Sentences(b.Text)
		if len(line) > longestNote && len(sentences) > 0 && b.Kind != text.Caption {
			line = sentences[len(sentences)-1].In(line)
		}
		// A sentence with amounts of its own is about those, and not about the table.
		if lines++; b.Kind == text.Caption || len(line) <= 2*longestNote && isNote(line) && (isScaleNote(line) || !hasAmounts(line)) {
			notes = append([]string{line}, notes...)
		}
		if line != b.Text {
			break
		}
	}
	end := top + 1
	for ; inTable(end) && end <= top+mostTopRows && !hasAmounts(block(end).Text); end++ {
		cells := slices.Compact(slices.DeleteFunc(text.Cells(block(end).Text), func(cell string) bool { return cell == "" }))
		if len(cells) == 1 && isScaleNote(cells[0]) {
			notes = append(notes, cells[0])
		}
	}
	for inTable(end) {
		end++
	}
	if end < count && !slices.ContainsFunc(notes, isScaleNote) && (end+1 == count || block(end+1).Kind != text.Row && block(end+1).Kind != text.Caption) {
		if below := block(end); below.Kind == text.Paragraph && len(below.Text) <= longestNote/3 && isScaleNote(below.Text) {
			notes = append(notes, below.Text)
		}
	}
	if !slices.ContainsFunc(notes, isScaleNote) && !isScaleNote(first.Text) {
		notes = append(generalNote(top, block), notes...)
	}
	return strings.Join(slices.Compact(notes), " · ")
}

var (
	ofNextTables = text.Pattern(`(?i)\btables\b`)
	ofAllTables  = text.Pattern(`(?i)\btabular\b|\ball (?:amounts|figures)\b|\bunless otherwise\b`)
)

// generalNote returns the nearest note of the last few pages that gives the scale of all
// tables, or of "the following tables" if no long paragraph has come between.
func generalNote(top int, block func(int) text.Block) []string {
	const mostBlocks, mostPages = 400, 2
	for i, isNear := top-1, true; i >= max(top-mostBlocks, 0) && block(i).Page >= block(top).Page-mostPages; i-- {
		b := block(i)
		if b.Kind != text.Paragraph {
			continue
		}
		for _, span := range text.Sentences(b.Text) {
			if sentence := span.In(b.Text); (isNear && ofNextTables().MatchString(sentence) || ofAllTables().MatchString(sentence)) && isScaleNote(sentence) {
				return []string{sentence}
			}
		}
		isNear = isNear && len(b.Text) <= 2*longestNote
	}
	return nil
}

func isNote(s string) bool {
	l := readLabel(s, styleOf(s))
	return l.scale != 0 || periodsOf(l.figures) != nil || slices.ContainsFunc(l.units, func(u unit) bool { return u.kind == money || u.kind == percent })
}

func isScaleNote(s string) bool { return readLabel(s, styleOf(s)).scale != 0 }

// GivesScale reports a short text that gives a scale for other figures, such as "Results (amounts in millions)".
func GivesScale(s string) bool { return len(s) <= longestNote && isScaleNote(s) }

// hasAmounts reports whether text has a figure that is not a period.
func hasAmounts(s string) bool {
	return slices.ContainsFunc(readLabel(s, styleOf(s)).figures, func(f Figure) bool { return f.need == always && f.periods() == nil })
}
