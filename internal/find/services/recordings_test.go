package services_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"compendium/internal/find"
	"compendium/internal/testenv"
)

// replay returns a service's real client, which gets the recorded replies in turn.
func replay(t *testing.T, service find.Service, files []string) find.Searcher {
	var served atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var recording struct {
			Response struct {
				Status  int
				Headers map[string]string
				Body    json.RawMessage
			}
		}
		data, err := os.ReadFile(files[min(int(served.Add(1)), len(files))-1])
		if err != nil || json.Unmarshal(data, &recording) != nil {
			t.Errorf("cannot read the recording: %v", err)
		}
		for name, value := range recording.Response.Headers {
			w.Header().Set(name, value)
		}
		w.WriteHeader(recording.Response.Status)
		body := string(recording.Response.Body)
		_ = json.Unmarshal(recording.Response.Body, &body) // a body that is not JSON was recorded as a string
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	service.Rate.Interval = 0
	return find.Connection{Service: service, Address: server.URL, Patience: -1}.Open()
}

func TestEveryRecordingPassesThroughItsClient(t *testing.T) {
	dir := testenv.Data(t, "recordings")
	search := func(limit int) func(find.Searcher) string {
		return func(s find.Searcher) string {
			results, err := s.Search(t.Context(), find.Query{Text: "words", Limit: limit})
			return fmt.Sprintf("%d results, error %v: %+v", len(results), err, results)
		}
	}
	lookUp := func(ids find.IDs) func(find.Searcher) string {
		return func(s find.Searcher) string {
			work, found, err := s.(find.Catalogue).LookUp(t.Context(), ids)
			return fmt.Sprintf("found %v, error %v: %+v", found, err, work)
		}
	}
	download := func(s find.Searcher) string {
		data, open, err := s.(find.Archive).Download(t.Context(), find.Work{IDs: find.IDs{PMCID: "PMC1"}})
		return fmt.Sprintf("open %v, error %v: %s", open, err, data)
	}
	retracted, unknown := lookUp(find.IDs{DOI: "10.1016/s0140-6736(97)11096-0"}), "found false, error <nil>"
	used := map[string]bool{}
	for _, c := range []struct {
		service, files string
		call           func(find.Searcher) string
		want           []string
	}{
		{"tavily", "search_basic", search(5), []string{"5 results", "URL:https://ai.pydantic.dev/ Title:Pydantic AI - Pydantic AI"}},
		{"tavily", "search_include_domains", search(5), []string{"5 results", "https://arxiv.org/abs/2507.13043"}},
		{"tavily", "search_max_results", search(2), []string{"2 results"}},
		{"openalex", "search_by_title", search(5), []string{"2 results", "Venue:Nature Machine Intelligence Date:2024-05-08", "PMCID:PMC11116106", "ArXiv:2304.05376", "Preprint:true"}},
		{"openalex", "search_page1_ids_only", search(1), []string{"1 results", "DOI:10.1038/35002501 PMID:10706275"}},
		{"openalex", "work_by_doi", lookUp(find.IDs{PMID: "25349395"}), []string{"PMCID:PMC4234579", "[Eleftherios Makris Donald J. Responte", "Keeper:eScholarship", "Retracted:false"}},
		{"openalex", "work_retracted", retracted, []string{"Retracted:true", "Date:1998"}},
		{"openalex", "error_404_html", retracted, []string{unknown}},
		{"openalex", "error_400_bad_filter", search(1), []string{"OpenAlex: HTTP 400; DOESNTEXIST is not a valid field"}},
		{"europepmc", "search_core_page1", search(25), []string{"25 results", "Jonathan D Schoenfeld", "Notice:true", "### Background\n", "<.01"}},
		{"europepmc", "search_core_retracted", retracted, []string{"Retracted:true Concern:true", "### Methods\n\n12 children"}},
		{"europepmc", "search_empty", search(5), []string{"0 results, error <nil>"}},
		{"europepmc", "fulltext_xml_short", download, []string{"open true", "Stictocephala"}},
		{"europepmc", "fulltext_xml_with_tables", download, []string{"open true", "<table"}},
		{"europepmc", "error_not_open_access", download, []string{"open false, error <nil>"}},
		{"arxiv", "search_page1 search_page2", search(20), []string{"20 results", "DOI:10.1109/icstw55395.2022.00035 PMID: PMCID: ArXiv:2202.12139v1"}},
		{"arxiv", "entry_by_id", lookUp(find.IDs{ArXiv: "1605.08386"}), []string{"Authors:[Caprice Stanley Tobias Windisch] Venue:arXiv Date:2016-05-26", "Preprint:true"}},
		{"arxiv", "entry_by_old_style_id", lookUp(find.IDs{ArXiv: "astro-ph/0601001"}), []string{"ArXiv:astro-ph/0601001v1", "V_max<17.5"}},
		{"arxiv", "empty_unknown_id", lookUp(find.IDs{ArXiv: "0000.0000"}), []string{unknown}},
		{"arxiv", "error_400_bad_id", lookUp(find.IDs{ArXiv: "abc"}), []string{unknown}},
		{"crossref", "work_retracted", retracted, []string{"Retracted:true", "Venue:The Lancet Date:1998-02 "}},
		{"crossref", "work_by_doi_with_correction", lookUp(find.IDs{DOI: "10.1371/journal.pone.0033693"}), []string{"Retracted:false", "Correction:10.1371/annotation/c76da2c1"}},
		{"crossref", "error_404", retracted, []string{unknown}},
	} {
		var files []string
		for name := range strings.FieldsSeq(c.files) {
			file := filepath.Join(dir, c.service, name+".json")
			files, used[file] = append(files, file), true
		}
		got := c.call(replay(t, named(t, c.service), files))
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s/%s: no %q in %.700s", c.service, c.files, want, got)
			}
		}
	}
	for _, service := range []string{"tavily", "openalex", "europepmc", "arxiv", "crossref"} {
		files, _ := filepath.Glob(filepath.Join(dir, service, "*.json"))
		for _, file := range files {
			if !used[file] && !strings.HasPrefix(file, filepath.Join(dir, "crossref", "search_")) { // a registry is never searched
				t.Errorf("%s is not replayed", file)
			}
		}
	}
}
