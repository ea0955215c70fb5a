package anthropic_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/modeltest"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

func connect(t *testing.T) *modeltest.Subject {
	return modeltest.Connect(t, "anthropic", fakeprovider.Script{})
}

// sent is the part of a request that bounds its cost.
type sent struct {
	MaxTokens    int64 `json:"max_tokens"`
	Messages     []struct{ Content []json.RawMessage }
	OutputConfig struct{ Format struct{ Type string } } `json:"output_config"`
	Tools        []struct {
		MaxUses int64 `json:"max_uses"`
	}
	ToolChoice struct{ Type string } `json:"tool_choice"`
}

func readRequest(t *testing.T, r *http.Request) (request sent) {
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		t.Error(err)
	}
	return request
}

func TestRecordedMessagesDecode(t *testing.T) {
	wanted := map[string]string{
		"error_400_invalid_request":     "invalid HTTP 400: This model does not support effort level",
		"structured_output_json_schema": `completed 196+19 tokens, 0 searches, 0 pages: {"city":"London"`,
		"thinking":                      "completed 43+321 tokens, 0 searches, 0 pages: Here's how to cross",
		"stop_max_tokens":               "cut_off 16+10 tokens, 0 searches, 0 pages: the reply was cut off",
		"web_search_with_citations":     "completed 8984+520 tokens, 1 searches, 10 pages: Based on",
		"stop_pause_turn":               "failed 401468+792 tokens, 10 searches, 91 pages: the call failed: it was still searching",
	}
	for name, handler := range modeltest.Recordings(t, "anthropic") {
		s := connect(t)
		requests := s.Serve(t, handler)
		reply, err := s.Call(t.Context(), s.Request(contracts.Researcher))
		got := fmt.Sprint(model.KindOf(err), " ", err)
		if u := reply.Usage; u != nil {
			got = fmt.Sprintf("%s %d+%d tokens, %d searches, %d pages: %s", reply.Status, u.InputTokens, u.OutputTokens, u.WebSearches, len(reply.Consulted), cmp.Or(reply.Problem, reply.Text))
		}
		wantRequests := int64(1)
		if model.KindOf(err) == model.Invalid {
			wantRequests++ // it is tried without the schema too
		}
		if wanted[name] == "" || !strings.HasPrefix(got, wanted[name]) || reply.Ungranted(true) != "" || requests.Load() != wantRequests {
			t.Errorf("%s gave %.150q after %d requests, want %q", name, got, requests.Load(), wanted[name])
		}
	}
}

func TestARecordedPauseIsTakenUpWhereThereIsRoom(t *testing.T) {
	recordings, s := modeltest.Recordings(t, "anthropic"), connect(t)
	s.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		request := readRequest(t, r)
		if len(request.Messages) == 1 {
			recordings["stop_pause_turn"](w, r)
			return
		}
		if blocks := request.Messages[1].Content; len(blocks) != 27 || !strings.Contains(string(blocks[3]), "encrypted_content") {
			t.Errorf("%d blocks came back", len(blocks))
		}
		recordings["structured_output_json_schema"](w, r)
	})
	request := s.Request(contracts.Researcher)
	request.ToolCalls = 12
	reply, err := s.Call(t.Context(), request)
	if err != nil || reply.Status != model.Completed || !json.Valid([]byte(reply.Text)) || reply.Usage.InputTokens != 401468+196 {
		t.Errorf("status %s, text %q, usage %+v, %v", reply.Status, reply.Text, reply.Usage, err)
	}
}

