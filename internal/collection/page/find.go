package page

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"compendium/contracts"
	"compendium/internal/collection/source/content"
	"compendium/internal/evidence/figure"
)

// Role is what some words on a page are to a quote.
type Role uint8

// The roles. Label is a table's header or a row that others stand under, and Unlit a quoted cell that is not the cited one.
const (
	Context Role = iota + 1
	Label
	Unlit
	Lit
)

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
func keyOf(s string) []byte {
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
	if _, isRead := f.words[n]; !isRead && f.slides == nil && n >= 1 && n <= f.Count() {
		read, _ := f.pages.Words(n)
		f.words[n] = nil
		for _, w := range read[:min(len(read), mostWords)] {
			f.words[n] = append(f.words[n], word{Word: w, page: n, key: keyOf(w.Text)})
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

// markHeader labels the nearest unbroken stretch of lines before the rows that has most of the header's words, and no others but the caption's.
func markHeader(lines [][]word, table *contracts.QuotedTable) {
	header, names := keyOf(strings.Join(table.Header, "")+table.Caption), strings.Fields(strings.Join(table.Header, " "))
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	end := slices.IndexFunc(lines, func(line []word) bool { return slices.ContainsFunc(line, func(w word) bool { return w.role >= Unlit }) })
	var stretch []*word
	var seen []byte
	for i := end - 1; i >= -1; i-- {
		if i >= 0 && !slices.ContainsFunc(lines[i], func(w word) bool { return !bytes.Contains(header, w.key) }) {
			for j := range lines[i] {
				stretch, seen = append(stretch, &lines[i][j]), append(seen, lines[i][j].key...)
			}
		} else if missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return bytes.Contains(seen, keyOf(name)) }); 2*len(missing) < len(names) {
			for _, w := range stretch {
				w.role = Label
			}
			return
		} else {
			stretch, seen = nil, nil
		}
	}
}

// spotsOf leaves out the lines that hold only context.
func spotsOf(lines [][]word) (spots []Spot) {
	for _, line := range lines {
		if !slices.ContainsFunc(line, func(w word) bool { return w.role > Context }) {
			continue
		}
		for i, w := range line {
			switch last := len(spots) - 1; {
			case w.role == 0:
			case i > 0 && line[i-1].role == w.role:
				b := spots[last].Box
				spots[last].Box = Box{Left: min(b.Left, w.Box.Left), Top: min(b.Top, w.Box.Top), Right: max(b.Right, w.Box.Right), Bottom: max(b.Bottom, w.Box.Bottom)}
			default:
				spots = append(spots, Spot{w.Box, w.page, w.role})
			}
		}
	}
	return spots
}
