package activities

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/library"
)

// origin is the file that a document was read from, and the hash of the text that it gave.
type origin struct {
	Path     string `json:"path"`
	TextHash string `json:"text_hash"`
}

// saveOrigins is apart from the copy of the sources, whose hash must not depend on where they lie.
func saveOrigins(base journal.Base, documents []source.Document) error {
	origins := map[string]origin{}
	for _, document := range documents {
		if document.Path != "" {
			origins[document.URL] = origin{document.Path, document.Hash()}
		}
	}
	data, err := json.Marshal(origins)
	if err != nil {
		return err
	}
	return journal.WriteInside(base.Origins(), data)
}

// keepOriginals copies the files that c cites to its evidence. A report stands without them, so a failure is only a warning.
func (s *stage) keepOriginals(ctx context.Context, c *contracts.Compendium) (warnings []string) {
	base := s.journal.Base
	var origins map[string]origin
	if data, err := os.ReadFile(base.Origins()); err != nil || json.Unmarshal(data, &origins) != nil {
		return nil // the run has no files, or has ended
	}
	dir := base.Evidence()
	if refresh := s.run.Request.Refresh; refresh != nil {
		if _, _, isEntry := library.Locate(BundlePath(base, refresh)); !isEntry {
			dir = library.EvidenceDir(BundlePath(base, refresh))
		}
	}
	for _, cited := range c.Sources {
		from, isFile := origins[cited.URL]
		if _, err := os.Stat(journal.OriginalPath(dir, cited)); err == nil || !isFile || from.TextHash != cited.TextHash {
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
