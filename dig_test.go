package compendium_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

// archive is more than one round can hold. Only a search for its own words finds the warranty.
func archive(t testing.TB) string {
	dir := t.TempDir() + "/archive"
	for depot := range 60 {
		var notes strings.Builder
		fmt.Fprintf(&notes, "# Depot %d\n\n", depot)
		for week := range 12 {
			fmt.Fprintf(&notes, "## Week %d\n\nBattery collection at depot %d cost %d euros in week %d, with %d vans on the road and %d staff at the gate.\n\n", week, depot, 100+depot*12+week, week, depot%7+2, week+depot)
		}
		write(t, fmt.Sprintf("%s/depot-%d.md", dir, depot), notes.String())
	}
	const superseded = "---\nstatus: superseded\ndate: 2019-05-01\n---\n"
	write(t, dir+"/terms.md", superseded+"# Terms\n\n## Warranty\n\nThe warranty lasts 18 months.\n")
	write(t, dir+"/post.md", superseded+"# Post\n\n## Returns\n\nA parcel goes back within 30 days.\n")
	return dir
}

// asks has the researcher's tries ask for more, in turn.
func asks(tries ...func(*contracts.SectionBrief)) script {
	return on(researcher, "", func(c call, a *answer) {
		if c.Try <= len(tries) {
			fakeprovider.Edit(a, tries[c.Try-1])
		}
	})
}

func newArchiveLab(t *testing.T, s script) *lab {
	l := newLab(t, s)
	l.Sources, l.Sections = []string{archive(t)}, 1
	return l
}

func TestAResearcherCanSearchAgainAndRead(t *testing.T) {
	l := newArchiveLab(t, asks(
		func(b *contracts.SectionBrief) { b.Searches = []string{"warranty", "battery collection cost"} },
		func(b *contracts.SectionBrief) {
			b.Findings = []contracts.DraftFinding{fakeprovider.Finding("archive/terms.md", "The warranty lasts 18 months.")}
			b.Reads = []contracts.Read{{URL: "archive/post.md", Heading: "returns"}, {URL: "/etc/passwd"}}
		},
		func(b *contracts.SectionBrief) { b.Searches = []string{"gate staff"} },
	))
	c := l.done(l.create()).Compendium
	l.wantBilled(3, researcher)
	l.wantBilled(0, manager)
	wantText(t, strings.Join(claims(c), " "), "18 months", "30 days")
	var sent []string
	for i, billed := range l.Billed(researcher) {
		input := inputOf[contracts.ResearcherInput](t, billed.Input)
		wantEqual(t, "rounds left", input.RoundsLeft, 2-i)
		for _, excerpt := range input.Excerpts {
			if slices.Contains(sent, excerpt.Text) {
				t.Errorf("%q was sent twice", excerpt.Text)
			}
			sent = append(sent, excerpt.Text)
		}
	}
	for _, schema := range []string{researcher, verifier, synthesizer} {
		calls := l.Billed(schema)
		wantText(t, strings.ToLower(calls[len(calls)-1].Input), `"status":"superseded"`, "2019-05-01")
	}

	l = newArchiveLab(t, asks(func(b *contracts.SectionBrief) { b.Searches = []string{"warranty"} }))
	l.Depth = contracts.Quick
	l.done(l.create())
	l.wantBilled(1, researcher)
}

func TestAQuestionIsOpenOnlyAfterItWasSearchedFor(t *testing.T) {
	const answered, unanswered, late = "How long is the warranty?", "Who insures the zeppelins?", "When do parcels go back?"
	l := newArchiveLab(t, asks(
		func(b *contracts.SectionBrief) { b.OpenQuestions = []string{answered, unanswered} },
		func(b *contracts.SectionBrief) {
			b.OpenQuestions, b.Searches = []string{unanswered}, []string{"vans on the road"}
		},
		func(b *contracts.SectionBrief) { b.OpenQuestions = []string{unanswered, late} },
	))
	wantEqual(t, "open questions", l.done(l.create()).Compendium.OpenQuestions, []string{unanswered})
	wantText(t, l.Billed(researcher)[1].Input, "The warranty lasts 18 months.")
}

