package compendium_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/testenv/fakeprovider"
)

const issue = "No source shows who audited the yields."

// resolves has the verifier give section S01 each resolution in turn.
func resolves(resolutions ...contracts.Resolution) script {
	return on(verifier, "S01", func(c call, a *answer) {
		if c.Try <= len(resolutions) {
			fakeprovider.Edit(a, func(r *contracts.VerificationReport) { r.Resolution, r.Issues = resolutions[c.Try-1], []string{issue} })
		}
	})
}

func TestFollowUpWaitsForApproval(t *testing.T) {
	l := newLab(t, resolves(contracts.NeedsResearch))
	l.Formats, l.Library = []string{"okf", "xml"}, l.path("library")
	stopped := l.stopsFor(contracts.StopApproval)(l.create())
	wantEqual(t, "failed", stopped.Failed, false)
	wantText(t, stopped.Continue, "recover --input", "--allow-paid-follow-up")
	wantEqual(t, "saved issues", l.run().Issues[0].Issues, []string{issue})
	l.stopsFor(contracts.StopApproval)(l.recover(compendium.Recovery{}))
	l.wantBilled(0, targeted)

	result := l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	wantEqual(t, "findings", result.Findings, contracts.Tally{Verified: 7})
	wantEqual(t, "outputs", len(result.Paths), 3)
	wantText(t, l.Billed(targeted)[0].Input, issue)
	l.wantBilled(1, targeted)
	l.wantBilled(3, verifier)
	l.wantBilled(2, researcher)
}

