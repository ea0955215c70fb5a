package openai_test

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/modeltest"
	"compendium/internal/testenv/fakeprovider"
)

func TestRecordedChatsDecode(t *testing.T) {
	wanted := map[string]string{
		"deepseek_reasoning":                 "completed, passing false, output 789: Crossing the street",
		"gemini_tool_call_without_id":        "completed, passing false, output 74: ",
		"ollama_json_schema_with_reasoning":  `completed, passing false, output 15: { "city": "Paris"`,
		"openrouter_error_429":               "busy: HTTP 429: Provider returned error: google/gemini-2.0-flash-exp:free is temporarily rate-limited",
		"openrouter_error_inside_200_stream": "cut_off, passing false, output 10",
		"openrouter_reasoning":               "completed, passing false, output 53: ok",
	}
	for name, handler := range modeltest.Recordings(t, "chat") {
		reply, err := submit(t, "local", handler)
		if got := outcome(reply, err); wanted[name] == "" || !strings.HasPrefix(got, wanted[name]) || (reply.Ungranted(true) != "") != strings.Contains(name, "tool_call") {
			t.Errorf("%s gave %q with calls %v, want %q", name, got, reply.HostedCalls, wanted[name])
		}
	}
}

func TestAChatIsReadHoweverItEnds(t *testing.T) {
	const usage = `,"usage":{"prompt_tokens":9,"completion_tokens":5}`
	for fields, want := range map[string]string{
		`"choices":[{"message":{"content":null,"reasoning_content":" {} "}}]`:                                   "completed, passing false, output unknown:  {} ",
		`"choices":[{"message":{"content":"\n","reasoning":"{}"}}]` + usage:                                     "completed, passing false, output 5: {}",
		`"choices":[{"message":{"content":"[1]","reasoning":"{}"}}]` + usage:                                    "completed, passing false, output 5: [1]",
		`"choices":[{"message":{"reasoning":"Perhaps {} will do"}}]` + usage:                                    "completed, passing false, output 5: ",
		`"choices":[{"message":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"{}"}]}}]`:   "completed, passing false, output unknown: {}",
		`"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":0}`:                                  "completed, passing false, output unknown: {}",
		`"error":{"code":429,"message":"slow"}`:                                                                 "busy: slow",
		`"error":{"code":402,"message":"no credit"}`:                                                            "denied: no credit",
		`"error":{"code":502,"message":"down"}`:                                                                 "uncertain: down",
		`"error":"broken"`:                                                                                      "uncertain: broken",
		`"choices":[{"finish_reason":"error","error":{"code":502,"message":"down"},"message":{"content":"{"}}]`: "failed, passing true, output unknown: the call failed: down",
		`"choices":[{"finish_reason":"error","error":{"code":403,"message":"flagged"}}]` + usage:                "failed, passing false, output 5: the call failed: flagged",
		`"choices":[{"finish_reason":"error"}]` + usage:                                                         "failed, passing true, output 5: the call failed: the reply ended with error",
		`"choices":[{"finish_reason":"content_filter"}]` + usage:                                                "refused, passing false, output 5: the provider's content filter stopped the reply",
	} {
		if got := outcome(submit(t, "local", modeltest.Respond(200, "{"+fields+"}"))); got != want {
			t.Errorf("%s gave %q, want %q", fields, got, want)
		}
	}
}

func TestWhatAServerRefusesIsLearnedOnceOrSaidUpFront(t *testing.T) {
	both := []string{"max_tokens", "json_schema"}
	for wantRequests, said := range map[int64][]string{4: nil, 2: both} {
		s := modeltest.Connect(t, "local", fakeprovider.Script{Refuses: both})
		s.Connection.Refuses = said
		target, _ := url.Parse(s.Connection.Endpoint)
		requests := s.Serve(t, httputil.NewSingleHostReverseProxy(target).ServeHTTP)
		for range 2 {
			if reply, err := s.Call(t.Context(), s.Request(contracts.Planner)); err != nil || reply.Status != model.Completed {
				t.Fatal(reply, err)
			}
		}
		if calls := s.Server.Billed(contracts.Planner.SchemaName); requests.Load() != wantRequests || len(calls) != 2 || calls[0].MaxOutputTokens == 0 {
			t.Errorf("refuses %v: %d requests for %d calls", said, requests.Load(), len(calls))
		}
	}
}

func TestARefusalThatAdaptingDoesNotMendIsReported(t *testing.T) {
	s := modeltest.Connect(t, "local", fakeprovider.Script{})
	requests := s.Serve(t, modeltest.Respond(http.StatusBadRequest, `{"error":{"message":"This response_format type is unavailable now"}}`))
	if _, err := s.Call(t.Context(), s.Request(contracts.Planner)); model.KindOf(err) != model.Invalid || requests.Load() != 2 {
		t.Errorf("error = %v after %d requests", err, requests.Load())
	}
}

func TestAnInputThatOllamaCutIsNotTakenAsRead(t *testing.T) {
	s := modeltest.Connect(t, "local", fakeprovider.Script{ContextTokens: 4096, CutsInput: true})
	request := s.Request(contracts.Verifier)
	if _, err := s.Call(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	request.Input = `{"topic":"` + strings.Repeat("spent cells ", 3000) + `"}`
	if _, err := s.Call(t.Context(), request); model.KindOf(err) != model.Invalid || !strings.Contains(err.Error(), "limits.context_tokens") {
		t.Errorf("error = %v", err)
	}
}
