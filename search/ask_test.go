package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

type modelFunc func(agent contracts.Agent, input string) string

// Complete leaves the checking to a careful judge.
func (f modelFunc) Complete(_ context.Context, agent contracts.Agent, input string) (string, error) {
	if agent.Name == contracts.Checker.Name {
		return fakeprovider.Check(input), nil
	}
	return f(agent, input), nil
}

// wholeModel is the checker too.
type wholeModel modelFunc

func (f wholeModel) Complete(_ context.Context, agent contracts.Agent, input string) (string, error) {
	return f(agent, input), nil
}

func asJSON[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// chain is pages p0 → p1 → … of which only p0 has the word "entrance", beside
// an index far larger than any budget here.
func chain(t *testing.T) *Index {
	const pages = 60
	files := map[string]string{"index.md": "# All\n" + strings.Repeat("* [A page](p0.md) - Filler.\n", 5000)}
	for i := range pages {
		files[fmt.Sprintf("p%d.md", i)] = fmt.Sprintf("---\ntype: Room\ntitle: Room %d\n---\n[Next](p%d.md)\n\n%s",
			i, (i+1)%pages, strings.Repeat("Dust lies \"everywhere\" 在这里. ", 5*i))
	}
	files["p0.md"] += "The entrance is here."
	files["p2.md"] += "\n\n# Key\n\nThe key is under the mat."
	x, _ := openBundle(t, files)
	return x
}

func TestAskFollowsLinksToTheAnswer(t *testing.T) {
	x := chain(t)
	model := modelFunc(func(agent contracts.Agent, input string) string {
		var in agentInput
		must(t, json.Unmarshal([]byte(input), &in))
		if agent.SchemaName == navigatorAgent.SchemaName {
			return asJSON(choiceReply{[]string{in.Pages[0].ID}})
		}
		at := slices.IndexFunc(in.Passages, func(p shownPassage) bool { return strings.Contains(p.Text, "mat") })
		if at < 0 {
			return asJSON(answerReply{})
		}
		return asJSON(answerReply{[]string{in.Passages[at].ID, "P999"}, "Under the mat.", nil})
	})
	for _, strategy := range []Strategy{Breadth, Guided} {
		answer, err := x.Ask(t.Context(), "entrance?", AskOptions{Model: model, Strategy: strategy})
		must(t, err)
		equal(t, answer.Read, []string{"p0", "p1", "p2"})
		equal(t, answer.Text, "Under the mat.")
		equal(t, len(answer.Citations), 1)
		equal(t, answer.Citations[0].Passage, Passage{Heading: "Key", Line: 11, Text: "The key is under the mat."})

		answer, err = x.Ask(t.Context(), "entrance?", AskOptions{Model: model, Strategy: strategy, Budget: Budget{1, 8, 16_000}})
		must(t, err)
		equal(t, answer.Answered, false)
		equal(t, answer.Citations, []Citation{})
	}
}

func TestAskDropsAnswersThatRestOnNothing(t *testing.T) {
	x := chain(t)
	for _, reply := range []string{"no JSON", asJSON(answerReply{[]string{"P77"}, "Yes.", nil}), asJSON(answerReply{[]string{"P1"}, "See https://made.up/x.", nil})} {
		answer, err := x.Ask(t.Context(), "entrance", AskOptions{Model: modelFunc(func(contracts.Agent, string) string { return reply })})
		must(t, err)
		equal(t, answer.Text, "")
		equal(t, len(answer.Notes), 1)
		equal(t, answer.Citations[0].ID, "p0")
	}
}

func TestAnAnswerIsGivenOnlyIfItPassesTheChecker(t *testing.T) {
	x, _ := openBundle(t, map[string]string{"refunds.md": "# Refunds\n\nA refund takes 14 days. The form is at https://shop.example/form. Postage is paid by the buyer."})
	for _, c := range []struct {
		answer, judge, note string
	}{
		{answer: "It takes two weeks. Use https://shop.example/form."},
		{answer: "It takes 90 days.", note: "lack a figure in the text: 90"},
		{answer: "It takes 14 days. Postage is not paid by the buyer.", note: "the checker found it contradicted"},
		{answer: "It takes 14 days.", judge: "careless", note: "planted false sentence"},
		{answer: "It takes 14 days.", judge: "mute", note: "needs exactly one"},
	} {
		answer, err := x.Ask(t.Context(), "How long does a refund take?", AskOptions{Model: wholeModel(func(agent contracts.Agent, input string) string {
			switch {
			case agent.Name != contracts.Checker.Name:
				return asJSON(answerReply{[]string{"P1"}, c.answer, nil})
			case c.judge == "careless":
				return strings.NewReplacer(`"unsupported"`, `"supported"`, `"contradicted"`, `"supported"`).Replace(fakeprovider.Check(input))
			case c.judge == "mute":
				return `{"checks":[]}`
			}
			return fakeprovider.Check(input)
		})})
		must(t, err)
		if isGiven := answer.Text == c.answer; isGiven != (c.note == "") || !strings.Contains(strings.Join(answer.Notes, ""), c.note) || len(answer.Citations) == 0 {
			t.Errorf("%+v gave %q, with %q", c, answer.Text, answer.Notes)
		}
	}
}

func TestNoReplyBreaksABudget(t *testing.T) {
	x := chain(t)
	id := rapid.OneOf(rapid.StringMatching(`[pP][0-9]{1,2}`), rapid.SampledFrom([]string{"index", "../p1", "/etc/passwd", ""}))
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		options := AskOptions{
			Strategy:   rapid.SampledFrom([]Strategy{Breadth, Guided}).Draw(t, "strategy"),
			Budget:     Budget{rapid.IntRange(0, 4).Draw(t, "hops"), rapid.IntRange(1, 12).Draw(t, "pages"), 20_001 - rapid.IntRange(1, 20_000).Draw(t, "tokens")},
			CallTokens: rapid.SampledFrom([]int{0, 0, 300, 1500}).Draw(t, "context"),
		}
		sent, calls := 0, 0
		options.Model = wholeModel(func(agent contracts.Agent, input string) string {
			tokens := text.EstimateTokens(agent.Instructions + string(agent.Schema()) + input)
			if sent, calls = sent+tokens, calls+1; options.CallTokens > 0 && tokens > options.CallTokens {
				t.Fatalf("a call of %d tokens", tokens)
			}
			if rapid.IntRange(0, 9).Draw(t, "garbage") == 9 {
				return rapid.String().Draw(t, "reply")
			}
			var in agentInput
			_ = json.Unmarshal([]byte(input), &in)
			ids := rapid.SliceOf(id).Draw(t, "ids")
			for _, page := range in.Pages[:rapid.IntRange(0, len(in.Pages)).Draw(t, "greed")] {
				ids = append(ids, page.ID, page.ID)
			}
			return asJSON(struct {
				choiceReply
				answerReply
			}{choiceReply{ids}, answerReply{ids, "Yes.", rapid.SliceOf(rapid.SampledFrom([]string{"", "key", "room", `"`})).Draw(t, "searches")}})
		})
		question := rapid.SampledFrom([]string{"entrance", "dust", "unheard of"}).Draw(t, "question")
		answer, err := x.Ask(t.Context(), question, options)
		if err != nil {
			t.Fatal(err)
		}
		b, used := options.Budget, answer.Used
		if sent > used.Tokens || used.Tokens > b.Tokens || len(answer.Read) > b.Pages || used.Hops > b.Hops || calls > b.Hops+3+contracts.Checker.Attempts() {
			t.Fatalf("sent %d tokens in %d calls, read %d, used %+v of %+v", sent, calls, len(answer.Read), used, b)
		}
		if question == "entrance" && options.Strategy == Breadth && answer.SearchedAgain == nil && len(answer.Read) > b.Hops+1 {
			t.Fatalf("read %v within %d hops", answer.Read, b.Hops)
		}
		for _, c := range answer.Citations {
			if !slices.Contains(answer.Read, c.ID) {
				t.Fatalf("cited %s, having read %v", c.ID, answer.Read)
			}
		}
	})
}

