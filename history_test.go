package compendium_test

import (
	"os"
	"strings"
	"testing"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"

	"compendium"
	"compendium/contracts"
	"compendium/internal/engine"
	"compendium/internal/testenv/fakeprovider"
)

// history returns the latest workflow of the lab's run, as Temporal holds it.
func (l *lab) history() *history.History {
	l.t.Helper()
	e, err := engine.Embedded()
	if err != nil {
		l.t.Fatal(err)
	}
	defer e.Close()
	var all history.History
	for events := e.GetWorkflowHistory(l.t.Context(), l.run().ID, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil {
			l.t.Fatal(err)
		}
		all.Events = append(all.Events, event)
	}
	return &all
}

func TestAWorkerStartsWithoutHashingTheBinary(t *testing.T) {
	l := newLab(t, script{})
	l.done(l.create())
	// The SDK would have put the binary's MD5 sum here.
	wantText(t, l.history().String(), `"compendium-`+contracts.Version+"-")
}

// With -update, this also records the histories that package workflows replays.
func TestHistoriesHoldNoKeyAndNoSourceText(t *testing.T) {
	repair, research := needsRepair(), resolves(contracts.NeedsResearch)
	l := newLab(t, script{Answer: func(c call, a *answer) {
		repair.Answer(c, a)
		research.Answer(c, a)
	}})
	host, _ := os.Hostname() // task queues are named after it
	check := func(name string) {
		recorded := l.history()
		for _, secret := range []string{fakeprovider.Key, "tonnes of spent cells"} {
			if strings.Contains(recorded.String(), secret) {
				t.Errorf("the %s history holds %q", name, secret)
			}
		}
		wantText(t, recorded.String(), l.run().ID)
		if *update {
			data, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(recorded)
			if err != nil {
				t.Fatal(err)
			}
			write(t, "testdata/histories/"+name+".json", strings.ReplaceAll(string(data), `"`+host+":", `"host:`))
		}
	}
	l.stopsFor(contracts.StopApproval)(l.create())
	check("stopped-for-approval")
	l.done(l.recover(compendium.Recovery{Partial: true}))
	check("draft")
	l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	check("approved")
	l.Output = l.path("plan")
	l.done(compendium.Plan(t.Context(), topic, l.Config))
	check("plan")
	l.Output, l.Profile, l.Sources = l.path("offline"), "offline", []string{l.path("notes.md")}
	write(t, l.Sources[0], "Battery recycling handled 900 tonnes of spent cells.")
	l.done(l.create())
	check("offline")
	l.Output, l.Profile = l.path("ask"), ""
	l.done(compendium.Ask(t.Context(), topic, l.Config))
	check("ask")
	l.Output = l.path("review")
	l.done(compendium.Review(t.Context(), "", compendium.ReviewConfig{Config: l.Config, Columns: compendium.ParseColumns("Weight=How much was handled?")}))
	check("review")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	l.Output = l.path("check")
	l.done(compendium.CheckDraft(t.Context(), "memo.md", []byte("There were 800 tonnes of spent cells."), l.Config))
	check("check")
}
