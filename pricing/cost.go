package pricing

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"compendium/contracts"
)

// Cost is the exact USD cost of usage on a service tier. It reports false for
// a model with no price.
func (c Catalog) Cost(modelName, tier string, usage contracts.Usage) (decimal.Decimal, bool) {
	model, ok := c.Lookup(modelName)
	if !ok {
		return decimal.Zero, false
	}
	rates := model.Rates
	if long := model.LongContext; long != nil && usage.InputTokens > long.Above {
		rates = long.Rates
	}
	write := cmp.Or(rates.CacheWrite, &rates.Input)
	tokens := decimal.Sum(
		times(rates.Input, usage.InputTokens-usage.CachedTokens-usage.CacheWriteTokens),
		times(*cmp.Or(rates.CachedInput, &rates.Input), usage.CachedTokens),
		times(*write, usage.CacheWriteTokens-usage.CacheWrite12hTokens),
		times(*cmp.Or(rates.CacheWrite12h, write), usage.CacheWrite12hTokens),
		times(rates.Output, usage.OutputTokens),
	).Shift(-6)
	if multiplier, ok := c.Tiers[tier]; ok {
		tokens = tokens.Mul(multiplier)
	} else if tier == "priority" && model.Priority != nil {
		tokens = tokens.Mul(*model.Priority)
	}
	fees := times(c.WebSearchPer1k, usage.WebSearches).Add(times(c.FileSearchPer1k, usage.FileSearches))
	return tokens.Add(fees.Shift(-3)), true
}

// WorstCase is the most that one call by agent can cost within the profile's
// limits and its allowance for each search. A token is never shorter than a
// byte, so requestBytes bounds the input.
func (c Catalog) WorstCase(profile contracts.Profile, agent contracts.Agent, requestBytes int) (decimal.Decimal, bool) {
	usage := contracts.Usage{InputTokens: int64(requestBytes), OutputTokens: int64(profile.OutputTokens(agent))}
	if agent.Search && profile.Search.Backend == contracts.HostedSearch {
		usage.WebSearches = int64(profile.Limits.ToolCalls)
		usage.InputTokens += usage.WebSearches * int64(profile.Limits.SearchTokens)
		if slices.Contains(c.StepwiseAPIs, profile.API) {
			_, usage.OutputTokens = StepOutput(profile.OutputTokens(agent), profile.Limits.ToolCalls)
		}
	}
	model := profile.ModelFor(agent)
	uncached, ok := c.Cost(model, "", usage)
	usage.CacheWriteTokens = usage.InputTokens
	written, _ := c.Cost(model, "", usage)
	return decimal.Max(uncached, written), ok
}

// StepOutput is the most that each step of a searching call may write, and that all of them may.
// Each search ends a step, and the answer is one more. A step has half of the usual limit, since
// the thinking is spread over the steps and every one of them must be reserved.
func StepOutput(limit, searches int) (step, whole int64) {
	step = int64(limit+1) / 2
	return step, step * int64(searches+1)
}

func times(rate decimal.Decimal, n int64) decimal.Decimal {
	return rate.Mul(decimal.NewFromInt(max(n, 0)))
}

// Format writes an amount for people: cents, or four places below ten cents.
func Format(usd decimal.Decimal) string {
	if !usd.IsZero() && usd.LessThan(decimal.New(1, -1)) {
		return "$" + usd.StringFixed(4)
	}
	return "$" + usd.StringFixed(2)
}
