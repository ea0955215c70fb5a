package pdf

import (
	"slices"
	"strings"

	"compendium/contracts"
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
		switch first := sentences[0]; {
		case first.StepMark != "":
			l.labelled(first.StepMark, leadStyle.in(accent), 22, func() { l.paragraph(spans...) })
		case first.Kind == contracts.Code:
			l.code(first.Text)
			l.paragraph(spans[1:]...)
		default:
			l.paragraph(spans...)
		}
	}
	for _, table := range a.Tables {
		l.comparison(table)
	}
	for _, disagreement := range a.Disagreements {
		l.disagreement(disagreement)
	}
}

func (l *reportLayout) sentence(s display.Sentence, base style) []span {
	spans := []span{{s.Text, base}}
	switch slanted := (style{face: base.face.italic(), size: base.size, color: base.color}); {
	case s.Text == "":
		spans = []span{{l.r.L.Missing(s), slanted.in(muted)}}
	case s.OpensView:
		spans = []span{{unbroken(l.r.L.Judgement + ": "), labelStyle.in(opinion)}, {s.Text, slanted}}
	case s.IsJudgement():
		spans = []span{{s.Text, slanted}}
	}
	if s.Formula != "" {
		spans = append(spans, span{" " + unbroken("(= "+s.Formula+")"), codeStyle.in(muted)})
	}
	for _, c := range s.Citations {
		anchor := c.Findings[0].Anchor
		spans = append(append(spans, citation(c, anchor)...), span{"\u00a0" + l.r.L.Trace(c.Findings...), captionStyle.in(accent).to("#" + anchor)})
	}
	return spans
}

// citation is set in brackets, with any doubt about its source, as a link to an anchor.
func citation(c display.Citation, anchor string) []span {
	label, s := c.Label, captionStyle.in(accent)
	if doubt := c.Source.ShortDoubt(); doubt != "" {
		label, s = label+", "+doubt, s.in(caution)
	}
	return []span{{" ", s}, {"[" + strings.ReplaceAll(label, ". ", ".\u00a0") + "]", s.to("#" + anchor)}}
}

// unbroken keeps a short mark on one line.
func unbroken(mark string) string { return strings.ReplaceAll(mark, " ", "\u00a0") }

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
				spans := []span{{f.Claim.Words() + "\u00a0", tableStyle}, {l.r.L.Trace(f), captionStyle.in(accent).to("#" + f.Anchor)}}
				for _, c := range f.Citations {
					spans = append(spans, span{"\n", captionStyle}, cite(c.Source, c.Label), span{"  " + c.Source.Label(), captionStyle}, doubtSpan(c.Source))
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
