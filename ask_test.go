package compendium_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/okf"
	"compendium/pricing"
	"compendium/search"
)

const (
	answerer = "short_answer"
	warranty = "The warranty lasts 18 months."
)

func sourced(text, url, quote string) contracts.AnswerSentence {
	return contracts.AnswerSentence{Text: text, Kind: contracts.Fact, Evidence: []contracts.DraftEvidence{{URL: url, Quote: quote}}}
}

// replies scripts the answerer's rounds. The last reply is repeated.
func replies(rounds ...contracts.ShortAnswer) script {
	return on(answerer, "", func(c call, a *answer) {
		fakeprovider.Edit(a, func(reply *contracts.ShortAnswer) { *reply = rounds[min(c.Try, len(rounds))-1] })
	})
}

func says(sentences ...contracts.AnswerSentence) contracts.ShortAnswer {
	return contracts.ShortAnswer{Sentences: sentences}
}

func newAskLab(t *testing.T, s script) *lab {
	l := newArchiveLab(t, s)
	l.job = func() (*compendium.Result, error) { return compendium.Ask(t.Context(), topic, l.Config) }
	return l
}

func TestAskTakesTwoCallsAndCitesItsQuotes(t *testing.T) {
	l := newAskLab(t, replies(says(sourced("It is guaranteed for 18 months.", "archive/terms.md", "warranty lasts 18 months"))))
	l.Formats = []string{"okf", "xml", "html", "pdf"}
	result := l.done(l.create())
	l.wantBilled(2)
	wantEqual(t, "the answer", result.Text, "It is guaranteed for 18 months.")
	if !slices.Contains(result.Sentences[0].Quotes, contracts.CitedQuote{URL: "archive/terms.md", Text: warranty}) {
		t.Errorf("the quotes are %v", result.Sentences[0].Quotes)
	}
	if n := result.Coverage; n.Shown == 0 || n.Documents <= n.Whole {
		t.Errorf("coverage = %+v", n)
	}
	published := l.published()
	wantEqual(t, "the stored answer", published.Overview, result.Text)
	wantText(t, published.Answer.Checked.By, "checker")
	checked, err := audit.Check(t.Context(), published, audit.Options{EvidenceDir: l.base().Evidence()})
	if err != nil || len(checked.Results) == 0 || len(checked.Outdated()) > 0 {
		t.Errorf("the audit gave %+v, %v", checked, err)
	}
	wantEqual(t, "the recovered answer", l.done(l.recover(compendium.Recovery{})).Answer, result.Answer)
	l.wantBilled(2)
}

func TestAnAnswererLooksUntilItCanAnswerAndKeepsItsDraft(t *testing.T) {
	first := sourced(warranty, "archive/terms.md", warranty)
	twice := contracts.AnswerSentence{Text: "Twice the warranty is 36 months.", Kind: contracts.Calculation, Formula: "18 * 2", Evidence: first.Evidence}
	l := newAskLab(t, replies(
		contracts.ShortAnswer{Searches: []string{"warranty"}},
		contracts.ShortAnswer{Sentences: []contracts.AnswerSentence{first}, Reads: []contracts.Read{{URL: "archive/post.md"}}},
		says(first, twice),
	))
	result := l.done(l.create())
	rounds := l.Billed(answerer)
	wantEqual(t, "rounds", len(rounds), 3)
	wantText(t, rounds[1].Input, warranty)
	wantText(t, rounds[2].Input, "30 days")
	wantEqual(t, "the draft", inputOf[contracts.AnswererInput](t, rounds[2].Input).Draft, []contracts.DraftedSentence{{AnswerSentence: first}})
	wantEqual(t, "the formula", result.Sentences[1].Formula, "18 * 2")
}

func TestAnAnswererThatNeverStopsAskingRunsOutOfRounds(t *testing.T) {
	l := newAskLab(t, replies(contracts.ShortAnswer{Searches: []string{"gate staff"}}))
	result := l.done(l.create())
	l.wantBilled(6)
	if result.Answered || result.Text != "" || !slices.Equal(result.NotFound, []string{topic}) {
		t.Errorf("answer = %+v", result.Answer)
	}
	wantEqual(t, "what the stored answer lacks", l.published().OpenQuestions, []string{topic})
}

