package mcpresearch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium"
)

func TestARunThatOutlastsItsCallIsNotTakenForTheOneBefore(t *testing.T) {
	compendium.NameBuild()
	s := &Server{Project: t.TempDir(), Profile: "offline", Runtime: compendium.Runtime{Getenv: func(string) string { return "" }}, life: t.Context()}
	if err := os.WriteFile(filepath.Join(s.Project, "refunds.md"), []byte("# Refunds\n\nA refund takes two weeks from the day of the return.\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	ask := func(ctx context.Context, question string) (status, error) {
		_, out, err := s.start(ctx, nil, startInput{Question: question, Sources: []string{"refunds.md"}})
		return out, err
	}
	if first, err := ask(t.Context(), "How long does a refund take?"); err != nil || first.Answer != "" || !strings.Contains(first.Passages, "two weeks") {
		t.Fatal(first, err)
	}
	abandoned, cancel := context.WithCancel(t.Context())
	cancel()
	if second, err := ask(abandoned, "Who insures zeppelins?"); err != nil || second.State != working {
		t.Fatal(second, err)
	}
	if _, out, _ := s.status(t.Context(), nil, statusInput{}); out.Passages != "" {
		t.Errorf("the status is the first run's: %+v", out)
	}
	s.working.Wait()
	if _, out, err := s.status(t.Context(), nil, statusInput{}); err == nil || !strings.Contains(err.Error(), "nothing is published") {
		t.Errorf("the second run's failure is not told: %+v, %v", out, err)
	}
}
