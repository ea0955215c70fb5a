package extractive

import (
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

const (
	passageBytes = 1100
	// mostPieceBytes cuts text that has no sentences or lines, such as encoded data.
	mostPieceBytes = 4 * passageBytes
)

// passage is a run of blocks under one heading.
type passage struct {
	// headings are those above it, from the outermost, without the document's title.
	headings []string
	// text is cut from the document, after the header and label of rows whose table began earlier.
	text   string
	pieces []piece
}

// piece is a block, or a stretch of a long one.
type piece struct {
	text.Block
	// header is that of a row's table, and label the row that it belongs under, if it has them.
	header, label string
	// continues is whether the block began in an earlier piece.
	continues bool
}

func (p *passage) heading() string {
	if len(p.headings) == 0 {
		return ""
	}
	return p.headings[len(p.headings)-1]
}

// span is where the passage lies in its document.
func (p *passage) span() text.Span {
	last := p.pieces[len(p.pieces)-1]
	return text.Span{Start: p.pieces[0].Start, End: last.Start + len(last.Text)}
}

// after returns the blocks that follow a line, for as long as they and it are together no longer than a usual sentence.
func (at located) after(line piece) (lines []string) {
	const sentenceBytes = 160
	room := sentenceBytes - len(line.Text)
	for _, next := range at.pieces {
		if next.Start <= line.Start || text.IsPicture(next.Text) {
			continue
		}
		if room -= len(next.Text); room < 0 || line.Kind == text.Row || next.Kind == text.Row || next.Kind == text.Loose || at.isFooter(next) {
			break
		}
		lines = append(lines, text.ItemMark(next.Block)+next.Text)
	}
	return lines
}

// isFooter is true of a line that, apart from a page's number, comes three times or more, and more often than every other page.
func (r *reading) isFooter(line piece) bool {
	words := strings.Trim(line.Text, "0123456789 /")
	if line.Kind != text.Paragraph || ledger.PageNumber(line.Page, line.Place) == 0 || text.CountWords(words) < 3 {
		return false
	}
	times := strings.Count(r.Text, words)
	return times > 2 && 2*times > LastPage(r.Document)
}

const trailMark = " > "

func (p *passage) trail() string { return strings.Join(p.headings, trailMark) }

// backMatter matches a heading over text that is about a document rather than its subject.
var backMatter = text.Pattern(`(?i)^(?:references|bibliography|sources?|citations|see also|related(?: \w+)*|further reading|external links|` +
	`(?:table of )?contents|index|acknowledge?ments|licen[cs]e|copyright|contributing|contributors|authors?|credits|sponsors|comments|` +
	`change ?log|methodology|guiding questions|open questions|key terms|unconfirmed.*|to-?do|next steps)$`)

// worth marks down what seldom answers a question: lists of references, scraps, and code with no word on it.
func (p *passage) worth() float64 {
	prose := 0
	for _, piece := range p.pieces {
		if piece.Kind != text.Code {
			prose += len(piece.Text)
		}
	}
	const enoughProse = 200 // bytes
	worth := 0.5 + 0.5*min(float64(prose)/enoughProse, 1)
	if slices.ContainsFunc(p.headings, backMatter().MatchString) {
		return 0.3 * worth
	}
	return worth
}

// passagesOf cuts a document at its headings, and about every passageBytes: between
// blocks where it can, and otherwise between sentences or lines.
func passagesOf(document *source.Document) (passages []passage) {
	var outline text.Outline
	var group text.RowGroup
	header, isNewSection := "", true
	for block := range text.Blocks(document.Text) {
		isNewSection = outline.Reach(block) || isNewSection
		switch block.Kind {
		case text.Aside, text.Label:
			continue
		case text.Heading:
			outline.Enter(block, document.Title)
			isNewSection = true
			continue
		}
		if block.Kind != text.Row || block.OpensTable {
			header = ""
		}
		var label text.Block
		if block.Kind == text.Row {
			label = group.Above(block)
		}
		for i, span := range stretchesOf(block) {
			next := piece{block, header, label.Text, i > 0}
			next.Text, next.Start = span.In(block.Text), block.Start+span.Start
			if isNewSection || !passages[len(passages)-1].hasRoomFor(next, document.Text) {
				passages = append(passages, passage{headings: outline.Headings()})
			}
			open := &passages[len(passages)-1]
			open.pieces, isNewSection = append(open.pieces, next), false
		}
		if block.Header {
			header = block.Text
		}
	}
	for i := range passages {
		passages[i].cutFrom(document.Text)
	}
	return passages
}

func (p *passage) hasRoomFor(next piece, document string) bool {
	first, last := p.pieces[0], p.pieces[len(p.pieces)-1]
	between := document[last.Start+len(last.Text) : next.Start]
	// A header is of no use without a row, nor a caption without its table, nor a picture's words without its mark.
	isNeeded := last.Header || last.Kind == text.Caption || next.Kind == text.Loose && !next.continues
	return !strings.Contains(between, "\f") && (isNeeded || next.Start+len(next.Text)-first.Start <= passageBytes)
}

func (p *passage) cutFrom(document string) {
	const rowMark = "| "
	first := p.pieces[0]
	p.text = p.span().In(document)
	switch {
	case first.Kind == text.Row:
		p.text = rowMark + p.text
	case first.Kind == text.Loose:
		p.text = text.LooseMark + p.text
	case !first.continues:
		p.text = text.ItemMark(first.Block) + p.text
	}
	// The first row may be one that has no label, in the middle of those that do.
	label := ""
	for _, row := range p.pieces {
		if label = row.label; row.Kind != text.Row || label != "" || !strings.HasPrefix(row.Text, "|") {
			break
		}
	}
	for _, above := range []string{label, first.header} {
		if above != "" {
			p.text = rowMark + above + "\n" + p.text
		}
	}
}

// stretchesOf cuts a long block into stretches of about passageBytes.
func stretchesOf(block text.Block) (stretches []text.Span) {
	units := []text.Span{{End: len(block.Text)}}
	switch {
	case len(block.Text) <= passageBytes:
		return units
	case block.Kind == text.Code:
		units = units[:0]
		start := 0
		for line := range strings.SplitSeq(block.Text, "\n") {
			units, start = append(units, text.Span{Start: start, End: start + len(line)}), start+len(line)+1
		}
	case block.Kind != text.Row:
		units = text.Sentences(block.Text)
	}
	for _, unit := range units {
		for unit.End-unit.Start > mostPieceBytes {
			end := unit.Start + mostPieceBytes
			if space := strings.LastIndexByte(block.Text[unit.Start:end], ' '); space > 0 {
				end = unit.Start + space + 1
			}
			for end > unit.Start+1 && !utf8.RuneStart(block.Text[end]) {
				end--
			}
			stretches, unit.Start = append(stretches, text.Span{Start: unit.Start, End: end}), end
		}
		if last := len(stretches) - 1; last >= 0 && unit.End-stretches[last].Start <= passageBytes {
			stretches[last].End = unit.End
		} else {
			stretches = append(stretches, unit)
		}
	}
	return stretches
}
