package search

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/wiki/blocks"
	"compendium/okf"
	"compendium/render/okfreport"
)

// statement is a block of a page, with what a wiki says of it.
type statement struct {
	okfreport.Block
	standing
}

// standing is where a text of a wiki's page is from, and whether it still holds.
type standing struct {
	// origin is the caption over it, which names its source. overruled holds those of its words that a later source has replaced.
	origin, overruled string
	// retired reports that all of its source is superseded or deprecated.
	retired bool
}

func (s standing) isOutdated() bool { return s.retired || s.overruled != "" }

// over returns a heading that says, to a reader who sees one passage alone, how the text below it stands.
func (s standing) over(heading string) string {
	if s.origin != "" && !strings.HasPrefix(s.origin, strings.TrimSuffix(heading, "…")) {
		heading = s.origin + " › " + heading
	}
	if s.overruled != "" {
		heading = strings.TrimSpace(heading + " (superseded: " + s.overruled + ")")
	}
	return heading
}

// isListing reports whether a page only says where a wiki has put the parts of a document.
func isListing(doc *okf.Document) bool {
	return doc.Value("compiled") != nil && doc.Value("origin") != nil && !slices.ContainsFunc(withoutBookkeeping(doc, okfreport.Blocks(doc.Body)), func(s statement) bool { return !s.IsHeading })
}

// withoutBookkeeping returns a page's blocks without the lists of pages, lines of links and notices that a wiki adds to it.
func withoutBookkeeping(doc *okf.Document, all []okfreport.Block) (kept []statement) {
	var top []blocks.Block
	if strings.Contains(doc.Body, "<!-- end of source ") {
		top = blocks.Split(doc.Body)
	}
	var now standing
	skipped, above := false, blocks.Block{}
	for _, block := range all {
		for ; len(top) > 0 && top[0].Line <= block.Line; above, top = top[0], top[1:] {
			b := top[0]
			if skipped = b.IsBookkeeping(above, doc.Value("compiled") != nil); !above.IsNotice() {
				now.overruled = ""
			}
			switch words, overrules := strings.CutPrefix(b.Text, blocks.OverruledLabel); {
			case b.Kind == blocks.Marker:
				now = standing{}
			case overrules:
				words, _, _ = strings.Cut(words, "”. ")
				now.overruled = strings.TrimSpace(now.overruled + " " + blocks.Block{Text: words + "”"}.Plain())
			case b.IsCaption():
				now.origin, now.retired = cmp.Or(now.origin, b.Title), now.retired || b.RetiresPart()
			}
		}
		if !skipped {
			kept = append(kept, statement{block, now})
		}
	}
	return kept
}
