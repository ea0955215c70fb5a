package compendium_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

// These tests take whole runs through what real model services are known to do.

// paidChat is a chat server that charges what OpenAI does, so that the stand-in's account can be compared.
const paidChat = "extends: local\nmodel: gpt-6.2-sol\nprices: {gpt-6.2-sol: {input: 2, output: 10}}\n"

func (l *lab) wantCostAsBilled(result *compendium.Result) {
	l.t.Helper()
	wantEqual(l.t, "cost", result.Cost.USD.Decimal.String(), l.billedUSD().String())
}

func TestAFailureAfterWorkIsCountedAndWaitedOut(t *testing.T) {
	for name, tc := range map[string]struct {
		profile    string
		worked     fakeprovider.Work
		knowsUsage bool
	}{
		"background, with usage":    {"extends: production\n", fakeprovider.WorkWithUsage, true},
		"background, without usage": {"extends: production\n", fakeprovider.WorkWithoutUsage, false},
		"inside HTTP 200":           {paidChat, fakeprovider.WorkWithUsage, true},
		"inside a stream":           {"extends: anthropic\n", fakeprovider.WorkWithoutUsage, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, on(planner, "", func(c call, a *answer) {
				if c.Try == 1 {
					a.FailureCode, a.Worked = "server_error", tc.worked
				}
			}))
			l.useProfile(tc.profile + "limits: {outage: 15s}")
			result := l.done(l.create())
			if tries := l.Billed(planner); len(tries) != 2 || tries[1].At.Sub(tries[0].At) < time.Second/2 {
				t.Errorf("%d tries, with no pause between them", len(tries))
			}
			if tc.knowsUsage {
				l.wantCostAsBilled(result)
			} else if spent, _ := l.run().Spend(); !spent.GreaterThan(l.billedUSD()) {
				t.Errorf("%s is counted against the cap, and %s was billed", spent, l.billedUSD())
			}
		})
	}
}

func TestCallsThatKeepFailingStopBeforeTheyUseTheCap(t *testing.T) {
	for worked, mostCalls := range map[fakeprovider.Work]int{fakeprovider.WorkWithUsage: 3, fakeprovider.WorkWithoutUsage: 3, fakeprovider.NoWork: 10} {
		t.Run(fmt.Sprint(worked), func(t *testing.T) {
			t.Parallel()
			l := newLab(t, on(researcher, "", func(_ call, a *answer) {
				a.FailureCode, a.Worked, a.Latency = "rate_limit_exceeded", worked, 300*time.Millisecond
			}))
			l.useProfile("extends: production\nlimits: {outage: 200ms}")
			stopped := l.stopsFor(contracts.StopUnavailable)(l.create())
			if calls := len(l.Billed(researcher)); calls > mostCalls {
				t.Errorf("%d calls were made", calls)
			}
			l.SetScript(script{})
			l.done(l.recover(compendium.Recovery{RetryFailed: strings.Contains(stopped.Continue, "--retry-failed")}))
		})
	}
}

// Failures that are each slow to come never add up to one outage, so their number is bounded too.
func TestACallThatIsDroppedUnbilledIsNotSentForever(t *testing.T) {
	t.Parallel()
	l := newLab(t, on(planner, "", func(_ call, a *answer) { a.FailureCode = "server_error" }))
	wantText(t, l.stopsFor(contracts.StopUnavailable)(l.create()).Message, "gave up one call 5 times")
	l.wantBilled(5, planner)
}

func TestARequestThatIsTooLargeStopsAtOnceAndRecoversWithLowerLimits(t *testing.T) {
	t.Parallel()
	l := newLab(t, script{TokensPerMinute: 12_000})
	l.useProfile("extends: production")
	wantText(t, l.stopsFor(contracts.StopFailed)(l.create()).Message, "Request too large", "limits.context_tokens", "limits.output_tokens")
	l.useProfile("extends: production\nlimits: {context_tokens: 12000}")
	l.done(l.recover(compendium.Recovery{}))
}

func TestACallThatStaysQueuedIsNamedAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	l := newLab(t, on(planner, "", func(c call, a *answer) {
		if c.Try == 1 {
			a.QueuedFor = time.Hour
		}
	}))
	l.useProfile("extends: production\nlimits: {outage: 1s}")
	wantText(t, l.stopsFor(contracts.StopUnavailable)(l.create()).Message, "queue", "--retry-failed")
	result := l.done(l.recover(compendium.Recovery{RetryFailed: true}))
	if stuck := l.Billed(planner)[0]; !stuck.Cancelled || stuck.Polls > 12 {
		t.Errorf("cancelled = %t after %d polls", stuck.Cancelled, stuck.Polls)
	}
	l.wantCostAsBilled(result)
}

func TestAResponseThatExpiredIsNotBlamedOnTheKeyAlone(t *testing.T) {
	t.Parallel()
	l := newLab(t, on(planner, "", func(c call, a *answer) {
		if c.Try == 1 {
			a.KeptFor = time.Nanosecond
		}
	}))
	l.useProfile("extends: production\nlimits: {outage: 500ms}")
	wantText(t, l.stopsFor(contracts.StopMissing)(l.create()).Message, "expired", "zero data retention")
	l.done(l.recover(compendium.Recovery{RetryFailed: true}))
	l.wantBilled(2, planner)
}

