package compendium_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

const sumsByFirm = "SELECT firm, SUM(amount) AS paid FROM invoices GROUP BY firm"

func newInvoiceLab(t *testing.T, s script) *lab {
	l := newArchiveLab(t, s)
	write(t, filepath.Join(l.Sources[0], "invoices.csv"), "Firm,Amount\nAcme,TBC\n"+strings.Repeat("Acme,£0.10\nBolt,\"£1,000.15\"\n", 1000)+"Total,\"£1,000,250.00\"\n")
	return l
}

// queries has a model query the tables wrongly if it may ask twice more, then rightly, and then quote the result.
func queries(t *testing.T, input string) (sql []string, sentences []contracts.AnswerSentence) {
	var given contracts.AnswererInput
	if err := json.Unmarshal([]byte(input), &given); err != nil {
		t.Error(err)
	}
	if strings.Count(input, "1,000.15") > 100 || len(given.Tables) != 1 || given.Tables[0].Rows != 2001 {
		t.Errorf("the model was given %s", input)
	}
	for _, excerpt := range given.Excerpts {
		if strings.Contains(excerpt.URL, contracts.QueryMark) {
			return nil, append(sentences, sourced("Of all the firms, Bolt was paid the most: £1,000,150.", excerpt.URL, "Acme | 100\nBolt | 1000150"))
		}
	}
	if given.RoundsLeft > 1 && !strings.Contains(fmt.Sprint(given.Notes), "invoices(firm text, amount money") {
		return []string{"SELECT supplier FROM invoices"}, nil
	}
	return []string{sumsByFirm}, nil
}

func (l *lab) wantSumsAudited(t *testing.T) {
	t.Helper()
	published := l.published()
	wantEqual(t, "the claims", claims(published), []string{"Of all the firms, Bolt was paid the most: £1,000,150."})
	wantEqual(t, "the SQL", published.Sources[0].Query, sumsByFirm)
	wantText(t, published.Sections[0].Findings[0].Quotes[0].Table.Caption, "2001 rows", "TBC")
	wantStatus := func(options audit.Options, want audit.Status) {
		t.Helper()
		options.EvidenceDir, options.NoLookUps = l.base().Evidence(), true
		if report, err := audit.Check(t.Context(), published, options); err != nil || report.Counts[want] != len(report.Results) {
			t.Errorf("the audit gave %+v, %v, and not %s", report, err, want)
		}
	}
	live := audit.Options{Live: true, Sources: l.Sources}
	wantStatus(audit.Options{}, audit.Intact)
	wantStatus(audit.Options{Live: true}, audit.NotChecked)
	wantStatus(live, audit.Intact)
	invoices := filepath.Join(l.Sources[0], "invoices.csv")
	write(t, invoices, strings.Replace(read(t, invoices), "£1,000.15", "£1,000.16", 1))
	wantStatus(live, audit.Changed)
}

func TestAnAnswerRestsOnAQueryThatAnAuditRunsAgain(t *testing.T) {
	l := newInvoiceLab(t, on(answerer, "", func(c call, a *answer) {
		fakeprovider.Edit(a, func(reply *contracts.ShortAnswer) { reply.Queries, reply.Sentences = queries(t, c.Input) })
	}))
	l.job = func() (*compendium.Result, error) {
		return compendium.Ask(t.Context(), "What was each firm paid?", l.Config)
	}
	l.Formats = []string{"okf", "xml", "html"}
	result := l.done(l.create())
	l.wantBilled(4)
	wantEqual(t, "the coverage of a sheet that a model saw only results of", result.Coverage, contracts.Examined{Documents: 63, Shown: 1})
	wantText(t, read(t, l.Output+".xml"), "<query>"+sumsByFirm)
	wantText(t, read(t, filepath.Join(l.Output, "index.html")), sumsByFirm, "2001 rows")
	following := compendium.ReviewConfig{Config: l.Config, Columns: compendium.ParseColumns("Firm=Who?")}
	following.Follow, following.Output = l.Output, l.path("table")
	_, err := compendium.Review(t.Context(), "", following)
	wantConfigError(t, err, "nothing to review")
	l.wantSumsAudited(t)
}

func TestAResearcherQueriesTables(t *testing.T) {
	s := on(contracts.Researcher.SchemaName, "", func(c call, a *answer) {
		sql, sentences := queries(t, c.Input)
		fakeprovider.Edit(a, func(brief *contracts.SectionBrief) {
			brief.Queries, brief.Findings = sql, nil
			for _, sentence := range sentences {
				brief.Findings = append(brief.Findings, contracts.DraftFinding{Title: "Bolt", Claim: sentence.Text, Evidence: sentence.Evidence})
			}
		})
	})
	s.Sections = 1
	l := newInvoiceLab(t, s)
	l.done(l.create())
	l.wantSumsAudited(t)
}
