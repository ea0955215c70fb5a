package search

import (
	"slices"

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

// trust is [trustOf] for a page of the link graph, which is read only if it has a hash to check.
func (s *shelf) trust(page *okf.Page) okf.Trust {
	if page.Trust() != okf.MachineConfirmed || !slices.Contains(page.Keys, okfreport.HashKey) {
		return page.Trust()
	}
	read, err := s.read(page.Path)
	if err != nil {
		return okf.Unverified
	}
	return read.Trust
}
