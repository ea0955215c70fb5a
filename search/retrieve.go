package search

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// Model is a language model. Complete returns its reply to input, a JSON
// document, as JSON that fits the agent's schema.
type Model interface {
	Complete(ctx context.Context, agent contracts.Agent, input string) (string, error)
}

// Route says where a query is looked up.
type Route string

// The routes.
const (
	// Auto chooses by rule: words for a title, phrase, identifier or a few
	// keywords, vectors where no word matches, and otherwise both.
	Auto Route = "auto"
	// ByModel lets a model choose.
	ByModel Route = "model"
	Bundle  Route = "bundle"
	Vector  Route = "vector"
	Both    Route = "both"
)

// Retrieval adjusts [Index.Retrieve]. With the zero value it is [Index.Search].
type Retrieval struct {
	// Route is Auto if empty. Auto and ByModel mean Bundle when there are no Vectors.
	Route   Route
	Vectors *Vectors
	Router  Model
	// Hops is how many links to follow from the hits, in Direction (Out if empty),
	// until there are MaxPages in all (three times the limit if 0).
	Hops      int
	Direction Direction
	MaxPages  int
}

// Retrieved is what [Index.Retrieve] found, and how.
type Retrieved struct {
	Hits  []Hit
	Route Route
	// More is whether there are hits past the query's limit.
	More bool
	// Fallback is why words alone were used after a router chose vectors.
	Fallback error
}

const (
	// fusionDamping is reciprocal rank fusion's usual constant.
	fusionDamping = 60
	fusionDepth   = 100
)

// Retrieve searches by words, vectors or both, and widens the hits along links.
func (x *Index) Retrieve(ctx context.Context, q Query, options Retrieval) (Retrieved, error) {
	r, result, err := x.route(ctx, q, options)
	if err != nil {
		return result, err
	}
	most := cmp.Or(options.MaxPages, 3*cmp.Or(q.Limit, DefaultLimit))
	frontier := q.page(r.matches)
	if options.MaxPages > 0 {
		frontier = frontier[:min(len(frontier), most)]
	}
	result.Hits, result.More = []Hit{}, len(r.matches)-len(frontier) > q.Offset
	seen, via := map[string]bool{}, map[string]string{}
	for hop := 0; len(frontier) > 0; hop++ {
		for _, hit := range r.hits(frontier) {
			hit.Hops, hit.Via = hop, via[hit.ID]
			result.Hits = append(result.Hits, hit)
		}
		for _, m := range frontier {
			seen[m.id()] = true
		}
		if hop == options.Hops {
			break
		}
		if frontier, err = r.widen(frontier, options.Direction, &q.Filter, seen, via); err != nil {
			return result, err
		}
		frontier = frontier[:min(len(frontier), max(most-len(result.Hits), 0))]
	}
	return result, nil
}

func (o Retrieval) check() error {
	switch {
	case !slices.Contains([]Route{"", Auto, ByModel, Bundle, Vector, Both}, o.Route):
		return invalid("%q is not a route: use auto, bundle, vector, both or model", o.Route)
	case !slices.Contains([]Direction{"", Out, In, Either}, o.Direction):
		return invalid("%q is not a direction: use out, in or both", o.Direction)
	case o.Hops < 0 || o.MaxPages < 0:
		return invalid("hops and pages cannot be negative")
	case o.Vectors == nil && (o.Route == Vector || o.Route == Both):
		return invalid("there are no vectors; make them with: compendium embed")
	case o.Route == ByModel && o.Router == nil:
		return invalid("routing by model needs a profile that has one")
	}
	return nil
}

// route ranks the pages for q in the way that options choose.
func (x *Index) route(ctx context.Context, q Query, options Retrieval) (ranking, Retrieved, error) {
	if err := options.check(); err != nil {
		return ranking{}, Retrieved{}, err
	}
	r, err := x.rank(q)
	if err != nil || options.Vectors == nil {
		return r, Retrieved{Route: Bundle}, err
	}
	route, forced := options.Route, false
	switch route {
	case Bundle, Vector, Both:
		forced = true
	case ByModel:
		if route, err = askRoute(ctx, options.Router, q.Text); err != nil {
			return r, Retrieved{Route: Bundle, Fallback: err}, ctx.Err()
		}
	default:
		route = r.ruleRoute(q.Text)
	}
	if route == Bundle {
		return r, Retrieved{Route: Bundle}, nil
	}
	near, err := x.nearest(ctx, &r, q, options.Vectors)
	if err != nil && !forced && !errors.Is(err, context.Canceled) {
		return r, Retrieved{Route: Bundle, Fallback: err}, nil
	}
	if route == Both {
		near = fuse(max(fusionDepth, q.Offset+q.Limit), r.matches, near)
	}
	r.matches = near
	return r, Retrieved{Route: route}, err
}

func (r *ranking) ruleRoute(query string) Route {
	const fewKeywords = 2
	switch {
	case r.exactTitle || r.query.HasPhrase():
		return Bundle
	case len(r.matches) == 0:
		return Vector
	case r.query.Corrected != "":
		return Both // the word may be rightly spelt, and mean what other words do
	case text.CountWords(query) <= fewKeywords || !strings.Contains(strings.TrimSpace(query), " ") && strings.ContainsAny(query, "_./"):
		return Bundle
	}
	return Both
}

type routeReply struct {
	Route string `json:"route" validate:"oneof=bundle vector both"`
}

var routerAgent = contracts.NewAgent[routeReply]("router", "query_route", `Choose how to look a query up in a knowledge base.
"bundle" matches words: choose it for names, titles, identifiers and exact phrases.
"vector" matches meaning: choose it for a vague question whose words the pages may not use.
"both" merges the two: choose it when the query has some of each, or when unsure.`, 1_000)

func askRoute(ctx context.Context, model Model, query string) (Route, error) {
	input, err := json.Marshal(map[string]string{"query": query})
	if err != nil {
		return "", err
	}
	reply, err := model.Complete(ctx, routerAgent, string(input))
	if err != nil {
		return "", err
	}
	decoded, err := contracts.Decode[routeReply](reply)
	return Route(decoded.Route), err
}

// fuse merges rankings by reciprocal rank, which needs no common scale of scores.
func fuse(depth int, rankings ...[]match) []match {
	var fused []match
	places := map[string]int{}
	for _, ranking := range rankings {
		for rank, m := range ranking[:min(len(ranking), depth)] {
			at, ok := places[m.id()]
			if !ok {
				at, m.score = len(fused), 0
				fused, places[m.id()] = append(fused, m), at
			}
			fused[at].score += 1 / float64(fusionDamping+rank+1)
		}
	}
	sortMatches(fused)
	return fused
}
