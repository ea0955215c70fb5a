package activities

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/collection/source"
	"compendium/internal/find/literature"
	"compendium/internal/journal"
	"compendium/library"
)

// mostLiteratureQueries keeps a run within the hundred searches a day that OpenAlex allows without a key.
const mostLiteratureQueries = 2

// groundwork returns what a plan is made from: the literature if the run searches it, and otherwise the user's documents.
func (s *stage) groundwork(ctx context.Context) (*collection, error) {
	if s.run.Request.Scope.Scholar {
		return s.survey(ctx, nil, false)
	}
	return s.documents()
}

// survey returns the papers on the topic as a whole, which the plan and every section draw on.
// It also makes any further queries. If papers are needed, finding none stops the run.
func (s *stage) survey(ctx context.Context, further []string, needed bool) (*collection, error) {
	request := s.run.Request
	queries := append(literature.TopicQueries(request.Topic), further...)
	search := literature.Request{Queries: queries, Papers: request.Depth.Papers(), Follow: request.Depth == contracts.Deep}
	if err := s.findPapers(ctx, contracts.StagePlan.Key(), search, needed); err != nil {
		return nil, err
	}
	return s.papersFor("")
}

// searchLiterature is the channel of the scholarly literature.
func (s *stage) searchLiterature(ctx context.Context, q inquiry) (*collection, error) {
	if _, err := s.survey(ctx, nil, false); err != nil {
		return nil, err
	}
	request := s.run.Request
	search := literature.Request{Papers: request.Depth.Papers() / 3, Follow: request.Depth == contracts.Deep && q.key.Round == 1 && q.key.Pass == 1}
	for _, query := range q.queries[:min(len(q.queries), mostLiteratureQueries)] {
		search.Queries = append(search.Queries, literature.Within(request.Topic, query))
	}
	if err := s.findPapers(ctx, q.key, search, false); err != nil {
		return nil, err
	}
	return s.papersFor(q.key.Section)
}

// findPapers makes an invocation's search, unless its result is saved.
func (s *stage) findPapers(ctx context.Context, key contracts.Key, search literature.Request, needed bool) error {
	release, err := s.journal.Hold(ctx, contracts.Key{Section: key.Section, Stage: contracts.StagePapers, Pass: key.Pass, Round: key.Round})
	if err != nil {
		return err
	}
	defer release()
	all, err := s.allPapers()
	if err != nil || len(search.Queries) == 0 || slices.ContainsFunc(all, func(p contracts.Papers) bool { return p.For == key }) {
		return err
	}
	reader, err := s.literature()
	if err != nil {
		return err
	}
	search.Scope = s.run.Request.Scope
	found, err := reader.Search(ctx, search)
	if down, ok := errors.AsType[*literature.UnavailableError](err); ok {
		return contracts.Stopf(contracts.StopUnavailable, "the literature cannot be searched: %v", down)
	}
	if err == nil && len(found.Papers) == 0 && needed {
		err = nothingIn(found)
	}
	if err == nil {
		_, err = s.savePapers(key, found)
	}
	return err
}

// nothingIn tells a search that found nothing from one that could not be made in full.
func nothingIn(found literature.Found) contracts.Stops {
	if len(found.Outages) > 0 {
		return contracts.Stopf(contracts.StopUnavailable, "nothing was found at %s, and there was %v",
			strings.Join(found.Searched, ", "), &literature.UnavailableError{Outages: found.Outages})
	}
	stops := contracts.Stopf(contracts.StopNoEvidence, "no readable work on the topic was found at %s, so nothing is published; try fewer words, in English",
		strings.Join(found.Searched, ", "))
	for _, work := range found.Retracted {
		stops[0].Issues = append(stops[0].Issues, "set aside because it was retracted: "+work.Title)
	}
	return stops
}

func (s *stage) allPapers() ([]contracts.Papers, error) {
	run, err := s.journal.Snapshot()
	if err != nil {
		return nil, err
	}
	return journal.Papers(run)
}

// retractedWorks returns every work that the run has learnt is retracted.
func (s *stage) retractedWorks() ([]contracts.Source, error) {
	var works []contracts.Source
	if refresh := s.run.Request.Refresh; refresh != nil {
		works = slices.Clone(refresh.Retracted)
	}
	if !s.run.Request.Public() {
		return works, nil
	}
	all, err := s.allPapers()
	for _, papers := range all {
		works = append(works, papers.Retracted...)
	}
	return works, err
}

// savePapers keeps the text of papers, and their records in the journal, so that every worker and recovery
// quotes the same copy and no service is asked twice. It returns the records as they are saved: a work
// that the run has already keeps its first copy.
func (s *stage) savePapers(key contracts.Key, found literature.Found) ([]contracts.Source, error) {
	var read []contracts.Source
	for _, paper := range found.Papers {
		reading, err := s.keep(paper, time.Now().UTC().Truncate(time.Second))
		if err != nil {
			return nil, err
		}
		read = append(read, reading.Source)
	}
	papers := contracts.Papers{For: key, Searched: found.Searched, Screening: found.Screening}
	err := s.journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		earlier, err := journal.Papers(run)
		if err != nil {
			return nil, err
		}
		var had []contracts.Source
		for _, p := range earlier {
			had = append(had, p.Sources...)
		}
		papers.Sources = slices.Clone(read)
		for i, record := range read {
			if j := slices.IndexFunc(had, record.SameWork); j >= 0 {
				papers.Sources[i] = had[j]
			}
		}
		return journal.Acceptance(run, contracts.StagePapers.Key().At(1, len(earlier)+1), "", papers)
	})
	return papers.Sources, err
}

// papersFor returns the survey's papers, and those that a section's searches of the literature found.
func (s *stage) papersFor(section string) (*collection, error) {
	all, err := s.allPapers()
	if err != nil {
		return nil, err
	}
	var records []contracts.Source
	for _, papers := range all {
		if papers.For.Stage == contracts.StagePlan || papers.For.Section == section && papers.For.Stage != contracts.StageResearch {
			records = append(records, papers.Sources...)
		}
	}
	return s.collect(records)
}

// collect reads saved papers back as documents. The same papers are indexed once.
func (s *stage) collect(records []contracts.Source) (*collection, error) {
	name := ""
	for _, record := range records {
		name += record.TextHash
	}
	if c, ok := s.papers.Load(name); ok {
		return c.(*collection), nil
	}
	papers, err := cores.Map(0, records, s.readBack)
	if err != nil {
		return nil, err
	}
	c, _ := s.papers.LoadOrStore(name, newPapers(papers))
	return c.(*collection), nil
}

func (s *stage) readBack(record contracts.Source) (literature.Paper, error) {
	saved, err := library.ReadEvidence(s.journal.Base.Evidence(), record.TextHash)
	if err != nil {
		return literature.Paper{}, fmt.Errorf("the run needs its copy of %s: %w", record.URL, err)
	}
	return literature.NewPaper(source.Document{Text: string(saved)}, record), nil
}
