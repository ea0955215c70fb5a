package modeltest

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/testenv/fakeprovider"
	"compendium/search"
)

type answer = fakeprovider.Answer

func meteredTests() map[string]func(*testing.T, *Subject) {
	return map[string]func(*testing.T, *Subject){
		"every schema is accepted":               everySchemaIsAccepted,
		"a request arrives whole":                aRequestArrivesWhole,
		"a reply that is of no use is billed":    aReplyThatIsOfNoUseIsBilled,
		"a late failure is billed if it worked":  aLateFailureIsBilledIfItWorked,
		"failures are sorted and never repeated": failuresAreSortedAndNeverRepeated,
		"a stopped server is unreachable":        aStoppedServerIsUnreachable,
		"a slow call can be ended":               aSlowCallCanBeEnded,
		"the key is in no message":               theKeyIsInNoMessage,
		"only the profile's key is sent":         onlyTheProfilesKeyIsSent,
	}
}

func hostedSearchTests() map[string]func(*testing.T, *Subject) {
	return map[string]func(*testing.T, *Subject){
		"search keeps to its grant and scope": searchKeepsToItsGrantAndScope,
		"any other tool is ungranted":         anyOtherToolIsUngranted,
	}
}

func everySchemaIsAccepted(t *testing.T, s *Subject) {
	s.Server.SetScript(fakeprovider.Script{Refuses: []string{"maxItems"}})
	agents := slices.Concat(contracts.Agents(), search.Agents())
	for _, agent := range agents {
		s.mustComplete(t, s.Request(agent))
	}
	if calls := len(s.Server.Billed()); calls != len(agents) {
		t.Errorf("%d agents made %d calls", len(agents), calls)
	}
}

func aRequestArrivesWhole(t *testing.T, s *Subject) {
	s.Answering(func(a *answer) { a.Text, a.Thinking = `{"text":"`+strings.Repeat("é<\\n> ", 200)+`"}`, 300 })
	request := s.Request(contracts.Verifier)
	request.Input, request.Correction, request.OutputTokens = `{"topic":"a < b & \"c\" 日本語"}`, "it named no passage", 2345
	s.Connection.Models = map[string]string{contracts.Verifier.Name: "careful"}
	reply := s.mustComplete(t, request)
	call := s.Server.Billed()[0]
	if call.Input != request.Input || !strings.HasPrefix(call.Instructions, request.Instructions()) || call.Model != "careful" || call.MaxOutputTokens != 2345 {
		t.Errorf("the stand-in was sent %+v", call.Call)
	}
	if reply.Text != call.Text || reply.Usage == nil || *reply.Usage != call.Usage {
		t.Errorf("reply = %+v with usage %+v, want %+v", reply, reply.Usage, call.Usage)
	}
}

func aReplyThatIsOfNoUseIsBilled(t *testing.T, s *Subject) {
	for want, spoil := range map[model.Status]func(*answer){
		model.Refused: func(a *answer) { a.Refusal = "I cannot help with that." },
		model.CutOff:  func(a *answer) { a.Thinking = 1_000_000 },
	} {
		s.Answering(spoil)
		reply, err := s.Call(t.Context(), s.Request(contracts.Verifier))
		if err != nil || reply.Status != want || reply.Problem == "" || reply.Passing || reply.Usage == nil || reply.Usage.OutputTokens == 0 {
			t.Errorf("want %s: reply = %+v, %v", want, reply, err)
		}
	}
}

func aLateFailureIsBilledIfItWorked(t *testing.T, s *Subject) {
	for _, worked := range []fakeprovider.Work{fakeprovider.NoWork, fakeprovider.WorkWithoutUsage, fakeprovider.WorkWithUsage} {
		s.Answering(func(a *answer) { a.FailureCode, a.Worked = "rate_limit_exceeded", worked })
		reply, err := s.Call(t.Context(), s.Request(contracts.Researcher))
		if worked == fakeprovider.NoWork {
			if model.KindOf(err) != model.Busy {
				t.Errorf("with no work: reply = %+v, %v", reply, err)
			}
			continue
		}
		// Usage is either unknown or right, since a wrong one would be counted against the cap.
		if err != nil || reply.Status != model.Failed || !reply.Passing || reply.Usage != nil && *reply.Usage != s.Server.Billed()[worked].Usage {
			t.Errorf("with work %d: reply = %+v with usage %+v, %v", worked, reply, reply.Usage, err)
		}
	}
	if calls := len(s.Server.Billed()); calls != 3 {
		t.Errorf("three calls became %d", calls)
	}
}

// Respond returns a handler that sends one reply. Its header is names and values in turn.
func Respond(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

// Serve points the back end at a handler instead of the stand-in, and counts its requests.
func (s *Subject) Serve(t *testing.T, handler http.HandlerFunc) *atomic.Int64 {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { requests.Add(1); handler(w, r) }))
	t.Cleanup(server.Close)
	s.Connection.Endpoint = server.URL
	return &requests
}

