package wikistore

import (
	"slices"

	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

// SettledKey lists the flags that need no choice: a person has made it, or one side's source is amended or deprecated.
const SettledKey = "settled"

// Flag is two blocks of a page that disagree, named by their prints.
type Flag struct {
	// Source gave the later block, and Passage is the earlier one.
	Source  string `yaml:"source"`
	Passage string `yaml:"passage"`
	// Notice is the block that tells the reader, if there is one.
	Notice string `yaml:"notice,omitempty"`
	// Claim is the later block where code found the contradiction, or NoClaim if the passage has only lost its support.
	Claim string `yaml:"claim,omitempty"`
	// Block is the later block where a model found it.
	Block string `yaml:"block,omitempty"`
	// Both records that a person chose to keep both, so that a later compile does not ask again.
	Both bool `yaml:"both,omitempty"`
}

// NoClaim is a [Flag.Claim] that names no block.
const NoClaim = "none"

// Quoted is the beginning of plain text, in quotation marks.
func Quoted(s string, mostBytes int) string {
	return "“" + Escaped(blocks.Shorten(s, mostBytes)) + "”"
}

// FlagsOf returns the flags that a page lists under these keys. It passes over a key that is someone else's.
func FlagsOf(doc *okf.Document, keys ...string) (all []Flag) {
	for _, key := range keys {
		var flags []Flag
		if node := doc.Value(key); node != nil && node.Decode(&flags) == nil {
			all = append(all, flags...)
		}
	}
	return slices.DeleteFunc(all, func(f Flag) bool { return f.Passage == "" })
}

// SetFlags replaces the flags that a page lists under a key.
func SetFlags(page []byte, key string, flags []Flag) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	switch old := FlagsOf(doc, key); {
	case slices.Equal(old, flags):
		return page, nil
	case len(old) == 0 && doc.Value(key) != nil:
		return nil, Invalidf("%q is needed to flag a contradiction; rename that key", key)
	}
	return SetList(page, key, flags)
}

// FlaggedPages is the lint rule that warns of each page with a flag.
func FlaggedPages(b *okf.Bundle) []okf.Problem {
	var problems []okf.Problem
	for _, page := range b.Pages {
		if slices.Contains(page.Keys, okf.ContradictionsKey) {
			problems = append(problems, okf.Problem{
				Path: page.Path, Line: 1, Severity: okf.Warning, Code: okf.Contradicted,
				Message: "a source contradicts this page; settle it with: compendium wiki resolve",
			})
		}
	}
	return problems
}
