package paid

import (
	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model/backends"
	"compendium/pricing"
)

// Estimate prices the research of a run's plan. It is nil if its calls have no price.
func Estimate(run journal.Run, sections int) *pricing.Estimate {
	if !backends.TraitsOf(run.Profile).Metered {
		return nil
	}
	estimate, priced := Catalog(run.Profile).Estimate(run.Profile, run.Request, sections)
	if !priced {
		return nil
	}
	usual, most := searchCosts(run, sections)
	estimate.Expected, estimate.WorstCase = estimate.Expected.Add(usual), estimate.WorstCase.Add(most)
	return &estimate
}

// Affordable is how many of some optional research calls, with the checks that
// follow each, a run of so many sections can buy and still have enough to finish.
func Affordable(run journal.Run, researcher contracts.Agent, wanted, sections int) int {
	limit, limited := run.Cap.USD()
	if !limited || !backends.TraitsOf(run.Profile).Metered {
		return wanted
	}
	catalog := Catalog(run.Profile)
	research, check := catalog.Usual(run.Profile, researcher), catalog.Usual(run.Profile, contracts.Verifier)
	for _, attempt := range run.Attempts() {
		switch {
		case attempt.USD == nil:
		case attempt.Agent == researcher.Name:
			research = decimal.Max(research, *attempt.USD)
		case !attempt.Search:
			check = decimal.Max(check, *attempt.USD)
		}
	}
	// Each section and the answer are written and checked, and half of them mended.
	calls := 3 * (sections + 1)
	if len(run.Keys(contracts.StageGaps)) == 0 {
		calls += 2 * max(0, sections-len(run.Keys(contracts.StageVerify)))
	}
	// The last call must still find room for its reservation.
	sized := run.Profile
	sized.Limits.SearchTokens = searchTokens(run)
	reservation, _ := catalog.WorstCase(sized, researcher, pricing.UsualInputBytes)
	spent, reserved := run.Spend()
	left := limit.Sub(decimal.Sum(spent, reserved, reservation, check.Mul(decimal.NewFromInt(int64(calls)))))
	each := research.Add(check.Mul(decimal.NewFromInt(2)))
	if each.IsZero() {
		return wanted
	}
	return int(max(0, min(int64(wanted), left.Div(each).IntPart())))
}
