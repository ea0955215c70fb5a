package compile

import (
	"slices"

	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Conflict is a flag with its blocks. One that is gone has no text.
type Conflict struct {
	wikistore.Flag
	// SourcePage is the later source's page or, failing that, what the flag calls it.
	SourcePage       string
	Old, New, Notice blocks.Block
}

// Conflicts returns a function that gives the contradictions flagged on a page of the bundle.
func Conflicts(b *okf.Bundle) func(page *okf.Document) []Conflict {
	sources := newRegister(b)
	return func(page *okf.Document) (found []Conflict) {
		all := blocks.Split(page.Body)
		for _, flag := range wikistore.FlagsOf(page) {
			c := Conflict{flag, flag.Source, blocks.Find(all, flag.Passage), blocks.Find(all, flag.Claim), blocks.Find(all, flag.Notice)}
			if rec := sources.ids[flag.Source]; rec != nil {
				c.SourcePage = rec.page
			}
			at := slices.IndexFunc(all, func(b blocks.Block) bool { return b.Print() == flag.Notice })
			if flag.Claim == "" && at > 0 && sources.partOf(page.Body, flag.Source).Gave(all[at-1]) {
				c.New = all[at-1]
			}
			found = append(found, c)
		}
		return found
	}
}
