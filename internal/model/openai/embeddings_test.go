package openai_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/modeltest"
	"compendium/internal/model/openai"
)

func TestAnEmbeddingIsReadInEitherForm(t *testing.T) {
	for embedding, want := range map[string]string{
		`[1, -2.5]`:       "[[1 -2.5]]",
		`"AACAPwAAIMA="`:  "[[1 -2.5]]",
		`"AAAA\/wAAgD8="`: "[[-1.7014118e+38 1]]",
		`"AACAPwAA"`:      "finite float32s", // six bytes
		`"AADAfw=="`:      "finite float32s", // NaN
		`"1, 2"`:          "not a list of embeddings",
		`["1"]`:           "not a list of embeddings",
	} {
		server := httptest.NewServer(modeltest.Respond(http.StatusOK, `{"data": [{"index": 0, "embedding": `+embedding+`}]}`))
		t.Cleanup(server.Close)
		client := openai.New(model.Connection{Profile: contracts.Profile{
			API: contracts.ResponsesAPI, Endpoint: server.URL, Limits: contracts.Limits{Call: time.Minute},
		}})
		if got := fmt.Sprint(client.Embed(t.Context(), "m", []string{"text"})); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", embedding, got, want)
		}
	}
}
