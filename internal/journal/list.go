package journal

import (
	"os"
	"path/filepath"
	"strings"

	"compendium/contracts"
)

// Listing is a run as its state file describes it.
type Listing struct {
	Base    Base
	Request contracts.Request
	Status  Status
	// Resumable reports that more work, and not only a draft, can come of it.
	Resumable bool
}

// List returns the runs in dir. One whose state cannot be read is listed with no
// status, so that opening it can say what is wrong.
func List(dir string) ([]Listing, error) {
	entries, err := os.ReadDir(dir)
	var runs []Listing
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), StateSuffix) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		state, run, _ := readState(path)
		resumable := state.Status != StatusFinished && (len(state.Stops) == 0 || state.Stops.Mendable())
		runs = append(runs, Listing{Base: BaseOf(path), Request: run.Request, Status: state.Status, Resumable: resumable})
	}
	return runs, err
}
