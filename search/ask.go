package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/okf"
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
var DefaultBudget = Budget{Hops: 2, Pages: 12, Tokens: 16_000}

// AskOptions adjusts [Index.Ask].
type AskOptions struct {
	// Model writes the answer. Without one, there are only the passages that match best.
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
	// Answered is false when the pages that were read do not seem to say. With ByWords,
	// it says only whether they have enough of the question's words.
	Answered bool `json:"answered"`
	// ByWords reports that the citations are the passages that match best, and that no model has judged them.
	ByWords bool `json:"by_words,omitempty"`
	// Text is the model's answer, and empty if there is none.
	Text string `json:"answer,omitempty"`
	// Citations are the passages that the model relied on, or else the best ones.
	// Their text is always cut from the page.
	Citations []Citation `json:"citations"`
	// NotFound holds the parts of a question of whose words the pages have too few,
	// when they have enough of others and there is no model.
	NotFound []string `json:"not_found,omitempty"`
	// SearchedFor is the question with its typos mended, if it had any.
	SearchedFor string `json:"searched_for,omitempty"`
	// SearchedAgain holds the model's other words for the question, if it found the first pages lacking.
	SearchedAgain []string `json:"searched_again,omitempty"`
	// Read lists the pages that were read, in order.
	Read []string `json:"read"`
	Used Budget   `json:"used"`
	// Notes tell of anything that did not go as asked.
	Notes []string `json:"notes,omitempty"`
}

// Citation is a passage and its page. Its Trust is the passage's, which may be less than the page's.
type Citation struct {
	Card
	Passage
	// Lacks are the words of the question that a passage found by words does not have, nor its heading or title.
	Lacks []string `json:"lacks,omitempty"`
}

// Caution is the page's, and says too if the passage is superseded.
func (c Citation) Caution() string {
	if !c.Superseded || c.Status == okf.Deprecated {
		return c.Card.Caution()
	}
	return strings.TrimSuffix("superseded, "+c.Card.Caution(), ", ")
}

func citationsIn(page Page) (citations []Citation) {
	for _, p := range passages(page.Document) {
		citation := Citation{Card: page.Card, Passage: p}
		citation.Trust = trustIn(page.Card, p)
		citations = append(citations, citation)
	}
	return citations
}

// Passages returns every passage of the pages that a filter admits, in order.
func (x *Index) Passages(filter Filter) (all []Citation, _ error) {
	for _, s := range x.shelves {
		_, outline, err := s.views()
		if err != nil {
			return nil, err
		}
		entries := outline().entries
		found := make([][]Citation, len(entries))
		cores.Each(len(entries), func(i int) {
			if !filter.admits(entries[i]) {
				return
			}
			if page, err := s.read(entries[i].Path); err == nil { // one that has just gone has no passages
				found[i] = citationsIn(page)
			}
		})
		all = append(all, slices.Concat(found...)...)
	}
	return all, nil
}

// bestPassages is how many passages are shown with no model, unless the question has more parts.
const bestPassages = 3

// Ask searches for the question, reads what it finds, follows links, and answers. If the
// model finds the pages lacking, Ask searches once more in the words that it suggests.
func (x *Index) Ask(ctx context.Context, question string, options AskOptions) (Answer, error) {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	switch b := options.Budget; {
	case b.Hops < 0 || b.Pages < 1 || b.Tokens < 1:
		return Answer{}, invalid("a budget needs at least one page and one token, and no negative hops")
	case !slices.Contains([]Strategy{"", Breadth, Guided}, options.Strategy):
		return Answer{}, invalid("%q is not a strategy: use breadth or guided", options.Strategy)
	}
	r, routed, err := x.route(ctx, Query{Text: retrieval.Unquote(question), Filter: options.Filter}, Retrieval{Vectors: options.Vectors})
	if err != nil {
		return Answer{}, err
	}
	// Without this, a mistyped filter would give "the bundle does not say".
	if err := options.Filter.checkAdmitsAny(r.views); err != nil {
		return Answer{}, err
	}
	n := &navigator{index: x, AskOptions: options, ranking: r, question: question, parts: r.query.Parts(question), seen: map[string]bool{}}
	n.Citations, n.Read, n.SearchedFor, n.mostPages = []Citation{}, []string{}, text.OneLine(r.query.Corrected), options.Budget.Pages
	if routed.Fallback != nil {
		n.note("searched by words alone: %v", routed.Fallback)
	}
	if options.Model != nil {
		n.mostPages -= options.Budget.Pages / 3 // kept for a second search
	}
	if options.Model != nil && options.Strategy == Guided {
		err = n.followModel(ctx)
	} else {
		err = n.followLinks()
	}
	if err != nil {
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

// answerByPassages keeps passages that share no word with the question only if
// they were found by meaning.
func (n *navigator) answerByPassages(byMeaning bool) {
	var covered []retrieval.Part
	for i, ok := range retrieval.Covered(n.parts, func(int) []retrieval.Candidate { return n.candidates }) {
		if ok {
			covered = append(covered, n.parts[i])
		} else {
			n.NotFound = append(n.NotFound, n.parts[i].Text)
		}
	}
	if n.Answered = covered != nil; !n.Answered {
		covered, n.NotFound = n.parts, nil // the nearest passages are still shown
	}
	room := n.Budget.Tokens - n.Used.Tokens
	for _, e := range n.evidence(covered) {
		if len(n.Citations) == max(bestPassages, len(covered)) {
			break
		}
		if !e.matches && !byMeaning {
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
			e.Lacks = retrieval.Lacks(cmp.Or(n.SearchedFor, n.question), e.Title, e.Heading, e.Text)
			n.Citations = append(n.Citations, e.Citation)
		}
	}
	n.Answered, n.ByWords = n.Answered && len(n.Citations) > 0, true
}
