package pdf

import (
	"slices"

	"compendium/render/internal/display"
)

func markSpan(mark display.Mark) span {
	if mark.Passed {
		return span{"✓ " + mark.Label, labelStyle.in(good)}
	}
	return span{mark.Label, labelStyle}
}

// coverage stands out unless everything was examined.
func (l *reportLayout) coverage() {
	switch note := l.r.CoverageNote; {
	case note == "":
		return
	case l.r.Coverage.IsComplete():
		l.paragraph(span{note, noteStyle})
	default:
		l.barred(caution, func() { l.paragraph(span{note, noteStyle.in(caution)}) })
	}
	l.skip(paragraphGap)
}

func (l *reportLayout) account(a display.Account) {
	if a.Caveat != "" {
		l.barred(caution, func() { l.paragraph(span{a.Caveat, noteStyle.in(caution)}) })
		l.skip(paragraphGap)
	}
	l.prose(a.Prose, leadStyle)
	for i, sentences := range a.Paragraphs {
		if i > 0 {
			l.skip(paragraphGap)
		}
		var spans []span
		for _, s := range sentences {
			spans = append(append(spans, l.sentence(s, leadStyle)...), span{s.Separator(), leadStyle})
		}
		l.paragraph(spans...)
	}
	for _, table := range a.Tables {
		l.comparison(table)
	}
	for _, disagreement := range a.Disagreements {
		l.disagreement(disagreement)
	}
}

// sentence cites findings by their numbers, which lead to the quotes on paper too.
func (l *reportLayout) sentence(s display.Sentence, base style) []span {
	spans := []span{{s.Text, base}}
	switch slanted := (style{face: base.face.italic(), size: base.size, color: base.color}); {
	case s.Text == "":
		spans = []span{{l.r.L.Missing(s), slanted.in(muted)}}
	case s.IsJudgement():
		spans = []span{{unbroken(l.r.L.Judgement + ": "), labelStyle.in(opinion)}, {s.Text, slanted}}
	}
	if s.Formula != "" {
		spans = append(spans, span{" " + unbroken("(= "+s.Formula+")"), codeStyle.in(muted)})
	}
	return append(spans, findingCites(s.Findings)...)
}

func (l *reportLayout) comparison(table display.Table) {
	l.skip(12)
	l.need(6 * lineHeight(tableStyle.size))
	l.paragraph(span{table.Title, findingStyle})
	rows := make([][]cell, len(table.Rows))
	for i, row := range table.Rows {
		for _, s := range row {
			rows[i] = append(rows[i], cell{spans: l.sentence(s, tableStyle)})
		}
	}
	l.table(plainCells(table.Columns, headerStyle), rows)
}

func (l *reportLayout) disagreement(s display.Sentence) {
	const abreast = 3
	l.skip(14)
	l.need(120)
	l.barred(caution, func() {
		l.paragraph(span{l.r.L.Disagreement, labelStyle.in(caution)})
		l.paragraph(l.sentence(s, bodyStyle)...)
		l.skip(3)
		for findings := range slices.Chunk(s.Findings, abreast) {
			sides := make([]cell, len(findings))
			for i, f := range findings {
				spans := []span{{f.Claim.Words() + "\u00a0", tableStyle}, {"[" + f.Number + "]", captionStyle.in(accent).to("#" + f.Anchor)}}
				for _, source := range f.Cited {
					spans = append(spans, span{"\n", captionStyle}, cite(source, source.ID), span{"  " + source.Label(), captionStyle}, doubtSpan(source))
				}
				sides[i].spans = spans
			}
			l.table(nil, [][]cell{sides})
		}
	})
}

func doubtSpan(s *display.Source) span {
	if s.Doubt == "" {
		return span{}
	}
	return span{"  " + s.Doubt, labelStyle.in(caution)}
}
