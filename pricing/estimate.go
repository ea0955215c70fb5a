package pricing

import (
	"cmp"

	"github.com/shopspring/decimal"

	"compendium/contracts"
)

// Estimate is what researching a plan may cost.
type Estimate struct {
	// Expected assumes one attempt a stage, and a repair in half the sections.
	Expected decimal.Decimal `json:"expected_usd" yaml:"expected_usd"`
	// WorstCase has every call use all its attempts, each at its full reservation.
	WorstCase decimal.Decimal `json:"worst_case_usd" yaml:"worst_case_usd"`
}

// The sizes that an estimate assumes.
const (
	smallInputBytes  = 8_000
	largeInputBytes  = 100_000
	typicalUseOfCall = 0.35
)

// Estimate prices a run of a ready plan. It reports false if a model has no price.
func (c Catalog) Estimate(profile contracts.Profile, sections int, web bool) (Estimate, bool) {
	if profile.API == contracts.NoAPI {
		return Estimate{}, true
	}
	n, researchBytes := float64(sections), largeInputBytes
	if web && profile.Search.Backend == contracts.HostedSearch {
		researchBytes = smallInputBytes
	}
	var estimate Estimate
	for _, stage := range []struct {
		agent          contracts.Agent
		bytes          int
		expected, most float64
	}{
		{contracts.Manager.WithSearch(web), smallInputBytes, 1, 1},
		{contracts.Researcher.WithSearch(web), researchBytes, n, n},
		{contracts.Verifier, largeInputBytes, 1.5 * n, 2 * n},
		{contracts.Repairer, largeInputBytes, 0.5 * n, n},
		{contracts.Synthesizer, largeInputBytes, 1, 1},
	} {
		worst, priced := c.WorstCase(profile, stage.agent, stage.bytes)
		if !priced {
			return Estimate{}, false
		}
		estimate.Expected = estimate.Expected.Add(worst.Mul(decimal.NewFromFloat(stage.expected * typicalUseOfCall)))
		estimate.WorstCase = estimate.WorstCase.Add(worst.Mul(decimal.NewFromFloat(stage.most * float64(stage.agent.Attempts()))))
	}
	return Estimate{Expected: estimate.Expected.RoundUp(2), WorstCase: estimate.WorstCase.RoundUp(2)}, true
}

// Needs is how high a cap a run needs.
type Needs struct {
	// Least covers a researcher's reservation and the two calls before it.
	Least decimal.Decimal
	// Enough covers the expected cost as well.
	Enough decimal.Decimal
}

// Needs prices a run of some sections, or of a usual number if that is 0. A run
// with no model, or none with a price, needs nothing.
func (c Catalog) Needs(profile contracts.Profile, sections int, web bool) Needs {
	const usualSections = 5
	estimate, priced := c.Estimate(profile, cmp.Or(sections, usualSections), web)
	if !priced || profile.API == contracts.NoAPI {
		return Needs{}
	}
	researcher, _ := c.WorstCase(profile, contracts.Researcher.WithSearch(web), smallInputBytes)
	return Needs{Least: researcher.Mul(decimal.NewFromFloat(1 + typicalUseOfCall)), Enough: estimate.Expected.Add(researcher)}
}
