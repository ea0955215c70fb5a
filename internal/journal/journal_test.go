package journal_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/pricing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func keyOf(name string) (key contracts.Key) {
	must(0, key.UnmarshalText([]byte(name)))
	return key
}

func newJournal(t testing.TB, stages ...string) *journal.Journal {
	request := contracts.Request{Task: contracts.TaskResearch, Topic: "Cells <&>", Formats: []string{"okf"}}
	j := must(journal.Create(journal.Base(filepath.Join(t.TempDir(), "report")), request, contracts.Profile{Model: "m"}, pricing.Cap{}))
	for _, key := range stages {
		if err := journal.Accept(j, keyOf(key), "output of "+key); err != nil {
			t.Fatal(err)
		}
	}
	return j
}

func edit(path string, change func(string) string) {
	must(0, os.WriteFile(path, []byte(change(string(must(os.ReadFile(path))))), 0o666))
}

func replace(old, with string) func(string) string {
	return func(s string) string { return strings.Replace(s, old, with, 1) }
}

func keepLines(order ...int) func(string) string {
	return func(s string) (kept string) {
		for _, i := range order {
			kept += strings.SplitAfter(s, "\n")[i]
		}
		return kept
	}
}

func TestWhatACrashCannotExplainIsRefused(t *testing.T) {
	type base = journal.Base
	stages := []string{"plan", "agenda", "S01/research"}
	other := newJournal(t, stages...).Base
	from := func(path string) func(string) string {
		return func(string) string { return string(must(os.ReadFile(path))) }
	}
	for name, tc := range map[string]struct {
		file   func(base) string
		change func(string) string
		blames func(base) string
		reason string
	}{
		"edited trace":       {base.Trace, replace("of agenda", "of Agenda"), base.Trace, ":2: this line was edited"},
		"reordered trace":    {base.Trace, keepLines(0, 2, 1), base.Trace, "reordered"},
		"repeated line":      {base.Trace, keepLines(0, 1, 2, 2), base.Trace, "repeated"},
		"truncated trace":    {base.Trace, keepLines(0, 1), base.Trace, "truncated"},
		"cut within a line":  {base.Trace, func(s string) string { return s[:len(s)-9] }, base.Trace, "truncated"},
		"emptied trace":      {base.Trace, keepLines(), base.Trace, "truncated"},
		"missing trace":      {base.Trace, nil, base.Trace, "missing"},
		"missing closure":    {base.Closure, nil, base.Closure, "missing"},
		"another's trace":    {base.Trace, from(other.Trace()), base.Trace, "different run"},
		"another's closure":  {base.Closure, from(other.Closure()), base.Closure, "different run"},
		"closure's digest":   {base.Closure, replace(`"config_digest": "`, `"config_digest": "0`), base.Closure, "digests differ"},
		"closure's frontier": {base.Closure, replace(`"events": 3`, `"events": 2`), base.Closure, "frontier"},
		"newer graph":        {base.State, replace(`"graph_version": 3`, `"graph_version": 4`), base.State, "upgrade"},
		"edited profile":     {base.State, replace(`"model": "m"`, `"model": "n"`), base.State, "configuration digest"},
		"edited output":      {base.State, replace("of plan", "of Plan"), base.State, "output of plan was edited"},
		"md format":          {base.State, replace(`"okf"`, `"md"`), base.State, `"md" format`},
		"newer version":      {base.State, replace(`"format_version": 2`, `"format_version": 3`), base.State, "upgrade"},
		"another program's":  {base.State, func(string) string { return `{"topic":"x"}` }, base.State, "no format version"},
	} {
		b := newJournal(t, stages...).Base
		if tc.change == nil {
			must(0, os.Remove(tc.file(b)))
		} else {
			edit(tc.file(b), tc.change)
		}
		_, err := journal.Open(b)
		if refusal, ok := errors.AsType[*journal.RefusalError](err); !ok || refusal.File != tc.blames(b) || !strings.Contains(err.Error(), tc.reason) {
			t.Errorf("%s: error = %v, want %q", name, err, tc.reason)
		}
	}
}

func TestWhatACrashOrACopyLeavesIsAccepted(t *testing.T) {
	for name, disturb := range map[string]func(*journal.Journal){
		"torn line":        func(j *journal.Journal) { edit(j.Base.Trace(), func(s string) string { return s + `{"seq":3,"run_` }) },
		"no final newline": func(j *journal.Journal) { edit(j.Base.Trace(), strings.TrimSpace) },
		"no cost report":   func(j *journal.Journal) { must(0, os.Remove(j.Base.Costs())) },
		"CRLF and a BOM": func(j *journal.Journal) {
			for _, path := range j.Base.Sidecars() {
				edit(path, func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") })
			}
		},
	} {
		j := newJournal(t, "plan", "agenda")
		must(0, j.Repair())
		disturb(j)
		reopened, err := journal.Open(j.Base)
		if err == nil {
			err = journal.Accept(reopened, keyOf("S01/research"), "more")
		}
		if run, readErr := journal.Read(j.Base); err != nil || readErr != nil || run.Frontier.Events != 3 {
			t.Errorf("%s: %d events, %v, %v", name, run.Frontier.Events, err, readErr)
		}
	}
}

func TestWritersShareOneChainAndTheFirstOutputWins(t *testing.T) {
	base := newJournal(t).Base
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			j := must(journal.Open(base))
			for section := range 10 {
				must(0, journal.Accept(j, contracts.StageGround.In(fmt.Sprint(section)), writer))
			}
		})
	}
	writers.Wait()
	if run := must(journal.Read(base)); run.Frontier.Events != 10 || len(run.Keys(contracts.StageGround)) != 10 {
		t.Errorf("%d events, %d checkpoints; want 10 of each", run.Frontier.Events, len(run.Keys(contracts.StageGround)))
	}
}

