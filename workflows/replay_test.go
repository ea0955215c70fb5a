package workflows_test

import (
	"log/slog"
	"path/filepath"
	"testing"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"compendium/workflows"
)

// A change that fails this would stop the workflows that a cluster is running
// when its workers are upgraded. Guard such a change with workflow.GetVersion.
func TestRecordedHistoriesReplay(t *testing.T) {
	histories, err := filepath.Glob("../testdata/histories/*.json")
	if err != nil || len(histories) == 0 {
		t.Fatalf("histories = %v, %v", histories, err)
	}
	replayer := worker.NewWorkflowReplayer()
	for _, workflow := range workflows.All() {
		replayer.RegisterWorkflow(workflow)
	}
	for _, history := range histories {
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), history); err != nil {
			t.Errorf("%s: %v", history, err)
		}
	}
}
