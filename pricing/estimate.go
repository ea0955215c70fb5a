package pricing

import (
	"cmp"

	"github.com/shopspring/decimal"

	"compendium/contracts"
)

// Estimate is what researching a plan may cost.
type Estimate struct {
	// Expected assumes calls of the usual size, one attempt at each, and a repair
	// and a mended text in half the sections.
	Expected decimal.Decimal `json:"expected_usd" yaml:"expected_usd"`
	// WorstCase has every call that the run could make use all its attempts, each as large as it can be.
	WorstCase decimal.Decimal `json:"worst_case_usd" yaml:"worst_case_usd"`
}

const (
	// SearchMargin is how many times its allowance a hosted search is taken to use, until one has been seen.
	SearchMargin = 3
	// UsualInputBytes is the size of a typical request.
	UsualInputBytes = 24_000
	// MostOutputTokens is as far as a reply that keeps being cut off is given more room.
	MostOutputTokens = 64_000

	usualOutputTokens = 4_000
)

// ToolCalls is the most hosted searches that one call by agent may make.
func ToolCalls(profile contracts.Profile, agent contracts.Agent) int {
	if agent.Name == contracts.Manager.Name {
		// It searches only to get its bearings, and before anything is known of what a search costs.
		return (profile.Limits.ToolCalls + SearchMargin - 1) / SearchMargin
	}
	return profile.Limits.ToolCalls
}

// Usual is what a typical call by agent costs, with half of its searches.
func (c Catalog) Usual(profile contracts.Profile, agent contracts.Agent) decimal.Decimal {
	usage := contracts.Usage{InputTokens: UsualInputBytes / 4, OutputTokens: int64(min(usualOutputTokens, profile.OutputTokens(agent)))}
	if agent.Search {
		usage.WebSearches = int64(ToolCalls(profile, agent)+1) / 2
		usage.InputTokens += usage.WebSearches * int64(profile.Limits.SearchTokens)
	}
	usd, _ := c.Cost(profile.ModelFor(agent), "", usage)
	return usd
}

// plannedCalls is how often a run calls one agent: usually, and at the most.
type plannedCalls struct {
	agent       contracts.Agent
	usual, most float64
}

func callsOf(profile contracts.Profile, request contracts.Request, sections int) []plannedCalls {
	hosted := request.Web() && profile.Search.Backend == contracts.HostedSearch
	further := float64(request.Depth.Passes() - 1)
	// A visit is one pass over one section. Each of the critic's gaps may bring a new section.
	visits, mostVisits := float64(sections)*(1+further/3), float64(sections)+further*contracts.MostGaps
	parts, mostParts := float64(sections), mostVisits
	calls := []plannedCalls{
		{contracts.Critic, further, further},
		{contracts.Targeted.WithSearch(hosted), 0, 1},
		// After the targeted search, every section may be verified and repaired once more.
		{contracts.Verifier, 1.5 * visits, 2 * (mostVisits + mostParts)},
		{contracts.Repairer, 0.5 * visits, mostVisits + mostParts},
		{contracts.Writer, 1.5 * parts, 2 * mostParts},
		{contracts.Synthesizer, 1.5, 2},
		{contracts.Checker, 1.5 * (parts + 1), 2 * (mostParts + 1)},
	}
	if hosted {
		calls = append(calls, plannedCalls{contracts.Manager, 1, 1})
	}
	rounds := float64(request.Depth.Rounds())
	for _, channel := range request.Channels() {
		if hosted && channel == contracts.StageResearch {
			calls = append(calls, plannedCalls{contracts.Researcher, visits, mostVisits})
		} else {
			calls = append(calls, plannedCalls{contracts.Researcher.WithSearch(false), visits * (1 + rounds) / 2, mostVisits * rounds})
		}
	}
	return calls
}

// Estimate prices a run of a ready plan. It reports false if a model has no price.
func (c Catalog) Estimate(profile contracts.Profile, request contracts.Request, sections int) (Estimate, bool) {
	var estimate Estimate
	for _, calls := range callsOf(profile, request, sections) {
		// Whatever of the context the input leaves, a reply that was cut off may be given.
		largest := profile
		largest.Limits.OutputTokens = cmp.Or(profile.Limits.OutputTokens, min(profile.Limits.ContextTokens, MostOutputTokens))
		largest.Limits.ToolCalls, largest.Limits.SearchTokens = ToolCalls(profile, calls.agent), SearchMargin*profile.Limits.SearchTokens
		worst, priced := c.WorstCase(largest, calls.agent, profile.InputTokens(calls.agent))
		if !priced {
			return Estimate{}, false
		}
		estimate.Expected = estimate.Expected.Add(c.Usual(profile, calls.agent).Mul(decimal.NewFromFloat(calls.usual)))
		estimate.WorstCase = estimate.WorstCase.Add(worst.Mul(decimal.NewFromFloat(calls.most * float64(calls.agent.Attempts()))))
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

// Needs prices a request, with a usual number of sections if it names none. A run
// whose models have no price needs nothing.
func (c Catalog) Needs(profile contracts.Profile, request contracts.Request) Needs {
	const usualSections = 5
	estimate, priced := c.Estimate(profile, request, cmp.Or(request.Sections, usualSections))
	if !priced {
		return Needs{}
	}
	researcher := contracts.Researcher.WithSearch(request.Web() && profile.Search.Backend == contracts.HostedSearch)
	reservation, _ := c.WorstCase(profile, researcher, UsualInputBytes/3)
	return Needs{Least: reservation.Add(c.Usual(profile, researcher)), Enough: estimate.Expected.Add(reservation)}
}
