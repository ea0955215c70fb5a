package literature

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/find"
	"compendium/ledger"
)

// ErrRetracted reports a cited work that has since been retracted.
var ErrRetracted = errors.New("the work has been retracted")

// OpenCopy reads, in place of a page that could not be read, the work that its address or its
// search result names. It finds at most one paper. The page must not be one of the user's own.
func (r *Reader) OpenCopy(ctx context.Context, page find.Result, scope contracts.Scope) (Found, error) {
	e := r.about(page.URL)
	c := &candidate{Work: find.Work{IDs: find.IDsIn(ledger.Clean(page.URL))}}
	guessed := c.None()
	if guessed {
		c.IDs = page.Work.IDs
	}
	if c.None() {
		return Found{}, nil
	}
	// A DOI in a search result's text may be that of a work which the page only cites.
	if e.complete(ctx, c); guessed && coverage(text.Keywords(page.Title), c.Title+" "+c.Venue) < 0.5 {
		return Found{Screening: e.screening}, context.Cause(ctx)
	}
	var papers []Paper
	if paper := e.readStanding(ctx, c, scope); paper.Document.Text != "" {
		papers = append(papers, paper)
		e.note(contracts.Screening{Replaced: []string{paper.Source.URL}})
	}
	return Found{Papers: papers, Screening: e.screening}, context.Cause(ctx)
}

// Identify returns a page that was read with the record of the work that it holds. If that work
// has been retracted, the screening lists it. A page with no DOI is returned as it is, and nothing is asked.
// The page must not be one of the user's own.
func (r *Reader) Identify(ctx context.Context, page Paper) (Paper, contracts.Screening, error) {
	document := page.Document
	e := r.about(document.URL, document.FinalURL)
	c := &candidate{Work: find.Work{IDs: find.IDs{DOI: find.DOIIn(document.DOI)}.Or(find.IDsIn(document.URL)).Or(find.IDsIn(document.FinalURL))}}
	if c.None() {
		return page, contracts.Screening{}, nil
	}
	e.standing(ctx, c)
	// A page that is only about a work, such as a comment on it, may have the work's id in its address.
	opening := document.Title
	if isPDF(document) {
		opening = document.Text
	}
	if document.DOI == "" && c.Title != "" && coverage(text.Keywords(c.Title), opening) < 0.5 {
		return page, e.screening, context.Cause(ctx)
	}
	if c.Retracted {
		e.setAside(c.Work)
	}
	if c.Title == "" {
		page.Source.DOI = c.DOI
	} else {
		record := cite(c.Work, page.Source.URL, "")
		record.Publisher, record.Revision, record.Status = page.Source.Publisher, page.Source.Revision, cmp.Or(record.Status, page.Source.Status)
		record.PublishedAt = cmp.Or(page.Source.PublishedAt, record.PublishedAt)
		// A page at arXiv holds the preprint, even if the work has since been published.
		record.Preprint = record.Preprint || find.IDsIn(document.URL).ArXiv != ""
		page.Source, page.Document.PublishedAt = record, record.PublishedAt
	}
	return page, e.screening, context.Cause(ctx)
}

// Declared returns the work on a page whose own title says that it has been retracted. It asks no service.
func Declared(page Paper) contracts.Screening {
	if page.Document.DOI == "" || !(find.Work{Title: page.Document.Title}).Marked().Retracted {
		return contracts.Screening{}
	}
	return contracts.Screening{Retracted: []contracts.Source{page.Source}}
}

// standing asks the registry about a work, and the other services only if it has no record or does not answer.
func (e *errand) standing(ctx context.Context, c *candidate) {
	for _, s := range e.services {
		if s.Role == find.Registry {
			e.consult(ctx, s, c)
		}
	}
	if c.Title == "" {
		e.complete(ctx, c)
	}
}

// Recheck reads a cited web source again: a page from its address, and a copy or an abstract from
// where it was first read. The error is [ErrRetracted] if the work no longer stands, and a
// [*source.UnreadableError] if that could not be learnt or the text could not be read.
// A source that has no DOI and is no copy is only fetched.
func (r *Reader) Recheck(ctx context.Context, cited contracts.Source) (source.Document, error) {
	if cited.DOI == "" && cited.Version == "" {
		return r.fetcher.Fetch(ctx, cited.URL)
	}
	e := r.about(cited.URL)
	c := &candidate{Work: find.Work{IDs: find.IDs{DOI: find.DOIIn(cited.DOI)}.Or(find.IDsIn(cited.URL))}}
	if cited.Version == "" {
		e.standing(ctx, c)
	} else {
		e.complete(ctx, c)
	}
	switch {
	case ctx.Err() != nil:
		return source.Document{}, context.Cause(ctx)
	case c.Retracted:
		return source.Document{}, ErrRetracted
	case e.registryIsDown(), cited.Version == contracts.AbstractOnly && len(e.screening.Outages) > 0:
		// The indexes lag behind the registry, and each words an abstract a little differently.
		return source.Document{}, e.unanswered()
	case cited.Version == contracts.AbstractOnly && c.Abstract == "":
		return source.Document{}, &source.UnreadableError{Reason: "no service has the abstract now"}
	case cited.Version == contracts.AbstractOnly:
		return readAbstract(c.Work, cited.URL).Document, nil
	}
	for _, h := range e.holdings(c.Work) {
		if cited.Version == "" || h.archive == nil || find.Unversioned(h.URL) != find.Unversioned(cited.URL) {
			continue
		}
		if paper, ok := e.readCopy(ctx, c.Work, h); ok {
			return paper.Document, nil
		}
		if len(e.screening.Outages) > 0 {
			return source.Document{}, e.unanswered()
		}
		return source.Document{}, &source.UnreadableError{Reason: h.Keeper + " no longer hands out the text"}
	}
	document, err := r.fetcher.Fetch(ctx, cited.URL)
	// The status is put together as it was for the citation, so that the two can be compared.
	if status := cite(c.Work, cited.URL, cited.Version).Status; status != "" || cited.Version != "" {
		document.Status = status
	}
	return document, err
}

func (e *errand) registryIsDown() bool {
	return slices.ContainsFunc(e.services, func(s *service) bool {
		return s.Role == find.Registry && slices.ContainsFunc(e.screening.Outages, func(o contracts.Outage) bool { return o.Service == s.Title })
	})
}

func (e *errand) unanswered() error {
	return &source.UnreadableError{Reason: (&UnavailableError{e.screening.Outages}).Error(), Passing: true}
}
