package compendium_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/testenv/fakeprovider"
	"compendium/render"
)

// sample is the whole trace of a run that a release made, beside the other sidecars as they stood at
// its start. The trace only ever grows, so each of its beginnings is that run as a crash would have left it.
type sample struct {
	dir    string
	lines  []string
	events []journal.Event
}

func readSample(t *testing.T, name string) sample {
	s := sample{dir: "testdata/formats/" + name}
	s.lines = slices.Collect(strings.Lines(read(t, s.dir+"/report.research.trace.jsonl")))
	s.events = make([]journal.Event, len(s.lines))
	for i, line := range s.lines {
		if err := json.Unmarshal([]byte(line), &s.events[i]); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// eachStop runs a test on the sample as it stood after its last event and each of some kinds or, with -long, after every one.
func (s sample) eachStop(t *testing.T, kinds []journal.EventType, test func(*testing.T, *lab)) {
	for kept := 2; kept <= len(s.lines); kept++ {
		last := s.events[kept-1]
		if !*long && !slices.Contains(kinds, last.Type) && kept < len(s.lines) {
			continue
		}
		t.Run(fmt.Sprint(kept, " ", last.Type, " ", last.Invocation.Stage), func(t *testing.T) {
			l := newLab(t, on(targeted, "", func(_ call, a *answer) {
				fakeprovider.Edit(a, func(b *contracts.TargetedBrief) {
					b.Findings[0].DraftFinding = fakeprovider.Finding("notes/depot.md", "The yields were audited by the county in March.")
				})
			}))
			if err := os.CopyFS(l.dir, os.DirFS(s.dir)); err != nil {
				t.Fatal(err)
			}
			write(t, l.base().Trace(), strings.Join(s.lines[:kept], ""))
			l.env["OPENAI_BASE_URL"] = stillStoring(t, s.events, l.URL) + "/v1"
			test(t, l)
		})
	}
}

// wantFinishedFrom checks that a run is whole and passes its audit, and that it used each call which it had made before.
func (l *lab) wantFinishedFrom(before journal.Run) {
	l.t.Helper()
	c, run := l.published(), l.run()
	if len(claims(c)) == 0 || c.Status != contracts.StatusStable || c.Overview == "" || !run.Finished() {
		l.t.Errorf("report = %+v", c)
	}
	// Each sample has one document, which it quotes.
	if n := c.Coverage; n.Documents != 1 || n.Shown != 1 || n.Whole > 0 && len(before.Attempts()) == len(run.Attempts()) {
		l.t.Errorf("coverage = %+v", n)
	}
	l.wantSound(l.path("report.okf"), audit.Options{})
	for i, attempt := range run.Attempts() {
		if attempt.ResponseID != "" && run.Checkpoint(attempt.Invocation).Attempt != attempt.ID {
			l.t.Errorf("%s was paid for and not used: %s", attempt.ID, attempt.Problem)
		}
		if i >= len(before.Attempts()) && before.Done(attempt.Invocation) {
			l.t.Errorf("%s was bought again", attempt.ID)
		}
	}
	l.wantBilled(len(run.Attempts()) - len(before.Attempts()))
}

// Each sample has a repair and a follow-up. That of graph 2 also has an answer that was mended.
func TestAPaidRunOfAnEarlierGraphFinishesFromEveryEvent(t *testing.T) {
	for name, kinds := range map[string][]journal.EventType{
		"sidecars-1-every-stage": {journal.AttemptSubmitted, journal.Checkpointed, journal.Stopped},
		"sidecars-2-every-stage": {journal.AttemptSubmitted, journal.AttemptFinished, journal.Checkpointed, journal.Stopped},
	} {
		t.Run(name, func(t *testing.T) {
			readSample(t, name).eachStop(t, kinds, func(t *testing.T, l *lab) {
				before := l.run()
				result, err := l.recover(compendium.Recovery{})
				if err != nil {
					l.stopsFor(contracts.StopApproval)(result, err)
					result = l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
				}
				if l.wantFinishedFrom(before); result.Findings.Verified < 2 {
					t.Errorf("findings = %+v", result.Findings)
				}
				if l.run().Done(contracts.StageSummaries.Key()) {
					l.wantBilled(0)
					wantText(t, strings.Join(l.published().Methodology, " "), "were not checked")
				}
			})
		})
	}
}

// The sample's folder "tasks" holds every task that the run set. A task that waits is answered as it
// was then, either through Reply or by a reply that was saved before the process died.
func TestAnAgentsRunOfGraphTwoFinishesFromEveryEvent(t *testing.T) {
	s := readSample(t, "sidecars-2-agent")
	replyTo := func(attempt journal.Attempt) string {
		return s.events[slices.IndexFunc(s.events, func(e journal.Event) bool { return e.Attempt == attempt.ID && e.Reply != nil })].Reply.Text
	}
	for name, kinds := range map[string][]journal.EventType{
		"waiting": {journal.Stopped},
		"saved":   {journal.AttemptSubmitted, journal.AttemptFinished, journal.Checkpointed},
	} {
		t.Run(name, func(t *testing.T) {
			s.eachStop(t, kinds, func(t *testing.T, l *lab) {
				l.env = nil
				before, waiting := l.run(), []journal.Attempt{}
				for _, attempt := range before.Attempts() {
					if attempt.ResponseID == "" || attempt.Deleted {
						continue
					}
					task := filepath.Join(l.base().Mailbox(), attempt.ResponseID)
					write(t, task+".json", read(t, l.path("tasks/"+attempt.ResponseID+".json")))
					if name == "waiting" && attempt.Open() {
						waiting = append(waiting, attempt)
					} else {
						write(t, task+".reply", replyTo(attempt))
					}
				}
				goesOn := func(_ *compendium.Result, err error) {
					if stopped, ok := errors.AsType[*compendium.StoppedError](err); err != nil && (!ok || !stopped.Stops.Has(contracts.StopAwaiting)) {
						t.Fatal(err)
					}
				}
				goesOn(l.recover(compendium.Recovery{}))
				for _, attempt := range waiting {
					goesOn(l.reply(attempt.Task, replyTo(attempt)))
				}
				l.answerAll()
				l.wantFinishedFrom(before)
			})
		})
	}
}

func TestAnOfflineRunOfGraphTwoFinishesFromEveryEvent(t *testing.T) {
	readSample(t, "sidecars-2-offline").eachStop(t, []journal.EventType{journal.Checkpointed}, func(t *testing.T, l *lab) {
		l.env = nil
		before := l.run()
		l.done(l.recover(compendium.Recovery{}))
		l.wantFinishedFrom(before)
		wantText(t, strings.Join(claims(l.published()), " "), "40 euros a tonne", "audited by the county")
		wantText(t, l.published().Overview, "they may not answer it")
	})
}

func TestTheReportsOfGraphTwoOpenAndPassTheirAudit(t *testing.T) {
	for path, want := range map[string]int{"okf-2/report.okf": 5, "okf-2/report.xml": 5, "okf-2-offline/report.okf": 3} {
		path = "testdata/formats/" + path
		loaded, err := render.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		c := loaded.Compendium
		wantEqual(t, "findings in "+path, len(claims(c)), want)
		wantText(t, c.MarkedAnswer(), "Battery collection costs 40 euros a tonne.", "[Battery collection]")
		wantEqual(t, path+" reads as edited", c.Edited || slices.ContainsFunc(c.Sections, func(s contracts.Section) bool { return s.Edited }), false)
		(&lab{t: t}).wantSound(path, audit.Options{})
	}
}

func TestAPictureThatWasStoredAsEvidenceOpensAndPassesItsAudit(t *testing.T) {
	for _, name := range []string{"report.okf", "report.xml"} {
		path := "testdata/formats/okf-2-picture/" + name
		loaded, err := render.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, loaded.Compendium.MarkedAnswer(), "53% of the waste is recycled", "p. 1, read from a picture")
		wantEqual(t, "the cut", loaded.Compendium.Sections[0].Findings[0].Quotes[0].Picture.Box, contracts.Box{Left: 0.09, Top: 0.23, Right: 0.81, Bottom: 0.58})
		(&lab{t: t}).wantSound(path, audit.Options{})
	}
}

// stillStoring is a provider that has the responses of an earlier run, and passes other requests on.
func stillStoring(t *testing.T, events []journal.Event, next string) string {
	target, err := url.Parse(next)
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(target))
	for _, event := range events {
		if event.Type == journal.AttemptFinished {
			text, _ := json.Marshal(event.Reply.Text)
			mux.HandleFunc("/v1/responses/"+event.ResponseID, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(w, `{"id":%q,"status":"completed","usage":{"input_tokens":9,"output_tokens":9},
					"output":[{"type":"message","content":[{"type":"output_text","text":%s}]}]}`, event.ResponseID, text)
			})
		}
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}
