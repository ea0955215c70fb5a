package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

func TestMCPWithTheTypeScriptClient(t *testing.T) {
	testenv.Program(t, "node")
	dir, err := filepath.Abs(filepath.Join("..", "..", "testdata", "mcp-client"))
	if _, missing := os.Stat(filepath.Join(dir, "node_modules")); err != nil || missing != nil {
		t.Skip("run npm install in testdata/mcp-client")
	}
	runServedScript(t, "mcp", map[string]string{"CLIENT": filepath.Join(dir, "client.js")})
}

func TestAskAndEmbedOverHTTP(t *testing.T) {
	variables := fakeprovider.New(t, fakeprovider.Script{Answer: func(call fakeprovider.Call, answer *fakeprovider.Answer) {
		answer.Text = map[string]string{
			"short_answer": `{"sentences": [{"text": "Two weeks.", "kind": "fact", "evidence": [{"url": "refunds", "quote": "takes 14 days"}]}]}`,
			"text_check":   answer.Text,
		}[call.Schema]
		if call.Try == 1 {
			answer.Fault = &fakeprovider.Fault{Status: http.StatusTooManyRequests, Code: "rate_limit_exceeded"}
		}
	}}).Env()
	embeddings := httptest.NewServer(http.HandlerFunc(embedMoneyOrNot))
	t.Cleanup(embeddings.Close)
	variables["EMBEDDINGS"] = embeddings.URL
	runServedScript(t, "models", variables)
}

// embedMoneyOrNot is an embeddings endpoint that knows one meaning. It answers
// in reverse order, as the API allows.
func embedMoneyOrNot(w http.ResponseWriter, r *http.Request) {
	type item struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var request struct{ Input []string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.URL.Path != "/embeddings" {
		http.NotFound(w, r)
		return
	}
	var data []item
	for i, input := range request.Input {
		vector := []float32{0, 1}
		if strings.Contains(input, "refund") || strings.Contains(input, "money") {
			vector = []float32{1, 0}
		}
		data = append([]item{{i, vector}}, data...)
	}
	_ = json.NewEncoder(w).Encode(map[string][]item{"data": data})
}
