package extractive

import (
	"slices"
	"strings"

	"compendium/internal/text"
)

// Search returns what a researcher is shown for queries, best first, within
// maxTokens. Excerpts for which sent is true are left out; sent may be nil.
func (x *Index) Search(topic string, queries []string, maxTokens int, sent func(Excerpt) bool) []Excerpt {
	if len(queries) == 0 {
		queries = []string{topic}
	}
	var lists [][]Excerpt
	for _, query := range queries {
		lists = append(lists, x.Retrieve(query, 4*maxTokens))
	}
	var all []Excerpt
	for rank := 0; slices.ContainsFunc(lists, func(list []Excerpt) bool { return rank < len(list) }); rank++ {
		for _, list := range lists {
			if rank < len(list) && !slices.Contains(all, list[rank]) {
				all = append(all, list[rank])
			}
		}
	}
	return fit(all, maxTokens, sent)
}

// Read returns in order the part of a document under a heading, with its
// subsections, or the document's opening if heading is empty.
func (x *Index) Read(url, heading string, maxTokens int, sent func(Excerpt) bool) []Excerpt {
	var all []Excerpt
	for i := range x.parts {
		p := &x.parts[i]
		if x.documents[p.document].URL == url && (heading == "" || slices.ContainsFunc(p.trail, func(h string) bool { return strings.EqualFold(h, heading) })) {
			all = append(all, x.excerpts(p)...)
		}
	}
	return fit(all, maxTokens, sent)
}

func fit(excerpts []Excerpt, maxTokens int, sent func(Excerpt) bool) (kept []Excerpt) {
	for _, e := range excerpts {
		if sent != nil && sent(e) {
			continue
		}
		if maxTokens -= 20 + text.EstimateTokens(e.URL+e.Title+e.Heading+e.Text); maxTokens < 0 {
			break
		}
		kept = append(kept, e)
	}
	return kept
}

// Listed is a document as a planner sees it.
type Listed struct {
	URL, Title, PublishedAt, Status string
	Headings                        []string
}

// Listing returns the documents that bear most on topic, best first, within maxTokens.
func (x *Index) Listing(topic string, maxTokens int) (listed []Listed) {
	for _, line := range x.Outline(topic, maxTokens*3/4) {
		names := strings.Split(line, " | ")
		for _, d := range x.documents {
			if d.Title == names[0] {
				listed = append(listed, Listed{d.URL, d.Title, d.PublishedAt, d.Status, names[1:]})
				break
			}
		}
	}
	return listed
}

// Answer returns the indexes of the findings that best answer topic, best first.
func (x *Index) Answer(topic string, findings []string) (best []int) {
	var ranker text.Ranker
	for _, finding := range findings {
		ranker.Add(finding)
	}
	for _, hit := range ranker.Rank(subjectTerms(topic)) {
		best = append(best, hit.ID)
	}
	return best[:min(len(best), 3)]
}
