package extractive_test

import (
	"encoding/json"
	"testing"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/extractive"
)

func TestOnlyWhatStandsInItsOwnPassagesIsSupported(t *testing.T) {
	source := contracts.ShownSource{Passages: []contracts.ShownPassage{
		{ID: "own", Text: "Backups run\nat 02:00. They are kept for 30 days."},
		{ID: "other", Text: "Drills are held in May."},
	}}
	for claim, want := range map[string]contracts.Verdict{
		"Backups run at 02:00.":   contracts.Supported,
		"Backups run at 03:00.":   contracts.Unsupported,
		"Drills are held in May.": contracts.Unsupported,
	} {
		input, err := json.Marshal(contracts.ReviewInput{
			Findings: []contracts.ShownFinding{{ID: "S01-F01", Claim: claim, PassageIDs: []string{"own"}}}, Sources: []contracts.ShownSource{source},
		})
		if err != nil {
			t.Fatal(err)
		}
		reply, err := extractive.Service.Open(model.Connection{}).Submit(t.Context(), model.Request{Agent: contracts.Verifier, Input: string(input)})
		if err != nil {
			t.Fatal(err)
		}
		if report, err := contracts.Decode[contracts.VerificationReport](reply.Text); err != nil || report.Verdicts[0].Verdict != want {
			t.Errorf("%q: %s, %v; want %s", claim, reply.Text, err, want)
		}
	}
}

func TestAnAgentThatReadsNeedsDocuments(t *testing.T) {
	_, err := extractive.Service.Open(model.Connection{}).Submit(t.Context(), model.Request{Agent: contracts.Planner, Input: "{}"})
	if model.KindOf(err) != model.Invalid {
		t.Errorf("error = %v", err)
	}
}
