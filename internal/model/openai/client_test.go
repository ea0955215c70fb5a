package openai_test

import (
	"cmp"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/openai"
	"compendium/internal/testenv"
)

// submit sends one request to a server that answers with handler.
func submit(t *testing.T, api contracts.API, key string, handler http.HandlerFunc) (model.Reply, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	connection := model.Connection{Key: key, Profile: contracts.Profile{
		API: api, Endpoint: server.URL, Model: "m", Limits: contracts.Limits{ContextTokens: 8000, Call: time.Minute},
	}}
	return openai.New(connection).Submit(t.Context(), model.NewRequest(connection.Profile, contracts.Planner, "{}"))
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func TestRecordedBodiesDecode(t *testing.T) {
	type reply = model.Reply
	for name, tc := range map[string]struct {
		status int
		kind   model.Kind
		ok     func(reply) bool
	}{
		"web_search_sources": {ok: func(r reply) bool {
			return len(r.Consulted) >= 16 && r.SearchesEstimated && r.Usage.WebSearches == 1 && len(r.HostedCalls) == 3 && !r.SourcesUnlisted && r.Usage.InputTokens == 19681
		}},
		"web_search_tool_usage": {ok: func(r reply) bool {
			want := contracts.Usage{InputTokens: 8576, CacheWriteTokens: 4418, OutputTokens: 52, ReasoningTokens: 32, WebSearches: 1}
			return *r.Usage == want && r.SourcesUnlisted && !r.SearchesEstimated && strings.HasPrefix(r.Text, "1889") && r.Ungranted(false) == "web_search_call"
		}},
		"structured_output":            {ok: func(r reply) bool { return r.Status == model.Completed && strings.HasPrefix(r.Text, "{") }},
		"background_queued":            {ok: func(r reply) bool { return r.Status == model.Pending && r.Usage == nil && r.ID != "" }},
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
		got, err := submit(t, contracts.ResponsesAPI, "invalid-key", answer(cmp.Or(tc.status, 200), string(body)))
		if model.KindOf(err) != tc.kind || err == nil && !tc.ok(got) || err != nil && strings.Contains(err.Error(), "invalid-key") {
			t.Errorf("%s: reply = %+v, usage = %+v, error = %v", name, got, got.Usage, err)
		}
	}
}

func TestFailuresAreSortedAndNeverRetried(t *testing.T) {
	for name, tc := range map[string]struct {
		handler http.HandlerFunc
		want    model.Error
	}{
		"rate limit":   {answer(429, "{}", "Retry-After", "7"), model.Error{Kind: model.Busy, RetryAfter: 7 * time.Second}},
		"milliseconds": {answer(503, "", "Retry-After-Ms", "250", "Retry-After", "1"), model.Error{Kind: model.Busy, RetryAfter: 250 * time.Millisecond}},
		"spend limit":  {answer(429, `{"error":{"code":"project_spend_limit_exceeded"}}`), model.Error{Kind: model.Denied}},
		"numeric code": {answer(400, `{"error":{"code":400,"message":"too long"}}`), model.Error{Kind: model.Invalid, Message: "too long"}},
		"proxy's page": {answer(502, "<html>Bad gateway"), model.Error{Kind: model.Uncertain, Message: "502"}},
		"not an API":   {answer(200, "<html>Welcome"), model.Error{Kind: model.Uncertain}},
		"redirect":     {answer(307, "", "Location", "/elsewhere"), model.Error{Kind: model.Invalid}},
		"dropped":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, model.Error{Kind: model.Uncertain}},
		"masked key":   {answer(401, `{"error":{"message":"Incorrect API key provided: sk-ab***********wxyz."}}`), model.Error{Kind: model.Denied, Message: "provided: [key]."}},
	} {
		for _, api := range []contracts.API{contracts.ResponsesAPI, contracts.ChatAPI} {
			requests := 0
			_, err := submit(t, api, "sk-abcdefghijklmnwxyz", func(w http.ResponseWriter, r *http.Request) { requests++; tc.handler(w, r) })
			got, ok := errors.AsType[*model.Error](err)
			if !ok || got.Kind != tc.want.Kind || got.RetryAfter != tc.want.RetryAfter || !strings.Contains(got.Message, tc.want.Message) || requests != 1 {
				t.Errorf("%s over %s: error = %#v after %d requests", name, api, err, requests)
			}
		}
	}
}

func TestNothingIsTakenFromTheProcessEnvironment(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-of-another-endpoint")
	t.Setenv("OPENAI_ORG_ID", "org-private")
	var sent http.Header
	_, _ = submit(t, contracts.ChatAPI, "", func(_ http.ResponseWriter, r *http.Request) { sent = r.Header })
	if sent == nil || sent.Get("Authorization")+sent.Get("OpenAI-Organization") != "" {
		t.Errorf("headers = %v", sent)
	}
}
