package activities

import (
	"context"
	"os"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/library"
	"compendium/render"
)

// BundlePath is the OKF folder that a refresh amends.
func BundlePath(base journal.Base, refresh *contracts.Refresh) string {
	return filepath.Join(filepath.Dir(string(base)), filepath.FromSlash(refresh.Bundle))
}

// amend updates the refreshed bundle in place, its new evidence first.
func (s *stage) amend(ctx context.Context, c *contracts.Compendium) error {
	bundle, ours := BundlePath(s.journal.Base, s.run.Request.Refresh), s.journal.Base.Evidence()
	if _, _, isEntry := library.Locate(bundle); isEntry {
		return library.Update(ctx, bundle, c, ours)
	}
	theirs := library.EvidenceDir(bundle)
	if err := os.MkdirAll(theirs, 0o777); err != nil {
		return err
	}
	for _, source := range c.Sources {
		// What this run did not read, the bundle has had from the start.
		if saved, err := library.ReadEvidence(ours, source.TextHash); err == nil {
			if err := saveEvidence(theirs, saved); err != nil {
				return err
			}
		}
	}
	return render.Update(bundle, c)
}
