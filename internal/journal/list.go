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
	RunID   string
	Profile contracts.Profile
	// Resumable reports that more work, and not only a draft, can come of it.
	Resumable bool
}

// Describe lists one run. If its state cannot be read it has no status, and
// opening it says what is wrong.
func Describe(base Base) Listing {
	state, run, _ := readState(base.State())
	resumable := state.Status != StatusFinished && (len(state.Stops) == 0 || state.Stops.Mendable())
	return Listing{Base: base, Request: run.Request, Status: state.Status, RunID: run.ID, Profile: run.Profile, Resumable: resumable}
}

// List returns the runs in dir.
func List(dir string) ([]Listing, error) {
	entries, err := os.ReadDir(dir)
	var runs []Listing
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), StateSuffix) {
			runs = append(runs, Describe(BaseOf(filepath.Join(dir, entry.Name()))))
		}
	}
	return runs, err
}
