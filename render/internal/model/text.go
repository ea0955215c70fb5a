package model

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// tidyText leaves prose equal to the text's own prose, unless the text is empty.
// If someone has changed the prose alone, it replaces the sentences, and is not checked.
func tidyText(t *contracts.Text, prose *string) {
	clean(&t.Checked.By)
	truncate(&t.Checked.At)
	t.Paragraphs = without(each(t.Paragraphs, tidyParagraph), func(p contracts.Paragraph) bool { return p.Sentences == nil })
	t.Tables = without(each(t.Tables, tidyTable), func(table contracts.Table) bool { return table.Rows == nil })
	if t.Disagreements = spoken(t.Disagreements); t.IsEmpty() {
		*t = contracts.Text{}
		return
	}
	if *prose != "" && !SameWords(*prose, t.Prose()) {
		t.Paragraphs, t.Checked = nil, contracts.Stamp{}
		for paragraph := range strings.SplitSeq(*prose, "\n\n") {
			if sentences := spoken([]contracts.Sentence{{Text: paragraph}}); sentences != nil {
				t.Paragraphs = append(t.Paragraphs, contracts.Paragraph{Sentences: sentences})
			}
		}
	}
	*prose = t.Prose()
}

// SameWords reports whether two texts differ in nothing but white space.
func SameWords(a, b string) bool {
	return a == b || strings.ReplaceAll(text.OneLine(Clean(a)), " ", "") == strings.ReplaceAll(text.OneLine(Clean(b)), " ", "")
}

// spoken returns the sentences that have text, tidied.
func spoken(sentences []contracts.Sentence) []contracts.Sentence {
	return without(each(sentences, tidySentence), func(s contracts.Sentence) bool { return s.Text == "" })
}

// tidyParagraph lets code keep its kind and its lines, which it may only as a paragraph of its own.
func tidyParagraph(_ int, p *contracts.Paragraph) {
	written := *p
	if p.Sentences = spoken(p.Sentences); len(written.Sentences) == 1 && written.Is(0, contracts.Code) && p.Sentences != nil {
		p.Sentences[0].Kind, p.Sentences[0].Text = contracts.Code, Clean(written.Sentences[0].Text)
	}
}

func tidySentence(_ int, s *contracts.Sentence) {
	if clean(&s.ID, (*string)(&s.Kind)); s.Kind == contracts.Code {
		s.Kind = contracts.Fact
	}
	cleanLines(&s.Text, &s.Formula)
	cleanLists(&s.Findings)
}

func tidyTable(_ int, t *contracts.Table) {
	width := len(t.Columns)
	for _, row := range t.Rows {
		width = max(width, len(row.Cells))
	}
	cleanLines(&t.Title)
	t.Columns = tidyCells(t.Columns, width)
	t.Rows = each(t.Rows, func(_ int, row *contracts.Row) { row.Cells = each(padded(row.Cells, width), tidySentence) })
	if width == 0 {
		t.Rows = nil
	}
}

// tidyQuotedTable returns a copy whose rows are equally long, or nil if it has no cell.
func tidyQuotedTable(table *contracts.QuotedTable) *contracts.QuotedTable {
	if table == nil {
		return nil
	}
	t, width := *table, len(table.Header)
	for _, row := range t.Rows {
		width = max(width, len(row))
	}
	if width == 0 || len(t.Rows) == 0 {
		return nil
	}
	cleanLines(&t.Caption)
	t.Rows = each(t.Rows, func(_ int, row *[]string) { *row = tidyCells(*row, width) })
	if t.Header = tidyCells(t.Header, width); strings.Join(t.Header, "") == "" {
		t.Header = nil
	}
	return &t
}

func tidyCells(cells []string, width int) []string {
	return each(padded(cells, width), func(_ int, cell *string) { clean(cell) })
}

// cleanLines is clean for text that is one line.
func cleanLines(fields ...*string) {
	for _, field := range fields {
		*field = strings.ReplaceAll(Clean(*field), "\n", " ")
	}
}

func padded[T any](list []T, length int) []T { return slices.Concat(list, make([]T, length-len(list))) }

// without deletes items in place, and returns nil if none is left.
func without[T any](list []T, unwanted func(T) bool) []T {
	if list = slices.DeleteFunc(list, unwanted); len(list) == 0 {
		return nil
	}
	return list
}

// QuotedText is a finding's quotes, each starting a line.
func QuotedText(quotes []contracts.Quote) string {
	texts := make([]string, len(quotes))
	for i, q := range quotes {
		texts[i] = q.Text
	}
	return strings.Join(texts, "\n")
}

// QuoteOnly reports whether a finding's claim only repeats its quotes, as every
// claim of an extractive report does until a person edits it.
func QuoteOnly(f *contracts.Finding, extractive bool) bool {
	return len(f.Quotes) > 0 && f.Claim != "" && (extractive || f.Claim == QuotedText(f.Quotes))
}

// Doubt is what a reader must know before relying on a source: the status that
// it declares, unless that is a current one, or else that it is a preprint.
func Doubt(s *contracts.Source, preprint string) string {
	switch {
	case contracts.StandingOf(s.Status) != contracts.Current:
		return text.OneLine(s.Status)
	case s.Preprint:
		return preprint
	}
	return ""
}

// Byline names a work's authors, or the first of many.
func Byline(authors []string) string {
	const most = 6
	if len(authors) > most {
		return strings.Join(authors[:3], ", ") + " et al."
	}
	return strings.Join(authors, ", ")
}

// Join puts a dot between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " · ")
}

// Named puts a lead before a value, and is empty if the value is.
func Named(lead, value string) string {
	if value == "" {
		return ""
	}
	return lead + value
}
