package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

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
	CreatedAt time.Time
	Stops     contracts.Stops
	Published *contracts.Published
}

// Describe lists one run. If its state cannot be read it has no status, and
// opening it says what is wrong.
func Describe(base Base) Listing {
	state, err := readHead(base.State())
	if err != nil {
		state, _, _ = readState(base.State())
	}
	run, _ := state.begin(base.State())
	resumable := state.Status != StatusFinished && (len(state.Stops) == 0 || state.Stops.Mendable())
	return Listing{
		Base: base, Request: run.Request, Status: state.Status, RunID: run.ID, Profile: run.Profile, Resumable: resumable,
		CreatedAt: state.CreatedAt, Stops: state.Stops, Published: state.Published,
	}
}

// readHead reads a state file as we wrote it up to its stages, which come last and are nearly all of it.
func readHead(path string) (state stateFile, err error) {
	file, err := os.Open(path)
	if err != nil {
		return state, err
	}
	defer file.Close()
	var head []byte
	for lines := bufio.NewScanner(file); lines.Scan(); head = append(head, lines.Bytes()...) {
		if bytes.HasPrefix(lines.Bytes(), []byte(`  "stages":`)) {
			err := json.Unmarshal(append(head, `"stages":null}`...), &state)
			if err != nil || state.Status != "" && state.FormatVersion <= FormatVersion {
				return state, err
			}
			break
		}
	}
	return state, errors.ErrUnsupported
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
