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

// Flow returns nil if no finding cites a source.
func (r *Report) Flow() *Flow {
	flow, centre := &Flow{Sections: r.Sections}, map[*Source]float64{}
	for _, s := range r.Sources {
		for _, f := range s.CitedIn {
			centre[s] += float64(f.Section.Number) / float64(len(s.CitedIn))
		}
		if len(s.CitedIn) > 0 {
			flow.Sources = append(flow.Sources, s)
		}
	}
	if len(flow.Sources) == 0 {
		return nil
	}
	slices.SortStableFunc(flow.Sources, func(a, b *Source) int { return cmp.Compare(int(centre[a]*100+0.5), int(centre[b]*100+0.5)) })
	for to, s := range flow.Sources {
		for i, f := range s.CitedIn {
			if i == 0 || f.Section != s.CitedIn[i-1].Section {
				flow.Edges = append(flow.Edges, Edge{From: f.Section.Number - 1, To: to})
			}
			flow.Edges[len(flow.Edges)-1].Findings++
		}
	}
	return flow
}