func TestAFailedSentenceIsMendedOnceAndOtherwiseLeftOut(t *testing.T) {
	sound := sourced(warranty, "archive/terms.md", warranty)
	mended := sourced("It is guaranteed for 18 months.", "archive/terms.md", warranty)
	for name, wrong := range map[string]contracts.AnswerSentence{
		"a wrong figure":    sourced("It is guaranteed for 24 months.", "archive/terms.md", warranty),
		"an invented quote": sourced("Zebras graze nightly.", "archive/terms.md", "Zebras graze nightly."),
		"an unknown source": sourced("It is guaranteed.", "https://example.org/terms", warranty),
		"wrong arithmetic":  {Text: "Twice the warranty is 38 months.", Kind: contracts.Calculation, Formula: "18 * 2", Evidence: sound.Evidence},
	} {
		t.Run(name, func(t *testing.T) {
			l := newAskLab(t, replies(says(sound, wrong), says(sound, mended)))
			wantEqual(t, "the mended answer", l.done(l.create()).Text, sound.Text+" "+mended.Text)
			draft := inputOf[contracts.AnswererInput](t, l.Billed(answerer)[1].Input).Draft
			if draft[0].Problem != "" || draft[1].Problem == "" {
				t.Errorf("the draft is %+v", draft)
			}
			wantEqual(t, "sentences in the second check, the planted one among them", len(inputOf[contracts.CheckerInput](t, l.Billed(checker)[1].Input).Sentences), 2)

			l = newAskLab(t, replies(says(sound, wrong)))
			result := l.done(l.create())
			l.wantBilled(2, answerer)
			if result.Text != sound.Text || len(result.LeftOut) != 1 || result.LeftOut[0].Text != wrong.Text || result.Draft {
				t.Errorf("answer = %+v", result.Answer)
			}
		})
	}
}

func TestAnAnswerThatACarelessCheckerPassedIsNotCalledChecked(t *testing.T) {
	l := newAskLab(t, script{Answer: fakeprovider.PassEverything})
	result := l.done(l.create())
	wantText(t, strings.Join(result.Warnings, " "), "planted false claim")
	if c := l.published(); c.Answer.Checked.By != "" || c.Caveat == "" {
		t.Errorf("checked by %q, with the caveat %q", c.Answer.Checked.By, c.Caveat)
	}
}

func TestAskStopsAtItsCapAndIsRecovered(t *testing.T) {
	l := newAskLab(t, script{})
	wantEqual(t, "setting the cap", l.MaxCost.UnmarshalText([]byte("0.01")), nil)
	l.stopsFor(contracts.StopCap)(l.create())
	l.wantBilled(0)
	wantEqual(t, "answered", l.done(l.recover(compendium.Recovery{Runtime: compendium.Runtime{MaxCost: pricing.NoCap}})).Answered, true)
}

func TestAskSurvivesAFailureAtAnyStep(t *testing.T) {
	failEveryStep(t, func(t *testing.T) *lab {
		return newAskLab(t, on(answerer, "", func(c call, a *answer) {
			fakeprovider.Edit(a, func(reply *contracts.ShortAnswer) {
				switch input := inputOf[contracts.AnswererInput](t, c.Input); {
				case len(input.Searched) == 0:
					*reply = contracts.ShortAnswer{Searches: []string{"warranty"}}
				case len(input.Draft) == 0:
					*reply = says(sourced("It lasts 24 months.", "archive/terms.md", warranty))
				default:
					*reply = says(sourced(warranty, "archive/terms.md", warranty))
				}
			})
		}))
	}, "S01/read.1.2", "S01/read.2.1", "S01/verify.2.1")
}

