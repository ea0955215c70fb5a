package run

import (
	"context"
	"path/filepath"
	"slices"

	"compendium/internal/collection/source"
	"compendium/internal/evidence/draft"
	"compendium/internal/journal"
	"compendium/ledger"
	"compendium/render"
)

// mostStatements is about fifty pages.
const mostStatements = 1_500

// Check begins the check of a draft, whose name tells its format.
func Check(ctx context.Context, name string, data []byte, order Order, options Options) (_ *Outcome, err error) {
	request := &order.Request
	request.Topic = "Check of " + filepath.Base(name)
	if request.Draft, err = source.ReadDraft(ctx, name, data); err != nil {
		return nil, usageErrorf("%s: %v", name, err)
	}
	isLink := func(c draft.Citation) bool { return ledger.IsWeb(c.Name) }
	switch statements := draft.Divide(request.Draft); {
	case len(statements) == 0 || len(statements) > mostStatements:
		return nil, usageErrorf("%s has %d statements; check from 1 to %d at a time", name, len(statements), mostStatements)
	case order.Web || request.Scope.Scholar:
		return nil, usageErrorf("check searches neither the web nor the literature; cite a work by its link or DOI, or put it in --sources")
	case request.Sources == nil && !slices.ContainsFunc(statements, func(s draft.Case) bool { return slices.ContainsFunc(s.Cites, isLink) }):
		return nil, usageErrorf("%s cites no link or DOI; name the documents to hold it to with --sources", name)
	}
	return Start(ctx, order, options)
}

// earlierCheck returns the files of a finished check of the same draft under the same output, unless a person has edited one.
func (l launch) earlierCheck() []string {
	earlier := journal.Describe(l.base)
	formats, _ := render.ParseFormats(slices.Concat(earlier.Request.Formats, l.Request.Formats)) // both have been parsed
	if l.Request.Draft == "" || earlier.Request.Topic != l.Request.Topic || earlier.Status != journal.StatusFinished || render.CheckTargets(string(l.base), formats, render.Options{}) != nil {
		return nil
	}
	return slices.Concat(l.base.Sidecars(), Outputs(l.base, earlier.Request), []string{l.base.Evidence()})
}
