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

// candidate is a work, and the services whose records have been merged into it.
type candidate struct {
	find.Work
	knownTo []*service
	score   float64
}

func (c *candidate) add(s *service, record find.Work) {
	c.Work, c.knownTo = c.Merge(record), append(c.knownTo, s)
}

// complete asks every other catalogue for its record of the work. Any one of
// them may be the only one to know of a retraction or an open copy.
func (e *errand) complete(ctx context.Context, c *candidate) {
	if id, ok := strings.CutPrefix(c.DOI, find.ArXivPrefix); ok {
		c.ArXiv = cmp.Or(c.ArXiv, id)
	}
	hadDOI := c.DOI != ""
	for _, s := range e.services {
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
	if !ok || slices.Contains(c.knownTo, s) {
		return
	}
	record, _ := ask(ctx, e, s, &s.records, fmt.Sprint(c.IDs), func() (*find.Work, error) {
		work, found, err := catalogue.LookUp(ctx, c.IDs)
		if !found {
			return nil, err
		}
		return &work, nil
	})
	// A record of some other work would put its authors' names under these quotes.
	if record != nil && record.Shares(c.IDs) {
		c.add(s, *record)
	}
}

// cite returns the citation of a work whose text was read at address.
func cite(work find.Work, address, version string) contracts.Source {
	record := contracts.Source{
		URL: address, Title: cmp.Or(work.Title, address), PublishedAt: work.Date, Authors: work.Authors,
		DOI: work.DOI, Venue: work.Venue, Preprint: work.Preprint, Version: version, Correction: work.Correction,
	}
	if work.Concern {
		record.Status = "Expression of concern"
	}
	return record
}

func (e *errand) setAside(work find.Work) {
	e.note(contracts.Screening{Retracted: []contracts.Source{cite(work, work.Result().URL, "")}})
}
