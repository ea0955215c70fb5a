package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/render/okfreport"
)

const (
	// passageTokens fits, with a title, the 512 tokens of the smallest embedding models.
	passageTokens = 400
	snippetBytes  = 240
)

// Passage is a run of a page's text, without its markup.
type Passage struct {
	// Heading is the nearest heading above Line.
	Heading string `json:"heading,omitempty"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
	// Superseded reports that a wiki marks the text, or the words of it that Heading quotes, as no longer holding.
	Superseded bool `json:"superseded,omitempty"`
}

// passages cuts a page at its headings, and between blocks where a section is long.
func passages(doc *okf.Document) []Passage { return passagesOf(doc, statements(doc)) }

func statements(doc *okf.Document) []statement { return withoutBookkeeping(doc, saidBlocks(doc)) }

func saidBlocks(doc *okf.Document) []okfreport.Block {
	body := doc.Body
	if doc.Conflicted() {
		body = withoutMergeMarks(body)
	}
	return okfreport.Statements(doc, okfreport.Blocks(body))
}

// nameOf is a page's title. A merge's marks are taken out first, since Markdown reads "=======" as the underline of a heading.
func nameOf(doc *okf.Document) string {
	if doc.Conflicted() {
		return okf.Parse(doc.Path, []byte(withoutMergeMarks(doc.Text))).Name()
	}
	return doc.Name()
}

// withoutMergeMarks empties the lines that git puts around two versions, which are then two paragraphs.
func withoutMergeMarks(body string) string {
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		if mark, _, _ := strings.Cut(strings.TrimSpace(line), " "); slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, mark) {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

func passagesOf(doc *okf.Document, blocks []statement) []Passage {
	var list []Passage
	heading, room := "", 0
	for i, block := range blocks {
		if i > 0 && block.standing != blocks[i-1].standing {
			if room = 0; block.origin == "" && blocks[i-1].origin != "" {
				heading = "" // it was the source's, and this text is not
			}
		}
		if block.IsHeading {
			heading, room = clip(block.Text, snippetBytes/2), 0
			continue
		}
		for _, piece := range pieces(block.Text) {
			tokens := text.EstimateTokens(piece) + 1
			if tokens <= room {
				list[len(list)-1].Text += "\n" + piece
			} else {
				list, room = append(list, Passage{block.over(heading), doc.BodyLine - 1 + block.Line, piece, block.isOutdated()}), passageTokens
			}
			room -= tokens
		}
	}
	if len(list) == 0 && doc.Description != "" && !isListing(doc) {
		list = append(list, Passage{Line: 1, Text: clip(doc.Description, passageTokens)})
	}
	return list
}

// pieces cuts a long block into parts that fit a passage, between sentences if it can.
func pieces(block string) []string {
	if text.EstimateTokens(block) <= passageTokens {
		return []string{block}
	}
	var list []string
	start, end, tokens := 0, 0, 0
	for _, sentence := range text.Sentences(block) {
		for from := sentence.Start; from < sentence.End; {
			part := block[from:sentence.End]
			// No byte is more than a token, and few tokens are more than four bytes.
			if len(part) > 4*passageTokens || text.EstimateTokens(part) > passageTokens {
				part = cut(part, passageTokens)
			}
			cost := text.EstimateTokens(part) + 1
			if tokens+cost > passageTokens && end > start {
				list, start, tokens = append(list, strings.TrimSpace(block[start:end])), from, 0
			}
			from += len(part)
			end, tokens = from, tokens+cost
		}
	}
	if end > start {
		list = append(list, strings.TrimSpace(block[start:end]))
	}
	return list
}

// snippet returns the part of the page that holds most of the query, by rarity.
func snippet(doc *okf.Document, language text.Language, rarity map[string]float64) (string, int) {
	best, line, bestScore := doc.Description, 0, 0.0
	for _, block := range statements(doc) {
		if best == "" && !block.IsHeading {
			best, line = block.Text, doc.BodyLine-1+block.Line
		}
		start, score := bestWindow(block.Text, language, rarity)
		if block.IsHeading || isMenu(block.Text) {
			score /= 4 // it says little that the title does not
		}
		if block.isOutdated() {
			score *= deprecatedShare
		}
		if score > bestScore {
			best, line, bestScore = fromNear(block.Text, start), doc.BodyLine-1+block.Line, score
			if block.isOutdated() && doc.Status != okf.Deprecated {
				best = "(No longer current) " + best
			}
		}
	}
	best = cmp.Or(best, doc.Resource) // all that a source's page may have
	return clip(text.OneLine(cut(best, 2*snippetBytes)), snippetBytes), line
}

// isMenu reports whether s only lists names, as an extractive summary does.
func isMenu(s string) bool {
	return strings.Contains(s, " · ") && !strings.Contains(s, "\n") && !strings.HasSuffix(s, ".")
}

// bestWindow slides a snippet's length over the query's terms in one block.
func bestWindow(block string, language text.Language, rarity map[string]float64) (start int, best float64) {
	var found []text.Token
	for token := range language.Tokens(block) {
		if rarity[token.Root] > 0 {
			token.Term = token.Root
		}
		if rarity[token.Term] > 0 {
			found = append(found, token)
		}
	}
	inside, score, first := map[string]int{}, 0.0, 0
	for last, token := range found {
		if inside[token.Term]++; inside[token.Term] == 1 {
			score += rarity[token.Term]
		}
		for ; first < last && token.End-found[first].Start > snippetBytes*3/4; first++ {
			if inside[found[first].Term]--; inside[found[first].Term] == 0 {
				score -= rarity[found[first].Term]
			}
		}
		if score > best+1e-9 {
			start, best = found[first].Start, score
		}
	}
	return start, best
}

// fromNear returns s from a little before offset at.
func fromNear(s string, at int) string {
	from := at - snippetBytes/5
	if from <= 0 || len(s) <= snippetBytes {
		return s
	}
	if stop := strings.LastIndex(s[from:at], ". "); stop >= 0 {
		return s[from+stop+len(". "):]
	}
	if space := strings.IndexByte(s[from:at], ' '); space >= 0 {
		from += space + 1
	}
	for !utf8.RuneStart(s[from]) {
		from++
	}
	return "…" + s[from:]
}

// cut returns at most limit bytes of s, ending after a space if one is near.
func cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if space := strings.LastIndexAny(s[:limit], " \n"); space > limit*3/4 {
		return s[:space+1]
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// clip is cut, with a mark where something is missing.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.TrimSpace(cut(s, limit)) + "…"
}
