package page

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
	"compendium/internal/evidence/figure"
)

// Role is what some words on a page are to a quote.
type Role uint8

// The roles. Label is a row that others stand under, and Unlit a quoted cell that is not the cited one.
const (
	Context Role = iota + 1
	Header
	Label
	Unlit
	Lit
)

func (r Role) String() string {
	return [...]string{"", "context", "header", "label", "unlit", "lit"}[r]
}

// Spot is words of one role that follow each other on a line.
type Spot struct {
	Box
	Page int
	Role Role
}

type word struct {
	content.Word
	page int
	key  []byte
	role Role
}

// keyOf drops what our text adds to a page's words or takes from them: spaces, hyphens, and the marks of cells, notes and raised letters.
// A hyphen that stands alone is a dash, and may be all of a cell.
func keyOf(s string) []byte {
	s = strings.ReplaceAll(" "+s+" ", " - ", "–")
	return bytes.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || strings.ContainsRune("-‐|^_[]", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.Bytes([]byte(s)))
}

// Find returns where a quote is on its page and the next, or nothing if that is in doubt. In a table,
// it lights the cells that a statement uses or, if it cannot tell which, all that are quoted.
func (f *File) Find(quote contracts.Quote, statement string) []Spot {
	if _, err := f.printed(quote.Page); err != nil {
		return nil
	} else if quote.IsPicture() {
		return []Spot{{Box(quote.Picture.Box), quote.Page, Lit}}
	}
	s := newSearch(quote, statement, f.wordsOn(quote.Page))
	if !s.isWhole() {
		s = newSearch(quote, statement, slices.Concat(f.wordsOn(quote.Page), f.wordsOn(quote.Page+1)))
	}
	if !s.isFound() {
		return nil
	}
	lines := linesOf(s.words)
	if quote.Table != nil {
		markHeader(lines, quote.Table)
	}
	return spotsOf(lines)
}

// wordsOn is empty for a page that is missing or cannot be read, or that has too many words to search.
func (f *File) wordsOn(n int) []word {
	const mostWords = 10_000
	if _, isRead := f.words[n]; !isRead && f.slides == nil && n <= f.Count() {
		read, _ := f.pages.Words(n)
		f.words[n] = nil
		for _, w := range read[:min(len(read), mostWords)] {
			f.words[n] = append(f.words[n], word{Word: w, page: n, key: keyOf(strings.ReplaceAll(w.Text, ocr.Unknown, text.Gap))})
		}
	}
	return f.words[n]
}

func newSearch(quote contracts.Quote, statement string, words []word) *search {
	s := &search{words: slices.Clone(words)}
	if table := quote.Table; table == nil {
		s.want(quote.Before, Context)
		s.want(quote.Text, Lit)
		s.want(quote.After, Context)
	} else {
		cited := figure.CitedCells(statement, *table)
		for r, row := range table.Rows {
			for column, cell := range row {
				switch {
				case strings.Join(row[1:], "") == "" && r+1 < len(table.Rows):
					s.want(cell, Label)
				case cited == nil || cited[r][column]:
					s.want(cell, Lit)
				default:
					s.want(cell, Unlit)
				}
			}
			s.endRow()
		}
	}
	s.placeAll()
	return s
}

func linesOf(words []word) (lines [][]word) {
	start := 0
	for i := range words {
		if i+1 == len(words) || words[i+1].Opens {
			lines, start = append(lines, words[start:i+1]), i+1
		}
	}
	return lines
}

// markHeader finds the nearest unbroken lines before the rows that have most of the header's words, and no others but the caption's.
func markHeader(lines [][]word, table *contracts.QuotedTable) {
	names, allowed := keysOf(table.Header...), keysOf(append([]string{table.Caption}, table.Header...)...)
	end := slices.IndexFunc(lines, func(line []word) bool { return slices.ContainsFunc(line, func(w word) bool { return w.role >= Unlit }) })
	for start := 0; end > 0; end = start - 1 {
		missing := maps.Clone(names)
		for start = end; start > 0 && !slices.ContainsFunc(lines[start-1], func(w word) bool { return !allowed[string(w.key)] }); start-- {
			for _, w := range lines[start-1] {
				delete(missing, string(w.key))
			}
		}
		if 2*len(missing) < len(names) {
			for _, line := range lines[start:end] {
				for i := range line {
					line[i].role = Header
				}
			}
			return
		}
	}
}

func keysOf(texts ...string) map[string]bool {
	keys := map[string]bool{}
	for s := range strings.FieldsSeq(strings.Join(texts, " ")) {
		// A raised mark, or the half of a word that was broken over two lines, may be a word of its own on the page.
		for _, part := range append(strings.FieldsFunc(s, func(r rune) bool { return r == '^' || r == '-' }), s) {
			keys[string(keyOf(part))] = true
		}
	}
	return keys
}

// spotsOf leaves out the lines that hold only context.
func spotsOf(lines [][]word) (spots []Spot) {
	for _, line := range lines {
		if !slices.ContainsFunc(line, func(w word) bool { return w.role > Context }) {
			continue
		}
		for i, w := range line {
			switch last, before := len(spots)-1, line[max(i-1, 0)]; {
			case w.role == 0:
			case i > 0 && before.role == w.role && (before.Box.Top == w.Box.Top || before.Box.Left == w.Box.Left): // a scan's line may slant
				b := spots[last].Box
				spots[last].Box = Box{Left: min(b.Left, w.Box.Left), Top: min(b.Top, w.Box.Top), Right: max(b.Right, w.Box.Right), Bottom: max(b.Bottom, w.Box.Bottom)}
			default:
				spots = append(spots, Spot{w.Box, w.page, w.role})
			}
		}
	}
	return spots
}
