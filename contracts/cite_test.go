package contracts_test

import (
	"fmt"
	"slices"
	"testing"

	"compendium/contracts"
)

func TestSourcesHaveShortNamesThatDiffer(t *testing.T) {
	cases := []struct {
		contracts.Source
		want string
	}{
		{contracts.Source{URL: "peps/pep-0703.rst", Title: "Making the Global Interpreter Lock Optional", Authors: []string{"Sam Gross"}}, "PEP 703"},
		{contracts.Source{URL: "https://www.rfc-editor.example/rfc/rfc9110/?a=b", Title: "HTTP Semantics"}, "RFC 9110"},
		{contracts.Source{URL: "filings/3M_2018_10K.pdf", Title: "UNITED STATES SECURITIES AND EXCHANGE COMMISSION", PublishedAt: "2019-02-07"}, "3M 2018"},
		{contracts.Source{URL: "filings/PG_E_2021_10K.pdf"}, "PG E 2021 10K"},
		{contracts.Source{URL: "filings/PG_E_2021_8K.pdf"}, "PG E 2021 8K"},
		{contracts.Source{URL: "annual-report-2025.md", Title: "Ferry service annual report"}, "Annual report 2025"},
		{contracts.Source{URL: "https://doi.org/10.5555/x", DOI: "10.5555/x", Authors: []string{"Ada Weir", "Jan Molen"}, PublishedAt: "2024-05-02"}, "Weir et al. 2024"},
		{contracts.Source{URL: "https://mills.example/a", Title: "Tide mills: a history | Mill Society"}, "Tide mills"},
		{contracts.Source{URL: "trial.md", Title: "Winter trial of a chartered electric ferry"}, "Winter trial of a chartered…"},
		{contracts.Source{URL: "c/4f0e455a90c53f8e40e09d324aab4ea3.pdf", Title: "4f0e455a90c53f8e40e09d324aab4ea3.pdf"}, "4f0e455a90c5…"},
		{contracts.Source{URL: "vat/ie.md", Title: "VAT"}, "VAT (ie)"},
		{contracts.Source{URL: "vat/uk.md", Title: "VAT"}, "VAT (uk)"},
		{contracts.Source{URL: "old/rules.md", Title: "Rules", PublishedAt: "2020-01-01"}, "Rules (2020-01-01)"},
		{contracts.Source{URL: "a/rules.md", Title: "Rules"}, "Rules (C14)"},
		{contracts.Source{URL: "b/rules.md", Title: "Rules"}, "Rules (C15)"},
		{contracts.Source{}, "C16"},
	}
	var c contracts.Compendium
	for i, source := range cases {
		source.ID = fmt.Sprintf("C%02d", i+1)
		c.Sources = append(c.Sources, source.Source)
	}
	for i, source := range c.Sources {
		if got := c.ShortNames()[source.ID]; got != cases[i].want {
			t.Errorf("%s: got %q, want %q", source.URL, got, cases[i].want)
		}
	}
}

func TestACitationHasEachSourceOnceWithItsPlace(t *testing.T) {
	names := contracts.ShortNames{"C01": "3M 2018", "C02": "Sales"}
	row := contracts.Quote{SourceID: "C02", Setting: contracts.Setting{Place: "sheet North, row 2"}}
	var got []string
	for _, citation := range names.Cite("S. %d",
		contracts.Finding{Citations: []string{"C09"}, Quotes: []contracts.Quote{row, {SourceID: "C01", Page: 60}}},
		contracts.Finding{Quotes: []contracts.Quote{{SourceID: "C01", Page: 7}, {SourceID: "C01", Page: 60}}},
	) {
		got = append(got, fmt.Sprint(citation.Label, citation.Findings))
	}
	if want := []string{"3M 2018, S. 7, 60[0 1]", "Sales, sheet North, row 2[0]", "C09[0]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
