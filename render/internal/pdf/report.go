package pdf

import (
	"slices"
	"strconv"
	"strings"

	"compendium/internal/base/text"
	"compendium/render/internal/display"
	"compendium/render/internal/model"
)

var (
	ink       = color{28, 33, 39}
	muted     = color{93, 100, 109}
	ruleColor = color{214, 211, 203}
	wash      = color{244, 242, 236}
	accent    = color{23, 89, 140}
	good      = color{27, 107, 69}
	caution   = color{160, 95, 10}
	opinion   = color{112, 66, 140}
	hues      = []color{{122, 168, 206}, {220, 164, 126}, {128, 187, 167}, {190, 154, 202}, {202, 184, 116}, {217, 146, 162}}

	titleStyle   = style{face: serifBold, size: 25, color: ink}
	headingStyle = style{face: serifBold, size: 15.5, color: ink}
	findingStyle = style{face: sansBold, size: 10.2, color: ink}
	leadStyle    = style{face: serif, size: 10.8, color: ink}
	bodyStyle    = style{face: serif, size: 10.2, color: ink}
	quoteStyle   = style{face: serif, size: 9.5, color: ink}
	noteStyle    = style{face: sans, size: 9, color: muted}
	tableStyle   = style{face: sans, size: 9, color: ink}
	headerStyle  = style{face: sansBold, size: 9, color: ink}
	captionStyle = style{face: sans, size: 8, color: muted}
	labelStyle   = style{face: sansBold, size: 8, color: muted}
	codeStyle    = style{face: mono, size: 8.2, color: ink}
)

// labelledHeight keeps a label with its text, which may need three lines together.
const labelledHeight = 54

type reportLayout struct {
	*layout
	r     *display.Report
	parts []part
}

// A part is a heading that the contents list.
type part struct {
	anchor, number, title string
	content               func()
	// height must be free on the page where the part starts.
	height float64
	listed position
}

func (l *reportLayout) all() {
	r := l.r
	add := func(present bool, anchor, title string, content func()) {
		if present {
			l.parts = append(l.parts, part{anchor: anchor, title: title, content: content})
		}
	}
	for _, s := range r.Sections {
		l.parts = append(l.parts, part{anchor: s.Anchor, number: strconv.Itoa(s.Number), title: s.Title, content: func() { l.section(s) }})
	}
	add(len(r.OpenQuestions) > 0, "_questions", r.L.NotFound, func() {
		l.paragraph(span{r.WhereSought(), noteStyle})
		l.skip(4)
		l.list(r.OpenQuestions, bodyStyle)
	})
	add(len(r.Sources) > 0, "_sources", r.L.Sources, l.sources)
	if flow := r.Flow(); flow != nil && flowHeight(flow) < marginBottom-marginTop-60 {
		l.parts = append(l.parts, part{anchor: "_map", title: r.L.Map, content: func() { l.flow(flow) }, height: flowHeight(flow)})
	}
	add(len(r.Methodology) > 0, "_method", r.L.Methodology, func() { l.list(r.Methodology, quoteStyle) })

	l.newPage()
	l.titleBlock()
	if !r.Opening.IsEmpty() {
		l.heading(part{anchor: "_overview", title: r.OpeningTitle()})
		l.marks(r.Opening.Mark, false)
		l.coverage()
		l.account(r.Opening)
	}
	l.review(r.Review)
	l.trust()
	l.notes(r.Notes)
	if len(r.Sections) > 0 {
		l.contents()
		l.need(pageHeight / 2)
	}
	for _, p := range l.parts {
		l.heading(p)
		p.content()
	}
	l.pageNumbers()
}

