package extractive

import (
	"cmp"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/internal/collection/source"
)

// weakScore is the score, over the best passage's, below which a passage is not worth reading.
const weakScore = 0.1

// leastDocuments are read for a question, however long they are, and others only up to mostBytes in all.
const leastDocuments, mostBytes = 5, 2_000_000

// otherEdition scales the score of a document if the question names another more fully, as it may the same
// firm's report of another year. The passages of the two are often nearly the same.
const otherEdition = 0.4

// found is the documents that bear most on a part of a question, and their passages, best first.
type found struct {
	retrieval.Part
	// query is what the passages were ranked by.
	query      *retrieval.Query
	readings   []*reading
	candidates []retrieval.Candidate
	// weak holds the passages that rank too low to be among the hits.
	hits, weak []retrieval.Hit
}

// located is a passage and its document.
type located struct {
	*reading
	*passage
}

func (f *found) locate(hit retrieval.Hit) located {
	r := f.readings[hit.Candidate]
	return located{r, &r.passages[hit.Passage]}
}

// find looks up each part of a question. The topic, if it is another text, is context.
func (x *Index) find(question, topic string) []*found {
	if question != topic {
		return x.findAfresh(question, topic)
	}
	return x.finds.Get(topic, mostBytes, func() []*found { return x.findAfresh(topic, topic) })
}

func (x *Index) findAfresh(question, topic string) (parts []*found) {
	// What each counts for beside the question, in choosing documents and in choosing passages.
	const (
		partInDocuments, topicInDocuments, feedbackInDocuments = 0.3, 2, 0.8
		feedbackInPassages                                     = 0.2
	)
	whole, context := x.collection().Parse(retrieval.Unquote(question)), x.collection().Parse(retrieval.Unquote(topic))
	// The whole question says best which documents it is about.
	ofWhole := documentsFor(whole)
	var inTopic, named []float64
	if topic != question {
		inTopic, named = whole.Within(context, topicInDocuments).Documents(), context.Named()
	}
	for _, part := range whole.Parts(question) {
		scores := slices.Clone(ofWhole)
		for i, score := range documentsFor(part.Own) {
			scores[i] += partInDocuments * score
		}
		// The topic only reorders the documents that match the question.
		for i, score := range inTopic {
			if scores[i] > 0 {
				scores[i] += score + named[i]
			}
		}
		feedback := x.collection().Feedback(x.rank(part.Query, relative(scores), leastDocuments).samples())
		for i, score := range relative(feedback.Documents()) {
			scores[i] += feedbackInDocuments * score
		}
		f := x.rank(part.Query.Within(feedback, feedbackInPassages), scores, leastDocuments)
		f.Part, parts = part, append(parts, f)
	}
	return parts
}

// documentsFor scores the documents that match a query, by their text and by their names.
func documentsFor(query *retrieval.Query) []float64 {
	scores := query.Documents()
	for i, score := range query.Named() {
		if scores[i] > 0 {
			scores[i] += score
		}
	}
	return scores
}

// inside looks a question up in one document.
func (x *Index) inside(document int, question string) []*found {
	scores := make([]float64, len(x.documents))
	scores[document] = 1
	return []*found{x.rank(x.collection().Parse(retrieval.Unquote(question)), scores, 1)}
}

// Hit is a row, under its table's header, or a sentence. In a document without pages, its Heading is what to read it by.
type Hit struct {
	Excerpt
	Score float64
	// After has the lines that follow a short one, which says little by itself.
	After []string
}

// Matching counts the documents that match a query.
func (x *Index) Matching(s string) int { return len(text.Best(x.collection().Parse(s).Documents())) }

// Hits returns the best places for a query, with one for a page or else one for each document, and the query as it was read.
// Copies of a document give no further places, but each is listed as a document.
func (x *Index) Hits(s string, limit int, byDocument bool) (hits []Hit, query *retrieval.Query) {
	query = x.collection().Parse(s)
	least := leastDocuments
	if byDocument {
		least = limit
	}
	f := x.rank(query, documentsFor(query), least)
	ranked := slices.Concat(f.hits, f.weak)
	if byDocument {
		slices.SortStableFunc(ranked, func(a, b retrieval.Hit) int { return a.Candidate - b.Candidate })
	}
	matched := map[int]bool{}
	for _, hit := range ranked {
		matched[hit.Candidate] = matched[hit.Candidate] || hit.Match > 0
	}
	var footer []Hit // it comes once, and last
	for _, hit := range ranked {
		at := f.locate(hit)
		first := at.pieces[0]
		isRepeat := func(h Hit) bool {
			if h.URL != at.URL {
				return !byDocument && x.Entry(h.URL).TextHash == x.Entry(at.URL).TextHash
			}
			return byDocument || h.Page > 0 && h.Page == first.Page
		}
		// A passage with no word of the query is shown only for a document that matches by its name alone.
		if len(hits) == limit || hit.Match == 0 && (matched[hit.Candidate] || hit.Passage > 0) || slices.ContainsFunc(hits, isRepeat) {
			continue
		}
		if query.HasPhrase() && !query.Admits(at.heading()+"\n"+at.text) && (hit.Passage > 0 || !query.Admits(at.Title)) {
			continue
		}
		whole := at
		at = f.gist(at)
		e := Excerpt{URL: at.URL, Title: at.Title, Heading: at.heading(), Text: at.text, Page: first.Page}
		if e.Page == 0 {
			e.Heading = cmp.Or(at.pieces[0].Place, at.trail())
		}
		if byDocument {
			hit.Score = f.candidates[hit.Candidate].Score
		}
		if h := (Hit{e, hit.Score, whole.after(at.pieces[0])}); byDocument || !at.isFooter(at.pieces[0]) {
			hits = append(hits, h)
		} else if footer == nil {
			footer = []Hit{h}
		}
	}
	hits = append(hits, footer...)
	// A document may match in no passage, but in a heading with nothing under it.
	for i := 0; byDocument && i < min(len(f.readings), limit); i++ {
		if r := f.readings[i]; i == len(hits) || hits[i].URL != r.URL {
			hits = slices.Insert(hits, i, Hit{Excerpt: Excerpt{URL: r.URL, Title: r.Title, Text: r.Title}, Score: f.candidates[i].Score})
		}
	}
	return hits[:min(len(hits), limit)], f.query
}

