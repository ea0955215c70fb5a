package activities

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/library"
	"compendium/render"
)

// BundlePath is the OKF folder that a refresh amends.
func BundlePath(base journal.Base, refresh *contracts.Refresh) string {
	return filepath.Join(filepath.Dir(string(base)), filepath.FromSlash(refresh.Bundle))
}

// amend updates the refreshed bundle in place, its new evidence first.
func (s *stage) amend(ctx context.Context, c *contracts.Compendium) (warnings []string, _ error) {
	bundle, ours := BundlePath(s.journal.Base, s.run.Request.Refresh), s.journal.Base.Evidence()
	if _, _, isEntry := library.Locate(bundle); isEntry {
		return nil, library.Update(ctx, bundle, c, ours)
	}
	theirs := library.EvidenceDir(bundle)
	if err := os.MkdirAll(theirs, 0o777); err != nil {
		return nil, err
	}
	// What this run did not read, the bundle has had from the start.
	if err := copyEvidence(ours, theirs, c); err != nil {
		return nil, err
	}
	if err := render.Update(bundle, c); err != nil {
		return nil, err
	}
	return rewriteCopies(bundle)
}

// rewriteCopies brings the other formats that stand beside a bundle up to date, or
// says which it could not: they would go on giving what the refresh has withdrawn.
func rewriteCopies(bundle string) (warnings []string, _ error) {
	base := render.Base(bundle)
	if render.OKF.Path(base) != bundle {
		return nil, nil
	}
	loaded, err := render.Load(bundle)
	if err != nil {
		return nil, err
	}
	for _, format := range []render.Format{render.XML, render.HTML, render.PDF, render.DOCX, render.XLSX, render.CSV, render.BibTeX, render.CSLJSON} {
		if _, err := os.Lstat(format.Path(base)); err != nil {
			continue
		}
		written, err := render.Write(loaded.Compendium, base, []render.Format{format}, render.Options{Evidence: library.EvidenceDir(bundle)})
		if warnings = append(warnings, written.Warnings...); err != nil {
			warnings = append(warnings, fmt.Sprintf("%s is now out of date, and was left as it is; to replace it: compendium render %s --format %s --force",
				filepath.Base(format.Path(base)), text.ShellWord(bundle), format))
		}
	}
	return warnings, nil
}
