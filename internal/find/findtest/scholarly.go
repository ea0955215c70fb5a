package findtest

import (
	"fmt"
	"hash/crc32"
	"html"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"compendium/internal/find"
)

func (p Paper) openAlexID() string { return fmt.Sprint("W", crc32.ChecksumIEEE([]byte(p.Title))) }

func (s *Server) openAlexRecord(p Paper) object {
	var authors []object
	for _, name := range p.Authors {
		authors = append(authors, object{"author": object{"display_name": name}})
	}
	index := map[string][]int{}
	for i, word := range strings.Fields(p.Abstract) {
		index[word] = append(index[word], i)
	}
	record := object{"id": "https://openalex.org/" + p.openAlexID(), "type": "article", "doi": "https://doi.org/" + p.DOI}
	home := object{"landing_page_url": s.PageURL(p.DOI), "pdf_url": nil, "source": object{"display_name": p.Venue}}
	if p.DOI == "" {
		record["type"], record["doi"] = "preprint", "https://doi.org/"+find.ArXivPrefix+find.Unversioned(p.ArXiv)
		home = object{"landing_page_url": "https://arxiv.org/abs/" + find.Unversioned(p.ArXiv), "source": object{"display_name": "arXiv (Cornell University)"}}
	}
	locations := []object{home}
	if p.InRepository {
		locations = append(locations, object{
			"is_oa": true, "pdf_url": s.URL + "/repository/" + p.DOI + ".pdf", "version": "acceptedVersion", "source": object{"display_name": "Invented Repository"},
		})
	}
	if p.PMID != "" {
		record["ids"] = object{"pmid": "https://pubmed.ncbi.nlm.nih.gov/" + p.PMID}
	}
	record["display_name"], record["publication_date"], record["authorships"] = p.Title, p.Date, authors
	record["primary_location"], record["locations"], record["abstract_inverted_index"] = home, locations, index
	return record
}

func (s *Server) openAlexList(w http.ResponseWriter, r *http.Request) {
	expression, size := r.FormValue("search"), number(r, "per_page")
	if s.tooBroadTooSoon(r) {
		w.Header().Set("Retry-After", "1")
		send(w, http.StatusTooManyRequests, object{"error": "Rate limit exceeded", "message": "More than 5 operators get one request a second."})
		return
	}
	terms := slices.DeleteFunc(strings.Fields(expression), isOperator)
	valid := isBoolean().MatchString(strings.Join(terms, " AND ")) && size >= 1 && size <= 100
	found := s.where(func(p Paper) bool { return p.matches(expression) })
	for filter := range strings.FieldsFuncSeq(r.FormValue("filter"), func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(filter, ":")
		named := append(s.where(func(p Paper) bool { return p.openAlexID() == value }), Paper{})[0]
		keep, known := map[string]func(Paper) bool{
			"from_publication_date": func(p Paper) bool { return p.Date >= value },
			"cited_by":              func(p Paper) bool { return slices.Contains(named.References, p.DOI) },
			"cites":                 func(p Paper) bool { return slices.Contains(p.References, named.DOI) },
		}[name]
		valid = valid && known
		found = slices.DeleteFunc(found, func(p Paper) bool { return known && !keep(p) })
	}
	if !valid {
		send(w, http.StatusBadRequest, object{"error": "Invalid query parameters error.", "message": "The search or a filter is not valid."})
		return
	}
	page := pageOf(found, (number(r, "page")-1)*min(size, largestPage), size)
	send(w, http.StatusOK, object{"meta": object{"count": len(found)}, "results": each(page, s.openAlexRecord)})
}

func isOperator(word string) bool { return word == "AND" || word == "OR" }

// tooBroadTooSoon reports a search with over five operators that follows another within a second.
func (s *Server) tooBroadTooSoon(r *http.Request) bool {
	if operators := slices.DeleteFunc(strings.Fields(r.FormValue("search")), func(w string) bool { return !isOperator(w) }); len(operators) <= 5 {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.lastBroad) < time.Second {
		return true
	}
	s.lastBroad = time.Now()
	return false
}

func (s *Server) openAlexWork(w http.ResponseWriter, r *http.Request) {
	named := func(p Paper) bool {
		return slices.Contains([]string{p.openAlexID(), "doi:" + p.DOI, "pmid:" + p.PMID}, r.PathValue("id"))
	}
	if p, ok := s.one(w, named); ok {
		send(w, http.StatusOK, s.openAlexRecord(p))
	}
}

func splitName(name string) (given, family string) {
	cut := strings.LastIndexByte(name, ' ')
	return name[:max(cut, 0)], name[cut+1:]
}

func europePMCRecord(p Paper) object {
	var authors []object
	for _, name := range p.Authors {
		given, family := splitName(name)
		authors = append(authors, object{"firstName": given, "lastName": family})
	}
	record := object{
		"id": p.PMID, "source": "MED", "pmid": p.PMID, "doi": p.DOI, "title": p.Title + ".", "abstractText": p.Abstract, "isOpenAccess": "N",
		"authorList": object{"author": authors}, "journalInfo": object{"journal": object{"title": p.Venue}}, "firstPublicationDate": p.Date,
	}
	if p.PMCID != "" {
		record["pmcid"], record["isOpenAccess"] = p.PMCID, "Y"
	}
	return record
}

