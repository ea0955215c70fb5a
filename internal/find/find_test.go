package find

import (
	"slices"
	"strings"
	"testing"
)

func TestIDsIn(t *testing.T) {
	for address, want := range map[string]IDs{
		"https://doi.org/10.1016/S0140-6736(97)11096-0":                             {DOI: "10.1016/s0140-6736(97)11096-0"},
		"https://dx.doi.org/10.1073%2Fpnas.1414271111":                              {DOI: "10.1073/pnas.1414271111"},
		"https://onlinelibrary.wiley.com/doi/10.1002/ece3.1234/full?x=1#top":        {DOI: "10.1002/ece3.1234"},
		"https://link.springer.com/content/pdf/10.1186/1745-6215-16-1.pdf":          {DOI: "10.1186/1745-6215-16-1"},
		"https://journals.plos.org/plosone/article?id=10.1371/journal.pone.0033693": {DOI: "10.1371/journal.pone.0033693"},
		"https://www.biorxiv.org/content/10.1101/2020.03.22.002386v3.full.pdf":      {DOI: "10.1101/2020.03.22.002386"},
		"https://academic.oup.com/nar/article/doi/10.1093/nar/gkab1038/6430498":     {DOI: "10.1093/nar/gkab1038"},
		"https://www.nature.com/articles/s42256-024-00832-8.pdf":                    {DOI: "10.1038/s42256-024-00832-8"},
		"https://pubmed.ncbi.nlm.nih.gov/9500320/":                                  {PMID: "9500320"},
		"https://europepmc.org/article/MED/9500320":                                 {PMID: "9500320"},
		"https://pmc.ncbi.nlm.nih.gov/articles/PMC4234579/":                         {PMCID: "PMC4234579"},
		"https://arxiv.org/pdf/2304.05376v5.pdf":                                    {ArXiv: "2304.05376v5"},
		"http://arxiv.org/abs/astro-ph/0601001":                                     {ArXiv: "astro-ph/0601001"},
		"https://doi.org/10.48550/arXiv.2304.05376":                                 {DOI: "10.48550/arxiv.2304.05376", ArXiv: "2304.05376"},
		"https://example.org/pdf/2024.12345?next=10.1000/x":                         {},
		"http://10.1.2.3/articles/12345":                                            {},
		"papers/10.1000/x.pdf":                                                      {},
	} {
		if got := IDsIn(address); got != want {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
}

func TestAbstractsKeepWhatAReaderSees(t *testing.T) {
	got := Abstract(`<h4>Results</h4>At 10<sup>6</sup> cells, CO<sub>2</sub> fell (<i>p</i><0.05, n>30; a<b and c>d) &amp; rose on the 2<sup>nd</sup> day.`)
	if want := "### Results\n\nAt 10^6 cells, CO2 fell (p<0.05, n>30; a<b and c>d) & rose on the 2nd day.\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestMerge(t *testing.T) {
	article := Work{IDs: IDs{DOI: "10.1/a"}, Title: "Otters and the kelp forest", Authors: []string{"Ada Example"}, Venue: "Letters"}
	preprint := Work{
		IDs: IDs{DOI: "10.48550/arxiv.2401.00001", ArXiv: "2401.00001"}, Title: "Otters and the Kelp Forest.", Authors: []string{"A. Example"},
		Venue: "arXiv", Preprint: true, Abstract: "Early figures.",
	}
	if merged := preprint.Merge(article); !preprint.Same(article) || merged.Preprint || merged.DOI != "10.1/a" || merged.Venue != "Letters" || merged.ArXiv == "" || merged.Abstract != "" {
		t.Errorf("got %+v", merged)
	}
	preprint.Retracted = true
	if merged := article.Merge(preprint); merged.Retracted || merged.ArXiv != "" {
		t.Errorf("with a withdrawn preprint, got %+v", merged)
	}
	namesake := article
	namesake.DOI = "10.1/b"
	if article.Same(namesake) {
		t.Error("two articles with one title were taken for one")
	}
}

func TestQueriesKeepTheirWords(t *testing.T) {
	query := Query{Text: `Is COVID-19 "worse" at -5 °C, 2.5 m OR std::vector?`}
	if got := Words(query.Text); !slices.Equal(got, strings.Fields("covid-19 worse 5 c 2.5 m std vector")) {
		t.Errorf("got %q", got)
	}
	if got := query.Plain(); got != "Is COVID-19 worse at -5 °C, 2.5 m or std::vector?" {
		t.Errorf("got %q", got)
	}
}

func FuzzQuery(f *testing.F) {
	f.Add(`!!g a" OR (TITLE:b) -!c site:site:x`)
	f.Fuzz(func(t *testing.T, s string) {
		for _, w := range Words(s) {
			if strings.ContainsAny(w, `"():*?,| `) || w == "AND" || w == "OR" || w == "NOT" {
				t.Errorf("%q is syntax", w)
			}
		}
		for w := range strings.FieldsSeq(Query{Text: s}.Plain()) {
			if strings.ContainsAny(w[:1], `!:<"`) {
				t.Errorf("%q is a command", w)
			}
		}
	})
}
