package render

import (
	"slices"

	"compendium/contracts"
	"compendium/render/internal/seal"
	"compendium/render/okfreport"
)

// editedXMLKey, on the root page, keeps the fact that an XML file was edited.
// Its one hash cannot say on which page.
const editedXMLKey = "edited_as_xml"

// HoldsEdits reports whether a bundle has a person's work in it, even if that
// was done before it was copied or converted. Another program's bundle has no
// hashes to tell by.
func HoldsEdits(files Files) bool {
	if _, copied := seal.CutKey(files[okfreport.RootPage], seal.Bundle); copied != "" {
		// Some page lacks its own hash, or differs from it.
		for _, page := range files {
			if _, sum := seal.CutKey(page, seal.Content); sum != "" {
				return true
			}
		}
		return false
	}
	bundle, err := okfreport.Decode(files)
	if err != nil {
		return true
	}
	c := bundle.Compendium
	return c.Edited || slices.ContainsFunc(c.Sections, func(s contracts.Section) bool { return s.Edited }) ||
		slices.ContainsFunc(c.Sources, func(s contracts.Source) bool { return s.Edited })
}
