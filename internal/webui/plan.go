package webui

import (
	"net/http"
	"strings"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/pricing"
)

const (
	planSuffix   = "-plan"
	mostSections = 20
)

// researchOf names the one run that follows a plan, so that no click can buy the plan's research twice.
func researchOf(plan string) string {
	if name, ok := strings.CutSuffix(plan, planSuffix); ok {
		return name
	}
	return plan + "-report"
}

type planView struct {
	frame
	Name, RunID string
	Plan        contracts.Plan
	Facts       []string
	Cap         string
	// Estimates are for plans of one section, two and so on. There are none if the calls cost nothing, or have no price.
	Estimates []pricing.Estimate
	Estimate  pricing.Estimate
	// Cost is what making the plan cost.
	Cost    compendium.Cost
	Problem string
	// Blank is the section that the page's script copies.
	Blank contracts.PlannedSection
}

func (s *Server) showPlan(w http.ResponseWriter, name string, run *compendium.Standing, plan contracts.Plan, limit string, problem error) error {
	view := planView{frame: s.frameFor(s.workOf(name), plan.Topic, "", ""), Name: name, RunID: run.Result.RunID, Plan: plan, Facts: factsOf(run), Cap: limit, Cost: run.Result.Cost}
	for sections := 1; sections <= mostSections; sections++ {
		if estimate := run.Estimate(sections); estimate != nil && estimate.Expected.IsPositive() {
			if view.Estimates = append(view.Estimates, *estimate); sections == len(plan.Sections) {
				view.Estimate = *estimate
			}
		}
	}
	if problem != nil {
		view.Problem = problem.Error()
	}
	return show(s, w, statusFor(view.Problem), "plan.html", view)
}

// edited is a plan with the title and the sections of a form. A section that was emptied is left out.
func edited(plan contracts.Plan, r *http.Request) contracts.Plan {
	plan.Title, plan.Sections = r.PostForm.Get("title"), nil
	titles, focuses, questions := r.PostForm["section"], r.PostForm["focus"], r.PostForm["questions"]
	for i := range min(len(titles), len(focuses), len(questions)) {
		if strings.TrimSpace(titles[i]+focuses[i]+questions[i]) != "" {
			plan.Sections = append(plan.Sections, contracts.PlannedSection{Title: titles[i], Focus: focuses[i], GuidingQuestions: lines(questions[i])})
		}
	}
	return plan
}

func (s *Server) hasBegun(name string) bool {
	return s.jobs.isTaken(name) || exists(s.folder.join(name+journal.StateSuffix))
}

// followPlan starts the research of a plan, as the form has it.
func (s *Server) followPlan(w http.ResponseWriter, r *http.Request) error {
	name := nameIn(r)
	run, err := s.inspect(name)
	if err != nil {
		return err
	}
	if run.Result.Plan == nil {
		return errNoPage
	}
	plan, limit, research := edited(*run.Result.Plan, r), r.PostForm.Get("cap"), researchOf(name)
	config, err := s.config(run.Profile, limit, run.Request.Sources)
	if err != nil {
		return s.showPlan(w, name, run, plan, limit, err)
	}
	config.Plan, config.Output = &plan, s.output(research)
	config.Web, config.Scholar, config.IncludeIgnored = run.Request.Web(), run.Request.Scope.Scholar, run.Request.IncludeIgnored
	s.jobs.turn.Lock()
	defer s.jobs.turn.Unlock()
	if !s.hasBegun(research) {
		j := &job{name: research, topic: plan.Topic, back: func(w http.ResponseWriter, _ *http.Request, ended outcome) error {
			return s.showPlan(w, name, run, plan, limit, ended.err)
		}}
		s.jobs.start(r, j, config, compendium.Create)
	}
	return s.sendTo(w, r, "run", research)
}