func TestAskSearchesAgainInTheModelsWords(t *testing.T) {
	x, _ := openBundle(t, map[string]string{"leave.md": "Staff get 25 days of annual leave.", "party.md": "The holiday party is in December.", "other.md": "Nothing."})
	for question, want := range map[string]string{"How much holiday is there?": "25 days.", "Vacation?": "25 days.", "Is there a pension?": ""} {
		calls := 0
		answer, err := x.Ask(t.Context(), question, AskOptions{Model: modelFunc(func(_ contracts.Agent, input string) string {
			calls++
			var in agentInput
			must(t, json.Unmarshal([]byte(input), &in))
			if at := slices.IndexFunc(in.Passages, func(p shownPassage) bool { return strings.Contains(p.Text, "25") }); at >= 0 && calls > 1 {
				return asJSON(answerReply{[]string{in.Passages[at].ID}, "25 days.", nil})
			} else if want == "" {
				return asJSON(answerReply{Searches: []string{"retirement"}})
			}
			return asJSON(answerReply{Searches: []string{"annual leave"}})
		})})
		must(t, err)
		equal(t, answer.Text, want)
		equal(t, calls, 1+len(answer.Citations)) // nothing new is not worth a call
		equal(t, len(answer.SearchedAgain), 1)
	}
}