func TestAPausedTurnIsOneCallAndSurvivesARateLimit(t *testing.T) {
	for name, tc := range map[string]struct {
		fault      fakeprovider.Fault
		status     model.Status
		knowsUsage bool
	}{
		"rate limit": {fakeprovider.Fault{Status: http.StatusTooManyRequests, RetryAfter: "0.01"}, model.Completed, true},
		"no credit":  {fakeprovider.Fault{Status: http.StatusPaymentRequired}, model.Failed, true},
		"dropped":    {fakeprovider.Fault{}, model.Failed, false},
	} {
		fault := &tc.fault
		s := modeltest.Connect(t, "anthropic", fakeprovider.Script{
			Answer: func(_ fakeprovider.Call, a *fakeprovider.Answer) { a.Pauses = 2 },
			Poll:   func(fakeprovider.Call) (once *fakeprovider.Fault) { once, fault = fault, nil; return once },
		})
		reply, err := s.Call(t.Context(), s.Request(contracts.Researcher))
		calls := s.Server.Billed()
		if err != nil || reply.Status != tc.status || (reply.Usage != nil) != tc.knowsUsage || len(calls) != 1 {
			t.Fatalf("%s: reply = %+v, %v, after %d calls", name, reply, err, len(calls))
		}
		if call := calls[0]; tc.status == model.Completed && (reply.Text != call.Text || *reply.Usage != call.Usage || !slices.Equal(reply.Consulted, call.Consulted)) {
			t.Errorf("%s: reply = %+v with usage %+v, want %+v", name, reply, reply.Usage, call.Answer)
		}
	}
}

// The server here is as costly as the service can be: it makes every search that
// it may, writes at every step, never reads from its cache, and always pauses.
func TestNoTurnCostsMoreThanWasReserved(t *testing.T) {
	for _, toolCalls := range []int{1, 2, 6, 20} {
		for _, share := range []int64{1, 2, 50} {
			s := connect(t)
			s.Connection.Limits.ToolCalls = toolCalls
			request := s.Request(contracts.Researcher)
			context := int64(len(request.Text())/4 + 3000)
			s.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				asked := readRequest(t, r)
				var searches, output, input int64
				step := func() {
					input, output, context = input+context, output+asked.MaxTokens/share, context+asked.MaxTokens/share
				}
				// A turn that is taken up begins with the search that was paused.
				allowed := asked.Tools[0].MaxUses
				if len(asked.Messages) == 1 {
					step()
				} else if asked.ToolChoice.Type == "none" {
					allowed = 1
				}
				for ; searches < allowed; searches++ {
					context += 10_000
					step()
				}
				fmt.Fprintf(w, `{"type":"message","model":"m","stop_reason":"pause_turn","content":[{"type":"server_tool_use","name":"web_search"}],
					"usage":{"cache_creation_input_tokens":%d,"output_tokens":%d,"server_tool_use":{"web_search_requests":%d}}}`, input, output, searches)
			})
			reply, err := s.Call(t.Context(), request)
			if err != nil || reply.Status == model.Completed {
				t.Fatal(reply, err)
			}
			cost, priced := pricing.Embedded().Cost(s.Connection.Model, "", *reply.Usage)
			reserved, _ := pricing.Embedded().WorstCase(s.Connection.Profile, request.Agent, len(request.Text()))
			if !priced || cost.GreaterThan(reserved) || reply.Usage.InputTokens > int64(len(request.Text())+toolCalls*s.Connection.Limits.SearchTokens) || reply.Usage.WebSearches > int64(toolCalls) {
				t.Errorf("%d tool calls: %+v cost %s, and %s was reserved", toolCalls, reply.Usage, cost, reserved)
			}
		}
	}
}

func TestTheBuiltInLimitsAllowFiveSearches(t *testing.T) {
	s := connect(t)
	if _, err := s.Call(t.Context(), s.Request(contracts.Researcher)); err != nil || s.Server.Billed()[0].MaxToolCalls != 5 {
		t.Errorf("calls = %+v, %v", s.Server.Billed()[0].MaxToolCalls, err)
	}
}

func TestASchemaThatIsRefusedBesideSearchIsShownInstead(t *testing.T) {
	s := modeltest.Connect(t, "anthropic", fakeprovider.Script{Refuses: []string{"citations"}})
	s.Connection.ReasoningEffort = "medium"
	for i, agent := range []contracts.Agent{contracts.Researcher, contracts.Verifier} {
		if _, err := s.Call(t.Context(), s.Request(agent)); err != nil {
			t.Fatal(err)
		}
		if call := s.Server.Billed()[i]; call.Schema != agent.SchemaName || strings.Contains(call.Instructions, string(agent.Schema())) != agent.Search {
			t.Errorf("the %s was sent %+v", agent.Name, call.Call)
		}
	}
}