func (s *Server) europePMCList(w http.ResponseWriter, r *http.Request) {
	expression, since, _ := strings.Cut(r.FormValue("query"), " AND FIRST_PDATE:[")
	dated := since == "" || isRange(since, time.DateOnly)
	since, _, _ = strings.Cut(since, " TO ")
	byID := strings.HasPrefix(expression, "DOI:") || strings.HasPrefix(expression, "EXT_ID:") || strings.HasPrefix(expression, "PMCID:")
	if !dated || !byID && !isBoolean().MatchString(expression) || r.FormValue("format") != "json" || r.FormValue("resultType") != "core" {
		send(w, http.StatusOK, object{"errCode": 404, "errMsg": "No search criteria provided."})
		return
	}
	found := s.where(func(p Paper) bool {
		named := slices.Contains([]string{`DOI:"` + p.DOI + `"`, "EXT_ID:" + p.PMID + " AND SRC:MED", "PMCID:" + p.PMCID}, expression)
		return p.PMID != "" && p.Date >= since && (named || !byID && p.matches(expression))
	})
	start := number(r, "cursorMark")
	page := pageOf(found, start, number(r, "pageSize"))
	send(w, http.StatusOK, object{"hitCount": len(found), "nextCursorMark": strconv.Itoa(start + len(page)), "resultList": object{"result": each(page, europePMCRecord)}})
}

// isRange reports whether s is the rest of a range of dates in that layout, after its opening bracket.
func isRange(s, layout string) bool {
	from, to, _ := strings.Cut(s, " TO ")
	_, fromErr := time.Parse(layout, from)
	_, toErr := time.Parse(layout+"]", to)
	return fromErr == nil && toErr == nil
}

func (s *Server) europePMCText(w http.ResponseWriter, r *http.Request) {
	if p, ok := s.one(w, func(p Paper) bool { return p.PMCID == r.PathValue("id") }); ok {
		_, _ = w.Write(p.jats())
	}
}

func (s *Server) arXivList(w http.ResponseWriter, r *http.Request) {
	expression, since, _ := strings.Cut(r.FormValue("search_query"), " AND submittedDate:[")
	id, start := r.FormValue("id_list"), number(r, "start")
	var entries strings.Builder
	found := s.where(func(p Paper) bool {
		recent := strings.ReplaceAll(p.Date, "-", "") >= since[:min(len(since), len("YYYYMMDD"))]
		return p.ArXiv != "" && recent && (find.Unversioned(p.ArXiv) == id || id == "" && p.matches(expression))
	})
	for _, p := range pageOf(found, start, number(r, "max_results")) {
		fmt.Fprintf(&entries, `<entry><id>http://arxiv.org/abs/%s</id><title>%s</title><summary>%s</summary><published>%sT12:00:00Z</published>
<link href="https://arxiv.org/pdf/%[1]s" title="pdf"/><arxiv:doi>%[5]s</arxiv:doi><author><name>%[6]s</name></author></entry>`,
			p.ArXiv, html.EscapeString(p.Title), html.EscapeString(p.Abstract), p.Date, p.DOI, strings.Join(p.Authors, "</name></author><author><name>"))
	}
	if id == "" && !isBoolean().MatchString(expression) || since != "" && !isRange(since, "200601021504") {
		w.WriteHeader(http.StatusBadRequest)
		entries.Reset()
		entries.WriteString("<entry><id>https://arxiv.org/api/errors#bad_query</id><summary>malformed query</summary></entry>")
	}
	fmt.Fprintf(w, `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">
<opensearch:totalResults>%d</opensearch:totalResults><opensearch:startIndex>%d</opensearch:startIndex>%s</feed>`, len(found), start, entries.String())
}

func (s *Server) arXivPDF(w http.ResponseWriter, r *http.Request) {
	if p, ok := s.one(w, func(p Paper) bool {
		return p.ArXiv != "" && find.Unversioned(p.ArXiv) == find.Unversioned(r.PathValue("id"))
	}); ok {
		_, _ = w.Write(p.AsPDF())
	}
}

func (s *Server) crossrefRecord(p Paper) object {
	var authors, updates []object
	for _, name := range p.Authors {
		given, family := splitName(name)
		authors = append(authors, object{"given": given, "family": family})
	}
	if p.Correction != "" {
		updates = append(updates, object{"DOI": p.Correction, "type": "correction"})
	}
	if p.Concern {
		updates = append(updates, object{"DOI": p.DOI + ".concern", "type": "expression_of_concern"})
	}
	if p.Retracted {
		updates = append(updates, object{"DOI": p.DOI + ".notice", "type": "retraction"})
	}
	var issued []int
	for part := range strings.SplitSeq(p.Date, "-") {
		n, _ := strconv.Atoi(part)
		issued = append(issued, n)
	}
	return object{
		"DOI": p.DOI, "type": "journal-article", "title": []string{p.Title}, "container-title": []string{p.Venue}, "author": authors,
		"issued": object{"date-parts": [][]int{issued}}, "updated-by": updates, "resource": object{"primary": object{"URL": s.PageURL(p.DOI)}},
	}
}

func (s *Server) crossrefWork(w http.ResponseWriter, r *http.Request) {
	if p, ok := s.one(w, func(p Paper) bool { return p.DOI == r.PathValue("id") }); ok {
		send(w, http.StatusOK, object{"message": s.crossrefRecord(p)})
	}
}