// relative divides scores by the best, in place.
func relative(scores []float64) []float64 {
	if len(scores) > 0 {
		if best := slices.Max(scores); best > 0 {
			for i := range scores {
				scores[i] /= best
			}
		}
	}
	return scores
}

// rank reads the best documents by their scores, and ranks their passages, leaving out the weak.
func (x *Index) rank(query *retrieval.Query, scores []float64, least int) *found {
	// Short documents cost little to read, and more of them are needed to fill a budget.
	const usualDocuments, mostDocuments, usualBytes = 20, 200, 500_000
	best, size := text.Best(scores), 0
	for i, hit := range best {
		if size += x.documents[hit.ID].Bytes; i >= least && (i >= mostDocuments || i >= usualDocuments && size > usualBytes || size > mostBytes) {
			best = best[:i]
			break
		}
	}
	if len(best) > 0 {
		query = query.Inside(best[0].ID)
	}
	f := &found{Part: retrieval.Part{Query: query}, query: query, readings: make([]*reading, len(best)), candidates: make([]retrieval.Candidate, len(best))}
	cores.Each(len(best), func(i int) {
		r := x.reading(best[i].ID)
		f.readings[i], f.candidates[i] = r, retrieval.Candidate{Text: r.words(), Score: best[i].Score, Standing: standingOf(r.Document)}
		if query.Prefers(best[0].ID, best[i].ID) {
			f.candidates[i].Standing *= otherEdition
		}
	})
	f.hits = query.Passages(f.candidates)
	if at := slices.IndexFunc(f.hits, func(hit retrieval.Hit) bool { return hit.Score < weakScore }); at >= 0 {
		f.hits, f.weak = f.hits[:at:at], f.hits[at:]
	}
	return f
}

// standingOf lets a document that is in force come before one that is not.
func standingOf(document *source.Document) float64 {
	switch contracts.StandingOf(document.Status) {
	case contracts.Outdated:
		return 0.45
	case contracts.Tentative:
		return 0.8
	default:
		return 1
	}
}

// samples returns the best passages, from several documents if there are several.
func (f *found) samples() (samples []retrieval.Sample) {
	const most, mostOfOne = 10, 4
	counts := make([]int, len(f.candidates))
	for _, hit := range f.hits {
		if counts[hit.Candidate]++; counts[hit.Candidate] <= mostOfOne && len(samples) < most {
			at := f.locate(hit)
			samples = append(samples, retrieval.Sample{Of: at.words(), Text: at.Title + "\n" + at.text, Score: hit.Score})
		}
	}
	return samples
}

// gist returns the row or sentence of a passage that matches best, as a passage of its own.
func (f *found) gist(at located) located {
	var units []piece
	var texts []string
	for _, p := range at.pieces {
		spans := []text.Span{{End: len(p.Text)}}
		if p.Kind == text.Paragraph || p.Kind == text.Item {
			spans = text.Sentences(p.Text)
		} else if p.Header || p.Kind == text.Caption {
			continue
		}
		for _, span := range spans {
			unit := p
			unit.Text, unit.Start, unit.continues = span.In(p.Text), p.Start+span.Start, p.continues || span.Start > 0
			units, texts = append(units, unit), append(texts, unit.Text)
		}
	}
	if len(units) > 0 {
		at.passage = &passage{headings: at.headings, pieces: []piece{units[f.query.Best(at.words(), at.heading(), texts)]}}
		at.cutFrom(at.Text)
	}
	return at
}

// varied returns the passages in an order in which no document or section crowds the
// others out: each counts for less the more of its own came before it.
func (f *found) varied() []located {
	const documentDecay, sectionDecay = 0.06, 0.25
	type section struct {
		*reading
		heading string
	}
	inDocument, inSection, scores := map[*reading]float64{}, map[section]float64{}, make([]float64, len(f.hits))
	for i, hit := range f.hits {
		at := f.locate(hit)
		own := section{at.reading, at.heading()}
		scores[i] = hit.Score / (1 + documentDecay*inDocument[at.reading]) / (1 + sectionDecay*inSection[own])
		inDocument[at.reading]++
		inSection[own]++
	}
	var passages []located
	for _, hit := range text.Best(scores) {
		passages = append(passages, f.locate(f.hits[hit.ID]))
	}
	return passages
}

// relevant returns the passages that bear on a topic: the best for each of its parts, then the next best.
func (x *Index) relevant(topic string) []located {
	var lists [][]located
	for _, part := range x.find(topic, topic) {
		lists = append(lists, part.varied())
	}
	return retrieval.Interleave(lists)
}
