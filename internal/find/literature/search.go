package literature

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/find"
)

const (
	resultsPerService = 20
	// worksFollowed is how many of the best works have their references and citing works searched.
	worksFollowed = 2
	// readAtOnce is how many works are read side by side. The wait is for servers, not for cores.
	readAtOnce = 6
)

// Request is one search of the literature.
type Request struct {
	// Queries must derive from nothing private. Each goes to every service.
	Queries []string
	Scope   contracts.Scope
	// Papers is the most works to read.
	Papers int
	// Follow also searches the references of the best works, and the works that cite them.
	Follow bool
}

// Found is the papers that a search read, the best first, and what it left out.
type Found struct {
	Papers []Paper
	// Searched names the services that answered a query.
	Searched []string
	contracts.Screening
}

// UnavailableError reports that no service answered, which is not the same as finding nothing.
type UnavailableError struct{ Outages []contracts.Outage }

func (e *UnavailableError) Error() string {
	var reasons []string
	for _, outage := range e.Outages {
		reasons = append(reasons, outage.Service+" ("+outage.Reason+")")
	}
	return "no answer from " + strings.Join(reasons, ", ")
}

// search is the state of one call of [Reader.Search].
type search struct {
	*errand
	Request
	candidates []*candidate
	searched   []string
}

// Search finds and reads works. A service that is down does not stop the others.
func (r *Reader) Search(ctx context.Context, request Request) (Found, error) {
	s := &search{errand: r.begin(), Request: request}
	var strict, loose []find.Query
	for _, typed := range request.Queries {
		words := subjectWords(typed)
		query := find.Query{Text: strings.Join(words, " "), Scope: request.Scope, Limit: resultsPerService}
		if len(words) == 0 || slices.ContainsFunc(strict, func(q find.Query) bool { return q.Text == query.Text }) {
			continue
		}
		if strict, query.Loose = append(strict, query), true; len(words) > 2 {
			loose = append(loose, query)
		}
	}
	s.gather(ctx, strict)
	if len(strict) > 0 && len(s.searched) == 0 && ctx.Err() == nil {
		return Found{}, &UnavailableError{s.screening.Outages}
	}
	// The services require every word, and few works hold all of a long question's.
	if len(s.candidates) < (request.Papers+1)/2 {
		s.gather(ctx, loose)
	}
	if request.Follow && len(strict) > 0 {
		s.follow(ctx, strict[0])
	}
	papers := s.readBest(ctx)
	slices.SortFunc(s.screening.Outages, func(a, b contracts.Outage) int { return strings.Compare(a.Service, b.Service) })
	slices.SortFunc(s.screening.Retracted, func(a, b contracts.Source) int { return strings.Compare(a.URL, b.URL) })
	return Found{Papers: papers, Searched: s.searched, Screening: s.screening}, context.Cause(ctx)
}

// gather sends the queries to every service, each service at its own pace.
func (s *search) gather(ctx context.Context, queries []find.Query) {
	type reply struct {
		results  []find.Result
		answered bool
	}
	searchers := s.searchers()
	replies, _ := cores.Map(len(searchers), searchers, func(service *service) ([]reply, error) {
		replies := make([]reply, len(queries))
		for i, query := range queries {
			// A slow service would hold up the run, and the others index most of what it has.
			if service.Rate.Interval >= time.Second && (i > 0 || query.Loose && len(s.searched) > 1) {
				break
			}
			replies[i].results, replies[i].answered = ask(ctx, s.errand, service, &service.results, fmt.Sprint(query),
				func() ([]find.Result, error) { return service.searcher.Search(ctx, query) })
		}
		return replies, nil
	})
	for i, service := range searchers {
		for q, reply := range replies[i] {
			if reply.answered && !slices.Contains(s.searched, service.Title) {
				s.searched = append(s.searched, service.Title)
			}
			s.admit(service, queries[q], reply.results)
		}
	}
}

