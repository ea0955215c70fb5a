package activities

import (
	"context"
	"fmt"
	"os"

	"compendium/contracts"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/internal/run/supply"
	"compendium/library"
)

// keepOriginals copies the files that c cites to its evidence. A report stands without them, so a failure is only a warning.
func (s *stage) keepOriginals(ctx context.Context, c *contracts.Compendium) (warnings []string) {
	base := s.journal.Base
	origins := extractive.IndexOf(source.Catalogue{Entries: supply.Sources(base).List()}) // a run that has ended has none
	dir := base.Evidence()
	if refresh := s.run.Request.Refresh; refresh != nil {
		if _, _, isEntry := library.Locate(base.Resolve(refresh.Bundle)); !isEntry {
			dir = library.EvidenceDir(base.Resolve(refresh.Bundle))
		}
	}
	for _, cited := range c.Sources {
		from := origins.Entry(cited.URL)
		if _, err := os.Stat(journal.OriginalPath(dir, cited)); err == nil || from == nil || from.Path == "" || from.TextHash != cited.TextHash {
			continue
		}
		data, err := source.ReadUnchanged(ctx, from.Path, cited.URL, from.TextHash)
		if err == nil {
			err = base.SaveOriginal(dir, cited, data)
		}
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("the text of %s is kept with the evidence, but not the file: %v", cited.URL, err))
		}
	}
	return warnings
}
