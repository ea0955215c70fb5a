package journal

import (
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/pricing"
)

const notMetered = "not_metered"

// Costs is the cost report. It lists every request, failed ones included.
type Costs struct {
	FormatVersion int                       `json:"format_version"`
	RunID         string                    `json:"run_id"`
	CatalogDate   string                    `json:"catalog_date"`
	Cap           pricing.Cap               `json:"max_cost"`
	Total         Total                     `json:"total"`
	ByStage       map[contracts.Stage]Total `json:"by_stage"`
	ByModel       map[string]Total          `json:"by_model"`
	Calls         []CallCost                `json:"calls"`
	Warnings      []string                  `json:"warnings,omitempty"`
}

// Total sums the calls that may have been billed.
type Total struct {
	Calls int `json:"calls"`
	// Unknown is how many of them count at their reservation, for want of a reported cost.
	Unknown int             `json:"unknown_outcomes"`
	Usage   contracts.Usage `json:"usage"`
	// Unmetered is how many of them an outside agent answered, at a cost that is not known.
	Unmetered int `json:"not_metered,omitempty"`
	// USD is null if any of them was not metered, or used a model with no price.
	USD decimal.NullDecimal `json:"usd"`
}

// CallCost is one request's line in the report.
type CallCost struct {
	Attempt    string              `json:"attempt"`
	Model      string              `json:"model"`
	ResponseID string              `json:"response_id,omitempty"`
	Outcome    string              `json:"outcome"`
	Problem    string              `json:"problem,omitempty"`
	Usage      *contracts.Usage    `json:"usage,omitempty"`
	USD        decimal.NullDecimal `json:"usd"`
	// Basis is "usage", "estimate" (we counted the searches), "reservation",
	// "unpriced", "not_metered" or "not_billed".
	Basis string `json:"basis"`
}

// Costs returns the run's cost report.
func (r Run) Costs(now time.Time) Costs {
	catalog := pricing.Embedded()
	costs := Costs{
		FormatVersion: FormatVersion, RunID: r.ID, CatalogDate: catalog.Date, Cap: r.Cap,
		Total:   Total{USD: decimal.NewNullDecimal(decimal.Zero)},
		ByStage: map[contracts.Stage]Total{}, ByModel: map[string]Total{}, Calls: []CallCost{},
	}
	for _, attempt := range r.attempts.Scan {
		call := attempt.cost()
		costs.Calls = append(costs.Calls, call)
		if !attempt.Counts() {
			continue
		}
		stage := attempt.Invocation.Stage
		costs.Total = costs.Total.add(call)
		costs.ByStage[stage] = costs.ByStage[stage].add(call)
		costs.ByModel[call.Model] = costs.ByModel[call.Model].add(call)
		switch {
		case attempt.Unmetered:
		case !call.USD.Valid:
			costs.warn(fmt.Sprintf("USD is unavailable for %s, which has no price; its tokens are recorded", call.Model))
		case call.Basis == "reservation" && !attempt.Open() && !attempt.Charge().IsZero():
			costs.Warnings = append(costs.Warnings, fmt.Sprintf("the cost of %s is unknown, so it counts at its full reservation of %s", attempt.ID, pricing.Format(attempt.Charge())))
		}
	}
	if costs.Total.USD.Decimal.IsPositive() {
		costs.warn(catalog.Warning(now))
	}
	return costs
}

func (c *Costs) warn(warning string) {
	if warning != "" && !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}

func (a Attempt) cost() CallCost {
	call := CallCost{
		Attempt: a.ID, Model: a.Model, ResponseID: a.ResponseID, Outcome: a.outcome(), Problem: a.Problem,
		Usage: a.Reply.Usage, USD: decimal.NewNullDecimal(a.Charge()), Basis: "usage",
	}
	switch {
	case a.Unmetered:
		call.Basis, call.USD = notMetered, decimal.NullDecimal{}
	case !a.Counts():
		call.Basis = "not_billed"
	case a.USD == nil && a.Reserved == nil:
		call.Basis, call.USD = "unpriced", decimal.NullDecimal{}
	case a.USD == nil:
		call.Basis = "reservation"
	case a.Reply.SearchesEstimated:
		call.Basis = "estimate"
	}
	return call
}

func (a Attempt) outcome() string {
	switch {
	case a.State == AttemptSubmitted:
		return "in_flight"
	case a.State == AttemptTurnedAway:
		return "turned_away"
	case a.State == AttemptReturned:
		return "invalid"
	case !a.Answered():
		return "unknown"
	case a.State == AttemptRejected && a.Reply.Problem == "":
		return "invalid"
	}
	return string(a.Reply.Status)
}

func (t Total) add(call CallCost) Total {
	t.USD = decimal.NullDecimal{Decimal: t.USD.Decimal.Add(call.USD.Decimal), Valid: call.USD.Valid && (t.Calls == 0 || t.USD.Valid)}
	t.Calls++
	switch {
	case call.Basis == notMetered:
		t.Unmetered++
	case call.Usage == nil:
		t.Unknown++
	default:
		t.Usage = t.Usage.Add(*call.Usage)
	}
	return t
}
