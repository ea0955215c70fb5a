package remote

import (
	"errors"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

func TestEachKindOfProfileSaysWhatItCannotDo(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for name, value := range fakeprovider.New(t, fakeprovider.Script{}).Env() {
		t.Setenv(name, value)
	}
	for _, name := range []string{"offline", "agent"} {
		if _, err := Connect(Config{Profile: name}); !errors.Is(err, ErrNoModel) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
	client, err := Connect(Config{Profile: "anthropic"})
	if err != nil {
		t.Fatal(err)
	}
	if reply, err := client.Complete(t.Context(), contracts.Planner, "{}"); err != nil || !strings.Contains(reply, "sections") {
		t.Errorf("reply = %q, %v", reply, err)
	}
	_, budgetErr := client.EmbeddingTokens(pricing.DefaultCap)
	_, embedErr := client.Embed(t.Context(), []string{"text"})
	for _, err := range []error{budgetErr, embedErr} {
		if err == nil || !strings.Contains(err.Error(), "makes no embeddings") {
			t.Errorf("error = %v", err)
		}
	}
}

func TestAClientWithNoAccountKeepsToTheDefaultCap(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	server := fakeprovider.New(t, fakeprovider.Script{})
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	client, err := Connect(Config{Profile: "production"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = client.Complete(t.Context(), contracts.Planner, strings.Repeat("word ", 1_000_000))
	if !errors.Is(err, pricing.ErrCap) || len(server.Billed()) != 0 {
		t.Errorf("error = %v, with %d calls billed", err, len(server.Billed()))
	}
}
