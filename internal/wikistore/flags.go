package wikistore

import (
	"slices"

	"compendium/internal/blocks"
	"compendium/okf"
)

const flagsKey = "contradictions"

// Flag is an entry of a page's "contradictions". It names blocks by their prints.
type Flag struct {
	Source  string `yaml:"source"`
	Passage string `yaml:"passage"`
	// Notice follows the source's block.
	Notice string `yaml:"notice"`
}

func FlagsOf(doc *okf.Document) []Flag {
	var flags []Flag
	if node := doc.Value(flagsKey); node != nil && node.Decode(&flags) != nil {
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
	if len(old) == 0 && doc.Value(flagsKey) != nil {
		return nil, Invalidf("%q is needed to flag a contradiction; rename that key", flagsKey)
	}
	all := blocks.Split(doc.Body)
	flags = append(slices.DeleteFunc(old, func(f Flag) bool { return f.Source == source }), flags...)
	if flags = slices.DeleteFunc(flags, func(f Flag) bool { return IndexOfPrint(all, f.Notice) < 0 }); len(flags) == 0 {
		return okf.DeleteKey(page, flagsKey)
	}
	return okf.SetKey(page, flagsKey, flags)
}

func IndexOfPrint(all []blocks.Block, id string) int {
	return slices.IndexFunc(all, func(b blocks.Block) bool { return b.Print() == id })
}

func FlaggedPages(b *okf.Bundle) []okf.Problem {
	var problems []okf.Problem
	for _, page := range b.Pages {
		if slices.Contains(page.Keys, flagsKey) {
			problems = append(problems, okf.Problem{
				Path: page.Path, Line: 1, Severity: okf.Warning, Code: okf.Contradicted,
				Message: "a source contradicts this page; settle it with: compendium wiki resolve",
			})
		}
	}
	return problems
}