func (l *reportLayout) titleBlock() {
	r := l.r
	eyebrow := []span{{r.Kind(), style{face: sansBold, size: 9.5, color: accent}}, {"     " + r.L.Date(r.GeneratedAt), noteStyle}}
	if r.IsDraft() {
		eyebrow = append(eyebrow, span{"     " + r.L.Draft, labelStyle.in(caution)})
	}
	if r.Edited {
		eyebrow = append(eyebrow, span{"     " + r.L.Edited, labelStyle.in(caution)})
	}
	l.fill(l.left, l.at.y, 44, 3, accent)
	l.advance(16)
	l.paragraph(eyebrow...)
	l.skip(6)
	l.paragraph(span{r.Title, titleStyle})
	l.skip(6)
	l.paragraph(span{r.Question, style{face: serif, size: 12, color: muted}})
	if len(r.Gaps) > 0 {
		l.skip(10)
		l.barred(caution, func() {
			l.paragraph(span{r.L.Draft, labelStyle.in(caution)})
			l.list(r.Gaps, tableStyle)
		})
	}
}

func (l *reportLayout) trust() {
	r := l.r
	if len(r.Stats) > 0 {
		l.skip(18)
		l.stats()
	}
	l.skip(7)
	trust := strings.TrimSpace(r.Trust + " " + r.TraceNote())
	if !r.StaleAfter.IsZero() {
		trust = strings.TrimSpace(trust + " " + r.L.ReviewAfter + " " + r.L.Date(r.StaleAfter) + ".")
	}
	l.paragraph(span{trust, captionStyle})
}

func (l *reportLayout) stats() {
	l.need(48)
	l.rule()
	x := l.left
	for _, stat := range l.r.Stats {
		number := style{face: sansBold, size: 15, color: ink}
		if c, found := map[string]color{"verified": good, "unconfirmed": caution}[stat.Kind]; found {
			number.color = c
		}
		n, name := l.line(span{strconv.Itoa(stat.N), number}), l.line(span{stat.Label, captionStyle})
		width := max(widthOf(n), widthOf(name)) + 26
		l.place(n, x, x+width, l.at.y+23, l.rtl)
		l.place(name, x, x+width, l.at.y+36, l.rtl)
		x += width
	}
	l.advance(46)
	l.rule()
}

func (l *reportLayout) heading(p part) {
	l.skip(26)
	l.need(max(110, p.height+40))
	l.mark(p.anchor, strings.TrimSpace(p.number+" "+p.title), 0)
	if title := (span{p.title, headingStyle}); p.number == "" {
		l.paragraph(title)
	} else {
		l.labelled(p.number, headingStyle.in(accent), gutter, func() { l.paragraph(title) })
	}
	l.skip(7)
}

// mark makes the present place a target for links and, given a title, a bookmark.
func (l *reportLayout) mark(anchor, title string, level int) {
	if l.anchors[anchor] = l.at; title != "" {
		l.page().bookmarks = append(l.page().bookmarks, bookmark{text.OneLine(title), level, l.at.y})
	}
}

func (l *reportLayout) contents() {
	l.heading(part{anchor: "_contents", title: l.r.L.Contents})
	for i := range l.parts {
		p, s := &l.parts[i], style{face: sans, size: 9.8, color: ink, link: "#" + l.parts[i].anchor}
		l.labelled(p.number, s.in(accent), 22, func() {
			l.right -= gutter
			l.paragraph(span{p.title, s})
		})
		p.listed = l.at
		l.skip(3)
		l.fill(l.left+22, l.at.y, l.right-l.left-22, 0.3, ruleColor)
		l.skip(3)
	}
}

// pageNumbers completes the contents and adds the footers.
func (l *reportLayout) pageNumbers() {
	for _, p := range l.parts {
		if l.at = p.listed; p.listed.y > 0 {
			number := span{strconv.Itoa(l.anchors[p.anchor].page + 1), noteStyle.to("#" + p.anchor)}
			l.place(l.line(number), l.left, l.right, p.listed.y-4, !l.rtl)
		}
	}
	title := l.r.Title
	if l.r.IsDraft() {
		title = model.Join(l.r.L.Draft, title)
	}
	footer := l.clipped(l.right-l.left-70, span{text.OneLine(title), captionStyle})
	for i := range l.pages {
		l.at = position{i, pageHeight - 54}
		l.rule()
		l.place(slices.Clone(footer), l.left, l.right, l.at.y+14, l.rtl)
		l.place(l.line(span{strconv.Itoa(i+1) + "/" + strconv.Itoa(len(l.pages)), captionStyle}), l.left, l.right, l.at.y+14, !l.rtl)
	}
}

