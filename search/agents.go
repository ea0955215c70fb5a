package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
)

type choiceReply struct {
	PageIDs []string `json:"page_ids"`
}

type answerReply struct {
	PassageIDs []string `json:"passage_ids"`
	Answer     string   `json:"answer"`
	Searches   []string `json:"searches"`
}

var (
	navigatorAgent = contracts.NewAgent[choiceReply]("navigator", "page_choice", `Choose the pages of a knowledge base to read next, to answer a question.
"passages" is the best of what has been read. In "page_ids" give the ids of the few "pages" most likely to hold what is still missing, best first.
Give none if the passages already answer the question, or if no page could help.`, 2_000)

	answererAgent = contracts.NewAgent[answerReply]("navigator", "bundle_answer", `Answer the question from the passages alone, briefly.
In "passage_ids" give the id of every passage that the answer rests on. Use nothing that you know from elsewhere, and do not calculate: each sentence is checked against those passages.
If the passages do not answer the question, give no ids and an empty answer, and in "searches" up to three short keyword searches in other words than the question's, as the pages might put it. Otherwise leave "searches" empty.
Prefer passages without a "caution". If the answer rests on one that has it, or if passages disagree, say so.`, 4_000)
)

// Agents returns the agents of this package.
func Agents() []contracts.Agent {
	return []contracts.Agent{routerAgent, navigatorAgent, answererAgent, checkerAgent}
}

type agentInput struct {
	Question string         `json:"question"`
	Pages    []offeredPage  `json:"pages,omitempty"`
	Passages []shownPassage `json:"passages,omitempty"`
}

type offeredPage struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
}

type shownPassage struct {
	ID      string `json:"id"`
	Page    string `json:"page"`
	Heading string `json:"heading,omitempty"`
	Caution string `json:"caution,omitempty"`
	Text    string `json:"text"`
}

// encode returns the input as JSON, and what a call with it would spend.
func encode[Input any](agent contracts.Agent, in Input) (string, int) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(in) // strings always encode
	return out.String(), text.EstimateTokens(agent.Instructions + string(agent.Schema()) + out.String())
}

// fitting returns the most items, up to n, with which the input fits room.
func fitting(agent contracts.Agent, room, n int, with func(items int) agentInput) int {
	return sort.Search(n, func(i int) bool {
		_, tokens := encode(agent, with(i+1))
		return tokens > room
	})
}

// ErrModel marks a call to the model that failed.
var ErrModel = errors.New("the model gave no reply")

var errOverBudget = errors.New("the call does not fit the token budget")

func (n *navigator) room(wanted int) int {
	room := min(wanted, n.Budget.Tokens-n.Used.Tokens)
	if n.CallTokens > 0 {
		return min(room, n.CallTokens)
	}
	return room
}

func send[Input any](ctx context.Context, n *navigator, agent contracts.Agent, in Input) (string, error) {
	input, tokens := encode(agent, in)
	if tokens > n.room(tokens) {
		return "", errOverBudget
	}
	n.Used.Tokens += tokens
	reply, err := n.Model.Complete(ctx, agent, input)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrModel, err)
	}
	return reply, nil
}

// show returns the first passages of evidence as a model sees them. Passage i has the id P(i+1).
func show(evidence []evidence, most int) []shownPassage {
	shown := make([]shownPassage, min(most, len(evidence)))
	for i, e := range evidence[:len(shown)] {
		shown[i] = shownPassage{"P" + strconv.Itoa(i+1), e.Title, e.Heading, e.Caution(), e.Text}
	}
	return shown
}

