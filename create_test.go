package compendium_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/library"
	"compendium/pricing"
)

func TestCreatePublishesVerifiedFindings(t *testing.T) {
	l := newLab(t, script{})
	l.Formats, l.Library = []string{"okf", "XML", "html", "pdf"}, l.path("library")
	var last compendium.Progress
	l.Progress = func(p compendium.Progress) { last = p }
	result := l.done(l.create())

	wantEqual(t, "findings", result.Findings, contracts.Tally{Verified: 6})
	wantEqual(t, "paths", result.Paths, []string{
		l.path("report.okf"), l.path("report.xml"), l.path("report"), l.path("report.pdf"), l.path("library/compendiums/battery-recycling"),
	})
	wantEqual(t, "cost", result.Cost.USD.Decimal.String(), l.billedUSD().String())
	sorting := last.Sections[1]
	wantEqual(t, "last progress", fmt.Sprintf("%s %s %q %d", sorting.ID, sorting.Title, sorting.Stage, sorting.Verified), `S02 Sorting "" 3`)

	c := l.published()
	first := c.Sections[0].Findings[0]
	wantEqual(t, "the next sentence", first.Quotes[0].After, "The cost of battery collection fell by 31 percent after the lines were automated.")
	first.Quotes[0].Setting = contracts.Setting{}
	wantEqual(t, "first quote", first.Quotes, []contracts.Quote{{SourceID: "C01", Text: "Battery collection handled 11,500 tonnes of spent cells in 2025.", Heading: "Results"}})
	wantEqual(t, "status", c.Status, contracts.StatusStable)
	wantEqual(t, "the shared source", c.Sources[1].URL, l.PageURL("overview"))
	wantEqual(t, "sources", len(c.Sources), 3)

	for _, billed := range l.Billed() {
		wantEqual(t, billed.Schema+" may search", billed.Search, billed.Schema == manager || billed.Schema == researcher)
		wantEqual(t, billed.Schema+" model", billed.Model, "gpt-6.2-sol")
		wantEqual(t, billed.Schema+" is deleted", billed.Deleted, true)
	}
	l.wantBilled(usualCalls)
	wantAbsent(t, l.dir, fakeprovider.Key)
	for _, path := range []string{l.path("report.okf"), l.Library} {
		reports, err := audit.Run(t.Context(), path, audit.Options{})
		if err != nil || reports[0].Counts[audit.Intact] != 6 {
			t.Errorf("audit of %s = %+v, %v", path, reports, err)
		}
		if problems, err := library.Validate(t.Context(), path); err != nil || len(problems) > 0 {
			t.Errorf("validation of %s = %v, %v", path, problems, err)
		}
	}
}

func TestCitationIDsIgnoreTheOrderThatSectionsFinishIn(t *testing.T) {
	var reports []string
	for _, slow := range []string{"S01", "S02"} {
		l := newLab(t, on(researcher, slow, func(_ call, a *answer) { a.Latency = 400 * time.Millisecond }))
		l.done(l.create())
		reports = append(reports, l.timeless())
	}
	wantEqual(t, "the report", reports[0], reports[1])
}

func TestSectionsRunSideBySideWithinTheBound(t *testing.T) {
	const latency = 700 * time.Millisecond
	l := newLab(t, script{Sections: 3, Latency: map[string]time.Duration{researcher: latency}})
	l.useProfile("extends: production\nlimits: {parallel_sections: 2}")
	l.done(l.create())
	run := l.run()
	started := func(section string) int { return run.AttemptsOf(contracts.StageResearch.In(section))[0].Seq }
	ended := func(section string) int { return run.Checkpoint(contracts.StageVerify.In(section)).Seq }
	if started("S02") > ended("S01") || started("S03") < min(ended("S01"), ended("S02")) {
		t.Errorf("S01 and S02 should overlap, and S03 wait: %+v", run.Attempts())
	}
}