func TestASectionThatTheDocumentsDoNotCoverIsNotFound(t *testing.T) {
	l := newLab(t, on(researcher, "S02", func(_ call, a *answer) { a.Text = "{}" }))
	l.Sources = []string{privateNotes(t)}
	result := l.done(l.create())
	wantEqual(t, "status", result.Compendium.Status, contracts.StatusStable)
	wantEqual(t, "open questions", result.Compendium.OpenQuestions, []string{"What does sorting cost?"})
	wantText(t, strings.Join(result.Warnings, " "), `nothing was found for "Sorting"`)
}

// findsGaps has the critic ask more of the first section on each try, and for a new section on its first.
func findsGaps() script {
	return on(critic, "", func(c call, a *answer) {
		fakeprovider.Edit(a, func(g *contracts.ResearchGaps) {
			g.Gaps = []contracts.Gap{{SectionID: "S01", Question: "What counts against collection?"}}
			if c.Try == 1 {
				g.Gaps = append(g.Gaps, contracts.Gap{Title: "Safety", Question: "Is it safe?"})
			}
		})
	})
}

func TestADeepRunResearchesTheCriticsGapsForTwoMorePasses(t *testing.T) {
	l := newLab(t, findsGaps())
	l.Depth = contracts.Deep
	c := l.done(l.create()).Compendium
	l.wantBilled(2, critic)
	l.wantBilled(2+2+1, researcher)
	wantEqual(t, "the new section", c.Sections[2].ID+" "+c.Sections[2].Title, "S03 Safety")
	wantText(t, c.Sections[2].Summary, "battery safety fell")
	wantText(t, l.Billed(researcher)[4].Input, "What counts against collection?", "already_found")
	wantText(t, strings.Join(c.Methodology, " "), "Reviews: 2")
}

func TestNearTheCapARunDigsLessAndFinishes(t *testing.T) {
	for _, limit := range []float64{1, 1.5, 2} {
		l := newLab(t, scripts(findsGaps(), on(researcher, "", func(_ call, a *answer) { a.Usage.OutputTokens = 8_000 })))
		l.Depth, l.MaxCost = contracts.Deep, pricing.Dollars(limit)
		result := l.done(l.create())
		if dug := len(l.Billed(researcher)); dug == 5 || !l.MaxCost.Allows(l.billedUSD()) {
			t.Errorf("under $%v, %d researchers were bought for %v", limit, dug, l.billedUSD())
		}
		wantText(t, strings.Join(result.Compendium.Methodology, " "), "dug less")
	}
}

func TestACriticThatFeedsASearchSeesNoLocalText(t *testing.T) {
	l := newLab(t, findsGaps())
	l.Sources, l.Web, l.Depth, l.MaxCost = []string{privateNotes(t)}, true, contracts.Deep, pricing.Dollars(20)
	wantText(t, strings.Join(claims(l.done(l.create()).Compendium), " "), canary)
	l.wantBilled(2, critic)
	for _, billed := range l.Billed() {
		if (billed.Search || billed.Schema == critic) && strings.Contains(billed.Input, canary) {
			t.Errorf("%s was given: %s", billed.Schema, billed.Input)
		}
	}
}

func TestCopiesOfOneTextAreOneSource(t *testing.T) {
	const text = "# Battery notes\n\nBattery collection is free for households. Battery sorting is done by hand.\n"
	l := newLab(t, on(researcher, "", func(c call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			b.Findings = []contracts.DraftFinding{fakeprovider.Finding("docs/copy.md", "Battery sorting is done by hand.")}
			if c.Section == "S01" {
				b.Findings[0].Evidence = append([]contracts.DraftEvidence{{URL: "docs/notes.md", Quote: b.Findings[0].Claim}}, b.Findings[0].Evidence...)
			}
		})
	}))
	l.Sources = []string{t.TempDir() + "/docs"}
	write(t, l.Sources[0]+"/notes.md", text)
	write(t, l.Sources[0]+"/copy.md", text)
	c := l.done(l.create()).Compendium
	wantEqual(t, "sources", len(c.Sources), 1)
	wantEqual(t, "the second section's citations", c.Sections[1].Findings[0].Citations, []string{"C01"})
}

