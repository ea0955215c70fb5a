// Package workflows holds the order of a run's stages. It is deterministic and
// does no I/O. A recovery runs the same workflow from the top: stages whose
// output the journal holds return at once.
package workflows

import (
	"go.temporal.io/sdk/workflow"

	"compendium/activities"
	"compendium/contracts"
)

// Research takes a topic to a published compendium.
//
//	plan → agenda → each section: research ⟲ → ground → verify → [repair → verify]
//	     → [deep only: find gaps → research them → …]
//	     → [approval → one targeted search → …]
//	     → citation ids → [with no call for an agenda: draft the answer]
//	     → each section and the answer: write → check → [mend → check]
//	     → check the trace and render → publish
func Research(ctx workflow.Context, input Input) (Result, error) {
	r := &research{session: session{Input: input}}
	if r.plan(ctx) && r.dig(ctx) && r.followUp(ctx) && r.write(ctx) {
		r.deliver(ctx)
	}
	return r.finish(ctx, false)
}

// Draft publishes what has been verified so far, with no model call.
func Draft(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	s.deliver(ctx)
	return s.finish(ctx, true)
}

// Plan writes a plan for a person to edit.
func Plan(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	if passed(ctx, s, do.Plan, activities.PlanInput{Run: s.Run}) {
		passed(ctx, s, do.WritePlan, activities.WritePlanInput{Run: s.Run})
	}
	return s.finish(ctx, false)
}

// research is a session of [Research]. Each of its steps reports whether the run can go on.
type research struct {
	session
	agenda activities.AgendaResult
	// lacking reports that some verification has asked for more research.
	lacking bool
}

func (r *research) plan(ctx workflow.Context) (ok bool) {
	if ok = passed(ctx, &r.session, do.Plan, activities.PlanInput{Run: r.Run}); ok {
		r.agenda, ok = call(ctx, &r.session, do.Agenda, activities.AgendaInput{Run: r.Run})
	}
	return ok
}

// dig researches every section, and in each further pass those in which the critic finds gaps.
func (r *research) dig(ctx workflow.Context) bool {
	for pass, sections := 1, r.agenda.Sections; len(sections) > 0; pass++ {
		ok := sideBySide(ctx, sections, r.agenda.Parallel, func(ctx workflow.Context, id string) bool {
			return r.inRounds(ctx, do.Research, r.agenda.Channels, id, pass) && r.verify(ctx, id, pass)
		})
		if !ok || pass == r.agenda.Passes {
			return ok
		}
		gaps, ok := call(ctx, &r.session, do.FindGaps, activities.FindGapsInput{Run: r.Run, Pass: pass + 1})
		if sections = gaps.Sections; !ok {
			return false
		}
	}
	return true
}

// verify takes what a pass found for a section to its last verdict.
func (r *research) verify(ctx workflow.Context, id string, pass int) bool {
	if !passed(ctx, &r.session, do.Ground, activities.GroundInput{Run: r.Run, Section: id, Pass: pass, GiveUp: r.Approved}) {
		return false
	}
	verdict, ok := call(ctx, &r.session, do.Verify, activities.VerifyInput{Run: r.Run, Section: id, Pass: pass, Round: 1})
	if ok && verdict.Repair {
		if !passed(ctx, &r.session, do.Repair, activities.RepairInput{Run: r.Run, Section: id, Pass: pass}) {
			return false
		}
		verdict, ok = call(ctx, &r.session, do.Verify, activities.VerifyInput{Run: r.Run, Section: id, Pass: pass, Round: 2})
	}
	r.lacking = r.lacking || verdict.FollowUp
	return ok
}

// followUp makes one search for all the sections that lack something. It stops for approval unless the command gave it.
func (r *research) followUp(ctx workflow.Context) bool {
	if !r.lacking {
		return true
	}
	searched, ok := call(ctx, &r.session, do.FollowUp, activities.FollowUpInput{Run: r.Run, Approved: r.Approved})
	return ok && sideBySide(ctx, searched.Sections, r.agenda.Parallel, func(ctx workflow.Context, id string) bool {
		return r.verify(ctx, id, contracts.FollowUpPass)
	})
}

// write has the answer and each section written and checked. What fails is mended once.
func (r *research) write(ctx workflow.Context) bool {
	cited, ok := call(ctx, &r.session, do.AssignIDs, activities.AssignIDsInput{Run: r.Run})
	if ok && cited.AnswerFirst {
		ok = passed(ctx, &r.session, do.Write, activities.WriteInput{Run: r.Run, Part: contracts.AnswerID, Round: 1})
	}
	return ok && sideBySide(ctx, cited.Parts, r.agenda.Parallel+1, func(ctx workflow.Context, part string) bool {
		for round := 1; ; round++ {
			if !passed(ctx, &r.session, do.Write, activities.WriteInput{Run: r.Run, Part: part, Round: round}) {
				return false
			}
			checked, ok := call(ctx, &r.session, do.Check, activities.CheckInput{Run: r.Run, Part: part, Round: round})
			if !ok || !checked.Failed || round == 2 {
				return ok
			}
		}
	})
}

func (s *session) deliver(ctx workflow.Context) {
	if rendered, ok := call(ctx, s, do.Render, activities.RenderInput{Run: s.Run}); ok {
		passed(ctx, s, do.Publish, activities.PublishInput{Run: s.Run, Warnings: rendered.Warnings})
	}
}
