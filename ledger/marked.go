package ledger

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// Role is the part that a [MarkedBlock] plays in its source.
type Role string

// The roles.
const (
	RoleParagraph Role = "paragraph"
	RoleHeading   Role = "heading"
	RoleItem      Role = "item"
	RoleCode      Role = "code"
	RoleTable     Role = "table"
	RoleCaption   Role = "caption"
	// RoleAside is a menu, a footer or the like, and RoleLabel a title, date or status that the source declares.
	RoleAside Role = "aside"
	RoleLabel Role = "label"
)

// MarkedBlock is a piece of a saved source, for a person to read. All its text is plain.
type MarkedBlock struct {
	Role Role
	// Page counts from 1 in paged sources, and Place is as in [contracts.Setting].
	Page  int
	Place string
	// Pieces are its text, unless it is a table, which has Rows.
	Pieces []Piece
	Rows   []MarkedRow
}

// Piece is text that is either all quoted or not quoted at all.
type Piece struct {
	Text string
	// Quote is the number, from 1, of the quote that it is part of, or else 0.
	Quote int
}

// MarkedRow is a row of a table. Its Quote is as in [Piece].
type MarkedRow struct {
	Cells  []string
	Header bool
	Quote  int
}

type quotedSpan struct {
	text.Span
	quote int
}

// Mark returns the whole evidence with some quotes marked in it, and whether each was found.
func (e *Evidence) Mark(quotes []contracts.Quote) (marked []MarkedBlock, found []bool) {
	var spans []quotedSpan
	for i, quote := range quotes {
		own := e.place(quote)
		found = append(found, own != nil)
		for _, span := range own {
			spans = append(spans, quotedSpan{span, i + 1})
		}
	}
	slices.SortStableFunc(spans, func(a, b quotedSpan) int { return cmp.Compare(a.Start, b.Start) })
	roles := [...]Role{
		text.Paragraph: RoleParagraph, text.Heading: RoleHeading, text.Item: RoleItem, text.Row: RoleParagraph,
		text.Code: RoleCode, text.Aside: RoleAside, text.Label: RoleLabel, text.Caption: RoleCaption, text.Loose: RoleAside,
	}
	for _, b := range e.blocks() {
		pieces := e.cut(b, spans)
		if b.Kind != text.Row || !isTable(e.blocks()[b.table]) {
			marked = append(marked, MarkedBlock{Role: roles[b.Kind], Page: b.Page, Place: b.Place, Pieces: pieces})
			continue
		}
		if b.OpensTable {
			marked = append(marked, MarkedBlock{Role: RoleTable, Page: b.Page, Place: b.Place})
		}
		row := MarkedRow{Cells: text.Cells(b.Text), Header: b.Header}
		for _, piece := range pieces {
			row.Quote = cmp.Or(row.Quote, piece.Quote)
		}
		table := &marked[len(marked)-1]
		table.Rows = append(table.Rows, row)
	}
	return marked, found
}

// cut divides a block where the spans, which are in order, start and end.
func (e *Evidence) cut(b block, spans []quotedSpan) (pieces []Piece) {
	at, end := b.Start, b.span().End
	add := func(until, quote int) {
		if until <= at {
			return
		}
		piece := e.text[at:until]
		if b.Kind == text.Code {
			piece = strings.ReplaceAll(piece, "\n\t", "\n")
			if at > b.Start && e.text[at-1] == '\n' {
				piece = strings.TrimPrefix(piece, "\t")
			}
		}
		pieces, at = append(pieces, Piece{piece, quote}), until
	}
	for _, span := range spans {
		if span.Start < end && span.End > at {
			add(span.Start, 0)
			add(min(span.End, end), span.quote)
		}
	}
	add(end, 0)
	return pieces
}

// place finds a published quote. Of words that a source repeats, it takes those
// that stand where the quote says that it was cut.
func (e *Evidence) place(quote contracts.Quote) (spans []text.Span) {
	if quote.Table != nil {
		for _, i := range e.findRows(quote.Table.Header, quote.Table.Rows) {
			spans = append(spans, e.blocks()[i].span())
		}
		return spans
	}
	best := -1
	for from := 0; quote.Text != ""; from++ {
		i := strings.Index(e.text[from:], quote.Text)
		if i < 0 {
			break
		}
		from += i
		span := text.Span{Start: from, End: from + len(quote.Text)}
		if text.SplitsWord(e.text, span.Start) || text.SplitsWord(e.text, span.End) {
			continue
		}
		p, likeness := e.passage(span, true), 0
		for _, same := range []bool{p.Page == quote.Page, p.Place == quote.Place, strings.HasSuffix(p.Heading, quote.Heading),
			quote.Before != "" && p.Before == quote.Before, quote.After != "" && p.After == quote.After} {
			if same {
				likeness++
			}
		}
		if likeness > best {
			best, spans = likeness, []text.Span{span}
		}
	}
	if spans == nil {
		return e.locate(quote.Text)
	}
	return spans
}
