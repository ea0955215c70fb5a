package source

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/ledger"
)

// titleAmong returns a heading that opens the document or is its only top one, unless that is just its first section.
func titleAmong(blocks []text.Block) string {
	isTop := func(b text.Block) bool { return b.Kind == text.Heading && b.Level == 1 }
	i := slices.IndexFunc(blocks, isTop)
	if len(blocks) > 0 && blocks[0].Kind == text.Heading && (blocks[0].Place == "" || blocks[0].Place == "slide 1") {
		i = 0
	}
	if i >= 0 && firstSection().MatchString(blocks[i].Text) && slices.ContainsFunc(blocks[i+1:], func(b text.Block) bool { return b.Kind == text.Heading && b.Level == blocks[i].Level }) {
		return ""
	}
	if i < 0 || i > 0 && slices.ContainsFunc(blocks[i+1:], isTop) {
		return ""
	}
	return text.Squeeze(blocks[i].Text)
}

var (
	firstSection = text.Pattern(`(?i)^\s*(?:(?:chapter |article |section |part )?[1I]\b\.?(?:\s|$)|(?:introduction|abstract|summary|background|overview)\s*$)`)
	// stockWord matches what programs and forms put where a title belongs.
	stockWord = text.Pattern(`^(?:\d+|untitled|no|new|title|microsoft|word|excel|powerpoint|document|dokument|doc|pr[eäé]sentation|slide|folie|diapositiv[ae]|dia|` +
		`book|workbook|sheet|page|table|of|contents|exhibit|ex|draft|confidential|execution|version|copy|form|news|press|release|[a-z])$`)
	// madeUpTitle matches a file's name or a link, which a converter has put there.
	madeUpTitle  = text.Pattern(`(?i)^Microsoft \w+ - |\.(?:docx?|xlsx?|pptx?|rtf|od[tsp]|pdf|tmp)$|\bclick here\b`)
	wordOrNumber = text.Pattern(`\pL+|\p{Nd}+`)
)

// trusted is empty for a title that could be any document's. One that is only a number, such as "1984", stays.
func trusted(title string) string {
	title = text.Squeeze(title)
	words := wordOrNumber().FindAllString(strings.ToLower(title), -1)
	isStock := strings.ContainsFunc(title, unicode.IsLetter) && !slices.ContainsFunc(words, func(word string) bool { return !stockWord().MatchString(word) })
	if isStock || len(words) == 0 || madeUpTitle().MatchString(title) {
		return ""
	}
	return title
}

// fewestSharing is how many files must have one title for it to be a form's or a template's. Two may be versions of one text.
const fewestSharing = 3

// nameShared gives their names as titles to the files that a title would not tell apart. Their text
// stays as it is, so a file has the same hash when it is read alone. A mail shares its subject with its thread by right.
func nameShared(documents []Entry) {
	stems := map[string]map[string]bool{} // the names under each title; a.pdf and old/a.docx count as one
	counts := func(d Entry) bool { return !ledger.IsWeb(d.URL) && formatOfName(d.URL) != formatOfName(".eml") }
	for _, d := range documents {
		if key := spelling(d.Title); counts(d) {
			if stems[key] == nil {
				stems[key] = map[string]bool{}
			}
			stems[key][strings.TrimSuffix(path.Base(d.URL), path.Ext(d.URL))] = true
		}
	}
	for i, d := range documents {
		if counts(d) && len(stems[spelling(d.Title)]) >= fewestSharing {
			documents[i].Title = text.Squeeze(path.Base(d.URL))
		}
	}
}

// GoesBy reports whether d may have been cited under a title: its own, its file's name, or a heading.
// Which of them it gets depends on the documents that it is read with.
func (d Document) GoesBy(title string) bool {
	return title == d.Title || title == text.Squeeze(path.Base(d.URL)) || title != "" && (strings.HasPrefix(d.Text, "@ "+title+"\n") || strings.Contains(d.Text, "# "+title+"\n"))
}

// A document that prints its own title does so among its first few lines or blocks.
const (
	openingItems = 8
	openingBytes = 4000
)

// WithTitle returns the Markdown under a top heading, unless it opens with one.
// Where the body opens with the title in another form, the heading takes its place.
func (c Converted) WithTitle() string {
	if c.Title == "" || strings.HasPrefix(c.Markdown, "# ") {
		return c.Markdown
	}
	heading := "# " + markdown.EscapeLine(c.Title) + "\n"
	if body := withoutTitle(c.Markdown, c.Title); body != "" {
		return heading + "\n" + body
	}
	return heading
}

// withoutTitle removes the block that only repeats title: the first, or a top heading soon after.
func withoutTitle(body, title string) string {
	src := []byte(body[:min(len(body), openingBytes)])
	if len(src) < len(body) {
		src = src[:bytes.LastIndex(src, []byte("\n\n"))+1] // half a block could pass for the title
	}
	n := markdown.Parse(src).FirstChild()
	for i := 0; i < openingItems && n != nil; i, n = i+1, n.NextSibling() {
		heading, isHeading := n.(*ast.Heading)
		isCandidate := isHeading && heading.Level == 1 || i == 0 && (isHeading || n.Kind() == ast.KindParagraph)
		if !isCandidate || n.Lines().Len() == 0 || spelling(markdown.Text(n, src)) != spelling(title) {
			continue
		}
		start := bytes.LastIndexByte(src[:n.Lines().At(0).Start], '\n') + 1
		_, after, _ := strings.Cut(body[n.Lines().At(n.Lines().Len()-1).Stop-1:], "\n")
		if isHeading && !strings.HasPrefix(strings.TrimLeft(body[start:], " "), "#") {
			_, after, _ = strings.Cut(after, "\n") // its underline
		}
		if !strings.ContainsAny(body[start:len(body)-len(after)], "[<") { // a link or picture would be lost
			return body[:start] + strings.TrimLeft(after, "\n")
		}
	}
	return body
}

// spelling is s whatever its case and line breaks.
func spelling(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
