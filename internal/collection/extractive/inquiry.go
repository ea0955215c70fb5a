package extractive

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
)

// candidate is a statement that could answer something.
type candidate struct {
	*statement
	// score is at most 1.
	score float64
	// held is how much of the question the statement and its headings hold. Directness
	// counts only the part that is asked, and the statement's own words double.
	held, directness float64
}

// inquiry is one thing that is asked, and the statements that could answer it, best first.
// It has none if the documents do not cover it.
type inquiry struct {
	text       string
	candidates []candidate
}

// inquire returns an inquiry for each part of a question. If under is set, only
// statements under that heading count.
func (x *Index) inquire(question, topic, under string) []inquiry {
	work, _ := x.inquiries.LoadOrStore([3]string{question, topic, under}, sync.OnceValue(func() (all []inquiry) {
		finds := x.find(question, topic)
		var parts []retrieval.Part
		for _, f := range finds {
			parts, all = append(parts, f.Part), append(all, inquiry{text: f.Text})
		}
		for i, covered := range retrieval.Covered(parts, func(i int) []retrieval.Candidate { return finds[i].candidates }) {
			if covered {
				all[i].candidates = x.answers(finds[i], under, len(finds) > 1)
			}
		}
		return all
	}))
	return work.(func() []inquiry)()
}

// answers returns the candidates for a covered part. If the question has other parts, their words may
// have led to documents that say nothing of this one, which is then looked up by itself.
func (x *Index) answers(part *found, under string, hasOthers bool) []candidate {
	const leastDirectness = 0.4
	isDirect := func(c candidate) bool { return c.directness >= leastDirectness }
	candidates := candidatesFor(part, under)
	if !hasOthers || under != "" || slices.ContainsFunc(candidates, isDirect) {
		return candidates
	}
	if alone := candidatesFor(x.find(part.Text, part.Text)[0], under); slices.ContainsFunc(alone, isDirect) {
		return alone
	}
	return nil
}

// inquiriesOf reads what a section asks from its own words, so that a plan that
// a person wrote is served as well as one of ours.
func (x *Index) inquiriesOf(topic string, section contracts.PlannedSection) (all []inquiry) {
	if heading, ok := strings.CutPrefix(section.Focus, headingMark); ok {
		var lists [][]candidate
		for _, part := range x.inquire(topic, topic, heading) {
			lists = append(lists, part.candidates)
		}
		return []inquiry{{section.Title, retrieval.Interleave(lists)}}
	}
	var asked []string
	ask := func(question string) {
		if question = text.Squeeze(question); question == "" || slices.ContainsFunc(asked, func(s string) bool { return strings.EqualFold(s, question) }) {
			return
		}
		asked = append(asked, question)
		parts := x.inquire(topic, topic, "")
		if at := slices.IndexFunc(parts, func(part inquiry) bool { return strings.EqualFold(part.text, question) }); at >= 0 {
			parts = parts[at : at+1]
		} else if !strings.EqualFold(question, text.Squeeze(topic)) {
			parts = x.inquire(question, topic, "")
		}
		all = append(all, parts...)
	}
	for _, question := range slices.Concat([]string{section.Focus}, section.GuidingQuestions) {
		ask(question)
	}
	// The title may be only a label, such as "Background", so it is the last resort.
	if !slices.ContainsFunc(all, func(i inquiry) bool { return len(i.candidates) > 0 }) {
		if !plainHeading().MatchString(section.Title) {
			ask(section.Title)
		} else if all == nil {
			ask(topic)
		}
	}
	return all
}

// candidatesFor returns the statements of a part's best passages that bear on it, best first.
func candidatesFor(part *found, under string) (candidates []candidate) {
	const leastScore = 0.2
	candidates = part.statementsIn(part.hits, under)
	candidates = append(candidates, part.overlooked(candidates, under)...)
	best, bestProse := 0.0, 0.0
	for _, c := range candidates {
		if best = max(best, c.held); !c.isFragment {
			bestProse = max(bestProse, c.held)
		}
	}
	// A fragment is hard to read alone, so it must hold more of the question than any sentence does.
	// A row reads well under its header, and need only hold as much.
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		const rounding = 1e-9
		return c.isFragment && (c.held < best-rounding || !c.isRow() && c.held < bestProse+rounding)
	})
	sortCandidates(candidates)
	for i := range slices.Backward(candidates) {
		candidates[i].score /= candidates[0].score
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool { return c.score < leastScore })
}

