package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/text"
)

// pageBlocks joins the printed lines of each page into paragraphs and headings.
func pageBlocks(pages []string) (blocks []text.Block) {
	lines := make([][]string, len(pages))
	atEdge := map[string]int{} // how many pages start or end with a line, whatever its digits
	var widths []int
	for i, page := range pages {
		for line := range strings.Lines(page) {
			if line = text.Squeeze(line); line != "" {
				lines[i] = append(lines[i], line)
				widths = append(widths, utf8.RuneCountInString(line))
			}
		}
		for j, line := range lines[i] {
			if j == 0 || j == len(lines[i])-1 {
				atEdge[withoutDigits(line)]++
			}
		}
	}
	if len(widths) == 0 {
		return nil
	}
	slices.Sort(widths)
	fullWidth := widths[len(widths)*3/4]
	for i, page := range lines {
		first := len(blocks)
		isRunning := func(line string) bool {
			key := withoutDigits(line)
			return key == "" || !endsSentence(line) && atEdge[key] >= max(3, len(pages)/3)
		}
		var footer []text.Block
		if n := len(page); n > 1 && isRunning(page[n-1]) {
			footer, page = []text.Block{{Kind: text.Aside, Text: page[n-1]}}, page[:n-1]
		}
		if len(page) > 1 && isRunning(page[0]) {
			blocks, page = append(blocks, text.Block{Kind: text.Aside, Text: page[0]}), page[1:]
		}
		blocks = append(append(blocks, reflow(page, fullWidth)...), footer...)
		for j := first; j < len(blocks); j++ {
			blocks[j].Page = i + 1
		}
	}
	return blocks
}

// reflow ends a paragraph where a line stops short of the margin.
func reflow(lines []string, fullWidth int) (blocks []text.Block) {
	start := 0
	for i, line := range lines {
		if i+1 < len(lines) && runsOn(line, lines[i+1], fullWidth) {
			continue
		}
		block := itemOrParagraph(joinLines(lines[start : i+1]))
		if i == start && i+1 < len(lines) && looksLikeHeading(line) && leadsProse(line, lines[i+1], fullWidth) {
			block = guessedHeading(line)
		}
		blocks, start = append(blocks, block), i+1
	}
	return blocks
}

func runsOn(line, next string, fullWidth int) bool {
	width := utf8.RuneCountInString(line)
	switch first, _ := utf8.DecodeRuneInString(next); {
	case bullet().MatchString(next):
		return false
	case sectionNumber().MatchString(line) && looksLikeHeading(line) && !unicode.IsLower(first):
		return false
	case endsSentence(line):
		return width*10 >= fullWidth*9 && !looksLikeHeading(next)
	case unicode.IsLower(first):
		return width*10 >= fullWidth*4
	}
	return width*10 >= fullWidth*7
}

// leadsProse tells a heading from one of a run of short lines, such as a table's.
func leadsProse(line, next string, fullWidth int) bool {
	return sectionNumber().MatchString(line) || endsSentence(next) || utf8.RuneCountInString(next)*10 >= fullWidth*7
}

func joinLines(lines []string) string {
	var s strings.Builder
	for _, line := range lines {
		s.WriteString(line)
		if last, _ := utf8.DecodeLastRuneInString(line); !unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			s.WriteByte(' ')
		}
	}
	return s.String()
}

func endsSentence(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line, `"”’)`))
	return strings.ContainsRune(".!?:。！？", last)
}

func withoutDigits(s string) string {
	return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "")
}