// choose returns the offered pages that the model wants, and false if it could
// not be asked or made no sense.
func (n *navigator) choose(ctx context.Context, offer []match, room int) ([]match, bool, error) {
	const descriptionBytes = 160
	var pages []offeredPage
	for _, m := range offer {
		if page, err := m.shelf.read(m.Path); err == nil {
			pages = append(pages, offeredPage{page.ID, page.Title, clip(page.Description, descriptionBytes)})
		}
	}
	room, best := n.room(room), n.evidence(n.parts)
	passages := show(best, fitting(navigatorAgent, room/2, bestPassages, func(k int) agentInput { return agentInput{n.question, nil, show(best, k)} }))
	pages = pages[:fitting(navigatorAgent, room, len(pages), func(k int) agentInput { return agentInput{n.question, pages[:k], passages} })]
	if len(pages) == 0 {
		n.note("too few tokens for the model to choose pages")
		return nil, false, nil
	}
	reply, err := send(ctx, n, navigatorAgent, agentInput{n.question, pages, passages})
	if err != nil {
		return nil, false, err
	}
	choice, invalid := contracts.Decode[choiceReply](reply)
	var chosen []match
	for _, id := range choice.PageIDs {
		if slices.ContainsFunc(pages, func(p offeredPage) bool { return p.ID == id }) {
			chosen = append(chosen, offer[slices.IndexFunc(offer, func(m match) bool { return m.id() == id })])
		}
	}
	if invalid != nil || len(chosen) == 0 && len(choice.PageIDs) > 0 {
		n.note("the model chose no page that it was offered")
		return nil, false, nil
	}
	return chosen, true, nil
}

// answerByModel reports false if the best passages must do instead.
func (n *navigator) answerByModel(ctx context.Context) (bool, error) {
	// With a large budget, two fifths are kept for an answer after a second search. A small one all goes on the first call.
	const enoughForTwo = 6_000
	kept := min(checkTokens, (n.Budget.Tokens-n.Used.Tokens)/2)
	tokens := n.Budget.Tokens - n.Used.Tokens - kept
	if tokens >= enoughForTwo {
		tokens = tokens * 3 / 5
	}
	found := n.evidence(n.parts)
	first := n.fit(found, tokens)
	if len(first) == 0 && len(found) > 0 {
		n.note("too few tokens to ask the model")
		return false, nil
	}
	searches, done, err := n.answerFrom(ctx, first)
	if err != nil || !done || n.Answered {
		return done, err
	}
	if err := n.searchAgain(ctx, searches); err != nil {
		return false, err
	}
	second := n.fit(n.evidence(n.parts), n.Budget.Tokens-n.Used.Tokens-kept)
	isNew := func(e evidence) bool {
		return !slices.ContainsFunc(first, func(old evidence) bool { return old.ID == e.ID && old.Passage == e.Passage })
	}
	if n.SearchedAgain == nil || !slices.ContainsFunc(second, isNew) {
		return true, nil // the new searches found nothing new, so the bundle does not say
	}
	_, done, err = n.answerFrom(ctx, second)
	return done, err
}

// fit returns the best passages with which a call for the answer takes at most tokens.
func (n *navigator) fit(best []evidence, tokens int) []evidence {
	const mostShown = 40
	with := func(k int) agentInput { return agentInput{Question: n.question, Passages: show(best, k)} }
	// One passage's worth is kept back, to have something to show for a bad reply.
	return best[:fitting(answererAgent, n.room(tokens-passageTokens), min(len(best), mostShown), with)]
}

// answerFrom asks the model. It is done if the model answered, or said that the passages
// do not, in which case it may suggest searches.
func (n *navigator) answerFrom(ctx context.Context, best []evidence) (searches []string, done bool, err error) {
	in := agentInput{Question: n.question, Passages: show(best, len(best))}
	reply, err := send(ctx, n, answererAgent, in)
	if errors.Is(err, errOverBudget) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	answer, invalid := contracts.Decode[answerReply](reply)
	var cited, uncited []Citation
	for i, passage := range in.Passages {
		if slices.Contains(answer.PassageIDs, passage.ID) {
			cited = append(cited, best[i].Citation)
		} else {
			uncited = append(uncited, best[i].Citation)
		}
	}
	var problem string
	switch {
	case invalid != nil:
		problem = invalid.Error()
	case len(answer.PassageIDs) == 0:
		return answer.Searches, true, nil
	case cited == nil:
		problem = "it rests on no passage that was read"
	default:
		if problem, err = n.check(ctx, answer.Answer, cited, uncited); err != nil {
			return nil, false, err
		}
	}
	if problem != "" {
		n.note("the model's answer was dropped: %s", problem)
		return nil, false, nil
	}
	n.Answered, n.Text, n.Citations = true, answer.Answer, cited
	return nil, true, nil
}
