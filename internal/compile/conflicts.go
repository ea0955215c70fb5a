package compile

import (
	"compendium/internal/blocks"
	"compendium/internal/wikistore"
)

// Locate returns the blocks of a flag. One that is gone has no text.
func Locate(f wikistore.Flag, body string) (old, added, notice blocks.Block) {
	all := blocks.Split(body)
	if at := wikistore.IndexOfPrint(all, f.Passage); at >= 0 {
		old = all[at]
	}
	at := wikistore.IndexOfPrint(all, f.Notice)
	if at < 0 {
		return old, added, notice
	}
	if at > 0 && blocks.PartOf(body, f.Source).Gave(all[at-1]) {
		added = all[at-1]
	}
	return old, added, all[at]
}
