package webui

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
)

// decision is what a stopped run asks of its user.
type decision struct {
	Heading, Explanation string
	Stops                []contracts.Stop
	// Continue is the text of the button that goes on, if anything can.
	Continue string
	// Cap is the spending limit that the form suggests. It is empty if the run costs nothing.
	Cap   string
	Draft bool
	// Command is set instead, if going on would touch files outside the folder.
	Command string
}

func (s *Server) decisionOf(run *compendium.Standing) *decision {
	stopped := run.Stopped
	d := &decision{Heading: "The run has stopped", Explanation: "Its work is saved, and nothing is bought again when it goes on.", Continue: "Continue", Draft: stopped.Draft != ""}
	titles := map[string]string{}
	for _, section := range run.Sections {
		titles[section.ID] = section.Title
	}
	for _, stop := range stopped.Stops {
		stop.Section = titles[stop.Section] // any other id means nothing to a reader
		if stop.Reason == contracts.StopApproval || stop.Reason == contracts.StopCap {
			stop.Message = "" // the heading says it, without the command line's flags
		}
		if !(contracts.Stops{stop}).Has(contracts.StopInterrupted, contracts.StopAwaiting, contracts.StopByUser) && (stop.Message != "" || len(stop.Issues) > 0) {
			d.Stops = append(d.Stops, stop)
		}
	}
	if moneyOf(run) != nil {
		d.Cap = stopped.Recovery.MaxCost.Or(run.Result.Cost.Cap).String()
	}
	switch {
	case stopped.Continue == "":
		d.Heading, d.Explanation, d.Continue = "This run can go no further", "What it found is saved.", ""
	case stopped.Recovery.AllowPaidFollowUp:
		d.Heading, d.Continue = "May it search once more?", "Approve one more search"
		d.Explanation = "The verifier found gaps that another search may fill. That is one more paid call, and the checks of what it finds."
	case stopped.Stops.Has(contracts.StopCap):
		d.Heading, d.Continue = "The next call could pass the cap", "Raise the cap and continue"
		d.Explanation = "Each call first sets aside the most that it could cost, and there is no room left for that. The work so far is saved."
	case stopped.Recovery.RetryFailed:
		d.Explanation, d.Continue = "Its work is saved. Going on buys one more attempt at each call that failed.", "Try the failed calls again"
	}
	if !s.staysInside(run) {
		d.Command, d.Continue, d.Draft = cmp.Or(stopped.Continue, stopped.Draft), "", false
	}
	return d
}

// staysInside reports whether all that a run would read or write from here on is in the folder.
func (s *Server) staysInside(run *compendium.Standing) bool {
	paths := []string{run.Request.Library, run.Request.Font}
	if run.Request.Refresh != nil {
		paths = append(paths, run.Request.Refresh.Bundle)
	}
	return run.Request.Compile == nil && !slices.ContainsFunc(paths, func(saved string) bool {
		return saved != "" && !s.folder.holds(journal.BaseOf(run.Sidecar).Resolve(saved))
	})
}

// carryOn continues a run, or publishes its draft. A form is good only for the stop
// that it showed, so neither a second click nor an old tab approves anything more.
func (s *Server) carryOn(w http.ResponseWriter, r *http.Request) error {
	name := nameIn(r)
	runtime, err := s.runtime(r.PostForm.Get("cap"))
	if err != nil {
		return refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	if s.jobs.isTaken(name) {
		return s.sendTo(w, r, "run", name)
	}
	run, err := s.inspect(name)
	if err != nil {
		return err
	}
	if run.Stopped == nil || r.PostForm.Get("sessions") != strconv.Itoa(run.Sessions) || !s.staysInside(run) {
		return s.sendTo(w, r, "run", name)
	}
	recovery := run.Stopped.Recovery
	if r.PostForm.Has("draft") {
		recovery, runtime = compendium.Recovery{Partial: true}, compendium.Runtime{EnvFile: runtime.EnvFile}
	}
	s.jobs.start(r, &job{name: name, topic: run.Topic}, compendium.Config{Runtime: runtime}, func(ctx context.Context, _ string, config compendium.Config) (*compendium.Result, error) {
		recovery.Runtime = config.Runtime
		return compendium.Recover(ctx, run.Sidecar, recovery)
	})
	return s.sendTo(w, r, "run", name)
}
