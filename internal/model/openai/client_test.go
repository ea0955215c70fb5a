package openai_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/modeltest"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

// submit sends one small request to a server that answers with handler.
func submit(t *testing.T, profile string, handler http.HandlerFunc) (model.Reply, error) {
	s := modeltest.Connect(t, profile, fakeprovider.Script{})
	s.Connection.Key = "invalid-key"
	s.Serve(t, handler)
	return s.Open().Submit(t.Context(), s.Request(contracts.NewAgent[struct{ City string }]("asker", "city", "", 100)))
}

// outcome sums up a call: the kind of its error or else its status, its output tokens, and its words.
func outcome(reply model.Reply, err error) string {
	if err != nil {
		return fmt.Sprintf("%s: %v", model.KindOf(err), err)
	}
	output := "unknown"
	if reply.Usage != nil {
		output = fmt.Sprint(reply.Usage.OutputTokens)
	}
	return fmt.Sprintf("%s, passing %t, output %s: %s", reply.Status, reply.Passing, output, cmp.Or(reply.Problem, reply.Text))
}

func TestRecordedBodiesDecode(t *testing.T) {
	type reply = model.Reply
	for name, tc := range map[string]struct {
		status int
		kind   model.Kind
		ok     func(reply) bool
	}{
		"web_search_sources": {ok: func(r reply) bool {
			return len(r.Consulted) >= 16 && len(r.Queries) > 0 && r.SearchesEstimated && r.Usage.WebSearches == 1 && len(r.HostedCalls) == 3 && !r.SourcesUnlisted && r.Usage.InputTokens == 19681
		}},
		"web_search_tool_usage": {ok: func(r reply) bool {
			want := contracts.Usage{InputTokens: 8576, CacheWriteTokens: 4418, OutputTokens: 52, ReasoningTokens: 32, WebSearches: 1}
			return *r.Usage == want && r.SourcesUnlisted && !r.SearchesEstimated && strings.HasPrefix(r.Text, "1889") && r.Ungranted(false) == "web_search_call"
		}},
		"structured_output":            {ok: func(r reply) bool { return r.Status == model.Completed && strings.HasPrefix(r.Text, "{") }},
		"background_queued":            {ok: func(r reply) bool { return r.Status == model.Pending && r.Queued && r.Usage == nil && r.ID != "" }},
		"background_completed":         {ok: func(r reply) bool { return r.Status == model.Completed && r.Text != "" && r.Usage.OutputTokens > 0 }},
		"incomplete_max_output_tokens": {ok: func(r reply) bool { return r.Status == model.CutOff && r.Usage.OutputTokens > 0 }},
		"refusal":                      {ok: func(r reply) bool { return r.Status == model.Refused && r.Usage != nil }},
		"error_400_context_length":     {status: 400, kind: model.Invalid},
		"error_401_invalid_api_key":    {status: 401, kind: model.Denied},
		"error_429_insufficient_quota": {status: 429, kind: model.Denied},
	} {
		body, err := os.ReadFile(testenv.Data(t, "openai/"+name+".json"))
		if err != nil {
			t.Fatal(err)
		}
		got, err := submit(t, "production", modeltest.Respond(cmp.Or(tc.status, 200), string(body)))
		if model.KindOf(err) != tc.kind || err == nil && !tc.ok(got) || err != nil && strings.Contains(err.Error(), "invalid-key") {
			t.Errorf("%s: reply = %+v, usage = %+v, error = %v", name, got, got.Usage, err)
		}
	}
}

func TestAFailedResponseIsBilledOnlyIfItWorked(t *testing.T) {
	const (
		searched = `"output":[{"type":"web_search_call","status":"completed"}]`
		used     = `"usage":{"input_tokens":9,"output_tokens":5}`
		zeros    = `"usage":{"input_tokens":0,"output_tokens":0}`
	)
	for fields, want := range map[string]string{
		`"error":{"code":"server_error"},` + used:                              "failed, passing true, output 5",
		`"error":{"code":"server_error"},` + searched + "," + zeros:            "failed, passing true, output unknown",
		`"error":{"code":"server_error"},` + zeros:                             "busy",
		`"error":{"code":"insufficient_quota"}`:                                "denied",
		`"error":{"code":"insufficient_quota"},` + used:                        "failed, passing false, output 5",
		`"error":{"code":"rate_limit_exceeded","message":"Request too large"}`: "invalid: Request too large; waiting will not help",
		`"error":{"code":"invalid_prompt","message":"flagged"}`:                "failed, passing false, output unknown: the call failed: flagged",
	} {
		reply, err := submit(t, "production", modeltest.Respond(200, `{"id":"r","status":"failed",`+fields+`}`))
		if got := outcome(reply, err); !strings.HasPrefix(got, want) || reply.Status != model.Failed || reply.ID != "r" {
			t.Errorf("%s gave %q, want %q", fields, got, want)
		}
	}
}
