package pdf

import (
	"slices"
	"strings"

	"compendium/render/internal/display"
	"compendium/render/internal/model"
)

func (l *reportLayout) marks(mark display.Mark, edited bool) {
	spans := []span{markSpan(mark)}
	if edited {
		spans = slices.Insert(spans, 0, span{l.r.L.Edited + "     ", labelStyle.in(caution)})
	}
	if edited || mark.Label != "" {
		l.paragraph(spans...)
		l.skip(5)
	}
}

// workingNotes are printed only where no written account has taken their place.
func (l *reportLayout) workingNotes(s *display.Section) {
	l.skip(16)
	l.need(labelledHeight + 24)
	l.barred(ruleColor, func() {
		l.paragraph(span{model.Join(l.r.L.WorkingNotes, l.r.L.Unchecked), labelStyle})
		part := func(present bool, title string, content func()) {
			if present {
				l.skip(4)
				l.need(labelledHeight)
				l.paragraph(span{title, captionStyle})
				content()
			}
		}
		part(len(s.Interpreted()) > 0, l.r.L.Interpretation, func() {
			for _, f := range s.Interpreted() {
				l.labelled(f.Number, labelStyle.to("#"+f.Anchor), 23, func() { l.prose(f.Implications, noteStyle) })
			}
		})
		part(len(s.Questions) > 0, l.r.L.GuidingQuestions, func() { l.list(s.Questions, noteStyle) })
		part(len(s.KeyTerms) > 0, l.r.L.KeyTerms, func() { l.paragraph(span{strings.Join(s.KeyTerms, "  ·  "), noteStyle}) })
	})
}

func (l *reportLayout) section(s *display.Section) {
	l.indented(gutter, func() {
		l.marks(s.Account.Mark, s.Edited)
		l.account(s.Account)
		if len(s.Findings) > 0 {
			l.skip(16)
			l.need(labelledHeight + 60)
			l.paragraph(span{l.r.L.Findings + "     ", labelStyle}, markSpan(s.Mark))
			l.skip(2)
			l.rule()
		}
	})
	for _, f := range s.Findings {
		l.finding(f, muted)
	}
	if len(s.Unconfirmed) > 0 {
		l.skip(16)
		l.need(100)
		l.barred(caution, func() {
			l.paragraph(span{l.r.L.Unconfirmed + "  ", labelStyle.in(caution)}, span{l.r.L.UnconfirmedNote, captionStyle})
			for _, f := range s.Unconfirmed {
				l.finding(f, caution)
			}
		})
	}
	if s.HasWorkingNotes() && !s.Account.HasSentences() && !l.r.Opening.Mark.Passed {
		l.indented(gutter, func() { l.workingNotes(s) })
	}
	l.notes(s.Notes)
}

func (l *reportLayout) finding(f *display.Finding, numberColor color) {
	l.skip(13)
	l.need(labelledHeight + 24)
	l.mark(f.Anchor, f.Heading, 1)
	l.labelled(f.Number, labelStyle.in(numberColor), gutter, func() {
		if f.Heading != "" {
			l.paragraph(span{f.Heading, findingStyle})
			l.skip(2)
		}
		if f.QuoteOnly {
			for _, q := range f.Quotes {
				l.quote(q, bodyStyle)
			}
		} else {
			var cited []span
			for _, c := range f.Citations {
				cited = append(cited, citation(c, c.Source.Anchor)...)
			}
			l.prose(f.Claim, bodyStyle, cited...)
			for _, q := range f.Quotes {
				l.skip(6)
				l.quote(q, quoteStyle)
			}
		}
		l.paragraph(span{f.Reason, captionStyle.in(caution)})
		if f.ShowsImplications() {
			l.skip(5)
			l.need(labelledHeight)
			l.paragraph(span{l.r.L.Interpretation, labelStyle})
			l.prose(f.Implications, noteStyle)
		}
	})
}

func cite(s *display.Source, text string) span {
	if s.Anchor == "" {
		return span{text, labelStyle.in(caution)}
	}
	return span{text, labelStyle.in(accent).to("#" + s.Anchor)}
}

func (l *reportLayout) quote(q display.Quote, s style) {
	caption := "  " + q.Source.Label()
	if q.Place != "" {
		caption += " › " + q.Place
	}
	if caution := l.r.L.Caution(q); caution != "" {
		caption = model.Join(caption, caution)
	}
	// A short quote stays on one page with its caption.
	lines := min(float64(len(q.Text))*s.size*0.5/(l.right-l.left)+1, 5)
	l.need(lines*lineHeight(s.size) + 2*lineHeight(captionStyle.size))
	l.barred(accent, func() {
		if t := q.Table; t != nil {
			l.paragraph(span{t.Caption, s})
			rows := make([][]cell, len(t.Rows))
			for i, row := range t.Rows {
				rows[i] = plainCells(row, tableStyle)
			}
			l.table(plainCells(t.Header, headerStyle), rows)
			l.skip(3)
		} else {
			if q.Code {
				s.face = mono
			}
			l.prose(display.Prose{Text: q.Text, Plain: true}, s)
		}
		l.paragraph(cite(q.Source, q.Source.Name), span{caption, captionStyle.to(q.Link)}, doubtSpan(q.Source))
	})
}
