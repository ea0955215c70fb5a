package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/pricing"
)

// identity opens both the state and the closure.
type identity struct {
	FormatVersion int    `json:"format_version"`
	RunID         string `json:"run_id"`
	// GraphVersion is the stage graph that the run began under. Graph 1 did not save it.
	GraphVersion int    `json:"graph_version,omitempty"`
	ConfigDigest string `json:"config_digest"`
}

// header is fixed when a run is created. The request and profile stay as they
// were written, so a later release with more fields computes the same digest.
type header struct {
	identity
	CreatedAt time.Time       `json:"created_at"`
	Request   json.RawMessage `json:"request"`
	Profile   json.RawMessage `json:"profile"`
}

func (h header) configDigest() string {
	run := fmt.Appendln(nil, h.RunID, h.CreatedAt.UTC().Format(time.RFC3339Nano))
	return disk.Digest(fmt.Appendln(run, compact(h.Request), compact(h.Profile)))
}

func compact(raw json.RawMessage) string {
	var buf bytes.Buffer
	_ = json.Compact(&buf, raw) // absent JSON compacts to nothing
	return buf.String()
}

// Status is a run's standing, for people and listings.
type Status string

// The statuses. A run that was killed is still StatusStarted.
const (
	StatusStarted  Status = "started"
	StatusStopped  Status = "stopped"
	StatusFinished Status = "finished"
)

type stateFile struct {
	header
	Status    Status                            `json:"status"`
	Cap       pricing.Cap                       `json:"max_cost"`
	Frontier  Frontier                          `json:"frontier"`
	Stops     contracts.Stops                   `json:"stops,omitempty"`
	Issues    contracts.Stops                   `json:"issues,omitempty"`
	Published *contracts.Published              `json:"published,omitempty"`
	Stages    map[contracts.Key]json.RawMessage `json:"stages"`
}

type closureFile struct {
	identity
	Frontier Frontier `json:"frontier"`
}

func (j *Journal) closure() closureFile {
	return closureFile{identity: j.header.identity, Frontier: j.run.Frontier}
}

// writeState writes the stages one at a time, since together they can be very large.
func (j *Journal) writeState(w io.Writer) error {
	run := j.run
	state := stateFile{
		header: j.header, Status: StatusStarted, Cap: run.Cap, Frontier: run.Frontier,
		Stops: run.Stops, Issues: run.Issues, Published: run.Published,
	}
	if run.Finished() {
		state.Status = StatusFinished
	} else if len(run.Stops) > 0 {
		state.Status = StatusStopped
	}
	head, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "%s{", bytes.TrimSuffix(head, []byte("null\n}")))
	separator := ""
	for _, checkpoint := range run.checkpoints.Scan {
		member, err := json.MarshalIndent(map[contracts.Key]json.RawMessage{checkpoint.Key: checkpoint.Output}, "  ", "  ")
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s%s", separator, member[len("{"):len(member)-len("\n  }")])
		separator = ","
	}
	fmt.Fprint(out, "\n  }\n}\n")
	return out.Flush()
}
