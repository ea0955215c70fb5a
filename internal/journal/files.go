// Package journal is a run's durable record: four sidecar files beside its output.
//
// Appending a line to the trace is the one commit point. The closure, state and
// cost files are derived from the trace and written after it, so after a crash
// they may be behind the trace, but never ahead of it or at odds with it.
// Whatever else is found was not done by a crash, and is refused.
package journal

import (
	"path/filepath"
	"strings"
)

// FormatVersion is the version of the sidecars that this release writes.
const FormatVersion = 2

// StateSuffix ends the name of the sidecar that stands for the whole run.
const StateSuffix = ".research.json"

// Base is the path that a run's files are named after.
type Base string

// BaseOf returns the base of the run that a path belongs to. The path may be
// any of the sidecars, or the base itself.
func BaseOf(path string) Base {
	for _, suffix := range Base("").Sidecars() {
		if len(path) > len(suffix) && strings.EqualFold(path[len(path)-len(suffix):], suffix) {
			return Base(path[:len(path)-len(suffix)])
		}
	}
	return Base(path)
}

// State holds the request, the profile and the accepted stage outputs.
func (b Base) State() string { return string(b) + StateSuffix }

// Trace holds the hash-chained events.
func (b Base) Trace() string { return string(b) + ".research.trace.jsonl" }

// Closure attests how far the trace reaches.
func (b Base) Closure() string { return string(b) + ".research.trace-closure.json" }

// Costs holds usage and USD by call, stage and model.
func (b Base) Costs() string { return string(b) + ".costs.json" }

// Sidecars returns the four files.
func (b Base) Sidecars() []string { return []string{b.State(), b.Trace(), b.Closure(), b.Costs()} }

// Evidence is the folder of saved source texts. Its dot-files are working files, apart from the originals.
func (b Base) Evidence() string { return string(b) + ".evidence" }

// Draft is the copy of the file that a check is about, if it has that extension and was kept.
func (b Base) Draft(extension string) string { return filepath.Join(b.Evidence(), "draft"+extension) }

// Plan is where a planning run writes its plan.
func (b Base) Plan() string { return string(b) + ".yaml" }

// Columns is where a review that only proposes its columns writes them.
func (b Base) Columns() string { return string(b) + ".columns.yaml" }

func (b Base) locks() string { return filepath.Join(b.Evidence(), ".locks") }

// Mailbox is the folder of the tasks that an outside agent answers.
func (b Base) Mailbox() string { return filepath.Join(b.Evidence(), ".tasks") }

// Resolve returns the path that a run has saved, which may be relative to its folder.
func (b Base) Resolve(saved string) string {
	if saved == "" || filepath.IsAbs(saved) {
		return saved
	}
	return filepath.Join(filepath.Dir(string(b)), filepath.FromSlash(saved))
}

// Sources is the copy of the user's documents that an unfinished run works from.
func (b Base) Sources() string { return filepath.Join(b.Evidence(), ".sources.jsonl") }