func (l *reportLayout) list(items []display.Prose, s style) {
	for i, item := range items {
		if i > 0 {
			l.skip(2)
		}
		l.labelled("•", s.in(muted), 12, func() { l.prose(item, s) })
	}
}

func (l *reportLayout) notes(notes []display.Note) {
	for _, note := range notes {
		l.skip(14)
		l.need(labelledHeight + 10)
		l.mark(note.Anchor, "", 0)
		l.barred(ruleColor, func() {
			l.paragraph(span{note.Heading, findingStyle})
			l.prose(note.Prose, bodyStyle)
		})
	}
}

func (l *reportLayout) sources() {
	for i, s := range l.r.Sources {
		if i > 0 {
			l.skip(9)
		}
		l.need(62)
		l.mark(s.Anchor, "", 0)
		l.labelled(s.ID, labelStyle.in(accent), gutter, func() {
			l.paragraph(span{s.Title, style{face: sansBold, size: 9.4, color: ink, link: s.Link}}, doubtSpan(s))
			l.paragraph(span{s.Details, captionStyle})
			if s.URL != s.Title && !s.IsItsDOI() {
				l.paragraph(span{s.URL, linked(captionStyle, s.Link)})
			}
			for _, record := range s.Records {
				doi := []span{{"doi:" + record.DOI, linked(captionStyle, record.Link)}}
				if record.Label != "" {
					doi = slices.Insert(doi, 0, span{record.Label + "  ", labelStyle.in(caution)})
				}
				l.paragraph(doi...)
			}
			l.prose(s.Summary, quoteStyle)
			if len(s.CitedIn) > 0 {
				uses := []span{{l.r.L.CitedIn, captionStyle}}
				for _, f := range s.CitedIn {
					uses = append(uses, span{"  ", captionStyle}, span{f.Number, captionStyle.in(accent).to("#" + f.Anchor)})
				}
				l.paragraph(uses...)
			}
			l.notes(s.Notes)
		})
	}
}

func flowHeight(flow *display.Flow) float64 {
	return max(13*float64(len(flow.Sources)), 24*float64(len(flow.Sections)))
}

func (l *reportLayout) flow(flow *display.Flow) {
	from, to, height := l.left+160, l.right-190, flowHeight(flow)
	middle := func(i, n int) float64 { return l.at.y + (float64(i)+0.5)*height/float64(n) }
	for _, e := range flow.Edges {
		l.page().curves = append(l.page().curves, curve{
			l.mirror(from, 0), middle(e.From, len(flow.Sections)), l.mirror(to, 0), middle(e.To, len(flow.Sources)),
			min(0.3+0.7*float64(e.Findings), 8), hues[e.From%len(hues)],
		})
	}
	for i, s := range flow.Sections {
		y := middle(i, len(flow.Sections))
		l.fill(from-2.5, y-6, 2.5, 12, hues[i%len(hues)])
		l.place(l.clipped(from-8-l.left, span{text.OneLine(s.Title), captionStyle.in(ink).to("#" + s.Anchor)}), l.left, from-8, y+2.7, !l.rtl)
	}
	for i, s := range flow.Sources {
		y := middle(i, len(flow.Sources))
		l.fill(to, y-5, 2, 10, muted)
		l.place(l.clipped(l.right-to-7, cite(s, s.ID), span{"  " + text.OneLine(s.Title), captionStyle.in(ink)}), to+7, l.right, y+2.7, l.rtl)
	}
	l.advance(height)
}
