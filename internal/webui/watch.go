package webui

import (
	"cmp"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
)

type runView struct {
	frame
	outcome
	Name    string
	Run     *compendium.Standing
	Working bool
	Label   label
	Facts   []string
	Steps   []step
	Money   *money
	// Fates counts the findings of all sections.
	Fates    []fateCount
	Sections []sectionView
	Struck   []judgedView
	Decision *decision
	// Handover is what to tell an agent, if tasks wait for one.
	Handover string
	// Report is the address of what the run has published. Onward is the same address, if the browser should go there at once.
	Report, Onward string
	Problem        string
}

// label is a state in a word or two. Its tone is a class of the style sheet.
type label struct{ Text, Tone string }

type step struct {
	Text          string
	Done, Current bool
}

type money struct {
	Spent, Reserved, Cap decimal.Decimal
	Capped               bool
	// The shares are percentages of the cap.
	SpentShare, HeldShare float64
}

type sectionView struct {
	compendium.SectionProgress
	Label label
	// Kept are the findings that have passed or may yet, and Lost are the others and the struck sentences.
	Kept, Lost []judgedView
}

type judgedView struct {
	contracts.Judged
	Label string
}

type fateCount struct {
	Fate  contracts.Fate
	Label string
	N     int
}

// output is the Config.Output that gives a run exactly this name.
func (s *Server) output(name string) string { return s.folder.join(name + journal.StateSuffix) }

func (s *Server) inspect(name string) (*compendium.Standing, error) {
	sidecar, err := s.folder.locate(name + journal.StateSuffix)
	if err != nil {
		return nil, err
	}
	return compendium.Inspect(sidecar)
}

func (s *Server) watch(w http.ResponseWriter, r *http.Request) error {
	name := nameIn(r)
	// The job is read before the run's files. If it had ended by then, the files are complete.
	j := s.jobs.named(name)
	view := runView{Name: name, Working: j.running(), outcome: j.told()}
	run, err := s.inspect(name)
	switch {
	case err != nil && view.Working:
		view.frame, view.Label = s.frameFor(s.workOf(name), j.topic, "", "run"), label{"Starting", "busy"}
		return show(s, w, http.StatusOK, "run.html", view)
	case j != nil && j.back != nil && !exists(s.output(name)) && !s.folder.isRemoved(name+journal.StateSuffix):
		return j.back(w, r, view.outcome)
	case err != nil:
		return err
	case run.Result.Plan != nil && s.hasBegun(researchOf(name)):
		return s.sendTo(w, r, "run", researchOf(name))
	case run.Result.Plan != nil:
		return s.showPlan(w, name, run, *run.Result.Plan, run.Result.Cost.Cap.String(), nil)
	}
	run.Listing = withJob(run.Listing, view.Working)
	s.describe(&view, run)
	return show(s, w, http.StatusOK, "run.html", view)
}

// withJob shows a run as at work from the click on, though its files take a moment to say so.
func withJob(run compendium.Listing, running bool) compendium.Listing {
	if running {
		run.Working, run.Stopping = true, false
	}
	return run
}

func (s *Server) describe(view *runView, run *compendium.Standing) {
	view.Run, view.Working = run, run.Working
	view.Label, view.Facts, view.Steps, view.Money = labelOf(run.Listing), factsOf(run), stepsOf(run), moneyOf(run)
	view.addSections(run)
	for _, warning := range run.Result.Warnings {
		if !slices.Contains(view.Notices, warning) {
			view.Notices = append(slices.Clip(view.Notices), warning)
		}
	}
	if _, stopped := errors.AsType[*compendium.StoppedError](view.err); view.err != nil && !stopped && !run.Working && !run.Finished {
		view.Problem = view.err.Error()
	}
	if len(run.Result.Tasks) > 0 {
		view.Handover = "Run: compendium tasks " + text.ShellWord(run.Sidecar) + "\nEach task's file has its instructions, input and schema. Answer it with: compendium reply ID FILE --input " +
			text.ShellWord(run.Sidecar) + "\nGo on until the run has finished."
	}
	if run.Stopped != nil && !run.Working && (view.Handover == "" || len(run.Stops) > 1) {
		view.Decision = s.decisionOf(run)
	}
	w := cmp.Or(s.workOf(view.Name), &work{Name: view.Name, runs: []namedRun{{Listing: run.Listing, Name: view.Name}}})
	view.frame = s.frameFor(w, run.Topic, w.report(), "run")
	if w.report() != "" && run.Published != nil {
		view.Report = s.href("report", w.report())
		if run.Finished && !run.Working && len(view.Notices) == 0 && run.Request.Refresh == nil {
			view.Onward = view.Report
		}
	}
}

func labelOf(run compendium.Listing) label {
	switch stops := run.Stops; {
	case run.Stopping:
		return label{"Stopping, once its calls end", "busy"}
	case run.Working && !run.Finished:
		return label{"At work", "busy"}
	case run.Finished && run.Request.Task == contracts.TaskPlan:
		return label{"Plan to review", "waits"}
	case run.Finished:
		return label{"Finished", "good"}
	case stops.Has(contracts.StopByUser):
		return label{"Stopped", "caution"}
	case stops.Has(contracts.StopApproval):
		return label{"Needs your approval", "caution"}
	case stops.Has(contracts.StopCap):
		return label{"Needs a higher cap", "caution"}
	case stops.Has(contracts.StopAwaiting):
		return label{"Waits for your agent", "waits"}
	case !stops.Mendable():
		return label{"Ended with gaps", "caution"}
	case run.Published != nil:
		return label{"Draft published", "caution"}
	}
	return label{"Stopped", "caution"}
}

