package compendium

import (
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/extractive"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
	"compendium/pricing"
)

// Result is what a run has produced and cost so far.
type Result struct {
	RunID string `json:"run_id,omitempty"`
	// Sidecar is the file that [Recover] takes.
	Sidecar string `json:"sidecar,omitempty"`
	// Paths are the outputs, in the order of the formats and then the library entry.
	// There are none until the run publishes.
	Paths []string `json:"paths"`
	// Draft reports that the outputs hold only what was verified before a stop.
	Draft    bool            `json:"draft,omitempty"`
	Findings contracts.Tally `json:"findings"`
	Cost     Cost            `json:"cost"`
	// Estimate is what running a plan should cost, if its models have prices.
	Estimate *pricing.Estimate `json:"estimate,omitempty"`
	// Changes is what a refresh did to each section that it researched again.
	Changes []Change `json:"changes,omitempty"`
	// Compiled is what a compile did.
	Compiled *Compiled `json:"compiled,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	// Compendium is the published report.
	Compendium *contracts.Compendium `json:"-"`
}

// Cost is a run's spending, failed attempts and earlier sessions included.
type Cost struct {
	// USD is not valid if a model had no price.
	USD   decimal.NullDecimal `json:"usd"`
	Cap   pricing.Cap         `json:"max_cost"`
	Calls int                 `json:"calls"`
	// Unknown is how many of the calls have reported no cost, and count at their
	// reservation. Recovering a call that was in flight brings its real cost.
	Unknown int             `json:"unknown_outcomes,omitempty"`
	Usage   contracts.Usage `json:"usage"`
	// Report is the file that lists every call.
	Report string `json:"report,omitempty"`
}

func newResult(base journal.Base, run journal.Run, warnings []string) *Result {
	costs := run.Costs(time.Now())
	// An output that cannot be decoded has already stopped the run, and said so.
	records, _ := report.Records(run)
	result := &Result{
		RunID: run.ID, Sidecar: base.State(), Paths: []string{}, Findings: report.Tally(records),
		Cost:     Cost{USD: costs.Total.USD, Cap: run.Cap, Calls: costs.Total.Calls, Unknown: costs.Total.Unknown, Usage: costs.Total.Usage, Report: base.Costs()},
		Warnings: slices.Concat(costs.Warnings, warnings),
	}
	if run.Request.Compile != nil {
		result.addCompiled(base, run)
	}
	published := run.Published
	if published == nil || len(run.Stops) > 0 && published.Draft {
		return result
	}
	result.Paths, result.Draft = outputsOf(base, run.Request), published.Draft
	result.Warnings = append(result.Warnings, published.Warnings...)
	result.Warnings = append(result.Warnings, unserved(run)...)
	if published.LibraryEntry != "" {
		result.Paths = append(result.Paths, published.LibraryEntry)
	}
	if run.Request.Task == contracts.TaskPlan {
		result.Estimate = paid.Estimate(run, len(records))
	}
	if run.Request.Task.MakesReport() {
		result.Compendium, _ = report.Compendium(run)
	}
	if run.Request.Refresh != nil && result.Compendium != nil {
		result.Changes = changes(run.Request, result.Compendium)
	}
	return result
}

// unserved warns of what the topic names and the offline planner had to leave out.
func unserved(run journal.Run) (warnings []string) {
	request := run.Request
	if run.Profile.API != contracts.NoAPI || request.Plan != nil || request.Task != contracts.TaskResearch && request.Task != contracts.TaskPlan {
		return nil
	}
	sections, _ := report.Sections(run) // they have been published
	for _, subject := range extractive.Unserved(request.Topic, request.Sections, sections) {
		warnings = append(warnings, fmt.Sprintf("nothing was found for %q, so it has no section; try the words that the documents use", subject))
	}
	return warnings
}