func TestControls(t *testing.T) {
	verified := []string{"plan", "agenda", "S01/research", "S01/ground", "S01/verify"}
	attempt := func(key string, n int, search bool, hosted ...string) []journal.Event {
		id := fmt.Sprintf("%s#%d", key, n)
		return []journal.Event{
			{Type: journal.AttemptStarted, Invocation: keyOf(key), Attempt: id, Order: &journal.Order{Search: search}},
			{Type: journal.AttemptFinished, Attempt: id, Reply: &model.Reply{Status: model.Completed, HostedCalls: hosted}},
		}
	}
	for want, tc := range map[string]struct {
		events []journal.Event
		stages []string
	}{
		"<nil>":                       {attempt("agenda", 1, true, "web_search_call"), verified},
		"out of order":                {nil, []string{"plan", "agenda", "S01/research", "S02/ground"}},
		"S01/verify.1.2 was accepted": {nil, append(verified[:5:5], "ledger", "S01/verify.1.2")},
		"not a stage":                 {nil, []string{"S01/plan"}},
		"depth does not allow":        {nil, append(verified[:5:5], "gaps.2.1")},
		"does not allow":              {attempt("S01/verify", 1, true), verified},
		"ungranted":                   {attempt("plan", 1, false, "web_search_call"), verified},
		"more attempts":               {slices.Concat(attempt("agenda", 1, true), attempt("agenda", 2, true), attempt("agenda", 3, true)), verified},
		"before any issues were":      {attempt("targeted", 1, true), append(verified[:5:5], "targeted")},
	} {
		j := newJournal(t, tc.stages...)
		must(0, j.Record(tc.events...))
		if err := must(j.Snapshot()).CheckControls(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

// No change to a trace may open as a run that differs from the one written.
func FuzzTrace(f *testing.F) {
	j := newJournal(f, "plan", "agenda")
	want, trace := must(j.Snapshot()).Frontier, must(os.ReadFile(j.Base.Trace()))
	f.Add(uint(40), uint(1), []byte("x"))
	f.Fuzz(func(t *testing.T, at, cut uint, inserted []byte) {
		from := int(at % uint(len(trace)+1))
		to := min(from+int(cut%64), len(trace))
		must(0, os.WriteFile(j.Base.Trace(), slices.Concat(trace[:from], inserted, trace[to:]), 0o666))
		if run, err := journal.Read(j.Base); err == nil && run.Frontier != want {
			t.Errorf("frontier = %v, want %v", run.Frontier, want)
		}
	})
}

func TestASnapshotStaysAsItWasTaken(t *testing.T) {
	j, key := newJournal(t, "plan"), keyOf("S01/research")
	must(0, j.Record(journal.Event{Type: journal.AttemptStarted, Invocation: key, Attempt: "S01/research#1", Order: &journal.Order{Allowed: 1}}))
	before := must(j.Snapshot())
	must(0, j.Record(
		journal.Event{Type: journal.AttemptLost, Attempt: "S01/research#1"},
		journal.Event{Type: journal.SessionStarted, RetryFailed: true},
		journal.Event{Type: journal.AttemptStarted, Invocation: key, Attempt: "S01/research#2", Order: &journal.Order{}},
	))
	must(0, journal.Accept(j, key, "output"))
	if attempts := before.AttemptsOf(key); len(attempts) != 1 || !attempts[0].Open() || before.Done(key) || before.Granted[key] != 0 {
		t.Errorf("the earlier snapshot has %+v, done: %t, granted: %d", attempts, before.Done(key), before.Granted[key])
	}
	if after := must(j.Snapshot()); len(after.Attempts()) != 2 || len(after.OpenAttempts()) != 1 || !after.Done(key) || after.Granted[key] != 1 {
		t.Errorf("the later snapshot has %+v, done: %t, granted: %d", after.Attempts(), after.Done(key), after.Granted[key])
	}
}

func TestTheStateIsIndentedJSON(t *testing.T) {
	j := newJournal(t, "plan")
	must(0, journal.Accept(j, keyOf("agenda"), map[string][]int{"a<b": {1, 2}}))
	state := must(os.ReadFile(j.Base.State()))
	if want := string(must(json.MarshalIndent(json.RawMessage(state), "", "  "))) + "\n"; string(state) != want {
		t.Errorf("state = %s, want %s", state, want)
	}
}
