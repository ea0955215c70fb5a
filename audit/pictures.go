package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"compendium/internal/base/disk"
	"compendium/internal/collection/page"
	"compendium/internal/collection/source"
	"compendium/library"
)

func (k *checker) checkSavedPage(r *Result) {
	switch _, err := library.ReadPicture(k.EvidenceDir, r.picture); {
	case errors.Is(err, fs.ErrNotExist):
		r.Status, r.Reason = NotChecked, "no saved picture of the page is at hand; --live draws the page itself"
	case errors.Is(err, library.ErrAltered):
		r.Status, r.Reason = NotChecked, "the saved picture of the page was altered"
	case err != nil:
		r.Status, r.Reason = Unreachable, err.Error()
	}
}

// checkLivePage draws the page again only if its file has changed, since another release or machine may draw it a little differently.
func checkLivePage(ctx context.Context, r *Result, doc *source.Document) {
	data, err := os.ReadFile(doc.Path)
	if err != nil {
		r.Status, r.Reason = Unreachable, err.Error()
		return
	} else if disk.Digest(data) == r.picture.FileHash {
		return
	}
	png, err := page.PNG(ctx, doc.URL, data, r.page, page.Box{})
	if unreadable, ok := errors.AsType[*source.UnreadableError](err); ok && unreadable.NeedsProgram {
		r.Status, r.Reason = Unreachable, err.Error()
	} else if err != nil || disk.Digest(png) != r.picture.Hash {
		r.Status, r.Reason = Changed, fmt.Sprintf("page %d no longer looks as it did", r.page)
	}
}
