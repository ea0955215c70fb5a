package activities

import (
	"context"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/evidence/draft"
	"compendium/internal/evidence/grounding"
	"compendium/internal/find"
	"compendium/internal/find/literature"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/ledger"
)

// mostSought is how many statements are searched for in public. It keeps within what OpenAlex allows in a day without a key.
const mostSought = 40

// searchPublic returns the pages and papers that searches find for the open statements, and marks
// those as searched for. A search is made of a statement's own words, and never of its evidence or its judge's.
func (g *gathering) searchPublic(ctx context.Context) (*collection, error) {
	const papersEach = 2
	request := g.run.Request
	var sought []*draft.Case
	var queries, places []string
	for i := range g.Cases {
		if c := &g.Cases[i]; c.Verdict == "" && (!c.IsLabel() || len(c.Passages) > 0) && len(sought) < mostSought {
			sought, queries = append(sought, c), append(queries, c.Sought())
		}
	}
	var papers []literature.Paper
	if request.Web() && sought != nil {
		results, err := g.pagesOn(ctx, sought, queries)
		if err != nil {
			return nil, err
		}
		pages, err := g.readPages(ctx, g.key, results)
		if err != nil {
			return nil, err
		}
		papers, places = pages.papers, append(places, "the web")
	}
	if request.Scope.Scholar {
		for i, query := range queries {
			search := literature.Request{Queries: []string{literature.Within("", query)}, Papers: papersEach}
			if err := g.findPapers(ctx, contracts.StageScholar.Key().At(1, i+1), search, false); err != nil {
				return nil, err
			}
		}
		works, err := g.papersFor("")
		if err != nil {
			return nil, err
		}
		papers, places = append(papers, works.papers...), append(places, "the literature")
	}
	for _, c := range sought {
		c.Searched = strings.Join(places, " and ")
	}
	return newPapers(slices.DeleteFunc(papers, func(p literature.Paper) bool { return draft.IsCopy(request.Draft, p.Document.Text) })), nil
}

// pagesOn searches the web. Where only a model can, it takes the pages that an answerer cites, if its search returned them.
func (g *gathering) pagesOn(ctx context.Context, sought []*draft.Case, queries []string) ([]find.Result, error) {
	if !g.hostedSearch() {
		return g.findPages(ctx, queries, "", nil)
	}
	input := contracts.AnswererInput{Subject: contracts.Subject{Today: g.today()}, Scope: g.run.Request.Scope}
	input.Topic = "What do sources say on each of these statements? Give a sentence for each, whether the sources bear it out or say otherwise."
	for _, c := range sought {
		input.Topic += "\n- " + strings.TrimSuffix(c.Alone()+" (Its context: "+c.Context+")", " (Its context: )")
	}
	return ask(ctx, g.stage, paid.Call[contracts.ShortAnswer, []find.Result]{
		Key: contracts.StageResearch.Key(), Agent: contracts.Answerer,
		Prepare: func(context.Context) (paid.Input, error) { return paid.NewInput(input, journal.Shown{}) },
		Accept: func(reply contracts.ShortAnswer, attempt journal.Attempt) ([]find.Result, error) {
			pages := []find.Result{}
			trail, err := g.checkResearch(grounding.AsFindings(reply.Sentences), attempt)
			for _, sentence := range reply.Sentences {
				for _, cited := range sentence.Evidence {
					url, isReturned := asReturned(trail, cited.URL)
					if (isReturned || trail.Unlisted) && ledger.IsWeb(url) && grounding.OutOfScope(input.Scope, url) == "" {
						pages = append(pages, find.Result{URL: ledger.Clean(url)})
					}
				}
			}
			return pages, err
		},
	})
}
