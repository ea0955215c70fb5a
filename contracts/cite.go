package contracts

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ShortNames are what a report calls its sources, such as "PEP 703" or "Weir et al. 2024", by their ids.
type ShortNames map[string]string

// ShortNames gives each source the shortest of its names that no other source has.
func (c *Compendium) ShortNames() ShortNames {
	choices, names := map[string][]string{}, ShortNames{}
	for _, source := range c.Sources {
		choices[source.ID] = source.names()
	}
	for isShared := true; isShared; {
		bearers := map[string]int{}
		for id := range choices {
			names[id] = choices[id][0]
			bearers[names[id]]++
		}
		isShared = false
		for id, left := range choices {
			if bearers[left[0]] > 1 && len(left) > 1 {
				choices[id], isShared = left[1:], true
			}
		}
	}
	return names
}

var (
	numberedFile = regexp.MustCompile(`^(\pL{2,4})[ -]?0*(\d{1,5})$`)
	datedFile    = regexp.MustCompile(`^((?:\d*\pL+[ -]){1,3})((?:19|20)\d\d\w{0,2})\b`)
	year         = regexp.MustCompile(`\b(?:1[5-9]|20)\d\d\b`)
	subtitle     = regexp.MustCompile(`(?:: | [-–—|·] ).*`)
)

// names returns ever fuller names. The first is a scholarly work's author and year, or else a file's name as far as
// its year or its number in a series, or else the start of the title. The others add the file's name, the date or the id.
func (s Source) names() []string {
	file := path.Base(s.URL)
	if address, err := url.Parse(s.URL); err == nil && address.Host != "" {
		file = path.Base(address.Host + address.Path)
	}
	stem := strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "_", " ")
	if s.Query != "" {
		return []string{"query", "query " + s.ID}
	}
	name := clip(subtitle.ReplaceAllString(s.Title, ""))
	switch dated, numbered := datedFile.FindStringSubmatch(stem), numberedFile.FindStringSubmatch(stem); {
	case len(s.Authors) > 0 && s.DOI+s.Venue != "":
		author, _, _ := strings.Cut(s.Authors[0], ",")
		if author = author[strings.LastIndex(author, " ")+1:]; len(s.Authors) > 1 {
			author += " et al."
		}
		name = clip(author + " " + year.FindString(s.PublishedAt))
	case dated != nil:
		words := []rune(strings.ReplaceAll(dated[1], "-", " "))
		name = strings.ToUpper(string(words[:1])) + string(words[1:]) + dated[2]
	case numbered != nil:
		name = strings.ToUpper(numbered[1]) + " " + numbered[2]
	case name == "" || s.Title == file || s.Title == s.URL:
		name = cmp.Or(clip(stem), s.ID)
	}
	with := func(more string) string { return strings.TrimSuffix(name+" ("+clip(more)+")", " ()") }
	if strings.HasPrefix(stem, name) {
		return []string{name, clip(stem), with(s.PublishedAt), name + " (" + s.ID + ")"}
	}
	return []string{name, with(stem), with(s.PublishedAt), name + " (" + s.ID + ")"}
}

// clip keeps as many words as fit in running text, or the start of one that is too long.
func clip(words string) string {
	const most, ofOneWord = 30, 12
	letters := []rune(strings.Join(strings.Fields(words), " "))
	if len(letters) <= most {
		return string(letters)
	}
	if space := strings.LastIndex(string(letters[:most]), " "); space > 0 {
		return string(letters)[:space] + "…"
	}
	return string(letters[:ofOneWord]) + "…"
}

// SourceIDs are the sources that the finding cites or quotes, each once and in order.
func (f Finding) SourceIDs() []string {
	ids := slices.Clone(f.Citations)
	for _, quote := range f.Quotes {
		ids = append(ids, quote.SourceID)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// Citation is a source as a statement cites it.
type Citation struct {
	// Label is the source's short name and the place in it, as in "3M 2018, p. 60".
	SourceID, Label string
	// Findings are the positions of those through which the statement rests on the source.
	Findings []int
}

// EnglishPage is the form of a page's number where no label is translated.
const EnglishPage = "p. %d"

// Cite returns the citations of a statement that rests on some findings, each source once.
func (n ShortNames) Cite(pageForm string, findings ...Finding) (citations []Citation) {
	quotes := map[string][]Quote{}
	for i, finding := range findings {
		for _, quote := range finding.Quotes {
			quotes[quote.SourceID] = append(quotes[quote.SourceID], quote)
		}
		for _, id := range finding.SourceIDs() {
			at := slices.IndexFunc(citations, func(c Citation) bool { return c.SourceID == id })
			if at < 0 {
				at, citations = len(citations), append(citations, Citation{SourceID: id})
			}
			citations[at].Findings = append(citations[at].Findings, i)
		}
	}
	slices.SortFunc(citations, func(a, b Citation) int { return strings.Compare(a.SourceID, b.SourceID) })
	for i, citation := range citations {
		citations[i].Label = n.Label(pageForm, citation.SourceID, quotes[citation.SourceID]...)
	}
	return citations
}

// Label is a source's short name with the pages of some quotes from it or, if it has no pages, the one place that they share.
func (n ShortNames) Label(pageForm, sourceID string, quotes ...Quote) string {
	var pages, places []string
	for _, quote := range slices.SortedFunc(slices.Values(quotes), func(a, b Quote) int { return a.Page - b.Page }) {
		if places = append(places, quote.Place); quote.Page > 0 {
			pages = append(pages, strconv.Itoa(quote.Page))
		}
	}
	place := ""
	if pages != nil {
		place = fmt.Sprintf(strings.Replace(pageForm, "%d", "%s", 1), strings.Join(slices.Compact(pages), ", "))
	} else if len(slices.Compact(places)) == 1 && !strings.HasPrefix(places[0], "result row") { // the order of a query's rows means nothing
		place = clip(places[0])
	}
	return strings.TrimSuffix(cmp.Or(n[sourceID], sourceID)+", "+place, ", ")
}