func TestAnUnnamedAskLeavesNothingInTheFolderAndAnAgentFindsItsTasks(t *testing.T) {
	l := newAskLab(t, script{})
	l.Profile, l.Output, l.env = "agent", "", nil
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Chdir(l.dir)
	l.stopsFor(contracts.StopAwaiting)(l.create())
	_, err := l.create()
	wantConfigError(t, err, "unfinished run")
	wantEqual(t, "deleting the cache", os.RemoveAll(os.Getenv("XDG_CACHE_HOME")), nil)
	result := l.answerAll()
	wantEqual(t, "answered", result.Answered, true)
	wantEqual(t, "tasks", result.Cost.Calls, 2)
	left, err := os.ReadDir(l.dir)
	if err != nil || len(left) > 0 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
	l.Follow, l.Sources = result.Paths[0], nil
	l.stopsFor(contracts.StopAwaiting)(l.create())
}

func TestAskOnTheWebAndInDocumentsKeepsTheDocumentsFromTheSearch(t *testing.T) {
	l := newAskLab(t, script{})
	l.Sources, l.Web = []string{privateNotes(t)}, true
	result := l.done(l.create())
	wantText(t, fmt.Sprint(result.Sentences), "notes/", l.PageURL("overview"))
	for _, billed := range l.Billed() {
		if billed.Search && strings.Contains(billed.Input, canary) {
			t.Errorf("a call that may search was given %s", billed.Input)
		}
	}
}

func TestAFollowUpKnowsTheEarlierAnswerAndSearchesItsSavedSources(t *testing.T) {
	l := newAskLab(t, script{})
	l.Sources, l.Formats = []string{privateNotes(t)}, []string{"html"}
	earlier := l.done(l.create())
	wantEqual(t, "deleting the sources", os.RemoveAll(l.Sources[0]), nil)
	l.Follow, l.Sources, l.Output = l.Output, nil, l.path("second")
	before := len(l.Billed())
	second := l.done(compendium.Ask(t.Context(), "Of those, which run on weekdays?", l.Config))
	input := inputOf[contracts.AnswererInput](t, l.Billed()[before].Input)
	if f := input.Follows; f == nil || f.Question != topic || f.Answer != earlier.Text || len(f.Findings) == 0 {
		t.Errorf("it follows %+v", f)
	}
	wantText(t, fmt.Sprint(input.Excerpts), "weekdays only")
	wantEqual(t, "answered", second.Answered, true)
	wantEqual(t, "what a judge is told", inputOf[contracts.CheckerInput](t, l.Billed()[before+1].Input).Follows, &contracts.Earlier{Question: topic})

	l.Web, l.Output, before = true, l.path("third"), len(l.Billed())
	l.done(compendium.Create(t.Context(), "And sorting?", l.Config))
	told := 0
	for _, billed := range l.Billed()[before:] {
		if (billed.Search || billed.Schema == planner) && strings.Contains(billed.Input, "follows") {
			t.Errorf("the %s, whose words reach a search, was told of a private report", billed.Schema)
		} else if billed.Schema == researcher && strings.Contains(billed.Input, `"answer"`) {
			told++
		}
	}
	wantEqual(t, "researchers that were told", told, 1)

	l.Follow, l.Output = l.path("none"), l.path("fourth")
	_, err := l.create()
	wantConfigError(t, err, "--follow", "none")
}

// shop is a bundle of many pages on refunds, one of which is deprecated, and one on the warranty.
func shop(t *testing.T) *search.Index {
	dir := t.TempDir()
	for i := range 30 {
		write(t, fmt.Sprintf("%s/refund-%d.md", dir, i), fmt.Sprintf("---\ntype: Policy\n---\n# Refund %d\n\nA refund at branch %d takes two weeks. %s\n", i, i, strings.Repeat("Staff fill in the form. ", 20)))
	}
	write(t, dir+"/terms.md", "---\ntype: Terms\nstatus: deprecated\n---\n# Terms\n\n## Cover\n\n"+warranty+"\n")
	index := search.Open(dir)
	t.Cleanup(index.Close)
	return index
}

