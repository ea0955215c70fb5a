package provider_test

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
	"compendium/internal/profile"
	"compendium/internal/provider"
	"compendium/internal/testenv"
)

// submit sends one request to a server that answers with handler.
func submit(t *testing.T, api contracts.API, key string, handler http.HandlerFunc) (provider.Reply, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	connection := profile.Connection{Key: key, Profile: contracts.Profile{
		API: api, Endpoint: server.URL, Model: "m", Limits: contracts.Limits{ContextTokens: 8000, Call: time.Minute},
	}}
	return provider.New(connection).Submit(t.Context(), provider.Request{Agent: contracts.Planner, Input: "{}"})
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
	type reply = provider.Reply
	for name, tc := range map[string]struct {
		status int
		kind   provider.Kind
		ok     func(reply) bool
	}{
		"web_search_sources": {ok: func(r reply) bool {
			return len(r.Consulted) >= 16 && r.SearchesEstimated && r.Usage.WebSearches == 1 && len(r.HostedCalls) == 3 && !r.SourcesUnlisted && r.Usage.InputTokens == 19681
		}},
		"web_search_tool_usage": {ok: func(r reply) bool {
			want := contracts.Usage{InputTokens: 8576, CacheWriteTokens: 4418, OutputTokens: 52, ReasoningTokens: 32, WebSearches: 1}
			return *r.Usage == want && r.SourcesUnlisted && !r.SearchesEstimated && strings.HasPrefix(r.Text, "1889") && r.Ungranted(false) == "web_search_call"
		}},
		"structured_output":            {ok: func(r reply) bool { return r.Status == provider.Completed && strings.HasPrefix(r.Text, "{") }},
		"background_queued":            {ok: func(r reply) bool { return r.Status == provider.Pending && r.Usage == nil && r.ID != "" }},
		"background_completed":         {ok: func(r reply) bool { return r.Status == provider.Completed && r.Text != "" && r.Usage.OutputTokens > 0 }},
		"incomplete_max_output_tokens": {ok: func(r reply) bool { return r.Status == provider.CutOff && r.Usage.OutputTokens > 0 }},
		"refusal":                      {ok: func(r reply) bool { return r.Status == provider.Refused && r.Usage != nil }},
		"error_400_context_length":     {status: 400, kind: provider.Invalid},
		"error_401_invalid_api_key":    {status: 401, kind: provider.Denied},
		"error_429_insufficient_quota": {status: 429, kind: provider.Denied},
	} {
		body, err := os.ReadFile(testenv.Data(t, "openai/"+name+".json"))
		if err != nil {
			t.Fatal(err)
		}
		got, err := submit(t, contracts.ResponsesAPI, "invalid-key", answer(cmp.Or(tc.status, 200), string(body)))
		if provider.KindOf(err) != tc.kind || err == nil && !tc.ok(got) || err != nil && strings.Contains(err.Error(), "invalid-key") {
			t.Errorf("%s: reply = %+v, usage = %+v, error = %v", name, got, got.Usage, err)
		}
	}
}

func TestFailuresAreSortedAndNeverRetried(t *testing.T) {
	for name, tc := range map[string]struct {
		handler http.HandlerFunc
		want    provider.Error
	}{
		"rate limit":   {answer(429, "{}", "Retry-After", "7"), provider.Error{Kind: provider.Busy, RetryAfter: 7 * time.Second}},
		"milliseconds": {answer(503, "", "Retry-After-Ms", "250", "Retry-After", "1"), provider.Error{Kind: provider.Busy, RetryAfter: 250 * time.Millisecond}},
		"spend limit":  {answer(429, `{"error":{"code":"project_spend_limit_exceeded"}}`), provider.Error{Kind: provider.Denied}},
		"numeric code": {answer(400, `{"error":{"code":400,"message":"too long"}}`), provider.Error{Kind: provider.Invalid, Message: "too long"}},
		"proxy's page": {answer(502, "<html>Bad gateway"), provider.Error{Kind: provider.Uncertain, Message: "502"}},
		"not an API":   {answer(200, "<html>Welcome"), provider.Error{Kind: provider.Uncertain}},
		"redirect":     {answer(307, "", "Location", "/elsewhere"), provider.Error{Kind: provider.Invalid}},
		"dropped":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, provider.Error{Kind: provider.Uncertain}},
		"masked key":   {answer(401, `{"error":{"message":"Incorrect API key provided: sk-ab***********wxyz."}}`), provider.Error{Kind: provider.Denied, Message: "provided: [key]."}},
	} {
		for _, api := range []contracts.API{contracts.ResponsesAPI, contracts.ChatAPI} {
			requests := 0
			_, err := submit(t, api, "sk-abcdefghijklmnwxyz", func(w http.ResponseWriter, r *http.Request) { requests++; tc.handler(w, r) })
			got, ok := errors.AsType[*provider.Error](err)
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

func TestPollingIsPromptAtFirstAndSparingLater(t *testing.T) {
	polls := 0
	for elapsed := time.Duration(0); elapsed < 10*time.Minute; elapsed += provider.PollInterval(elapsed) {
		if polls++; elapsed < 8*time.Second && provider.PollInterval(elapsed) > 100*time.Millisecond {
			t.Fatalf("at %v the interval is %v", elapsed, provider.PollInterval(elapsed))
		}
	}
	if polls > 165 {
		t.Errorf("a ten-minute call is polled %d times", polls)
	}
}
