package literature

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/find"
)

// candidate is a work, and the records that have been merged into it.
type candidate struct {
	find.Work
	records []listing
	score   float64
}

// listing is one service's record of a work.
type listing struct {
	from *service
	work find.Work
}

// add merges a work's records in the services' fixed order, whichever answered first, so that an audit gets the same abstract as the run.
func (c *candidate) add(s *service, work find.Work) {
	c.records = append(c.records, listing{s, work})
	slices.SortStableFunc(c.records, func(a, b listing) int { return a.from.order - b.from.order })
	merged := c.records[0].work
	for _, r := range c.records[1:] {
		merged = merged.Merge(r.work)
	}
	// The id that a work was asked for by may be in none of its records.
	merged.IDs = merged.Or(find.IDs{DOI: c.DOI, PMID: c.PMID, PMCID: c.PMCID, ArXiv: c.standingArXiv()})
	c.Work = merged
}

// standingArXiv is the work's arXiv id, unless a record says that the preprint has been withdrawn.
func (c *candidate) standingArXiv() string {
	if slices.ContainsFunc(c.records, func(r listing) bool { return r.work.Preprint && r.work.Retracted }) {
		return ""
	}
	return c.ArXiv
}

// complete asks every other catalogue for its record of the work. Any one of
// them may be the only one to know of a retraction or an open copy.
func (e *errand) complete(ctx context.Context, c *candidate) {
	hadDOI := c.DOI != ""
	for _, s := range e.services {
		if id, ok := strings.CutPrefix(c.DOI, find.ArXivPrefix); ok {
			c.ArXiv = cmp.Or(c.ArXiv, id)
		}
		if !c.Retracted || c.Title == "" {
			e.consult(ctx, s, c)
		}
	}
	if !hadDOI && c.DOI != "" {
		e.complete(ctx, c)
	}
}

// consult merges one service's record into the candidate.
func (e *errand) consult(ctx context.Context, s *service, c *candidate) {
	catalogue, ok := s.searcher.(find.Catalogue)
	if !ok || slices.ContainsFunc(c.records, func(r listing) bool { return r.from == s }) {
		return
	}
	work, _ := ask(ctx, e, s, &s.records, fmt.Sprint(c.IDs), func() (*find.Work, error) {
		work, found, err := catalogue.LookUp(ctx, c.IDs)
		if !found {
			return nil, err
		}
		return &work, nil
	})
	// A record of some other work would put its authors' names under these quotes.
	if work != nil && work.Shares(c.IDs) {
		c.add(s, *work)
	}
}

// cite returns the citation of a work whose text was read at address.
func cite(work find.Work, address, version string) contracts.Source {
	cited := contracts.Source{
		URL: address, Title: cmp.Or(work.Title, address), PublishedAt: work.Date, Authors: work.Authors,
		DOI: work.DOI, Venue: work.Venue, Preprint: work.Preprint, Version: version, Correction: work.Correction,
	}
	if work.Concern {
		cited.Status = "Expression of concern"
	}
	return cited
}

func (e *errand) setAside(work find.Work) {
	e.note(contracts.Screening{Retracted: []contracts.Source{cite(work, work.Result().URL, "")}})
}