func TestAskingABundleSearchesAgainAndCitesItsPassages(t *testing.T) {
	l := newLab(t, replies(contracts.ShortAnswer{Searches: []string{"warranty"}}, says(sourced(warranty, "terms", warranty))))
	_, answer, err := compendium.AskBundle(t.Context(), shop(t), "How long is a refund guaranteed?", search.AskOptions{}, l.Config)
	if err != nil || !answer.Answered || len(answer.Citations) != 1 {
		t.Fatalf("answer = %+v, %v", answer, err)
	}
	cited := answer.Citations[0]
	wantEqual(t, "the passage", cited.Passage, search.Passage{Heading: "Cover", Line: 9, Text: warranty})
	wantEqual(t, "its status", cited.Status, okf.Deprecated)
	wantEqual(t, "the second search", answer.SearchedAgain, []string{"warranty"})
	wantText(t, l.Billed(checker)[0].Input, okf.Deprecated)
}

func TestAskingABundleKeepsToItsFilterAndBudget(t *testing.T) {
	greedy := contracts.ShortAnswer{Searches: []string{"warranty", "refund form"}, Sentences: []contracts.AnswerSentence{sourced("It takes two weeks.", "refund-1", "takes two weeks")}}
	for i := range 12 {
		greedy.Reads = append(greedy.Reads, contracts.Read{URL: fmt.Sprint("refund-", i)})
	}
	for _, budget := range []search.Budget{{Pages: 3, Tokens: 16_000}, {Pages: 12, Tokens: 5_000}, {Pages: 12, Tokens: 3_000}, {Pages: 1, Tokens: 100}} {
		for _, strategy := range []search.Strategy{search.Breadth, search.Guided} {
			l := newLab(t, replies(greedy))
			options := search.AskOptions{Budget: budget, Strategy: strategy, Filter: search.Filter{Types: []string{"Policy"}}}
			_, answer, err := compendium.AskBundle(t.Context(), shop(t), "How long is a refund?", options, l.Config)
			if err != nil {
				t.Fatal(err)
			}
			sent, pages := 0, map[string]bool{}
			for _, billed := range l.Billed() {
				sent += int(billed.Usage.InputTokens)
				if billed.Schema == answerer {
					for _, excerpt := range inputOf[contracts.AnswererInput](t, billed.Input).Excerpts {
						pages[excerpt.URL] = true
					}
				}
			}
			if sent > budget.Tokens || answer.Used.Tokens > budget.Tokens || len(pages) > budget.Pages || pages["terms"] || len(answer.Citations) == 0 {
				t.Errorf("%s within %+v: %d tokens and the pages %v were sent, for %+v", strategy, budget, sent, pages, answer)
			}
		}
	}
}

func TestAFollowUpKnowsAFileByWhereItIsAndNotByItsID(t *testing.T) {
	l, dir := newAskLab(t, script{}), t.TempDir()
	first, other := filepath.Join(dir, "2023", "docs", "lease.md"), filepath.Join(dir, "2024", "docs", "lease.md")
	write(t, first, "Battery recycling at Alpha costs 9 dollars.")
	write(t, other, "Battery recycling at Beta costs 7 dollars.")
	l.Sources = []string{filepath.Dir(first)}
	l.done(l.create())
	l.Follow = l.Output
	follow := func(name, sources string) (excerpts, cited string) {
		before := len(l.Billed())
		l.Sources, l.Output = []string{sources}, l.path(name)
		l.done(l.create())
		input := inputOf[contracts.AnswererInput](t, l.Billed()[before].Input)
		for _, e := range input.Excerpts {
			excerpts += e.URL + ": " + e.Text + " "
		}
		return excerpts, input.Follows.Findings[0].SourceURLs[0]
	}
	excerpts, cited := follow("namesake", filepath.Dir(other))
	wantText(t, excerpts, "earlier/docs/lease.md: Battery recycling at Alpha", "docs/lease.md: Battery recycling at Beta")
	wantEqual(t, "the earlier source", cited, "earlier/docs/lease.md")

	write(t, first, "Battery recycling at Alpha costs 8 dollars.")
	excerpts, cited = follow("edited", first)
	wantEqual(t, "the excerpts", excerpts, "lease.md: Battery recycling at Alpha costs 8 dollars. ")
	wantEqual(t, "the earlier source", cited, "lease.md")
}