// factsOf says how a run was asked for.
func factsOf(run *compendium.Standing) (facts []string) {
	request := run.Request
	var places []string
	if request.Web() {
		places = append(places, "the web")
	}
	if request.Scope.Scholar {
		places = append(places, "the literature")
	}
	if len(request.Sources) == 1 {
		places = append(places, filepath.Base(request.Sources[0])+" ("+text.Count(request.Documents, "document")+")")
	} else if len(request.Sources) > 1 {
		places = append(places, text.Count(request.Documents, "document"))
	}
	if places != nil {
		facts = append(facts, "From "+strings.Join(places, " and "))
	}
	if hasSections(request.Task) && !run.Extractive {
		facts = append(facts, "Depth: "+string(cmp.Or(request.Depth, contracts.Standard)))
	}
	return append(facts, cmp.Or(map[string]string{"offline": "No model", "agent": "Your coding agent"}[run.Profile], "Profile: "+run.Profile))
}

// hasSections tells a report from the jobs that have no plan.
func hasSections(task contracts.Task) bool {
	return !task.IsBrief() && task != contracts.TaskReview
}

func stepsOf(run *compendium.Standing) (steps []step) {
	isWriting := func(stage contracts.Stage) bool {
		return stage == contracts.StageWrite || stage == contracts.StageCheck
	}
	if run.Extractive || !hasSections(run.Request.Task) {
		return nil
	}
	at := 1
	switch {
	case run.Finished:
		at = 3
	case run.Stage == contracts.StagePlan || run.Stage == contracts.StageAgenda:
		at = 0
	case isWriting(run.Stage) || slices.ContainsFunc(run.Sections, func(s compendium.SectionProgress) bool { return isWriting(s.Stage) }):
		at = 2
	}
	for i, name := range []string{"Plan", "Research and verify", "Write and check"} {
		steps = append(steps, step{name, i < at, i == at})
	}
	return steps
}

// moneyOf is nil for a run that costs us nothing.
func moneyOf(run *compendium.Standing) *money {
	m := &money{Spent: run.Spent, Reserved: run.Reserved}
	if m.Spent.IsZero() && m.Reserved.IsZero() && !run.Stops.Has(contracts.StopCap) {
		return nil
	}
	if m.Cap, m.Capped = run.Result.Cost.Cap.USD(); m.Capped && m.Cap.IsPositive() {
		share := func(usd decimal.Decimal) float64 { return min(usd.Div(m.Cap).Shift(2).Round(1).InexactFloat64(), 100) }
		m.SpentShare, m.HeldShare = share(m.Spent), share(m.Spent.Add(m.Reserved))
	}
	return m
}

func (view *runView) addSections(run *compendium.Standing) {
	passed := "Verified"
	if run.Extractive {
		passed = "Quoted"
	}
	view.Fates = []fateCount{
		{Fate: contracts.FatePassed, Label: passed}, {Fate: contracts.FateUnverified, Label: "Not verified"}, {Fate: contracts.FatePending, Label: "To check"},
		{Fate: contracts.FateFailed, Label: "Failed"}, {Fate: contracts.FateUnconfirmed, Label: "Unconfirmed"}, {Fate: contracts.FateDropped, Label: "Dropped"},
	}
	struck := func(sentences []contracts.Judged) (views []judgedView) {
		for _, sentence := range sentences {
			fate := "Sentence sent back"
			if sentence.Fate == contracts.FateDropped {
				fate = "Sentence left out"
			}
			views = append(views, judgedView{sentence, fate})
		}
		return views
	}
	for _, progress := range run.Sections {
		section := sectionView{SectionProgress: progress, Label: sectionLabel(run, progress)}
		for _, finding := range progress.Findings {
			count := &view.Fates[slices.IndexFunc(view.Fates, func(c fateCount) bool { return c.Fate == finding.Fate })]
			if count.N++; finding.Reason == "" {
				section.Kept = append(section.Kept, judgedView{finding, count.Label})
			} else {
				section.Lost = append(section.Lost, judgedView{finding, count.Label})
			}
		}
		section.Lost = append(section.Lost, struck(progress.Struck)...)
		view.Sections = append(view.Sections, section)
	}
	view.Struck = struck(run.Struck)
	view.Fates = slices.DeleteFunc(view.Fates, func(c fateCount) bool { return c.N == 0 && c.Fate != contracts.FatePassed })
}

func sectionLabel(run *compendium.Standing, section compendium.SectionProgress) label {
	doing := section.Stage.Doing()
	switch {
	case section.Stage == "":
		return label{text.Count(section.Verified, "finding"), ""}
	case section.Stage == contracts.StageTargeted:
		return label{doing, "caution"}
	case run.Working && time.Now().Before(run.NotBefore):
		return label{"waiting for the provider", "caution"}
	case run.Working:
		return label{doing, "busy"}
	case len(run.Result.Tasks) > 0:
		return label{doing, "waits"}
	}
	return label{"paused", ""}
}
