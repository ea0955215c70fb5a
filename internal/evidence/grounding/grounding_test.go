package grounding_test

import (
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/evidence/plant"
)

func dossier(claim string) contracts.Dossier {
	return contracts.Dossier{
		Findings: []contracts.Candidate{{ID: "S01-F01", Title: "Yield", Claim: claim, Passages: []string{"S01-P01", "S01-P02"}}},
		Passages: []contracts.Passage{{ID: "S01-P01", URL: "u", Text: "The yield was 90%."}, {ID: "S01-P02", URL: "u", Text: "The plant has 95 staff."}},
		Sources:  []contracts.Source{{URL: "u", PublishedAt: "2025-03-17"}},
	}
}

func supported(passages ...string) contracts.VerificationReport {
	return contracts.VerificationReport{Resolution: contracts.Accepted, Verdicts: []contracts.FindingVerdict{{FindingID: "S01-F01", Verdict: contracts.Supported, PassageIDs: passages}}}
}

func TestFiguresMustBeInThePassagesThatArePrinted(t *testing.T) {
	for claim, passes := range map[string]bool{
		"The yield was ninety percent.": true, "In 2025 the yield was 90%.": true,
		"The yield was 95%.": false, "The yield was 17%.": false,
	} {
		reviewed, err := grounding.Review(dossier(claim), supported("S01-P01"), plant.Item{}, "Yields of 95%")
		if err != nil || reviewed.Findings[0].Passed() != passes || (reviewed.Resolution == contracts.Accepted) != passes {
			t.Errorf("%q: %+v, %s, %v", claim, reviewed.Findings[0], reviewed.Resolution, err)
		}
	}
}

func TestAnItemsNumberVouchesForAStep(t *testing.T) {
	for place, passes := range map[string]bool{"item 7": true, "slide 2, item 7": true, "slide 7, item 2": false, "sheet A, row 7": false} {
		d := dossier("After 7 steps the yield was 90%.")
		d.Passages[0].Place = place
		if reviewed, err := grounding.Review(d, supported("S01-P01"), plant.Item{}, ""); err != nil || reviewed.Findings[0].Passed() != passes {
			t.Errorf("%q: %+v, %v", place, reviewed.Findings[0], err)
		}
	}
}

func TestAFaultyReportIsRejected(t *testing.T) {
	vague := supported("S01-P01")
	vague.Resolution = contracts.NeedsResearch
	for want, report := range map[string]contracts.VerificationReport{
		"0 verdicts": {Resolution: contracts.Accepted}, "name no passage": supported(), "no passage in the input": supported("S02-P01"), "what to research": vague,
	} {
		if _, err := grounding.Review(dossier("The yield was 90%."), report, plant.Item{}, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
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
	d, report := dossier("The yield was 90%."), supported("S01-P01", "S01-P02")
	d.Findings[0].Passages = []string{"S01-P01"}
	d.Findings = append(d.Findings, contracts.Candidate{ID: "S01-F02", Passages: []string{"S01-P02"}, Support: []string{"S01-P02"}, Private: true})
	if reviewed, err := grounding.Review(d, report, plant.Item{}, ""); err != nil || !reviewed.Findings[0].Private {
		t.Errorf("%+v, %v", reviewed.Findings[0], err)
	}
}