// statementsIn weighs the statements of the first hits, and returns those on the subject.
func (f *found) statementsIn(hits []retrieval.Hit, under string) (candidates []candidate) {
	const mostPassages = 80
	used := 0
	for _, hit := range hits {
		at := f.locate(hit)
		if used == mostPassages || under != "" && !isUnder(at, under) {
			continue
		}
		used++
		for _, s := range statementsOf(at) {
			if c, ok := f.weigh(&s, hit); ok {
				candidates = append(candidates, c)
			}
		}
	}
	return candidates
}

// overlooked returns the statements of weak passages that, with their document's title, hold much more of the
// question than any that was chosen, and puts them first. Among a few documents, one chance phrase can outrank the answer.
func (f *found) overlooked(chosen []candidate, under string) (missed []candidate) {
	const muchMore, lead = 0.25, 1.5
	held := func(c candidate) float64 {
		return f.Query.Share(c.words.Terms(c.Title + "\n" + c.trail() + "\n" + c.claim))
	}
	bestHeld, bestScore := 0.0, weakScore
	for _, c := range chosen {
		bestHeld, bestScore = max(bestHeld, held(c)), max(bestScore, c.score)
	}
	if bestHeld+muchMore > 1 {
		return nil
	}
	for _, c := range f.statementsIn(f.weak, under) {
		if share := held(c); share >= bestHeld+muchMore {
			c.score, c.held = lead*bestScore*share*standingOf(c.Document), share
			missed = append(missed, c)
		}
	}
	return missed
}

// sortCandidates puts the best first. However well a draft or an outdated document words
// its answer, it comes after one in force that holds about as much of the question.
func sortCandidates(candidates []candidate) {
	const aboutAsMuch = 0.8
	byScore := func(a, b candidate) int { return cmp.Compare(b.score, a.score) }
	slices.SortStableFunc(candidates, byScore)
	for i, c := range candidates {
		standing := standingOf(c.Document)
		if standing == 1 {
			continue
		}
		if at := slices.IndexFunc(candidates, func(o candidate) bool { return standingOf(o.Document) == 1 && o.held >= aboutAsMuch*c.held }); at >= 0 {
			candidates[i].score = min(c.score, standing*candidates[at].score)
		}
	}
	slices.SortStableFunc(candidates, byScore)
}

// weigh scores a statement by its passage, by how much of the question it holds, and by
// how well it reads. It reports false for one that is off the subject.
func (f *found) weigh(s *statement, hit retrieval.Hit) (candidate, bool) {
	const leastHeld, glanceShare, otherPartShare = 0.2, 0.3, 0.5
	own, inContext := s.words.Terms(s.claim), s.words.Terms(strings.Join(s.headings, "\n")+"\n"+s.claim)
	c := candidate{statement: s, held: f.Query.Share(inContext), directness: f.Own.Share(own) + f.Own.Share(inContext)}
	related := f.feedback.Share(own) / 2
	c.score = hit.Score * (0.4 + f.Query.Share(own) + c.held/2 + related) * math.Pow(s.quality, 0.7)
	if f.isDefinedBy(s) {
		c.score, c.directness = 2*c.score, c.directness+1
	}
	// A document's first words are on the subject that its title names, whatever words they use.
	title := s.words.Terms(s.Title)
	if s.opensSection && hit.Passage <= 1 && f.Query.Share(title) > 0 {
		return c, true
	}
	if maps.Copy(title, inContext); f.Query.IsGlancedBy(title) && f.Own.IsGlancedBy(title) {
		c.score *= glanceShare
	} else if c.directness == 0 {
		c.score *= otherPartShare
	}
	return c, hit.Match > 0 && c.held+related >= leastHeld
}

// isDefinedBy reports whether a statement says what the thing asked about is: it has that for its subject,
// or opens a section of that name. "The type set of T is" does not say what a type set is.
func (f *found) isDefinedBy(s *statement) bool {
	isAsked := func(name string) bool { return f.Own.IsNamedBy(s.words, name) }
	subject := defines().FindStringSubmatch(s.claim)
	return subject != nil && isAsked(subject[1]) || s.opensSection && isAsked(cleanHeading(s.heading()))
}
