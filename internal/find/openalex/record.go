package openalex

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"compendium/internal/find"
)

type record struct {
	ID, DOI, Type string
	IDs           struct{ OpenAlex, DOI, PMID, PMCID string }
	Title         string `json:"display_name"`
	Date          string `json:"publication_date"`
	Year          int    `json:"publication_year"`
	Retracted     bool   `json:"is_retracted"`
	Paratext      bool   `json:"is_paratext"`
	Authorships   []struct{ Author named }
	Primary       location `json:"primary_location"`
	Locations     []location
	// Abstract gives the positions of each word.
	Abstract map[string][]int `json:"abstract_inverted_index"`
}

type named struct {
	Name string `json:"display_name"`
}

type location struct {
	Open    bool   `json:"is_oa"`
	Page    string `json:"landing_page_url"`
	PDF     string `json:"pdf_url"`
	Version string
	Source  named
}

func (r record) work() find.Work {
	id := cmp.Or(r.ID, r.IDs.OpenAlex)
	w := find.Work{
		IDs: find.IDs{
			DOI: find.DOIIn(cmp.Or(r.DOI, r.IDs.DOI)), OpenAlex: id[strings.LastIndexByte(id, '/')+1:],
			PMID: find.IDsIn(r.IDs.PMID).PMID, PMCID: find.IDsIn(r.IDs.PMCID).PMCID,
		},
		Title: find.Line(r.Title), Venue: r.Primary.keeper(), Date: r.Date, Abstract: r.abstract(),
		Preprint: r.Type == "preprint", Retracted: r.Retracted,
		Notice: r.Paratext || r.Type == "erratum" || r.Type == "retraction" || r.Type == "peer-review",
	}
	w.Preprint = w.Preprint || strings.HasPrefix(w.DOI, find.ArXivPrefix)
	if w.Date == "" && r.Year > 0 {
		w.Date = strconv.Itoa(r.Year)
	}
	for _, authorship := range r.Authorships {
		if name := find.Line(authorship.Author.Name); name != "" {
			w.Authors = append(w.Authors, name)
		}
	}
	if w.Home = r.Primary.Page; strings.Contains(w.Home, "doi.org/") {
		w.Home = r.Primary.PDF
	}
	for _, l := range append(r.Locations, r.Primary) {
		ids := find.IDsIn(l.Page)
		w.IDs = w.Or(find.IDs{PMID: ids.PMID, PMCID: ids.PMCID, ArXiv: ids.ArXiv})
		if l.Page != "" && !slices.Contains(w.Pages, l.Page) {
			w.Pages = append(w.Pages, l.Page)
		}
		// arXiv's own client reads its PDFs, at its rate.
		if pdf := (find.Copy{URL: l.PDF, Keeper: l.keeper(), Edition: l.edition(w.Preprint)}); l.Open && l.PDF != "" && ids.ArXiv == "" && !slices.Contains(w.Copies, pdf) {
			w.Copies = append(w.Copies, pdf)
		}
	}
	if len(w.Addresses()) == 0 && id != "" {
		w.Pages = []string{id}
	}
	return w.Marked()
}

// keeper drops the host that OpenAlex adds to a repository's name, as in "arXiv (Cornell University)".
func (l location) keeper() string {
	name, _, _ := strings.Cut(l.Source.Name, " (")
	return find.Line(name)
}

func (l location) edition(preprint bool) find.Edition {
	switch {
	case preprint, l.Version == "submittedVersion":
		return find.Preprint
	case l.Version == "publishedVersion":
		return find.Published
	case l.Version == "acceptedVersion":
		return find.Accepted
	}
	return find.Unstated
}

// abstract is empty if a word is missing, since the rest could then say something else.
func (r record) abstract() string {
	at := map[int]string{}
	for word, positions := range r.Abstract {
		for _, position := range positions {
			at[position] = word
		}
	}
	var words []string
	for i, position := range slices.Sorted(maps.Keys(at)) {
		if position != i {
			return ""
		}
		words = append(words, at[position])
	}
	if len(words) > 1 && words[0] == "Abstract" {
		words = words[1:]
	}
	return find.Abstract(strings.Join(words, " "))
}
