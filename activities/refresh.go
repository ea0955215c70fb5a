package activities

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/library"
	"compendium/render"
)

// amend updates the refreshed bundle in place, its new evidence first.
func (s *stage) amend(ctx context.Context, c *contracts.Compendium) (warnings []string, _ error) {
	bundle, ours := s.journal.Base.Resolve(s.run.Request.Refresh.Bundle), s.journal.Base.Evidence()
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