func TestAModelHasRoomToThink(t *testing.T) {
	t.Parallel()
	l := newLab(t, script{Answer: func(c call, a *answer) {
		if a.Thinking = 100; c.Schema == planner {
			a.Thinking = 24_000
		} else if c.Schema == synthesizer {
			a.Thinking = 40_000
		}
	}})
	l.wantCostAsBilled(l.done(l.create()))
	l.wantBilled(1, planner)
	l.wantBilled(2, synthesizer)
}

func TestThinkingThatNeverFitsNamesTheSetting(t *testing.T) {
	t.Parallel()
	l := newLab(t, on(planner, "", func(_ call, a *answer) { a.Thinking = 1_000_000 }))
	l.Profile = "local"
	wantText(t, l.stopsFor(contracts.StopExhausted)(l.create()).Message, "limits.output_tokens")
	if tries := l.Billed(planner); tries[1].MaxOutputTokens <= tries[0].MaxOutputTokens {
		t.Errorf("the limit of %d was tried again", tries[0].MaxOutputTokens)
	}
}

func TestChatServersThatDifferNeedNoSettings(t *testing.T) {
	always := func(change func(*answer)) script { return script{Answer: func(_ call, a *answer) { change(a) }} }
	once := func(change func(*answer)) script {
		return on(planner, "", func(c call, a *answer) {
			if c.Try == 1 {
				change(a)
			}
		})
	}
	for name, s := range map[string]script{
		"no maxItems":            {Refuses: []string{"maxItems"}},
		"no max_tokens":          {Refuses: []string{"max_tokens"}},
		"no json_schema":         {Refuses: []string{"json_schema"}},
		"thinking tags":          always(func(a *answer) { a.Wrapping = fakeprovider.AfterThinking }),
		"a fence":                always(func(a *answer) { a.Wrapping = fakeprovider.InFence }),
		"JSON in the reasoning":  always(func(a *answer) { a.Wrapping = fakeprovider.InReasoning }),
		"thinking in the total":  always(func(a *answer) { a.Thinking = 2000 }),
		"a rate limit in a 200":  once(func(a *answer) { a.FailureCode = "rate_limit_exceeded" }),
		"credit held for a time": once(func(a *answer) { a.Fault = &fakeprovider.Fault{Status: http.StatusPaymentRequired, RetryAfter: "0.1"} }),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, s)
			l.useProfile(paidChat)
			result := l.done(l.create())
			l.wantCostAsBilled(result)
			l.wantBilled(2, verifier)
			l.wantBilled(3, checker)
		})
	}
}

func TestLocalCallsShareOneContext(t *testing.T) {
	var notes strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&notes, "Battery %s at depot %d cost less than at the depots around it, the survey found.\n\n", strings.ToLower(fakeprovider.Subjects[i%4]), i+100)
	}
	// A profile that does not know of the sharing overruns the server, and waits for it.
	for setting, overflows := range map[string]bool{"": false, "shared_context: false": true} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, script{Sections: 4, ContextTokens: 16_384, Latency: map[string]time.Duration{researcher: 500 * time.Millisecond}})
			// With one round, each researcher is given all that it has room for.
			l.Sources, l.Depth = []string{l.path("survey.txt")}, contracts.Quick
			write(t, l.Sources[0], notes.String())
			l.useProfile("extends: local\nlimits: {parallel_sections: 4, " + setting + "}")
			l.done(l.create())
			wantEqual(t, "the context overflowed", l.Overflows() > 0, overflows)
		})
	}
}

func TestTheAnthropicProfileResearchesTheWeb(t *testing.T) {
	t.Parallel()
	l := newLab(t, script{Sections: 5, Answer: func(c call, a *answer) {
		a.Thinking = 1500
		if c.Search {
			// Five searches, each of which writes its results to the cache and reads all before it.
			a.Pauses, a.Usage.WebSearches = 1, min(5, c.MaxToolCalls)
			a.Usage.CacheWriteTokens = a.Usage.WebSearches * 8000
			a.Usage.CachedTokens = a.Usage.CacheWriteTokens * (a.Usage.WebSearches - 1) / 2
			a.Usage.InputTokens = a.Usage.CacheWriteTokens + a.Usage.CachedTokens + 3000
		}
	}})
	l.Profile = "anthropic"
	result := l.done(l.create())
	l.wantCostAsBilled(result)
	l.wantBilled(5, researcher)
	wantEqual(t, "status", l.published().Status, contracts.StatusStable)
	wantText(t, strings.Join(claims(l.published()), " "), "Battery refining handled 15,500 tonnes")
	for _, billed := range l.Billed() {
		if granted := billed.Schema == researcher || billed.Schema == manager; billed.Search != granted || granted && billed.Continuations != 1 {
			t.Errorf("%s: search = %t, with %d continuations", billed.Schema, billed.Search, billed.Continuations)
		}
	}
	wantAbsent(t, l.dir, fakeprovider.Key)
	wantEqual(t, "warnings", len(result.Warnings), 0)
}

func TestAnthropicIsHeldToTheSameGrants(t *testing.T) {
	t.Parallel()
	l := newLab(t, on(researcher, "", func(_ call, a *answer) { a.ExtraCall = "code_execution" }))
	l.Profile = "anthropic"
	wantText(t, l.stopsFor(contracts.StopUngranted)(l.create()).Message, "code_execution")
}