func failuresAreSortedAndNeverRepeated(t *testing.T, s *Subject) {
	type failure = model.Error
	for name, tc := range map[string]struct {
		handler http.HandlerFunc
		want    failure
	}{
		"rate limit":      {Respond(429, "{}", "Retry-After", "7"), failure{Kind: model.Busy, RetryAfter: 7 * time.Second}},
		"milliseconds":    {Respond(503, "", "Retry-After-Ms", "250", "Retry-After", "1"), failure{Kind: model.Busy, RetryAfter: 250 * time.Millisecond}},
		"overloaded":      {Respond(529, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), failure{Kind: model.Busy}},
		"credit held":     {Respond(402, `{"error":{"code":402,"message":"in flight"}}`, "Retry-After", "2"), failure{Kind: model.Busy, RetryAfter: 2 * time.Second}},
		"no credit":       {Respond(402, `{"error":{"code":402,"message":"Insufficient credits"}}`), failure{Kind: model.Denied, Message: "Insufficient"}},
		"spend limit":     {Respond(429, `{"error":{"code":"project_spend_limit_exceeded"}}`), failure{Kind: model.Denied}},
		"tier's cap":      {Respond(429, `{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`), failure{Kind: model.Denied}},
		"own cap":         {Respond(400, `{"error":{"message":"You have reached your specified API usage limits."}}`), failure{Kind: model.Denied}},
		"too large":       {Respond(429, `{"error":{"code":"rate_limit_exceeded","message":"Request too large for m"}}`), failure{Kind: model.Invalid, Message: "limits.context_tokens or limits.output_tokens"}},
		"shared context":  {Respond(500, `{"error":{"code":500,"message":"Context size has been exceeded."}}`), failure{Kind: model.Busy}},
		"small context":   {Respond(500, `{"error":{"code":500,"type":"exceed_context_size_error","message":"no room"}}`), failure{Kind: model.Invalid, Message: "limits.context_tokens"}},
		"small output":    {Respond(400, `{"error":{"message":"the valid range of max_tokens is [1, 8192]"}}`), failure{Kind: model.Invalid, Message: "limits.output_tokens"}},
		"error in a list": {Respond(400, `[{"error":{"code":400,"message":"too many states","details":[]}}]`), failure{Kind: model.Invalid, Message: "too many states"}},
		"error as text":   {Respond(404, `{"error":"no such model"}`), failure{Kind: model.NotFound, Message: "no such model"}},
		"proxy's page":    {Respond(502, "<html>Bad gateway"), failure{Kind: model.Uncertain, Message: "502"}},
		"not an API":      {Respond(200, "<html>Welcome"), failure{Kind: model.Uncertain}},
		"empty object":    {Respond(200, "{}"), failure{Kind: model.Uncertain}},
		"cut short":       {Respond(200, "{", "Content-Length", "100"), failure{Kind: model.Uncertain}},
		"redirect":        {Respond(307, "", "Location", "/elsewhere"), failure{Kind: model.Invalid}},
		"dropped":         {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, failure{Kind: model.Uncertain}},
		"masked key":      {Respond(401, `{"error":{"message":"Incorrect API key provided: sk-ab***********wxyz."}}`), failure{Kind: model.Denied, Message: "provided: [key]."}},
	} {
		requests := s.Serve(t, tc.handler)
		_, err := s.Call(t.Context(), s.Request(contracts.Verifier))
		got, ok := errors.AsType[*model.Error](err)
		if !ok || got.Kind != tc.want.Kind || got.RetryAfter != tc.want.RetryAfter || !strings.Contains(got.Message, tc.want.Message) || requests.Load() != 1 {
			t.Errorf("%s: error = %#v after %d requests", name, err, requests.Load())
		}
	}
}

func aStoppedServerIsUnreachable(t *testing.T, s *Subject) {
	stopped := httptest.NewServer(nil)
	stopped.Close()
	s.Connection.Endpoint = stopped.URL
	if _, err := s.Call(t.Context(), s.Request(contracts.Verifier)); model.KindOf(err) != model.Unreachable || !strings.Contains(err.Error(), stopped.URL) {
		t.Errorf("error = %v", err)
	}
}

