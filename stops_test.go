package compendium_test

import (
	"net/http"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

func TestAMendedProfileReachesARunThatFailedOnIt(t *testing.T) {
	l := newLab(t, script{Answer: func(c call, a *answer) {
		if c.Model == "gpt-5" {
			a.Fault = &fakeprovider.Fault{Status: http.StatusBadRequest, Code: "model_not_found"}
		}
	}})
	l.useProfile("extends: production\nmodels: {verifier: gpt-5}")
	l.stopsFor(contracts.StopFailed)(l.create())
	l.useProfile("extends: economy")
	c := l.done(l.recover(compendium.Recovery{})).Compendium
	wantText(t, strings.Join(c.Methodology, " "), "gpt-6.2-sol wrote the findings. gpt-6-luna checked")
	l.wantBilled(2, researcher)
}

func TestAnyOtherStopKeepsTheSavedProfile(t *testing.T) {
	l := newLab(t, resolves(contracts.NeedsResearch))
	l.useProfile("extends: production")
	l.stopsFor(contracts.StopApproval)(l.create())
	l.useProfile("extends: economy")
	l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	wantEqual(t, "model", l.Billed(synthesizer)[0].Model, "gpt-6.2-sol")
}

func TestAMissingResponseIsBoughtAgainOnlyOnRequest(t *testing.T) {
	l := newLab(t, script{Poll: func(c call) *fakeprovider.Fault {
		if c.Schema == manager && c.Try == 1 {
			return &fakeprovider.Fault{Status: http.StatusNotFound}
		}
		return nil
	}})
	l.useProfile("extends: production\nlimits: {outage: 200ms}")
	wantText(t, l.stopsFor(contracts.StopMissing)(l.create()).Continue, "--retry-failed")
	l.stopsFor(contracts.StopMissing)(l.recover(compendium.Recovery{}))
	_, err := l.recover(compendium.Recovery{Partial: true})
	wantConfigError(t, err, "nothing is verified yet")
	l.wantBilled(1, manager)
	l.done(l.recover(compendium.Recovery{RetryFailed: true}))
	l.wantBilled(2, manager)
}

func TestServerErrorsCostOneProbeAndNotEveryAttempt(t *testing.T) {
	l := newLab(t, script{Sections: 4, Answer: on(researcher, "", func(_ call, a *answer) {
		a.Fault = &fakeprovider.Fault{Status: http.StatusBadGateway}
	}).Answer})
	l.useProfile("extends: production\nlimits: {outage: 30s}")
	result, err := l.create()
	stopped := l.stopsFor(contracts.StopUnavailable)(result, err)
	if lost := result.Cost.Calls - 2; lost > 4+1 {
		t.Errorf("%d requests were lost", lost)
	}
	l.SetScript(script{})
	l.done(l.recover(compendium.Recovery{RetryFailed: strings.Contains(stopped.Continue, "--retry-failed")}))
}

func TestAnEmptySectionCanHaveTheTargetedSearch(t *testing.T) {
	l := newLab(t, on(researcher, "S01", func(_ call, a *answer) { a.Consulted = []string{"https://example.org/unrelated"} }))
	stopped := l.stopsFor(contracts.StopApproval)(l.create())
	wantText(t, stopped.Message, "has no finding", "S01-F01 was dropped", "--allow-paid-follow-up", "--partial")
	wantEqual(t, "failed", stopped.Failed, false)
	wantEqual(t, "findings", l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true})).Findings, contracts.Tally{Verified: 4, Dropped: 3})
}