func TestAskNamesThePartsThatItDidNotFind(t *testing.T) {
	x, _ := openBundle(t, shop)
	answer, err := x.Ask(t.Context(), "When is a credit note isued, and who painted Guernica?", AskOptions{})
	must(t, err)
	equal(t, answer.Answered, true)
	equal(t, answer.Citations[0].ID, "refunds")
	equal(t, answer.NotFound, []string{"who painted Guernica?"})
	equal(t, answer.SearchedFor, "When is a credit note issued, and who painted Guernica?")
}

func TestAFilterThatCanAdmitNothingIsAnError(t *testing.T) {
	x, _ := openBundle(t, shop)
	for want, filter := range map[string]Filter{
		"not a status": {Statuses: []string{"stabel"}}, "did you mean Policy?": {Types: []string{"Polcy"}},
		"did you mean sales?": {Tags: []string{"core", "sale"}}, "did you mean tables?": {Paths: []string{"table"}},
	} {
		if _, err := x.Ask(t.Context(), "orders", AskOptions{Filter: filter}); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", filter, err)
		}
	}
}

func TestContradictionsAreShown(t *testing.T) {
	x, _ := openBundle(t, map[string]string{
		"flagged.md": "---\ntype: Note\ncontradictions:\n- {source: s, passage: a, notice: b}\n---\nThe timeout is 30 seconds. See [merged](merged.md).\n",
		"merged.md":  "---\ntype: Note\n---\n<<<<<<< HEAD\nThe timeout is 5 seconds.\n=======\nThe timeout is 9 seconds.\n>>>>>>> topic\n",
	})
	hits, err := x.Search(Query{Text: "timeout"})
	must(t, err)
	answer, err := x.Ask(t.Context(), "What is the timeout?", AskOptions{})
	must(t, err)
	links, err := x.Links("flagged")
	must(t, err)
	for _, card := range []Card{hits[0].Card, hits[1].Card, answer.Citations[0].Card, answer.Citations[1].Card, *links.Out[0].Page} {
		equal(t, card.Caution(), "contradicted")
	}
	if all := fmt.Sprint(hits, answer); strings.Contains(all, "<<<") || strings.Contains(all, "HEAD") || strings.Contains(all, "topic") {
		t.Errorf("a merge's marks are quoted: %s", all)
	}
}

func TestEachPartIsAnsweredFromItsOwnPage(t *testing.T) {
	x, _ := openBundle(t, map[string]string{"stacks.md": "# Stacks\n\nA stack grows on demand.", "rota.md": "# Rota\n\nBo works on Sunday."})
	answer, err := x.Ask(t.Context(), "When does a stack grow, and who works on Sunday?", AskOptions{})
	must(t, err)
	equal(t, []string{answer.Citations[0].ID, answer.Citations[1].ID}, []string{"stacks", "rota"})
}
