package run

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/collection/source"
	"compendium/internal/evidence/draft"
	"compendium/internal/journal"
	"compendium/ledger"
)

// Check begins the check of a draft, whose name tells its format.
func Check(ctx context.Context, name string, data []byte, order Order, options Options) (_ *Outcome, err error) {
	const mostStatements = 1_500 // about fifty pages
	request := &order.Request
	request.Topic = "Check of " + filepath.Base(name)
	if request.Draft, err = source.ReadDraft(ctx, name, data); err != nil {
		return nil, usageErrorf("%s: %v", name, err)
	}
	order.draft, order.draftExtension = data, strings.ToLower(isExtension().FindString(filepath.Ext(name)))
	isLink := func(c draft.Citation) bool { return ledger.IsWeb(c.Name) }
	switch statements := draft.Divide(request.Draft); {
	case len(statements) == 0 || len(statements) > mostStatements:
		return nil, usageErrorf("%s has %d statements; check from 1 to %d at a time", name, len(statements), mostStatements)
	case request.Sources == nil && !order.Web && !request.Scope.Scholar &&
		!slices.ContainsFunc(statements, func(s draft.Case) bool { return slices.ContainsFunc(s.Cites, isLink) }):
		return nil, usageErrorf("%s cites no link or DOI; name the documents to hold it to with --sources, or pass --web or --scholar", name)
	}
	// A check of the same draft replaces the earlier result, in each format that it was written in.
	if earlier := journal.Describe(baseFor(order.Output, "")); earlier.Request.Topic == request.Topic && earlier.Status == journal.StatusFinished {
		request.Replaces, request.Formats = true, slices.Concat(request.Formats, earlier.Request.Formats)
	}
	return Start(ctx, order, options)
}
