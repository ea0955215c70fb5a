package audit_test

import (
	"testing"

	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/find/findtest"
)

func TestALiveAuditLearnsOfARetraction(t *testing.T) {
	paper := findtest.Papers()[0]
	paper.Readable = true
	server := findtest.Start(t, paper)
	cited := &contracts.Compendium{
		Sources: []contracts.Source{{ID: "C01", URL: server.PageURL(paper.DOI), DOI: paper.DOI}},
		Sections: []contracts.Section{{ID: "S01", Findings: []contracts.Finding{
			{ID: "S01-F01", Quotes: []contracts.Quote{{SourceID: "C01", Text: paper.Abstract}}},
		}}},
	}
	options := audit.Options{Live: true, AllowHosts: []string{server.Host()}, Getenv: func(name string) string { return server.Env()[name] }}
	want := func(status audit.Status, asked int) {
		t.Helper()
		report, err := audit.Check(t.Context(), cited, options)
		if got := len(server.Requests("crossref")); err != nil || report.Counts[status] != 1 || report.Failed() != (status != audit.Intact) || got != asked {
			t.Errorf("want %s after %d look-ups; got %+v after %d, and %v", status, asked, report, got, err)
		}
	}
	want(audit.Intact, 1)
	server.Change(paper.DOI, func(p *findtest.Paper) { p.Retracted = true })
	want(audit.Retracted, 2)
	// The user's own sources are named to nobody.
	cited.Scope.SourcesOnly = true
	want(audit.Intact, 2)
}
