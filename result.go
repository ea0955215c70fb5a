package compendium

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
	"compendium/internal/run"
	"compendium/internal/run/planfile"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/pricing"
	"compendium/wiki"
)

// Result is what a run has produced and cost so far.
type Result struct {
	RunID string `json:"run_id,omitempty"`
	// Sidecar is the file that [Recover] takes.
	Sidecar string `json:"sidecar,omitempty"`
	// Paths are the outputs, in the order of the formats and then the library entry.
	// There are none until the run publishes.
	Paths []string `json:"paths"`
	// Draft reports that the outputs have gaps, which they name.
	Draft    bool            `json:"draft,omitempty"`
	Findings contracts.Tally `json:"findings"`
	Cost     Cost            `json:"cost"`
	// Coverage is how much of the user's documents has been looked at. It is zero if there are none.
	Coverage contracts.Examined `json:"coverage,omitzero"`
	// Answer is what [Ask] found. It is nil for any other run, and until this one publishes.
	*contracts.Answer
	// Statements are what [CheckDraft] found, in the order of the draft.
	Statements []contracts.Statement `json:"statements,omitempty"`
	// Rows are the table of a [Review], once it is written.
	Rows []contracts.QuotedRow `json:"rows,omitempty"`
	// Matches is what an offline run found, in place of an answer.
	Matches *contracts.Matches `json:"matches,omitempty"`
	// Plan is what [Plan] wrote, as its file now has it.
	Plan *contracts.Plan `json:"-"`
	// Estimate is what running a plan should cost, if its models have prices.
	Estimate *pricing.Estimate `json:"estimate,omitempty"`
	// Changes is what a refresh did to each section that it researched again.
	Changes []Change `json:"changes,omitempty"`
	// Compiled is what a compile did.
	Compiled *Compiled `json:"compiled,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	// Tasks are those that wait for a reply.
	Tasks []Task `json:"-"`
	// Compendium is the published report.
	Compendium *contracts.Compendium `json:"-"`
}

// HasProblems reports whether a check found a statement that fails, or could not judge one that it should have.
func (r *Result) HasProblems() bool {
	return r.Statements != nil && r.Compendium.Gaps != nil || slices.ContainsFunc(r.Statements, func(s contracts.Statement) bool { return s.Verdict.Fails() })
}

// Cost is a run's spending, failed attempts and earlier sessions included.
type Cost struct {
	// USD is not valid if a model had no price, or the calls were not metered.
	USD   decimal.NullDecimal `json:"usd"`
	Cap   pricing.Cap         `json:"max_cost"`
	Calls int                 `json:"calls"`
	// Unknown is how many of the calls have reported no cost, and count at their
	// reservation. Recovering a call that was in flight brings its real cost.
	Unknown int `json:"unknown_outcomes,omitempty"`
	// NotMetered reports that an outside agent answered, at a cost that is not known.
	NotMetered bool            `json:"not_metered,omitempty"`
	Usage      contracts.Usage `json:"usage"`
	// Report is the file that lists every call.
	Report string `json:"report,omitempty"`
}

// Change is what a refresh did to one section.
type Change struct {
	SectionID string `json:"section_id"`
	Title     string `json:"title"`
	// Added and Removed are claims.
	Added     []string `json:"added,omitempty"`
	Removed   []string `json:"removed,omitempty"`
	Unchanged int      `json:"unchanged"`
}

// Compiled is what a compile did.
type Compiled struct {
	Wiki     string `json:"wiki"`
	NoCommit bool   `json:"-"`
	// Found is empty in a result from [Recover].
	Found     []contracts.FoundDocument `json:"found,omitempty"`
	Unchanged int                       `json:"unchanged"`
	Passes    []contracts.PassResult    `json:"passes"`
	// Coverage is the latest account of each document that was folded in.
	Coverage []contracts.Coverage `json:"coverage"`
	// Hash is the wiki's, without its logs, as the compile left it.
	Hash string `json:"hash"`
	// Conflicts are the contradictions that these documents brought. Both texts
	// are on the page until [wiki.Wiki.Resolve] is told which to keep.
	Conflicts []wiki.Conflict `json:"conflicts"`
}

// ErrBusy reports that another call or process is working on the same run.
var ErrBusy = journal.ErrBusy

// ConfigError is a wrong request or setting. Nothing was spent or written.
type ConfigError struct{ Err error }

func (e *ConfigError) Error() string { return e.Err.Error() }
func (e *ConfigError) Unwrap() error { return e.Err }

// StoppedError is a run that ended early, with its work saved.
type StoppedError struct {
	Stops contracts.Stops `json:"stops"`
	// Continue is the command that takes the run further, if any can.
	Continue string `json:"continue,omitempty"`
	// Draft is the command that publishes what is verified, if anything is.
	Draft string `json:"draft,omitempty"`
	// Recovery has the choices that Continue makes, with its cap if it raises that.
	Recovery Recovery `json:"-"`
}

// Failed reports a fault, as opposed to a pause for money, approval or the provider.
func (e *StoppedError) Failed() bool {
	return e.Stops.Has(contracts.StopFailed, contracts.StopUngranted, contracts.StopNoEvidence, contracts.StopUnsettled)
}

func (e *StoppedError) Error() string {
	message := e.Stops.Error()
	if e.Continue != "" {
		message += "\nThe work is saved. To continue:\n  " + e.Continue
	}
	if e.Draft != "" {
		message += "\nTo publish what is verified as a draft, at no cost:\n  " + e.Draft
	}
	return message
}

// public gives an error the type that this package documents.
func public(err error) error {
	if usage, ok := errors.AsType[*run.UsageError](err); ok {
		return &ConfigError{usage.Err}
	}
	if refused, ok := errors.AsType[*run.RefusedError](err); ok {
		return &RefusedError{refused.Reason}
	}
	return err
}

func (r Runtime) conclude(outcome *run.Outcome, err error) (*Result, error) {
	if outcome == nil {
		return nil, public(err)
	}
	if err == nil && len(outcome.Stops) > 0 {
		next := outcome.Next(r.TemporalAddress)
		err = &StoppedError{Stops: outcome.Stops, Continue: next.Continue, Draft: next.Draft, Recovery: Recovery{
			AllowPaidFollowUp: next.Recovery.Approved, RetryFailed: next.Recovery.RetryFailed, Runtime: Runtime{MaxCost: next.MaxCost},
		}}
	}
	return newResult(*outcome), public(err)
}

func newResult(outcome run.Outcome) *Result {
	base, now := outcome.Base, outcome.Run
	costs := now.Costs(time.Now())
	total := costs.Total
	// An output that cannot be decoded has already stopped the run, and said so.
	records, _ := report.Records(now)
	result := &Result{
		RunID: now.ID, Paths: []string{}, Findings: report.Tally(records), Coverage: report.Coverage(now), Warnings: slices.Concat(costs.Warnings, outcome.Warnings),
		Cost: Cost{USD: total.USD, Cap: now.Cap, Calls: total.Calls, Unknown: total.Unknown, NotMetered: total.Unmetered > 0, Usage: total.Usage},
	}
	if base == "" {
		return result
	}
	result.Sidecar, result.Cost.Report, result.Tasks = base.State(), base.Costs(), tasksOf(run.Waiting(base, now))
	if now.Request.Compile != nil {
		// A compile's sidecars are two folders down in its wiki.
		if err := result.addCompiled(filepath.Join(string(base), "..", "..", ".."), now); err != nil {
			result.Warnings = append(result.Warnings, err.Error())
		}
	}
	if outcome.Published() {
		result.addPublished(base, now, records)
	}
	return result
}

func (r *Result) addPublished(base journal.Base, now journal.Run, records []report.Record) {
	published := now.Published
	r.Paths, r.Draft = run.Outputs(base, now.Request), published.Draft
	r.Warnings = slices.Concat(r.Warnings, published.Warnings, report.Cautions(now, records))
	if published.LibraryEntry != "" {
		r.Paths = append(r.Paths, base.Resolve(published.LibraryEntry))
	}
	if now.Request.Task == contracts.TaskPlan {
		r.Estimate = paid.Estimate(now, len(records))
		if plan, err := planfile.Read(r.Paths[0]); err == nil {
			r.Plan = &plan
		} else {
			r.Warnings = append(r.Warnings, err.Error())
		}
	}
	if now.Request.Task.MakesReport() {
		r.Compendium, _ = report.Compendium(now)
	}
	if r.Compendium != nil && r.Compendium.Extractive {
		r.Matches = report.Matches(r.Compendium, records)
	}
	if now.Request.Task == contracts.TaskAsk && r.Compendium != nil {
		r.Answer = report.Answer(now, r.Compendium, records)
	}
	if r.Compendium != nil {
		r.Statements = r.Compendium.Checked()
	}
	if now.Request.Task == contracts.TaskReview && r.Compendium != nil {
		r.addReview(now)
	}
	if now.Request.Refresh != nil && r.Compendium != nil {
		r.Changes = changes(now.Request, r.Compendium)
	}
}

func (r *Result) addCompiled(dir string, now journal.Run) (err error) {
	request, w := *now.Request.Compile, &wiki.Wiki{Dir: dir}
	c := &Compiled{Wiki: dir, NoCommit: request.NoCommit, Unchanged: request.Unchanged}
	r.Compiled = c
	c.Passes, c.Coverage = compile.Account(compile.SavedBy(now), request)
	for _, pass := range c.Passes {
		r.Warnings, c.Hash = append(r.Warnings, pass.Notes...), pass.After
	}
	if c.Conflicts, err = w.ConflictsOf(c.Coverage); err == nil && len(c.Passes) == 0 {
		c.Hash, err = (&wikistore.Store{Dir: dir}).Hash()
	}
	return err
}

func changes(request contracts.Request, after *contracts.Compendium) []Change {
	claims := func(c *contracts.Compendium, id string) (all []string) {
		for _, section := range c.Sections {
			for _, finding := range section.Findings {
				if section.ID == id {
					all = append(all, finding.Claim)
				}
			}
		}
		return all
	}
	without := func(list, other []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(claim string) bool { return slices.Contains(other, claim) })
	}
	var all []Change
	for _, section := range request.Plan.Sections {
		was, is := claims(&request.Refresh.Before, section.ID), claims(after, section.ID)
		change := Change{SectionID: section.ID, Title: section.Title, Added: without(is, was), Removed: without(was, is)}
		change.Unchanged = len(is) - len(change.Added)
		all = append(all, change)
	}
	return all
}
