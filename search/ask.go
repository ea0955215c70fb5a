package search

import (
	"cmp"
	"context"
	"slices"

	"compendium/internal/text"
)

// Strategy says who chooses the pages that [Index.Ask] reads.
type Strategy string

// The strategies.
const (
	// Breadth reads the best hits, then the most relevant pages that they link to.
	Breadth Strategy = "breadth"
	// Guided lets the model choose at each hop.
	Guided Strategy = "guided"
)

// Budget holds the hard limits of one question, or what it used of them.
type Budget struct {
	// Hops is how many links may be followed from a hit.
	Hops  int `json:"hops"`
	Pages int `json:"pages"`
	// Tokens is, by a high estimate, everything sent to the model over all calls,
	// or without a model the passages returned.
	Tokens int `json:"tokens"`
}

// DefaultBudget suits most questions.
var DefaultBudget = Budget{Hops: 2, Pages: 8, Tokens: 16_000}

// AskOptions adjusts [Index.Ask].
type AskOptions struct {
	// Model writes the answer. Without one, the answer is the best passages.
	Model Model
	// CallTokens, if set, is the most that the model can read in one call.
	CallTokens int
	// Strategy is Breadth if empty, or if there is no model.
	Strategy Strategy
	// Budget is [DefaultBudget] if it is all zero.
	Budget  Budget
	Filter  Filter
	Vectors *Vectors
}

// Answer is what a bundle says to a question.
type Answer struct {
	// Answered is false when the pages that were read do not seem to say.
	Answered bool `json:"answered"`
	// Text is the model's answer, and empty if there is none.
	Text string `json:"answer,omitempty"`
	// Citations are the passages that the model relied on, or else the best ones.
	// Their text is always cut from the page.
	Citations []Citation `json:"citations"`
	// Read lists the pages that were read, in order.
	Read []string `json:"read"`
	Used Budget   `json:"used"`
	// Notes tell of anything that did not go as asked.
	Notes []string `json:"notes,omitempty"`
}

// Citation is a passage and its page.
type Citation struct {
	Card
	Passage
}

const (
	bestPassages = 3
	headingShare = 0.4
	// enoughCoverage is the share of a question's terms, by rarity, that one
	// passage must hold to pass for an answer when no model can judge.
	enoughCoverage = 0.3
)

// Ask searches for the question, reads what it finds, follows links, and answers.
func (x *Index) Ask(ctx context.Context, question string, options AskOptions) (Answer, error) {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	switch b := options.Budget; {
	case b.Hops < 0 || b.Pages < 1 || b.Tokens < 1:
		return Answer{}, invalid("a budget needs at least one page and one token, and no negative hops")
	case !slices.Contains([]Strategy{"", Breadth, Guided}, options.Strategy):
		return Answer{}, invalid("%q is not a strategy: use breadth or guided", options.Strategy)
	}
	// People quote things in questions without meaning that every page must have them.
	r, routed, err := x.route(ctx, Query{Text: titleKey(question), Filter: options.Filter}, Retrieval{Vectors: options.Vectors})
	if err != nil {
		return Answer{}, err
	}
	n := &navigator{index: x, AskOptions: options, ranking: r, question: question, seen: map[string]bool{}}
	n.Citations, n.Read = []Citation{}, []string{}
	if routed.Fallback != nil {
		n.note("searched by words alone: %v", routed.Fallback)
	}
	if options.Model != nil && options.Strategy == Guided {
		err = n.followModel(ctx)
	} else {
		err = n.followLinks()
	}
	if err != nil || len(n.Read) == 0 {
		return n.Answer, err
	}
	if options.Model != nil {
		if done, err := n.answerByModel(ctx); done || err != nil {
			return n.Answer, err
		}
	}
	n.answerByPassages(routed.Route != Bundle)
	return n.Answer, nil
}

// evidence is a passage of a page that was read.
type evidence struct {
	Citation
	// coverage is the share of the question that the passage holds, and score adds its page's rank.
	coverage, score float64
}

// weigh scores each passage of a page against the question.
func (n *navigator) weigh(page Page, pageScore float64) {
	total := 0.0
	for _, term := range n.terms {
		total += n.rarity[term]
	}
	for i, passage := range passages(page.Document) {
		held := map[string]float64{}
		for _, term := range text.Terms(page.Title + "\n" + passage.Heading) {
			held[term] = 0.75
		}
		for _, term := range text.Terms(passage.Text) {
			held[term] = min(max(held[term]+0.1, 1), 1.3) // repeats count a little
		}
		e := evidence{Citation: Citation{page.Card, passage}}
		for _, term := range n.terms {
			e.coverage += n.rarity[term] * min(held[term], 1) / total
			e.score += n.rarity[term] * held[term] / total
		}
		// A long passage holds many words in passing, but a heading says what it is about.
		for _, term := range distinct(text.Terms(passage.Heading)) {
			e.score += headingShare * n.rarity[term] / total
		}
		if isMenu(passage.Text) {
			e.score /= 2
		}
		// Among equals, a page's opening says most.
		e.score += pageScore/2 + 0.05/float64(i+1)
		n.evidence = append(n.evidence, e)
	}
	slices.SortStableFunc(n.evidence, func(a, b evidence) int { return cmp.Compare(b.score, a.score) })
}

// answerByPassages keeps passages that share no word with the question only if
// they were found by meaning.
func (n *navigator) answerByPassages(byMeaning bool) {
	room := n.Budget.Tokens - n.Used.Tokens
	for _, e := range n.evidence {
		if len(n.Citations) == bestPassages || e.coverage == 0 && !byMeaning {
			continue
		}
		if text.EstimateTokens(e.Text) > room {
			if len(n.Citations) > 0 {
				break
			}
			e.Text = cut(e.Text, room) // no byte is more than a token
		}
		if tokens := text.EstimateTokens(e.Text); tokens > 0 {
			room, n.Used.Tokens = room-tokens, n.Used.Tokens+tokens
			n.Citations, n.Answered = append(n.Citations, e.Citation), n.Answered || e.coverage >= enoughCoverage
		}
	}
}