func TestThePlansWorstCaseCoversEveryCallThatItsRunCanMake(t *testing.T) {
	l := newLab(t, script{})
	l.Output, l.Sources, l.Web = l.path("plan"), []string{privateNotes(t)}, true
	estimate := l.done(compendium.Plan(t.Context(), topic, l.Config)).Estimate

	// Every stage is reached, each judge fails until its last attempt, and each call uses all that it may.
	l.SetScript(scripts(needsRepair(), resolves(contracts.NeedsResearch, contracts.NeedsResearch, contracts.NeedsResearch), doubts(t, "cobalt"), script{Answer: func(c call, a *answer) {
		fakeprovider.PassEverything(c, a)
		a.Usage = contracts.Usage{InputTokens: 240_000 + c.MaxToolCalls*36_000, OutputTokens: c.MaxOutputTokens, WebSearches: c.MaxToolCalls}
	}}))
	l.Output, l.PlanFile, l.MaxCost = l.path("report"), l.path("plan.yaml"), pricing.NoCap
	l.stopsFor(contracts.StopApproval)(l.create())
	l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true}))
	if l.wantBilled(4, researcher); l.billedUSD().GreaterThan(estimate.WorstCase) {
		t.Errorf("%v was billed, and the worst case was %v", l.billedUSD(), estimate.WorstCase)
	}
}

func TestAFatalVerdictOnALaterPassSparesWhatWasVerifiedBefore(t *testing.T) {
	findsMore := on(researcher, "S01", func(c call, a *answer) {
		if c.Try > 1 {
			fakeprovider.Edit(a, func(b *contracts.SectionBrief) { b.Findings[0].Claim += " That is a later finding." })
		}
	})
	l := newLab(t, scripts(findsGaps(), findsMore, resolves(contracts.Accepted, contracts.Fatal, contracts.Fatal)))
	l.Depth = contracts.Deep
	result := l.done(l.create())
	wantEqual(t, "the first section's findings", len(result.Compendium.Sections[0].Findings), 3)
	wantEqual(t, "dropped", result.Findings.Dropped, 2)
}

func TestALaterPassDoesNotClearWhatAVerifierDistrusted(t *testing.T) {
	findsOne := on(researcher, "S01", func(c call, a *answer) {
		if c.Try > 1 {
			fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
				b.Findings = b.Findings[:1]
				b.Findings[0].Claim += " That is a later finding."
			})
		}
	})
	l := newLab(t, scripts(findsGaps(), findsOne, resolves(contracts.Fatal)))
	l.Depth = contracts.Deep
	findings := l.done(l.create()).Compendium.Sections[0].Findings
	wantEqual(t, "the first section's findings", len(findings), 1)
	wantText(t, findings[0].Claim, "a later finding")
}

func TestTwoWorksThatHoldOnePassageAreBothQuoted(t *testing.T) {
	const shared = "Battery sorting is done by hand."
	l := newLab(t, scripts(on(researcher, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			b.Findings = []contracts.DraftFinding{{Title: "Sorting", Claim: "Both sources say that sorting is done by hand."}}
			for _, name := range []string{"north", "south", "copy"} {
				b.Findings[0].Evidence = append(b.Findings[0].Evidence, contracts.DraftEvidence{URL: "docs/" + name + ".md", Quote: shared})
			}
		})
	})))
	l.Sources, l.Sections = []string{t.TempDir() + "/docs"}, 1
	for name, title := range map[string]string{"north": "The north plant", "south": "The south plant", "copy": "The north plant | Trade News"} {
		write(t, l.Sources[0]+"/"+name+".md", "# "+title+"\n\n"+shared+"\n")
	}
	c := l.done(l.create()).Compendium
	wantEqual(t, "citations", c.Sections[0].Findings[0].Citations, []string{"C01", "C02"})
	wantText(t, c.MarkedAnswer(), "docs/north.md", "docs/south.md")
}
