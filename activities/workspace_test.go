package activities_test

import (
	"path/filepath"
	"strings"
	"testing"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/pricing"
)

func TestAWorkerThatDoesNotShareTheFolderSaysSo(t *testing.T) {
	another := journal.Base(filepath.Join(t.TempDir(), "report"))
	if _, err := journal.Create(another, contracts.Request{Task: contracts.TaskResearch}, contracts.Profile{}, pricing.Cap{}); err != nil {
		t.Fatal(err)
	}
	for _, base := range []string{filepath.Join(t.TempDir(), "missing", "report"), string(another)} {
		outcome, err := activities.New().Plan(t.Context(), activities.PlanInput{Run: activities.Run{Base: base, ID: "run-of-the-client", Graph: contracts.GraphVersion}})
		if err != nil || !strings.Contains(outcome.Failure, "must share the output folder") {
			t.Errorf("%s: %+v, %v", base, outcome, err)
		}
	}
}

func TestAWorkerRefusesTheWorkOfAnotherRelease(t *testing.T) {
	_, err := activities.New().Verify(t.Context(), activities.VerifyInput{Run: activities.Run{Base: filepath.Join(t.TempDir(), "report")}})
	if err == nil || !strings.Contains(err.Error(), "different releases") {
		t.Errorf("error = %v", err)
	}
}
