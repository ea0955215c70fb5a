package openai_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"compendium/internal/model"
	"compendium/internal/model/modeltest"
	"compendium/internal/testenv/fakeprovider"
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
		s := modeltest.Connect(t, "production", fakeprovider.Script{})
		s.Serve(t, modeltest.Respond(http.StatusOK, `{"data": [{"index": 0, "embedding": `+embedding+`}]}`))
		client, ok := s.Open().(model.Embedder)
		if !ok {
			t.Fatal("the back end makes no embeddings")
		}
		if got := fmt.Sprint(client.Embed(t.Context(), "m", []string{"text"})); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", embedding, got, want)
		}
	}
}
