package wikistore

import (
	"slices"

	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

// Flag is an entry of a page's "contradictions". It names blocks by their prints.
type Flag struct {
	Source  string `yaml:"source"`
	Passage string `yaml:"passage"`
	// Notice follows the source's block.
	Notice string `yaml:"notice"`
	// Claim is set where code, not a model, found the contradiction. It is the later
	// block, or NoClaim if the passage was removed and nothing took its place.
	Claim string `yaml:"claim,omitempty"`
	// Block names the source's block. It is set once the notice has been rewritten, and so cannot lead to it.
	Block string `yaml:"block,omitempty"`
}

// NoClaim is a [Flag.Claim] that names no block.
const NoClaim = "none"

// Notice is the block that tells a reader that a passage is contradicted, or has lost its support.
func Notice(passage blocks.Block, unsupported bool) string {
	if unsupported {
		return blocks.NoticeLabel + Quoted(passage.Plain()) + " rewords text that has since been removed"
	}
	return blocks.NoticeLabel + "the text above disagrees with " + Quoted(passage.Plain())
}

// QuotedBytes is how much of a text [Quoted] shows.
const QuotedBytes = 120

// Quoted is the beginning of plain text, in quotation marks.
func Quoted(s string) string { return "“" + Escaped(blocks.Shorten(s, QuotedBytes)) + "”" }

// AddNotice returns a body with a notice that claim contradicts the passage, and its flag.
// If the body lacks the claim, the notice says that the passage has lost its support.
func AddNotice(body, source string, passage, claim blocks.Block) (string, Flag) {
	all := blocks.Split(body)
	flag := Flag{Source: source, Passage: passage.Print(), Claim: claim.Print()}
	above := blocks.Find(all, flag.Claim)
	if above.Text == "" {
		above, flag.Claim = blocks.Find(all, flag.Passage), NoClaim
	}
	notice := Notice(passage, flag.Claim == NoClaim)
	flag.Notice = blocks.Block{Text: notice}.Print()
	return blocks.InsertAfter(body, above, notice), flag
}

// FlagsOf returns the contradictions that are flagged on a page.
func FlagsOf(doc *okf.Document) []Flag {
	var flags []Flag
	if node := doc.Value(okf.ContradictionsKey); node != nil && node.Decode(&flags) != nil {
		return nil // the key is someone else's
	}
	return slices.DeleteFunc(flags, func(f Flag) bool { return f.Notice == "" })
}

// SetFlags replaces a source's flags on a page, and drops any whose notice has gone.
func SetFlags(page []byte, source string, flags []Flag) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	old := FlagsOf(doc)
	if len(old)+len(flags) == 0 {
		return page, nil
	}
	if len(old) == 0 && doc.Value(okf.ContradictionsKey) != nil {
		return nil, Invalidf("%q is needed to flag a contradiction; rename that key", okf.ContradictionsKey)
	}
	all := blocks.Split(doc.Body)
	flags = append(slices.DeleteFunc(old, func(f Flag) bool { return f.Source == source }), flags...)
	return SetList(page, okf.ContradictionsKey, slices.DeleteFunc(flags, func(f Flag) bool { return blocks.Find(all, f.Notice).Text == "" }))
}

// HasFlags reports whether a contradiction may be flagged on a page.
func HasFlags(page *okf.Page) bool { return slices.Contains(page.Keys, okf.ContradictionsKey) }

// FlaggedPages is the lint rule that warns of each page with a flag.
func FlaggedPages(b *okf.Bundle) []okf.Problem {
	var problems []okf.Problem
	for _, page := range b.Pages {
		if HasFlags(page) {
			problems = append(problems, okf.Problem{
				Path: page.Path, Line: 1, Severity: okf.Warning, Code: okf.Contradicted,
				Message: "a source contradicts this page; settle it with: compendium wiki resolve",
			})
		}
	}
	return problems
}
