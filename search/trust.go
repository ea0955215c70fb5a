package search

import (
	"strings"

	"compendium/okf"
	"compendium/render/okfreport"
)

// trustOf is the tier that a page claims, unless it is a section of a compendium
// that was edited after its quotes were checked. A person's review still counts.
func trustOf(doc *okf.Document) okf.Trust {
	if doc.Trust() == okf.MachineConfirmed && okfreport.IsEditedSection(doc) {
		return okf.Unverified
	}
	return doc.Trust()
}

// trustIn is the tier of one passage of a page. A check of the page's quotes
// says nothing of what its writer made of them.
func trustIn(page Card, passage Passage) okf.Trust {
	if page.Trust == okf.MachineConfirmed && (strings.HasSuffix(passage.Heading, " (interpretation)") || strings.HasSuffix(passage.Heading, " (unconfirmed)")) {
		return okf.Unverified
	}
	return page.Trust
}

// contradictionsOf also counts a merge that git could not finish, which leaves two versions too.
func contradictionsOf(doc *okf.Document) (count int) {
	if doc.Conflicted() {
		count++
	}
	var flags []struct{ Notice string }
	if node := doc.Value(okf.ContradictionsKey); node != nil && node.Decode(&flags) == nil {
		for _, flag := range flags {
			if flag.Notice != "" {
				count++
			}
		}
	}
	return count
}
