package compendium_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/testenv/fakeprovider"
)

// The sample is the whole trace of a run under stage graph 1, with a repair and a
// follow-up, beside the other sidecars as they stood at its start. The trace only
// ever grows, so each of its beginnings is that run as a crash would have left it.
func TestARunOfTheFirstGraphFinishesFromEveryEvent(t *testing.T) {
	const sample = "testdata/formats/sidecars-1-every-stage"
	lines := strings.SplitAfter(read(t, sample+"/report.research.trace.jsonl"), "\n")
	lines = lines[:len(lines)-1]
	events := make([]journal.Event, len(lines))
	for i, line := range lines {
		if err := json.Unmarshal([]byte(line), &events[i]); err != nil {
			t.Fatal(err)
		}
	}
	for kept := 2; kept <= len(lines); kept++ {
		last := events[kept-1]
		if !*long && last.Type != journal.AttemptSubmitted && last.Type != journal.Checkpointed && last.Type != journal.Stopped && kept < len(lines) {
			continue
		}
		t.Run(fmt.Sprint(kept, " ", last.Type, " ", last.Invocation.Stage), func(t *testing.T) {
			l := newLab(t, on(targeted, "", func(_ call, a *answer) {
				fakeprovider.Edit(a, func(b *contracts.TargetedBrief) {
					b.Findings[0].DraftFinding = fakeprovider.Finding("notes/depot.md", "The yields were audited by the county in March.")
				})
			}))
			if err := os.CopyFS(l.dir, os.DirFS(sample)); err != nil {
				t.Fatal(err)
			}
			write(t, l.base().Trace(), strings.Join(lines[:kept], ""))
			l.env["OPENAI_BASE_URL"] = stillStoring(t, events, l.URL) + "/v1"
			result, err := l.recover(compendium.Recovery{})
			if err != nil {
				l.stopsFor(contracts.StopApproval)(result, err)
				result = l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
			}
			c, run := l.published(), l.run()
			if result.Findings.Verified < 2 || c.Status != contracts.StatusStable || c.Overview == "" {
				t.Errorf("findings = %+v, report = %+v", result.Findings, c)
			}
			for _, attempt := range run.Attempts {
				if attempt.ResponseID != "" && run.Checkpoints[attempt.Invocation].Attempt != attempt.ID {
					t.Errorf("%s was paid for and not used: %s", attempt.ID, attempt.Problem)
				}
				if attempt.Invocation.Stage == contracts.StageSummaries && attempt.ResponseID != "" {
					l.wantBilled(0)
					wantText(t, strings.Join(c.Methodology, " "), "were not checked")
				}
			}
		})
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
