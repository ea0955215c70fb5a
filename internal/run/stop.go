package run

import (
	"compendium/contracts"
	"compendium/internal/journal"
)

// Stop tells whoever is working on a run, in any process, to start nothing more.
func Stop(base journal.Base) error {
	if !base.Busy() {
		return nil
	}
	j, err := journal.Open(base)
	if err != nil {
		return err
	}
	return j.Commit(func(run journal.Run) ([]journal.Event, error) {
		if run.Finished() || len(run.Stops) > 0 {
			return nil, nil
		}
		return []journal.Event{{Type: journal.Stopped, Stops: contracts.Stopf(contracts.StopInterrupted, "interrupted")}}, nil
	})
}