func TestASchemaThatIsRefusedMidwayLeavesThePromptAsItWas(t *testing.T) {
	refusal := &fakeprovider.Fault{Status: http.StatusBadRequest, Message: "citations cannot go with a format"}
	s := modeltest.Connect(t, "anthropic", fakeprovider.Script{
		Answer: func(_ fakeprovider.Call, a *fakeprovider.Answer) { a.Pauses = 1 },
		Poll:   func(fakeprovider.Call) (once *fakeprovider.Fault) { once, refusal = refusal, nil; return once },
	})
	if reply, err := s.Call(t.Context(), s.Request(contracts.Researcher)); err != nil || reply.Status != model.Completed {
		t.Errorf("%s, %v", reply.Problem, err)
	}
}

func TestARefusalForAnotherCauseDoesNotEndTheSchema(t *testing.T) {
	s := connect(t)
	formats := make(chan string, 4)
	s.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		formats <- readRequest(t, r).OutputConfig.Format.Type
		http.Error(w, `{"error":{"message":"prompt is too long"}}`, http.StatusBadRequest)
	})
	for range 2 {
		if _, err := s.Call(t.Context(), s.Request(contracts.Researcher)); model.KindOf(err) != model.Invalid || len(formats) != 2 || <-formats != "json_schema" || <-formats != "" {
			t.Fatalf("error = %v, with %d requests unread", err, len(formats))
		}
	}
}

func TestAStreamIsReadHoweverItEnds(t *testing.T) {
	const (
		start = `data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":7,"inference_geo":"us"}}}` + "\n\n"
		down  = `data: {"type":"content_block_start","content_block":{"type":"web_search_tool_result","content":{"error_code":"unavailable"}}}` + "\n\n" +
			`data: {"type":"content_block_stop"}` + "\n\n"
		end        = `data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":5}}` + "\n\n"
		overloaded = `data: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}` + "\n\n"
	)
	for stream, want := range map[string]string{
		start + end:               "completed us false 7",
		start + down + end:        "failed us true 7",
		start + overloaded:        "failed us true 7",
		start + down + overloaded: "failed us true unknown",
		overloaded:                "busy",
		start + down:              "uncertain",
		start + strings.Replace(end, "usage", "other", 1): "uncertain",
	} {
		s := connect(t)
		s.Serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, stream) })
		reply, err := s.Call(t.Context(), s.Request(contracts.Researcher))
		input := "unknown"
		if reply.Usage != nil {
			input = fmt.Sprint(reply.Usage.InputTokens)
		}
		if got := cmp.Or(string(model.KindOf(err)), fmt.Sprintf("%s %s %t %s", reply.Status, reply.Tier, reply.Passing, input)); got != want {
			t.Errorf("%s gave %q, want %q", stream, got, want)
		}
	}
}

// The SDK's own client would stop at this damaged file, or trade the token for a key.
func TestNoSavedLoginOrIdentityTokenIsUsed(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"token", "configs/default.json", "credentials/default.json"} {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("planted"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, variables := range []map[string]string{
		{"ANTHROPIC_API_KEY": "", "ANTHROPIC_AUTH_TOKEN": "", "ANTHROPIC_CONFIG_DIR": dir, "ANTHROPIC_PROFILE": "default"},
		{"ANTHROPIC_PROFILE": "", "ANTHROPIC_FEDERATION_RULE_ID": "rule", "ANTHROPIC_ORGANIZATION_ID": "org", "ANTHROPIC_IDENTITY_TOKEN_FILE": filepath.Join(dir, "token")},
	} {
		for name, value := range variables {
			t.Setenv(name, value)
		}
		s := connect(t)
		s.Connection.Key = ""
		requests := s.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v1/messages" || r.Header.Get("Authorization")+r.Header.Get("X-Api-Key") != "" {
				t.Errorf("%s was sent %v", r.URL, r.Header)
			}
			w.WriteHeader(http.StatusUnauthorized)
		})
		if _, err := s.Call(t.Context(), s.Request(contracts.Planner)); model.KindOf(err) != model.Denied || requests.Load() != 1 {
			t.Errorf("error = %v after %d requests", err, requests.Load())
		}
	}
}