func TestFaultyRepliesAreAttemptsAndTheRetryIsToldWhy(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(*answer)
		told  string
	}{
		"refusal":   {func(a *answer) { a.Refusal = "I cannot help." }, "refused"},
		"cut off":   {func(a *answer) { a.CutOff = true }, "cut off"},
		"not JSON":  {func(a *answer) { a.Text = "Sure!" }, "not JSON"},
		"no titles": {func(a *answer) { a.Text = `{"title":" ","sections":[]}` }, "title is missing or empty"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, on(planner, "", func(c call, a *answer) {
				if c.Try == 1 {
					tc.spoil(a)
				}
			}))
			result := l.done(l.create())
			wantText(t, l.Billed(planner)[1].Instructions, "previous reply was rejected", tc.told)
			wantEqual(t, "calls in the cost report", result.Cost.Calls, usualCalls+1)
			wantEqual(t, "the link to the first attempt", l.run().AttemptsOf(contracts.StagePlan.Key())[1].Previous, "plan#1")
		})
	}
}

func TestAnUngrantedCallFailsTheRunWithNoRetry(t *testing.T) {
	for schema, hosted := range map[string]string{planner: "web_search_call", manager: "code_interpreter_call", synthesizer: "teleport_call"} {
		l := newLab(t, on(schema, "", func(_ call, a *answer) { a.ExtraCall = hosted }))
		stopped := l.stopsFor(contracts.StopUngranted)(l.create())
		wantText(t, stopped.Message, hosted)
		wantEqual(t, "failed", stopped.Failed, true)
		l.stopsFor(contracts.StopUngranted)(l.recover(compendium.Recovery{RetryFailed: true}))
		l.wantBilled(1, schema)
		wantEqual(t, "published", exists(l.path("report.okf")), false)
	}
}

func TestAnUnpricedModelRecordsTokensAndNeedsAPriceForACap(t *testing.T) {
	l := newLab(t, script{})
	l.useProfile("extends: production\nmodel: gpt-9")
	_, err := l.create()
	wantConfigError(t, err, "gpt-9 has no price", "--max-cost none")

	l.MaxCost = pricing.NoCap
	result := l.done(l.create())
	if result.Cost.USD.Valid || result.Cost.Usage.InputTokens == 0 {
		t.Errorf("cost = %+v, want tokens and no USD", result.Cost)
	}
	wantText(t, strings.Join(result.Warnings, "\n"), "USD is unavailable for gpt-9")

	l.useProfile("extends: production\nmodel: gpt-9\nprices: {gpt-9: {input: 0, output: 0}}")
	l.Output, l.MaxCost = l.path("priced"), pricing.Cap{}
	wantEqual(t, "search fees alone", l.done(l.create()).Cost.USD.Decimal.String(), "0.06")
}

func TestBadRequestsSpendAndWriteNothing(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(*lab)
		want  string
	}{
		"no key":           {func(l *lab) { delete(l.env, "OPENAI_API_KEY") }, "--profile offline --sources"},
		"unknown profile":  {func(l *lab) { l.Profile = "turbo" }, `unknown profile "turbo"`},
		"empty format":     {func(l *lab) { l.Formats = []string{""} }, "format"},
		"missing sources":  {func(l *lab) { l.Sources = []string{l.path("nowhere")} }, "nowhere"},
		"empty sources":    {func(l *lab) { l.Sources = []string{l.t.TempDir()} }, "no "},
		"offline, no docs": {func(l *lab) { l.Profile = "offline" }, "--sources"},
		"unwritable":       {func(l *lab) { l.Output = l.path("notes.txt/report") }, "cannot write"},
		"their file":       {func(l *lab) { l.Output = l.path("notes.txt") }, "already exists"},
		"their folder":     {func(l *lab) { l.Output = l.path("mine") }, "mine.okf already exists"},
		"not a font":       {func(l *lab) { l.Formats, l.Font = []string{"okf,pdf"}, l.path("notes.txt") }, "font"},
		"language":         {func(l *lab) { l.Language = "elvish!" }, "unknown language"},
		"date":             {func(l *lab) { l.Since = "01/02/2024" }, "not a date"},
		"domain":           {func(l *lab) { l.Domains = []string{"example.org/news"} }, "not a domain"},
		"sections":         {func(l *lab) { l.Sections = 99 }, "from 1 to 20"},
		"no cluster":       {func(l *lab) { l.TemporalAddress = l.Host() }, "cannot reach Temporal"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, script{})
			write(t, l.path("notes.txt"), "mine")
			write(t, l.path("mine.okf/notes.md"), "mine")
			before := files(t, l.dir)
			tc.spoil(l)
			_, err := l.create()
			wantConfigError(t, err, tc.want)
			wantEqual(t, "files", files(t, l.dir), before)
			l.wantBilled(0)
		})
	}
}

