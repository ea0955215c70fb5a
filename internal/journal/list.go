package journal

import (
	"os"
	"path/filepath"
	"strings"
)

// Listing is a run as its state file describes it.
type Listing struct {
	Base   Base
	Topic  string
	Status Status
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
		runs = append(runs, Listing{Base: BaseOf(path), Topic: run.Request.Topic, Status: state.Status})
	}
	return runs, err
}
