package pricing_test

import (
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/pricing"
)

func TestCostIsExact(t *testing.T) {
	type usage = contracts.Usage
	for _, tc := range []struct {
		name, model, tier string
		usage             usage
		want              string
	}{
		{"plain", "gpt-6.2-sol", "default", usage{InputTokens: 1000, OutputTokens: 100}, "0.003"},
		{"one token", "gpt-6-luna", "", usage{InputTokens: 1}, "0.0000001"},
		{"cached and written", "gpt-5.6-sol", "", usage{InputTokens: 10_000, CachedTokens: 2000, CacheWriteTokens: 4000}, "0.046"},
		{"12-hour writes", "gpt-5.6-terra", "", usage{InputTokens: 1000, CacheWriteTokens: 1000, CacheWrite12hTokens: 400}, "0.0035"},
		{"no write rate", "gpt-5.4", "", usage{InputTokens: 1000, CacheWriteTokens: 1000}, "0.0025"},
		{"at the long-context line", "gpt-5.6-luna", "", usage{InputTokens: 272_000, OutputTokens: 1000}, "0.0556"},
		{"past it", "gpt-5.6-luna", "", usage{InputTokens: 272_001, OutputTokens: 1000}, "0.1106004"},
		{"fees", "gpt-6-luna", "flex", usage{WebSearches: 3, FileSearches: 2}, "0.035"},
		{"flex", "gpt-6-sol", "flex", usage{OutputTokens: 1000}, "0.005"},
		{"priority", "gpt-5.5", "priority", usage{OutputTokens: 1000}, "0.075"},
		{"Anthropic, dated and in one country", "claude-haiku-4-5-20251001", "us", usage{InputTokens: 3000, CachedTokens: 1000, CacheWriteTokens: 1000, WebSearches: 1}, "0.012585"},
		{"Sonnet 5.6", "claude-sonnet-5-6", "", usage{InputTokens: 2000, CachedTokens: 1000, OutputTokens: 1000}, "0.0121"},
		{"Sonnet 5.5's cache", "claude-sonnet-5-5", "", usage{InputTokens: 1000, CachedTokens: 1000}, "0.0001"},
		{"Opus 5.6", "claude-opus-5-6", "", usage{InputTokens: 1000, OutputTokens: 1000}, "0.024"},
		{"Fable 5.2", "claude-fable-5-2", "", usage{InputTokens: 1000, OutputTokens: 1000}, "0.048"},
		{"Haiku 5.5", "claude-haiku-5-5", "", usage{InputTokens: 100_000, OutputTokens: 1000}, "0.0105"},
		{"Haiku 5.5 on a long prompt", "claude-haiku-5-5", "", usage{InputTokens: 200_000, OutputTokens: 1000}, "0.1025"},
		{"alias", "gpt-5.6", "", usage{OutputTokens: 1000}, "0.03"},
		{"dated name", "gpt-5-mini-2025-08-07", "", usage{OutputTokens: 1000}, "0.002"},
	} {
		if got, ok := pricing.Embedded().Cost(tc.model, tc.tier, tc.usage); !ok || got.String() != tc.want {
			t.Errorf("%s: cost = %v, %t; want %s", tc.name, got, ok, tc.want)
		}
	}
	if _, ok := pricing.Embedded().Cost("gpt-6.2-sol-turbo", "", usage{}); ok {
		t.Error("an unknown model was priced")
	}
}

func TestWorstCaseCoversOutputToolsAndCacheWrites(t *testing.T) {
	profile := contracts.Profile{
		Model: "gpt-6.2-sol", Search: contracts.Search{Backend: contracts.HostedSearch},
		Limits: contracts.Limits{ContextTokens: 272_000, ToolCalls: 8, SearchTokens: 12_000},
	}
	// 100,000 tokens written at 2.50, 32,000 of output at 10, and 8 searches at a cent.
	if got, _ := pricing.Embedded().WorstCase(profile, contracts.Researcher, 4000); got.String() != "0.65" {
		t.Errorf("with search = %v", got)
	}
	if got, _ := pricing.Embedded().WorstCase(profile, contracts.Researcher.WithSearch(false), 4000); got.String() != "0.33" {
		t.Errorf("without search = %v", got)
	}
}

func TestCatalogWarnsOfItsDate(t *testing.T) {
	now := time.Date(2027, 4, 1, 23, 0, 0, 0, time.UTC)
	for date, want := range map[string]string{"2027-01-01": "", "2026-12-31": "over 90 days old", "": "no date", "soon": "invalid"} {
		if got := (pricing.Catalog{Date: date}).Warning(now); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("date %q: warning = %q, want %q", date, got, want)
		}
	}
}

func TestCapsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{"2.50": "2.5", "$3": "3", "0": "0", "None": "none", "-1": "", "1e999999999": "", "2,50": "", "": ""} {
		var limit pricing.Cap
		if err := limit.UnmarshalText([]byte(typed)); limit.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q = %q, %v; want %q", typed, limit, err, want)
		}
	}
	var unset pricing.Cap
	if !unset.Allows(decimal.NewFromInt(5)) || unset.Allows(decimal.RequireFromString("5.000001")) || !pricing.NoCap.Allows(decimal.New(1, 9)) {
		t.Error("the default cap is exactly 5 USD, and none is none")
	}
}