func TestOutputNames(t *testing.T) {
	l := newLab(t, script{Sections: 1})
	for output, want := range map[string]string{"a.pdf": "a.okf", "go-1.22": "go-1.22.okf", "new/b.research.json": "new/b.okf", "dir/": "dir/überblick-電池-*Z.okf"} {
		l.Output = l.dir + string(filepath.Separator) + output
		got := l.done(compendium.Create(t.Context(), "Überblick: 電池!", l.Config)).Paths[0]
		if ok, _ := filepath.Match(l.path(want), got); !ok {
			t.Errorf("--output %s wrote %s, want %s", output, got, want)
		}
	}
	before := files(t, l.dir)
	l.Output = l.path("a")
	_, err := l.create()
	wantConfigError(t, err, "holds another run")
	wantEqual(t, "files", files(t, l.dir), before)
}

func TestAWrongKeyIsNeverRepeatedAndRecoversOnceMended(t *testing.T) {
	const wrong = "sk-wrong-9876543210zyxwv"
	l := newLab(t, script{})
	l.env["OPENAI_API_KEY"] = wrong
	stopped := l.stopsFor(contracts.StopDenied)(l.create())
	if strings.Contains(stopped.Message, wrong) {
		t.Errorf("the error repeats the key: %v", stopped)
	}
	wantAbsent(t, l.dir, wrong)

	l.env["OPENAI_API_KEY"] = fakeprovider.Key
	l.done(l.recover(compendium.Recovery{}))
	wantEqual(t, "attempts used", l.run().Used(contracts.StagePlan.Key()), 1)
}

func TestUnreadableSourcesGiveUnconfirmedFindings(t *testing.T) {
	l := newLab(t, script{})
	page, _ := fakeprovider.StockPage("sorting")
	page.Status = http.StatusPaymentRequired
	l.SetPage("sorting", page)
	wantEqual(t, "findings", l.done(l.create()).Findings, contracts.Tally{Verified: 4, Unconfirmed: 2})

	unconfirmed := l.published().Sections[1].Unconfirmed[0]
	if unconfirmed.Claim != page.Facts[0] || unconfirmed.Reason == "" || unconfirmed.Quotes != nil || len(unconfirmed.Citations) != 1 {
		t.Errorf("unconfirmed finding = %+v", unconfirmed)
	}
	if input := l.Billed(synthesizer)[0].Input; strings.Contains(input, page.Facts[0]) {
		t.Errorf("an unconfirmed finding fed the summary: %s", input)
	}
}

func TestWithNoEvidenceNothingIsPublished(t *testing.T) {
	l := newLab(t, on(manager, "", func(_ call, a *answer) { a.Consulted = nil }))
	l.AllowHosts = nil // the stand-in's pages are on loopback, which the fetcher refuses
	stopped := l.stopsFor(contracts.StopNoEvidence)(l.create())
	wantEqual(t, "failed", stopped.Failed, true)
	wantText(t, stopped.Message, "no finding could be tied to a source, so nothing is published\n  - "+
		l.URL+"/pages/collection: private address, refused without --allow-host")
	wantEqual(t, "fetched", l.Fetched(), nil)
	wantEqual(t, "published", exists(l.path("report.okf")), false)
	l.wantBilled(0, verifier, synthesizer)
}

