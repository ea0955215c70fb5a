// Package workflows holds the order of a run's stages. It is deterministic and
// does no I/O. A recovery runs the same workflow from the top: stages whose
// output the journal holds return at once.
package workflows

import (
	"slices"

	"go.temporal.io/sdk/workflow"

	"compendium/contracts"
)

// Research takes a topic to a published compendium.
//
//	plan → agenda → each section: research → ground → verify → [repair → final verify]
//	     → [approval → one targeted search → ground → final verify]
//	     → citation ids → synthesize → check the trace → render → publish
func Research(ctx workflow.Context, input Input) (Result, error) {
	r := &run{Input: input}
	return r.finish(ctx, r.research(ctx))
}

// Draft publishes what has been verified so far, with no model call.
func Draft(ctx workflow.Context, input Input) (Result, error) {
	r := &run{Input: input}
	return r.finish(ctx, r.deliver(ctx))
}

// Plan writes a plan for a person to edit.
func Plan(ctx workflow.Context, input Input) (Result, error) {
	r := &run{Input: input}
	return r.finish(ctx, r.inOrder(ctx, wholeRun, do.Plan, do.WritePlan))
}

func (r *run) research(ctx workflow.Context) contracts.Stops {
	if stops := r.inOrder(ctx, wholeRun, do.Plan, do.Agenda); stops != nil {
		return stops
	}
	// One section's stop does not hold back the others, nor their follow-up.
	stops := inParallel(ctx, r.agenda.Sections, r.agenda.Parallel, r.section)
	if stops = stops.Join(r.followUp(ctx)); stops != nil {
		return stops
	}
	if stops := r.inOrder(ctx, wholeRun, do.AssignIDs, do.Synthesize); stops != nil {
		return stops
	}
	return r.deliver(ctx)
}

func (r *run) section(ctx workflow.Context, id string) contracts.Stops {
	if stops := r.gather(ctx, id); stops != nil {
		return stops
	}
	if stops := r.inOrder(ctx, id, do.Ground); stops != nil {
		return stops
	}
	verified := r.untilAccepted(ctx, id, do.Verify)
	switch {
	case verified.Stops != nil:
		return verified.Stops
	case verified.Resolution == contracts.NeedsRepair:
		return r.inOrder(ctx, id, do.Repair, do.FinalVerify)
	case verified.Resolution == contracts.NeedsResearch:
		r.needResearch = append(r.needResearch, id)
	}
	return nil
}

// gather researches the web and the user's documents in separate calls.
func (r *run) gather(ctx workflow.Context, id string) contracts.Stops {
	var researchers []stage
	if r.agenda.Web {
		researchers = append(researchers, do.Research)
	}
	if r.agenda.Local {
		researchers = append(researchers, do.Read)
	}
	return inParallel(ctx, researchers, len(researchers), func(ctx workflow.Context, researcher stage) contracts.Stops {
		return r.inOrder(ctx, id, researcher)
	})
}

// followUp stops for approval unless the command gave it. No repair follows.
func (r *run) followUp(ctx workflow.Context) contracts.Stops {
	if len(r.needResearch) == 0 {
		return nil
	}
	if stops := r.inOrder(ctx, wholeRun, do.FollowUp); stops != nil {
		return stops
	}
	slices.Sort(r.needResearch)
	return inParallel(ctx, r.needResearch, r.agenda.Parallel, func(ctx workflow.Context, id string) contracts.Stops {
		return r.inOrder(ctx, id, do.Reground, do.FinalVerify)
	})
}

func (r *run) deliver(ctx workflow.Context) contracts.Stops {
	return r.inOrder(ctx, wholeRun, do.CheckTrace, do.Render, do.Publish)
}