// A stored call is cancelled by its id. Any other is abandoned, and may have been billed.
func aSlowCallCanBeEnded(t *testing.T, s *Subject) {
	ctx, abandon := context.WithCancel(t.Context())
	defer abandon()
	s.Answering(func(a *answer) {
		a.Latency, a.QueuedFor = time.Hour, time.Hour
		time.AfterFunc(time.Second/2, abandon)
	})
	reply, err := s.Open().Submit(ctx, s.Request(contracts.Verifier))
	if err != nil {
		if model.KindOf(err) != model.Uncertain {
			t.Errorf("error = %v", err)
		}
		return
	}
	if reply, err = s.Open().Poll(t.Context(), reply.ID); err != nil || reply.Status != model.Pending || !reply.Queued {
		t.Fatalf("before Cancel: %+v, %v", reply, err)
	}
	if err := s.Open().Cancel(t.Context(), reply.ID); err != nil {
		t.Fatal(err)
	}
	if reply, err = s.Open().Poll(t.Context(), reply.ID); err != nil || reply.Status != model.Failed || reply.Passing {
		t.Errorf("after Cancel: %+v, %v", reply, err)
	}
}

func theKeyIsInNoMessage(t *testing.T, s *Subject) {
	const key = fakeprovider.Key
	s.Connection.Key = key
	for _, leak := range []func(*answer){
		func(a *answer) {
			a.Fault = &fakeprovider.Fault{Status: http.StatusBadRequest, Message: "bad header: Bearer " + key}
		},
		func(a *answer) { a.Text = `{"key":"` + key + `"}` },
		func(a *answer) { a.Refusal = "not with " + key },
	} {
		s.Answering(leak)
		reply, err := s.Call(t.Context(), s.Request(contracts.Verifier))
		said := reply.Text + reply.Problem
		if err != nil {
			said += err.Error()
		}
		if strings.Contains(said, key) || !strings.Contains(said, "[key]") {
			t.Errorf("the back end said %q", said)
		}
	}
}

// The SDKs look for keys, headers and addresses by themselves, unless they are kept from it.
func onlyTheProfilesKeyIsSent(t *testing.T, s *Subject) {
	const planted = "planted"
	elsewhere := s.Serve(t, Respond(http.StatusOK, "{}"))
	for _, vendor := range []string{"OPENAI", "ANTHROPIC"} {
		t.Setenv(vendor+"_BASE_URL", s.Connection.Endpoint)
		t.Setenv(vendor+"_CUSTOM_HEADERS", "X-Extra: "+planted)
		for _, name := range []string{"API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "WORKSPACE_ID"} {
			t.Setenv(vendor+"_"+name, planted)
		}
	}
	for key, want := range map[string]string{"": "", "the-profiles": "Bearer the-profiles"} {
		headers := make(chan http.Header, 1)
		s.Connection.Key = key
		s.Serve(t, func(_ http.ResponseWriter, r *http.Request) { headers <- r.Header })
		_, err := s.Call(t.Context(), s.Request(contracts.Verifier))
		if len(headers) == 0 || elsewhere.Load() > 0 {
			t.Fatalf("the request did not go to the profile's endpoint: %v", err)
		}
		sent := <-headers
		var all strings.Builder
		if err := sent.Write(&all); err != nil || sent.Get("Authorization") != want || strings.Contains(all.String(), planted) {
			t.Errorf("with key %q: headers = %v", key, sent)
		}
	}
}

func searchKeepsToItsGrantAndScope(t *testing.T, s *Subject) {
	s.Answering(func(a *answer) { a.Usage.CachedTokens, a.Usage.CacheWriteTokens = 100, 200 })
	for i, tc := range []struct {
		granted     bool
		scope, want contracts.Scope
	}{
		{granted: false, scope: contracts.Scope{Domains: []string{"a.example"}}},
		{true, contracts.Scope{Domains: []string{"a.example"}, ExcludeDomains: []string{"b.a.example"}}, contracts.Scope{Domains: []string{"a.example"}}},
		{true, contracts.Scope{ExcludeDomains: []string{"b.example"}}, contracts.Scope{ExcludeDomains: []string{"b.example"}}},
	} {
		request := s.Request(contracts.Researcher.WithSearch(tc.granted))
		request.Scope, request.ToolCalls = tc.scope, 3
		reply, call := s.mustComplete(t, request), s.Server.Billed()[i]
		if call.Search != tc.granted || !slices.Equal(call.Domains, tc.want.Domains) || !slices.Equal(call.Blocked, tc.want.ExcludeDomains) ||
			tc.granted && (call.MaxToolCalls < 1 || call.MaxToolCalls > 3 || !slices.Equal(reply.Consulted, call.Consulted) || !slices.Contains(reply.Queries, "battery recycling")) || *reply.Usage != call.Usage {
			t.Errorf("%+v: the stand-in saw search %t, %v, %v, at most %d; reply = %+v with usage %+v", tc, call.Search, call.Domains, call.Blocked, call.MaxToolCalls, reply, reply.Usage)
		}
	}
}

func anyOtherToolIsUngranted(t *testing.T, s *Subject) {
	s.Answering(func(a *answer) { a.ExtraCall = "code_execution" })
	if reply := s.mustComplete(t, s.Request(contracts.Researcher)); reply.Ungranted(true) != "code_execution" {
		t.Errorf("hosted calls = %v", reply.HostedCalls)
	}
}