func (s *search) follow(ctx context.Context, query find.Query) {
	query.Loose = true
	standing := slices.DeleteFunc(slices.Clone(s.candidates), func(c *candidate) bool { return c.Retracted })
	for _, seed := range standing[:min(len(standing), worksFollowed)] {
		for _, service := range s.searchers() {
			if linker, ok := service.searcher.(find.Linker); ok {
				results, _ := ask(ctx, s.errand, service, &service.results, fmt.Sprint(seed.IDs, query),
					func() ([]find.Result, error) { return linker.Linked(ctx, seed.IDs, query) })
				s.admit(service, query, results)
			}
		}
	}
}

// admit merges one list of results into the candidates, and keeps those in order, the best first.
// A work gains by its place in each list, and by how much of the query its title and abstract hold.
func (s *search) admit(service *service, query find.Query, results []find.Result) {
	terms := text.Keywords(query.Text)
	matches, best := make([]float64, len(results)), 0.0
	for place, result := range results {
		matches[place] = coverage(terms, result.Work.Title+" "+result.Work.Abstract)
		best = max(best, matches[place])
	}
	for place, result := range results {
		work, match := result.Work, matches[place]
		// The services also match the full text, where a word may be mentioned only in passing.
		offTopic := (match == 0 || match < best/2) && !work.Retracted || query.Loose && match <= 0.5
		i := slices.IndexFunc(s.candidates, func(c *candidate) bool { return c.Same(work) })
		if i < 0 && offTopic {
			continue
		}
		if i < 0 {
			i, s.candidates = len(s.candidates), append(s.candidates, &candidate{})
		}
		const damping = 10
		s.candidates[i].add(service, work)
		s.candidates[i].score += (match*match + coverage(terms, work.Title)/2) / float64(damping+place)
	}
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool { return c.Notice || s.ruledOut(c.Work, s.Scope) })
	slices.SortStableFunc(s.candidates, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
}

// ruledOut reports whether a work is too old, is from an excluded publisher, or is on no allowed domain.
func (e *errand) ruledOut(work find.Work, scope contracts.Scope) bool {
	anyDomain := contracts.Scope{Since: scope.Since, ExcludeDomains: scope.ExcludeDomains}
	if grounding.Excludes(anyDomain, source.Document{URL: work.Home, PublishedAt: work.Date}, false) != "" {
		return true
	}
	addresses := work.Addresses()
	for _, h := range e.holdings(work) {
		addresses = append(addresses, h.URL)
	}
	return !slices.ContainsFunc(addresses, func(address string) bool { return grounding.OutOfScope(scope, address) == "" })
}

// readBest reads down the candidates until it has enough papers.
func (s *search) readBest(ctx context.Context) []Paper {
	var papers []Paper
	var read []find.Work
	waiting := s.candidates[:min(len(s.candidates), 3*s.Papers)]
	for len(waiting) > 0 && len(papers) < s.Papers && ctx.Err() == nil {
		batch := waiting[:min(len(waiting), s.Papers-len(papers))]
		waiting = waiting[len(batch):]
		results, _ := cores.Map(readAtOnce, batch, func(c *candidate) (Paper, error) { return s.readStanding(ctx, c, s.Scope), nil })
		for i, paper := range results {
			// Full records can show two candidates to be one work.
			if paper.Document.Text != "" && !slices.ContainsFunc(read, batch[i].Same) {
				papers, read = append(papers, paper), append(read, batch[i].Work)
			}
		}
	}
	return papers
}

// readStanding reads a work unless it has been retracted. The paper is empty if nothing was read.
func (e *errand) readStanding(ctx context.Context, c *candidate, scope contracts.Scope) Paper {
	e.complete(ctx, c)
	if c.Retracted {
		e.setAside(c.Work)
		return Paper{}
	}
	if c.Notice || c.Title == "" || e.ruledOut(c.Work, scope) {
		return Paper{}
	}
	paper, _ := e.read(ctx, c.Work, scope)
	return paper
}
