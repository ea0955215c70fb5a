package find

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"compendium/internal/base/text"
)

// IDs name one scholarly work. Any of them may be empty.
type IDs struct {
	// DOI is in lower case, as in "10.1000/xyz".
	DOI  string `json:"doi,omitempty"`
	PMID string `json:"pmid,omitempty"`
	// PMCID is as in "PMC123".
	PMCID string `json:"pmcid,omitempty"`
	// ArXiv is as in "2304.05376", with a version such as "v2" where one is known.
	ArXiv    string `json:"arxiv,omitempty"`
	OpenAlex string `json:"openalex,omitempty"`
}

// None reports whether no id is known.
func (ids IDs) None() bool { return ids == IDs{} }

// Or fills in what ids lacks from other.
func (ids IDs) Or(other IDs) IDs {
	return IDs{
		DOI: cmp.Or(ids.DOI, other.DOI), PMID: cmp.Or(ids.PMID, other.PMID), PMCID: cmp.Or(ids.PMCID, other.PMCID),
		ArXiv: cmp.Or(ids.ArXiv, other.ArXiv), OpenAlex: cmp.Or(ids.OpenAlex, other.OpenAlex),
	}
}

// Shares reports whether the two have an id in common.
func (ids IDs) Shares(other IDs) bool {
	same := func(a, b string) bool { return a != "" && a == b }
	return same(ids.DOI, other.DOI) || same(ids.PMID, other.PMID) || same(ids.PMCID, other.PMCID) ||
		same(Unversioned(ids.ArXiv), Unversioned(other.ArXiv)) || same(ids.OpenAlex, other.OpenAlex)
}

// Unversioned returns an arXiv id without its version.
func Unversioned(arXiv string) string { return arXivVersion().ReplaceAllString(arXiv, "") }

// ArXivPrefix starts the DOI that arXiv gives each preprint. Its id follows.
const ArXivPrefix = "10.48550/arxiv."

const arXivID = `((?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?)`

var (
	doiInText    = text.Pattern(`\b10\.\d{4,9}/[^\s"]+`)
	viewOfDOI    = text.Pattern(`(?:/(?:full|fulltext|abstract|abs|pdf|epdf|pdfdirect|html|meta|summary|references|xml)(?:\.html|\.pdf)?|\.pdf|/)+$`)
	preprintView = text.Pattern(`^(10\.(?:1101|64898)/[\d.]+)v\d+.*`)
	oxfordView   = text.Pattern(`^(10\.1093/[^/]+/[^/]+)/\d+.*`)
	natureID     = text.Pattern(`nature\.com/articles/([a-z][a-z\d.-]*\d[a-z\d-]*)`)
	pmid         = text.Pattern(`(?:pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/|/med/|[?&/]pmid[=/:])(\d{1,9})\b`)
	pmcid        = text.Pattern(`(?:/articles?/(?:pmc/)?pmc|/pmc/articles/)(\d{1,9})\b`)
	arXivPage    = text.Pattern(`(?:/abs/|arxiv[^?]*?/(?:pdf|html)/|arxiv[:.])` + arXivID + `\b`)
	arXivVersion = text.Pattern(`v\d+$`)
)

// DOIIn returns the first DOI in a text, such as a reference or "doi:10.1000/XYZ".
func DOIIn(s string) string {
	doi := strings.TrimRight(strings.ToLower(doiInText().FindString(s)), ".,;")
	for _, pair := range []string{"()", "[]"} {
		if strings.Count(doi, pair[1:]) > strings.Count(doi, pair[:1]) {
			doi = strings.TrimSuffix(doi, pair[1:])
		}
	}
	return doi
}

// IDsIn returns the ids that a web address gives for its page.
func IDsIn(address string) IDs {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" {
		return IDs{}
	}
	page := strings.ToLower(u.Host + u.Path)
	doi := cmp.Or(DOIIn(u.Path), DOIIn(u.Query().Get("doi")), DOIIn(u.Query().Get("id")))
	// Publishers put the name of a view after the DOI.
	doi = viewOfDOI().ReplaceAllString(doi, "")
	doi = oxfordView().ReplaceAllString(preprintView().ReplaceAllString(doi, "$1"), "$1")
	captured := func(pattern func() *regexp.Regexp, prefix, s string) string {
		if match := pattern().FindStringSubmatch(s); match != nil {
			return prefix + match[1]
		}
		return ""
	}
	return IDs{
		DOI:   cmp.Or(doi, captured(natureID, "10.1038/", page)),
		PMID:  captured(pmid, "", page+"?"+strings.ToLower(u.RawQuery)),
		PMCID: captured(pmcid, "PMC", page),
		ArXiv: captured(arXivPage, "", page),
	}
}

// DOIAddress is the address that resolves a DOI.
func DOIAddress(doi string) string {
	return (&url.URL{Scheme: "https", Host: "doi.org", Path: "/" + doi, RawPath: "/" + doi}).String()
}
