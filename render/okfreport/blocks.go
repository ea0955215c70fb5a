package okfreport

import (
	"slices"
	"strings"
	"unicode"
)

// A block is a heading and what follows it, up to the next one of its level.
// The first block of a text is what precedes any heading.
type block struct {
	heading string
	known   bool
	raw     string // with the heading's line
	text    string // without it
}

// splitBlocks cuts text at the headings of one level. The profile splits by
// line and ignores code fences; we do so for the known headings, the first time
// that each appears, and leave other "#" lines inside a fence alone.
func splitBlocks(text string, level int, known ...string) []block {
	marker := strings.Repeat("#", level)
	blocks := []block{{}}
	start, textStart, offset, fenced := 0, 0, 0, false
	finish := func() {
		last := &blocks[len(blocks)-1]
		last.raw, last.text = text[start:offset], text[textStart:offset]
	}
	for line := range strings.Lines(text) {
		rest, isHeading := strings.CutPrefix(line, marker)
		if isHeading && strings.TrimLeftFunc(rest, unicode.IsSpace) != rest {
			heading := strings.TrimSpace(rest)
			at := slices.Index(known, heading)
			if at >= 0 || !fenced || level == 2 {
				finish()
				blocks = append(blocks, block{heading: heading, known: at >= 0})
				start, textStart, fenced = offset, offset+len(line), false
			}
			if at >= 0 {
				known = slices.Concat(known[:at], known[at+1:])
			}
		} else if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			// A fence that never closes is a stray mark, and hides no heading.
			fenced = !fenced && strings.Contains(text[offset:], "\n"+line[:3])
		}
		offset += len(line)
	}
	finish()
	return blocks
}

// The level-1 headings of each kind of page: first those that the profile
// requires, then those that we add.
var (
	requiredHeadings = map[string][]string{
		typeRoot:    {headOverview, headMethodology, headOpenQuestions},
		typeSection: {headSummary, headQuestions, headInsights},
		typeSource:  {headSummary, headCitation},
	}
	addedHeadings = map[string][]string{
		typeRoot:    {headCoverage, headCaveat, headGaps},
		typeSection: {headCaveat, headUnconfirmed, headSources},
		typeTable:   {headCounts, headTable, headRecord},
	}
)

// pageType is the type that a page must have at this path, or "" for any.
func pageType(name string) string {
	switch {
	case name == RootPage:
		return typeRoot
	case strings.HasPrefix(name, "sections/"):
		return typeSection
	case strings.HasPrefix(name, "sources/"):
		return typeSource
	}
	return ""
}

func (d document) blocks() []block {
	kind := pageType(d.name)
	if d.name == TablePage {
		kind = typeTable
	}
	return splitBlocks(d.body, 1, slices.Concat(requiredHeadings[kind], addedHeadings[kind])...)
}

// listItems reads a bulleted or numbered list. A line that follows an item
// directly continues it; any other text is returned as stray.
func listItems(text string) (items []string, stray string) {
	var others strings.Builder
	var item []string
	flush := func() {
		if item != nil {
			items, item = append(items, strings.Join(item, " ")), nil
		}
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		marker, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		number := strings.TrimLeft(marker, "0123456789")
		switch {
		case marker == "*" || marker == "-" || marker == "+" || number != marker && (number == "." || number == ")"):
			flush()
			item = []string{rest}
		case marker != "" && item != nil:
			item = append(item, strings.TrimSpace(line))
		default:
			flush()
			others.WriteString(line + "\n")
		}
	}
	flush()
	return items, others.String()
}

// cutLink reads "[label](target)" from the start of s.
func cutLink(s string) (label, rest string, ok bool) {
	if !strings.HasPrefix(s, "[") {
		return "", s, false
	}
	for i := 1; i < len(s); i++ {
		if s[i] == '\\' {
			i++
		} else if strings.HasPrefix(s[i:], "](") {
			_, rest, ok = strings.Cut(s[i:], ")")
			return unescapeLine(s[1:i]), rest, ok
		}
	}
	return "", s, false
}
