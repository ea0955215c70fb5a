// Package plain reads plain text, finding its structure by its layout.
package plain

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

var (
	bullet        = text.Pattern(`^\s*(?:[-*+•◦▪–\x{f0b7}]|\d{1,2}\))\s+`)
	step          = text.Pattern(`^\s*(\d{1,2})\. +`)
	sectionNumber = text.Pattern(`^\d{1,2}(?:\.\d{1,2})*\.? +`)
)

// Format is plain text.
func Format() content.Format {
	return content.Format{Name: "text", Extensions: []string{".txt", ".text", ".adoc"}, Read: read}
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	s, err := file.Text()
	if err != nil {
		return nil, err
	}
	c := &content.Content{Root: content.NewRoot()}
	// A paragraph loses its line breaks, which part the fields of a header.
	c.DeclareOpening([]text.Block{{Text: s[:strings.LastIndexByte(s[:min(len(s), 500)], '\n')+1]}})
	return c, Add(c.Root, s)
}

// Add appends the paragraphs, headings and lists of s to parent.
func Add(parent *html.Node, s string) error {
	blocks, err := Blocks(s)
	addBlocks(parent, blocks)
	return err
}

// AddMessage is [Add] for a text without headings, in which a short line is a greeting or a terse answer.
func AddMessage(parent *html.Node, s string) error {
	blocks, err := Blocks(s)
	for i := range blocks {
		if blocks[i].Kind == text.Heading {
			blocks[i].Kind = text.Paragraph
		}
	}
	addBlocks(parent, blocks)
	return err
}

func addBlocks(parent *html.Node, blocks []text.Block) {
	for _, block := range blocks {
		switch number, rest := cutStep(block.Text); {
		case block.Kind == text.Heading:
			content.AddText(content.AddHeading(parent, block.Level), block.Text)
		case block.Kind == text.Code:
			content.AddText(content.Add(parent, "pre"), block.Text)
		case block.Kind == text.Item:
			content.AddText(content.AddItem(parent, 0), block.Text)
		case number > 0:
			content.AddText(content.AddItem(parent, number), rest)
		default:
			content.AddText(content.Add(parent, "p"), block.Text)
		}
	}
}

// Blocks finds the paragraphs, headings and lists of s. Its lines end in \n.
func Blocks(s string) ([]text.Block, error) {
	var blocks []text.Block
	var lines []string
	var underlines []byte // in order of first use, which gives heading levels
	flush := func() {
		blocks = append(blocks, paragraphBlocks(lines)...)
		lines = nil
	}
	for line := range strings.SplitSeq(s, "\n") {
		switch trimmed := strings.TrimSpace(line); {
		case len(blocks) > content.MaxItems:
		case trimmed == "":
			flush()
		case len(trimmed) >= 3 && strings.ContainsAny(trimmed[:1], "=-~^*#") && strings.Trim(trimmed, trimmed[:1]) == "":
			if len(lines) == 1 && len(lines[0]) < 120 {
				if !slices.Contains(underlines, trimmed[0]) {
					underlines = append(underlines, trimmed[0])
				}
				blocks = append(blocks, text.Block{Kind: text.Heading, Level: 1 + slices.Index(underlines, trimmed[0]), Text: lines[0]})
				lines = nil
			}
			flush()
		default:
			lines = append(lines, line)
		}
	}
	if flush(); len(blocks) > content.MaxItems {
		return nil, content.TooMany(content.MaxItems, "paragraphs")
	}
	return blocks, nil
}

func paragraphBlocks(lines []string) (blocks []text.Block) {
	joined := strings.Join(lines, "\n")
	switch {
	case len(lines) == 0:
		return nil
	case len(lines) == 1 && looksLikeHeading(joined):
		return []text.Block{guessedHeading(joined)}
	case strings.HasPrefix(joined, ".. "), (joined[0] == '\t' || strings.HasPrefix(joined, "  ")) && !looksLikeProse(joined):
		return []text.Block{{Kind: text.Code, Text: joined}}
	}
	start := 0
	last, _ := cutStep(lines[0])
	for i := 1; i <= len(lines) && len(blocks) <= content.MaxItems; i++ {
		if i == len(lines) || bullet().MatchString(lines[i]) || isNextStep(last, lines[i-1], lines[i]) {
			blocks = append(blocks, itemOrParagraph(strings.Join(lines[start:i], " ")))
			if start = i; i < len(lines) {
				last, _ = cutStep(lines[i])
			}
		}
	}
	return blocks
}

// isNextStep tells an item of a numbered list from a line that happens to start
// with the last number of a sentence. Last numbers the block that line would continue.
func isNextStep(last int, previous, line string) bool {
	number, _ := cutStep(line)
	if number == 1 {
		return strings.HasSuffix(strings.TrimSpace(previous), ":")
	}
	return number == last+1
}

// cutStep splits "2. Stir" into its number and its text. The number is 0 if there is none.
func cutStep(s string) (number int, rest string) {
	match := step().FindStringSubmatch(s)
	if match == nil {
		return 0, s
	}
	number, _ = strconv.Atoi(match[1])
	return number, s[len(match[0]):]
}

func itemOrParagraph(s string) text.Block {
	if marker := bullet().FindString(s); marker != "" {
		return text.Block{Kind: text.Item, Text: s[len(marker):]}
	}
	return text.Block{Text: s}
}

// looksLikeHeading matches a short line that starts like a sentence but does not end like one.
func looksLikeHeading(line string) bool {
	if len(line) > 80 || text.CountWords(line) > 10 {
		return false
	}
	if number := sectionNumber().FindString(line); number != "" {
		line = strings.TrimSuffix(line[len(number):], "?")
	}
	line = strings.TrimRightFunc(line, unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(line)
	last, _ := utf8.DecodeLastRuneInString(line)
	return unicode.IsLetter(first) && !unicode.IsLower(first) && (unicode.IsLetter(last) || unicode.IsDigit(last)) && looksLikeProse(line)
}

// guessedHeading takes its level from its number: "2.1 Layout" lies under "2 Design".
func guessedHeading(line string) text.Block {
	number := strings.TrimRight(sectionNumber().FindString(line), ". ")
	return text.Block{Kind: text.Heading, Level: 2 + strings.Count(number, "."), Text: line}
}

func looksLikeProse(s string) bool {
	symbols := 0
	for _, r := range s {
		if strings.ContainsRune("{}[]<>=_$#|\\/;()", r) {
			symbols++
		}
	}
	return symbols*25 < content.Ink(s)
}
