package journal

import (
	"fmt"

	"compendium/contracts"
)

// migrate returns today's name for an invocation of a run that began under an
// earlier stage graph. The trace is never rewritten: its events are renamed as
// they are read, and a name of today's is left as it is.
//
// Graph 1 gave repeats of a stage names of their own, and a compile kept its pass
// and round in the section. Its outputs need no change, since today's types only
// add fields to them. The names of graph 2 are today's.
func (r Run) migrate(key contracts.Key) contracts.Key {
	if r.Graph > 1 {
		return key
	}
	followUp := contracts.StageGround.In(key.Section).At(contracts.FollowUpPass, 1)
	switch key.Stage {
	case "reground":
		return followUp
	case "final_verify":
		if r.Done(followUp) {
			return contracts.StageVerify.In(key.Section).At(contracts.FollowUpPass, 1)
		}
		return contracts.StageVerify.In(key.Section).At(1, 2)
	case "synthesis":
		return contracts.StageSummaries.Key()
	case contracts.StagePlace, contracts.StageFold:
		var document int
		// A fold has no round, so two numbers are enough.
		if n, _ := fmt.Sscanf(key.Section, "D%d.%d.%d", &document, &key.Pass, &key.Round); n >= 2 {
			key.Section = fmt.Sprintf("D%d", document)
		}
	}
	return key
}

// migrateRequest adds to a request of graph 1 what it left to the profile.
func (r *Run) migrateRequest() {
	if compile := r.Request.Compile; r.Graph == 1 && compile != nil {
		compile.ByHeadings = r.Profile.API == contracts.NoAPI
	}
}
