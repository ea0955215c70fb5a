package okfreport

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/render/internal/model"
)

// A page is a Markdown body being written. Each block follows a blank line.
type page struct {
	strings.Builder
	plain bool
	edits contracts.HandEdits
}

func (e *encoder) newPage(edits contracts.HandEdits) *page {
	return &page{plain: e.PlainText && !edits.Edited, edits: edits}
}

func (p *page) block(content string) {
	if content != "" {
		p.WriteByte('\n')
		p.WriteString(content)
		p.WriteByte('\n')
	}
}

func (p *page) heading(level int, title string) {
	p.block(strings.Repeat("#", level) + " " + markdown.EscapeLine(title))
}

func (p *page) escape(prose string) string {
	if p.plain {
		return markdown.Escape(prose)
	}
	return escapeMarkdown(prose)
}

func (p *page) prose(prose string) { p.block(p.escape(prose)) }

// remark writes code's own words, if there are any, under a heading.
func (p *page) remark(heading, words string) {
	if words != "" {
		p.heading(1, heading)
		p.block(markdown.Escape(words))
	}
}

func (p *page) list(items []string) {
	escape := markdown.EscapeLine
	if p.edits.Edited {
		escape = markdownLineEscaper.Replace
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "* " + escape(item)
	}
	p.block(strings.Join(lines, "\n"))
}

func (e *encoder) finding(p *page, f *contracts.Finding, claimHeading string) {
	p.heading(2, f.Title)
	if f.ID != "" {
		p.block(findingPrefix + markdown.EscapeLine(f.ID))
	}
	if doubts := e.doubts(f); doubts != nil {
		p.block(doubtPrefix + strings.Join(doubts, ", ") + ".")
	}
	p.heading(3, claimHeading)
	marks, quotes := footnoteMarks(f.Citations), f.Quotes
	if e.Review != nil {
		marks = ""
	}
	switch {
	case p.plain && model.QuoteOnly(f, e.Extractive):
		for _, q := range quotes {
			p.quote(q, e.names[q.SourceID], marks)
		}
		if f.Claim != model.QuotedText(quotes) {
			p.block(strings.TrimSpace(comment("claim", f.Claim)))
		}
		quotes = nil
	case !p.plain && strings.Contains(f.Claim, "\n"):
		// On the last line the marks could end up inside a table or a code block.
		p.prose(f.Claim)
		p.block(marks)
	default:
		p.block(p.escape(f.Claim) + marks)
	}
	if len(quotes) > 0 {
		p.heading(3, headQuotes)
	}
	for _, q := range quotes {
		p.quote(q, e.names[q.SourceID], "")
	}
	if f.Reason != "" {
		p.heading(3, headReason)
		p.block(markdown.Escape(f.Reason))
	}
	if f.Implications != "" {
		p.heading(3, headImplications)
		p.prose(f.Implications)
	}
	p.heading(3, headCitations)
	links := make([]string, len(f.Citations))
	for i, id := range f.Citations {
		links[i] = "* " + sourceLink(id)
	}
	p.block(strings.Join(links, "\n"))
}

func sourceLink(id string) string {
	return markdown.LinkTo(id, "../"+sourcePage(id))
}

func footnoteMarks(ids []string) string {
	var marks strings.Builder
	for _, id := range ids {
		marks.WriteString("[^" + footnoteLabel(id) + "]")
	}
	return marks.String()
}

// description is prose on one line, cut at a word to at most 500 characters.
func (e *encoder) description(prose string, edits contracts.HandEdits) string {
	const limit = 500
	line := model.Words(prose, e.PlainText && !edits.Edited)
	if utf8.RuneCountInString(line) <= limit {
		return line
	}
	line = string([]rune(line)[:limit-3])
	if space := strings.LastIndexByte(line, ' '); space > 0 {
		line = line[:space]
	}
	return line + "..."
}

// deriveTags follows the profile: words of the titles, and whole key terms.
func deriveTags(c *contracts.Compendium) []string {
	const limit = 14
	stopWords := strings.Fields(`about after agent agents and are best can for from has how into its
		methodologies methodology practices production that the their this through with`)
	tags := []string{}
	add := func(candidates []string) {
		for _, tag := range candidates {
			tag = strings.Trim(text.OneLine(strings.ToLower(tag)), `.,;:!?()[]{}"' `)
			if len(tags) < limit && utf8.RuneCountInString(tag) >= 3 && !slices.Contains(stopWords, tag) && !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	add(titleWords(c.Title))
	for _, s := range c.Sections {
		add(titleWords(s.Title))
		add(s.KeyTerms)
	}
	return tags
}

// titleWords keeps letters of every script, where Compendium Scribe keeps ASCII.
func titleWords(title string) []string {
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
	for i, word := range words {
		words[i] = strings.TrimLeft(word, "0123456789-")
	}
	return words
}
