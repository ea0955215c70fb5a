package display

import (
	"cmp"
	"slices"
)

// Flow is the picture of which sections rest on which sources.
type Flow struct {
	Sections []*Section
	// Sources are the cited ones, each near the sections that use it, so that few lines cross.
	Sources []*Source
	Edges   []Edge
}

// Edge joins a section to a source, by their positions in a [Flow].
type Edge struct{ From, To, Findings int }

// Flow returns nil for a review, and if no section rests on a source. None rests on an unconfirmed finding.
func (r *Report) Flow() *Flow {
	flow, centre, uses := &Flow{Sections: r.Sections}, map[*Source]int{}, map[*Source][]int{}
	for _, s := range r.Sources {
		for _, f := range s.CitedIn {
			if !f.IsUnconfirmed {
				uses[s] = append(uses[s], f.Section.Number-1)
				centre[s] += 100 * f.Section.Number
			}
		}
		if len(uses[s]) > 0 {
			flow.Sources = append(flow.Sources, s)
			centre[s] /= len(uses[s])
		}
	}
	if len(flow.Sources) == 0 || r.Review != nil {
		return nil
	}
	slices.SortStableFunc(flow.Sources, func(a, b *Source) int { return cmp.Compare(centre[a], centre[b]) })
	for to, s := range flow.Sources {
		for i, from := range uses[s] {
			if i == 0 || from != uses[s][i-1] {
				flow.Edges = append(flow.Edges, Edge{From: from, To: to})
			}
			flow.Edges[len(flow.Edges)-1].Findings++
		}
	}
	return flow
}