func TestScopeIsEnforcedWhateverTheModelCites(t *testing.T) {
	l := newLab(t, script{})
	l.Since = "2025"
	wantEqual(t, "findings", l.done(l.create()).Findings, contracts.Tally{Verified: 4, Dropped: 2})
	if slices.ContainsFunc(l.published().Sources, func(s contracts.Source) bool { return s.PublishedAt < "2025" }) {
		t.Error("an old source was published")
	}

	l = newLab(t, script{})
	l.Domains = []string{"https://www.Example.org/"}
	l.stopsFor(contracts.StopNoEvidence)(l.create())
	wantEqual(t, "domains sent to search", l.Billed(researcher)[0].Domains, []string{"example.org"})
	wantEqual(t, "fetched", l.Fetched(), nil)

	l = newLab(t, script{})
	l.ExcludeDomains = []string{"127.0.0.1"}
	l.stopsFor(contracts.StopNoEvidence)(l.create())
	wantEqual(t, "domains kept from search", l.Billed(researcher)[0].Blocked, l.ExcludeDomains)
}

func TestSectionCountAndLanguageAreEnforced(t *testing.T) {
	l := newLab(t, on(planner, "", func(c call, a *answer) {
		if c.Try == 1 {
			fakeprovider.Edit(a, func(p *contracts.ResearchPlan) { p.Sections = p.Sections[:1] })
		}
	}))
	l.Sections = 3
	wantEqual(t, "sections", len(l.done(l.create()).Compendium.Sections), 3)
	wantText(t, l.Billed(planner)[1].Instructions, "must have exactly 3")

	l = newLab(t, script{Sections: 1})
	l.Language = "German"
	wantText(t, l.stopsFor(contracts.StopExhausted)(l.create()).Message, "planner", `must be in "de"`)

	l.SetScript(on(planner, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(p *contracts.ResearchPlan) {
			p.Title, p.Sections = "Verwertung von Batterien", p.Sections[:1]
			p.Sections[0].Focus, p.Sections[0].GuidingQuestions = "Wie die Sammlung abläuft.", []string{"Was kostet die Sammlung?"}
		})
	}))
	l.stopsFor(contracts.StopExhausted)(l.recover(compendium.Recovery{RetryFailed: true}))
	wantText(t, l.Billed(researcher)[1].Instructions, `must be in \"de\"`)

	l.SetScript(on(researcher, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			b.Findings = b.Findings[:1]
			b.Findings[0].Claim = "Bei der Sammlung wurden im Jahr 2025 insgesamt 11.500 Tonnen verbrauchter Zellen angenommen und danach für die weitere Verarbeitung vorbereitet."
		})
	}))
	c := l.done(l.recover(compendium.Recovery{RetryFailed: true})).Compendium
	wantEqual(t, "language", c.Language, "de")
	wantText(t, c.Methodology[0], "Websuche")
	wantText(t, c.Sections[0].Findings[0].Quotes[0].Text+c.Sections[0].Findings[0].Quotes[1].Text, "attery")
}

func TestAnEditedPlanIsFollowed(t *testing.T) {
	l := newLab(t, script{Sections: 3})
	l.Output = l.path("plan.yaml")
	result := l.done(compendium.Plan(t.Context(), topic, l.Config))
	l.wantBilled(1)
	if e := result.Estimate; !e.Expected.IsPositive() || !e.WorstCase.GreaterThan(e.Expected) {
		t.Errorf("estimate = %+v", e)
	}
	plan := read(t, l.path("plan.yaml"))
	wantText(t, plan, "topic: Battery recycling", "expected_usd:", "worst_case_usd:")
	write(t, l.path("plan.yaml"), "\uFEFF"+strings.ReplaceAll(strings.ReplaceAll(plan, "Sorting", "Markets"), "\n", "\r\n"))

	l.Output, l.PlanFile = l.path("report"), l.path("plan.yaml")
	c := l.done(compendium.Create(t.Context(), "", l.Config)).Compendium
	wantEqual(t, "second section", c.Sections[1].Title, "Markets")
	l.wantBilled(1, planner)

	write(t, l.path("plan.yaml"), "topic: x\nsectons: []\n")
	_, err := l.create()
	wantConfigError(t, err, `plan.yaml:2: unknown key "sectons"`)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
