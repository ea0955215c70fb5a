package compendium_test

import (
	"strings"
	"testing"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
)

func newOfflineLab(t *testing.T, documents map[string]string) *lab {
	l := newLab(t, script{})
	l.env, l.Profile, l.Sources = nil, "offline", []string{l.path("docs")}
	for name, content := range documents {
		write(t, l.path("docs/"+name), content)
	}
	return l
}

func (l *lab) ask(question string) *compendium.Result {
	l.t.Helper()
	return l.done(compendium.Create(l.t.Context(), question, l.Config))
}

func TestOfflineNamesWhatEachPassageLacksAndCallsNothingAnAnswer(t *testing.T) {
	l := newOfflineLab(t, map[string]string{
		"ireland.md": "# Taxes\n\nThe standard VAT rate in Ireland is 23 percent.\n",
		"trips.md":   "# Trips\n\nA standard trip to Japan takes a week.\n",
	})
	l.Formats = []string{"okf", "xml", "html"}
	result := l.ask("What is the standard VAT rate in Japan?")
	first := result.Matches.Passages[0]
	wantEqual(t, "the best match", first, contracts.Match{Finding: "S01-F01", Text: "The standard VAT rate in Ireland is 23 percent.", URL: "docs/ireland.md", Lacks: []string{"Japan"}})
	wantEqual(t, "findings", result.Findings, contracts.Tally{Quoted: len(result.Matches.Passages)})
	for _, name := range []string{"report.okf/compendium.md", "report.xml", "report/index.html"} {
		wantText(t, read(t, l.path(name)), "they may not answer it", "Lacks these words: Japan.")
	}
	wantAbsent(t, l.path("report.okf"), "verified", "text_checked")
	for _, name := range []string{"report.xml", "report/index.html"} {
		for _, claim := range []string{"<answer", "verified_by", ">Answer<", ">Verified<", "badge good"} {
			if strings.Contains(read(t, l.path(name)), claim) {
				t.Errorf("%s holds %q", name, claim)
			}
		}
	}
	l.wantSound(l.path("report.okf"), audit.Options{})
	wantEqual(t, "the result of a recovery", l.done(l.recover(compendium.Recovery{})).Matches, result.Matches)
}

func TestOfflineNeverSaysThatTheSourcesAreSilent(t *testing.T) {
	l := newOfflineLab(t, map[string]string{"acme.md": "# Acme\n\n| Item | 2018 |\n|---|---|\n| Capital spending | 1,577 |\n| Dividends | 3,193 |\n"})
	result := l.ask("What is the FY2018 capital expenditure amount in USD millions for Acme? Who painted Guernica?")
	wantText(t, result.Compendium.Overview, "Capital spending; 2018: 1,577")
	wantEqual(t, "lacking words", strings.Join(result.Matches.Lacks, " "), "FY2018 expenditure amount USD millions painted Guernica")
	wantEqual(t, "questions called open", len(l.published().OpenQuestions), 0)
	wantText(t, strings.Join(result.Warnings, " "), `no passage was found for "Who painted Guernica?"`)

	l.Output = l.path("none")
	stopped := l.stopsFor(contracts.StopNoEvidence)(compendium.Create(t.Context(), "Who painted Guernica?", l.Config))
	wantEqual(t, "the stop", stopped.Message, "no passage was found with any of these words: painted, Guernica; nothing is published, so try the words that the documents use")
}

func TestOfflineQuotesAClauseAndItsOppositeWithTheirDates(t *testing.T) {
	policy := func(date, verb string) string {
		return "---\ntitle: Travel policy\ndate: " + date + "\n---\n# Travel policy\n\nTaxi fares between the airport and the hotel " + verb + " repaid to staff on business trips abroad.\n"
	}
	l := newOfflineLab(t, map[string]string{"travel-2023.md": policy("2023-05-01", "are not"), "travel-2026.md": policy("2026-05-01", "are")})
	wantText(t, l.ask("Are taxi fares to the hotel repaid?").Compendium.Overview,
		"are not repaid to staff on business trips abroad.”\n— Travel policy · 2023-05-01", "are repaid to staff on business trips abroad.”\n— Travel policy · 2026-05-01")
}

func TestOfflineQuotesTheSameRowUnderEachOfItsHeaders(t *testing.T) {
	l := newOfflineLab(t, map[string]string{"fees.md": "| Fee | Euros |\n|---|---|\n| Mooring | 20 |\n\n# Abroad\n\n| Fee | Pounds |\n|---|---|\n| Mooring | 20 |\n"})
	wantText(t, l.ask("Mooring").Compendium.Overview, "Euros: 20", "Pounds: 20")
}

func TestAnOfflinePlanCanBeEditedAndRun(t *testing.T) {
	l := newLab(t, script{})
	l.env, l.Profile, l.Sources, l.Output, l.Sections = nil, "offline", []string{"testdata/handbook"}, l.path("plan"), 3
	plan := l.done(compendium.Plan(t.Context(), "Backups", l.Config)).Plan
	wantEqual(t, "sections", len(plan.Sections), 3)
	plan.Sections[0] = contracts.PlannedSection{Title: "Practice", Focus: "restore drills"}
	l.Output, l.Sections, l.Plan = l.path("report"), 0, plan
	c := l.ask("").Compendium
	wantEqual(t, "sections", len(c.Sections), 3)
	wantText(t, c.Sections[0].Findings[0].Claim, "A restore drill is run")
}