func TestAnApprovalBuysOneCallAndIsNotSaved(t *testing.T) {
	first := resolves(contracts.NeedsResearch)
	l := newLab(t, script{Answer: func(c call, a *answer) {
		first.Answer(c, a)
		a.CutOff = c.Schema == targeted
	}})
	// Approval given before the issues were seen covers none of them.
	l.env["OPENAI_API_KEY"] = "sk-wrong"
	l.stopsFor(contracts.StopDenied)(l.create())
	l.env["OPENAI_API_KEY"] = fakeprovider.Key
	l.stopsFor(contracts.StopApproval)(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	l.wantBilled(0, targeted)

	l.stopsFor(contracts.StopApproval)(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	l.stopsFor(contracts.StopApproval)(l.recover(compendium.Recovery{}))
	l.wantBilled(1, targeted)
	stopped := l.stopsFor(contracts.StopExhausted)(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	wantText(t, stopped.Continue, "--retry-failed --allow-paid-follow-up")
	l.wantBilled(2, targeted)
}

func TestASectionThatCannotBeCompletedIsANamedGapInAWrittenReport(t *testing.T) {
	for _, resolutions := range [][]contracts.Resolution{{contracts.NeedsResearch, contracts.NeedsResearch}, {contracts.NeedsResearch, contracts.Fatal}, {contracts.Fatal}} {
		l := newLab(t, resolves(resolutions...))
		_, _ = l.create()
		for range 2 {
			result, err := l.recover(compendium.Recovery{AllowPaidFollowUp: true})
			stopped := l.stopsFor(contracts.StopUnresolved)(result, err)
			wantText(t, stopped.Message, map[contracts.Resolution]string{contracts.NeedsResearch: "it needs more research", contracts.Fatal: "it cannot be mended"}[resolutions[0]])
			wantEqual(t, "what is left to do", stopped.Continue+stopped.Draft, "")
			wantEqual(t, "the draft", result.Paths, []string{l.path("report.okf")})
		}
		c := l.done(l.recover(compendium.Recovery{Partial: true})).Compendium
		wantEqual(t, "gaps", c.Gaps, []string{"Research on “Collection” is not complete. " + issue})
		wantEqual(t, "the answer's check", c.Answer.Checked.By, "compendium-checker/gpt-6.2-sol")
		l.wantBilled(len(resolutions)-1, repairer, targeted)
		l.wantBilled(len(resolutions)+1, verifier)
		l.wantBilled(1, synthesizer)
	}
}

func TestOneFailedSectionLeavesADraftAndCanBeRetried(t *testing.T) {
	l := newLab(t, on(researcher, "S01", func(c call, a *answer) { a.CutOff = c.Try <= 3 }))
	stopped := l.stopsFor(contracts.StopExhausted)(l.create())
	wantText(t, stopped.Message, "S01: the researcher failed 2 times", "--retry-failed", "--partial")
	l.stopsFor(contracts.StopExhausted)(l.recover(compendium.Recovery{}))
	l.wantBilled(6)

	delete(l.env, "OPENAI_API_KEY")
	wantEqual(t, "draft", l.done(l.recover(compendium.Recovery{Partial: true})).Draft, true)
	draft := l.published()
	wantEqual(t, "status", draft.Status, contracts.StatusDraft)
	wantEqual(t, "gaps", draft.Gaps, []string{"Research on “Collection” is not complete."})
	wantEqual(t, "claims", len(claims(draft)), 3)
	l.wantBilled(6)

	l.env["OPENAI_API_KEY"] = fakeprovider.Key
	l.stopsFor(contracts.StopExhausted)(l.recover(compendium.Recovery{RetryFailed: true}))
	l.wantBilled(7)
	result := l.done(l.recover(compendium.Recovery{RetryFailed: true}))
	wantEqual(t, "status", l.published().Status, contracts.StatusStable)
	wantEqual(t, "cost", result.Cost.USD.Decimal.String(), l.billedUSD().String())
}

// interruptWhen cancels a run once it has journaled the id of a call of schema.
func (l *lab) interruptWhen(schema string, change func(call, *answer)) context.Context {
	ctx, cancel := context.WithCancel(l.t.Context())
	l.SetScript(script{Answer: change, Poll: func(c call) *fakeprovider.Fault {
		if c.Schema != schema {
			return nil
		}
		cancel()
		return &fakeprovider.Fault{Status: http.StatusServiceUnavailable}
	}})
	return ctx
}

func TestAnInterruptedRunCollectsItsCallsInAnotherFolder(t *testing.T) {
	undisturbed := newLab(t, script{})
	undisturbed.Sources, undisturbed.Web = []string{privateNotes(t)}, true
	undisturbed.done(undisturbed.create())

	l := newLab(t, script{})
	l.Sources, l.Web = []string{privateNotes(t)}, true
	l.stopsFor(contracts.StopInterrupted)(compendium.Create(l.interruptWhen(researcher, nil), topic, l.Config))
	wantText(t, read(t, l.base().Costs()), `"in_flight"`)

	moved := filepath.Join(t.TempDir(), "elsewhere")
	if err := errors.Join(os.Rename(l.dir, moved), os.RemoveAll(l.Sources[0])); err != nil {
		t.Fatal(err)
	}
	l.Output = filepath.Join(moved, "report")
	l.SetScript(script{})
	l.done(compendium.Recover(t.Context(), moved, compendium.Recovery{Runtime: l.Runtime}))
	wantEqual(t, "the report", l.timeless(), undisturbed.timeless())
	l.wantBilled(len(undisturbed.Billed()))
	wantEqual(t, "the copy of the sources remains", exists(l.base().Documents()), false)
}

func TestRecoverChoosesOrListsRuns(t *testing.T) {
	l := newLab(t, script{})
	recoverFolder := func() error {
		_, err := compendium.Recover(t.Context(), l.dir, compendium.Recovery{Runtime: l.Runtime})
		return err
	}
	wantConfigError(t, recoverFolder(), "no unfinished run")
	l.env["OPENAI_API_KEY"] = "sk-wrong"
	for _, name := range []string{"one", "it's two"} {
		l.Output = l.path(name)
		l.stopsFor(contracts.StopDenied)(l.create())
	}
	l.env["OPENAI_API_KEY"] = fakeprovider.Key
	wantConfigError(t, recoverFolder(), "2 runs are unfinished", "one.research.json", `it'\''s two.research.json'`)
	l.done(l.recover(compendium.Recovery{}))
	wantEqual(t, "the last one", recoverFolder(), nil)

	billed := len(l.Billed())
	wantEqual(t, "a finished run", os.RemoveAll(l.Output+".okf"), nil)
	l.done(l.recover(compendium.Recovery{}))
	wantEqual(t, "sections written again", len(l.published().Sections), 2)
	l.wantBilled(billed)
}

func TestASecondProcessIsToldThatTheRunIsBusy(t *testing.T) {
	l := newLab(t, script{})
	second := make(chan error, 1)
	l.SetScript(on(synthesizer, "", func(call, *answer) {
		_, err := l.recover(compendium.Recovery{})
		second <- err
	}))
	l.done(l.create())
	if err := <-second; !errors.Is(err, compendium.ErrBusy) {
		t.Errorf("second process: %v", err)
	}
}

func TestAKeyNeverGoesToTheEndpointInASidecar(t *testing.T) {
	l := newLab(t, resolves(contracts.NeedsResearch))
	l.stopsFor(contracts.StopApproval)(l.create())
	mine := fakeprovider.New(t, script{})
	l.env["OPENAI_BASE_URL"] = strings.Replace(mine.URL, "127.0.0.1", "localhost", 1) + "/v1"
	_, err := l.recover(compendium.Recovery{AllowPaidFollowUp: true})
	wantConfigError(t, err, "calls went to 127.0.0.1")

	l.env["OPENAI_BASE_URL"] = mine.URL + "/v1"
	// The other server's pages are on a host that the run does not allow.
	l.stopsFor(contracts.StopUnresolved)(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	l.wantBilled(0, targeted)
	wantEqual(t, "calls at the configured endpoint", len(mine.Billed(targeted)), 1)
}

func TestRateLimitsAreWaitedOutByEverySection(t *testing.T) {
	var limited time.Time
	l := newLab(t, script{Sections: 4, Answer: func(c call, a *answer) {
		if c.Schema == researcher && limited.IsZero() {
			limited, a.Fault = time.Now(), &fakeprovider.Fault{Status: http.StatusTooManyRequests, RetryAfter: "1"}
		}
	}})
	result := l.done(l.create())
	for _, billed := range l.Billed(verifier) {
		if waited := billed.At.Sub(limited); waited < time.Second {
			t.Errorf("%s was verified %v after the provider asked for a second's pause", billed.Section, waited)
		}
	}
	wantEqual(t, "calls that count", result.Cost.Calls, len(l.Billed()))
	wantText(t, read(t, l.base().Costs()), `"turned_away"`)
}

func TestProviderTroubleStopsWithTheWorkSaved(t *testing.T) {
	fail := func(fault fakeprovider.Fault) script {
		return on(verifier, "", func(_ call, a *answer) { a.Fault = &fault })
	}
	for name, tc := range map[string]struct {
		script script
		reason contracts.StopReason
	}{
		"outage":         {fail(fakeprovider.Fault{Status: http.StatusServiceUnavailable}), contracts.StopUnavailable},
		"quota":          {fail(fakeprovider.Fault{Status: http.StatusTooManyRequests, Code: "insufficient_quota"}), contracts.StopDenied},
		"quota, later":   {on(verifier, "", func(_ call, a *answer) { a.FailureCode = "insufficient_quota" }), contracts.StopDenied},
		"outage in poll": {script{Poll: func(call) *fakeprovider.Fault { return &fakeprovider.Fault{Status: http.StatusBadGateway} }}, contracts.StopUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, tc.script)
			l.useProfile("extends: production\nlimits: {outage: 600ms}")
			stopped := l.stopsFor(tc.reason)(l.create())
			wantEqual(t, "failed", stopped.Failed, false)
			l.SetScript(script{})
			wantEqual(t, "calls that count", l.done(l.recover(compendium.Recovery{})).Cost.Calls, usualCalls)
			l.wantBilled(2, researcher)
		})
	}
}

func TestACallWithNoAnswerCountsAtItsReservation(t *testing.T) {
	l := newLab(t, on(manager, "", func(c call, a *answer) {
		if c.Try == 1 {
			a.Fault = &fakeprovider.Fault{} // billed, and the connection dropped
		}
	}))
	l.useProfile("extends: production\nlimits: {outage: 6s}")
	result := l.done(l.create())
	lost := l.run().AttemptsOf(contracts.StageAgenda.Key())[0]
	wantEqual(t, "state", lost.State, journal.AttemptLost)
	wantEqual(t, "charge", lost.Charge().String(), lost.Reserved.String())
	wantEqual(t, "calls", result.Cost.Calls, len(l.Billed()))
	wantText(t, strings.Join(result.Warnings, " "), "the cost of agenda#1 is unknown")
}

// The sample was written by format version 1, and is never written again.
func TestFrozenSidecarsOfVersion1Recover(t *testing.T) {
	l := newLab(t, script{})
	if err := os.CopyFS(l.dir, os.DirFS("testdata/formats/sidecars-1")); err != nil {
		t.Fatal(err)
	}
	result := l.done(l.recover(compendium.Recovery{RetryFailed: true}))
	wantEqual(t, "findings", result.Findings, contracts.Tally{Verified: 4})
	wantEqual(t, "status", l.published().Status, contracts.StatusStable)
	l.wantBilled(0, planner, manager)
	l.wantBilled(1, researcher)
}
