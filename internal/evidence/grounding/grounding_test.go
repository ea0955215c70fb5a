package grounding_test

import (
	"testing"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/grounding"
)

func dossier(claim string) contracts.Dossier {
	return contracts.Dossier{
		Findings: []contracts.Candidate{{ID: "S01-F01", Title: "Yield", Claim: claim, Passages: []string{"S01-P01", "S01-P02"}}},
		Passages: []contracts.Passage{{ID: "S01-P01", URL: "u", Text: "The yield was 90%."}, {ID: "S01-P02", URL: "u", Text: "The plant has 95 staff."}},
		Sources:  []contracts.Source{{URL: "u", PublishedAt: "2025-03-17"}},
	}
}

// supported reviews a dossier whose verifier passed its first finding by these passages.
func supported(d contracts.Dossier, passages ...string) (contracts.Dossier, error) {
	result := checker.Result{Verdicts: []checker.Verdict{{ID: "S01-F01", Verdict: contracts.Supported, Support: passages}}}
	return grounding.Review(d, contracts.Accepted, result, false, checker.Rules{})
}

func TestFiguresMustBeInThePassagesThatArePrinted(t *testing.T) {
	for claim, passes := range map[string]bool{
		"The yield was ninety percent.": true, "In 2025 the yield was 90%.": true,
		"The yield was 95%.": false, "The yield was 17%.": false,
	} {
		reviewed, err := supported(dossier(claim), "S01-P01")
		if err != nil || reviewed.Findings[0].Passed() != passes || (reviewed.Resolution == contracts.Accepted) != passes {
			t.Errorf("%q: %+v, %s, %v", claim, reviewed.Findings[0], reviewed.Resolution, err)
		}
	}
}

func TestAnItemsNumberVouchesForAStep(t *testing.T) {
	for place, passes := range map[string]bool{"item 7": true, "slide 2, item 7": true, "slide 7, item 2": false, "sheet A, row 7": false} {
		d := dossier("After 7 steps the yield was 90%.")
		d.Passages[0].Place = place
		if reviewed, err := supported(d, "S01-P01"); err != nil || reviewed.Findings[0].Passed() != passes {
			t.Errorf("%q: %+v, %v", place, reviewed.Findings[0], err)
		}
	}
}

func TestScope(t *testing.T) {
	scope := contracts.Scope{Domains: []string{"example.org", grounding.Domain("bücher.example")}, ExcludeDomains: []string{"ads.example.org"}, Since: "2025-01-01"}
	for _, tc := range []struct {
		url, final, date  string
		supplied, allowed bool
	}{
		{url: "https://News.Example.org./a", date: "2025-01-01", allowed: true},
		{url: "https://BÜCHER.example/", date: "2026-01-01", allowed: true},
		{url: "notes/a.md", supplied: true, allowed: true},
		{url: "notes/a.md", date: "2024-12-31", supplied: true},
		{url: "https://example.org/undated"},
		{url: "https://badexample.org/", date: "2026-01-01"},
		{url: "https://example.org@other.example/", date: "2026-01-01"},
		{url: "https://example.org/moved", final: "https://x.ads.example.org/", date: "2026-01-01"},
	} {
		reason := grounding.Excludes(scope, source.Document{URL: tc.url, FinalURL: tc.final, PublishedAt: tc.date}, tc.supplied)
		if (reason == "") != tc.allowed {
			t.Errorf("%+v: reason = %q", tc, reason)
		}
	}
}

func TestAPassageOfTheUsersDocumentsMakesAFindingPrivate(t *testing.T) {
	d := dossier("The yield was 90%.")
	d.Findings[0].Passages = []string{"S01-P01"}
	d.Findings = append(d.Findings, contracts.Candidate{ID: "S01-F02", Passages: []string{"S01-P02"}, Support: []string{"S01-P02"}, Private: true})
	if reviewed, err := supported(d, "S01-P01", "S01-P02"); err != nil || !reviewed.Findings[0].Private {
		t.Errorf("%+v, %v", reviewed.Findings[0], err)
	}
}
