package compendium_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

func fact(text string, findings ...string) contracts.DraftSentence {
	return contracts.DraftSentence{Text: text, Kind: contracts.Fact, FindingIDs: findings}
}

// The judges here accept everything, so only code stands between these and the reader.
func TestInventionsAreNeverPublished(t *testing.T) {
	for name, unlisted := range map[string]bool{"search lists its sources": false, "search lists none": true} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, script{})
			l.SetScript(script{Answer: func(c call, a *answer) {
				switch c.Schema {
				case researcher:
					a.Unlisted = unlisted
					fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
						b.Findings = append(b.Findings, inventions(l, b.Findings[0])...)
						b.KeyTerms, b.OpenQuestions = append(b.KeyTerms, "9,000 fires"), append(b.OpenQuestions, "Why do 87% of plants close?")
					})
				case repairer:
					a.Text = `{"edits":[]}`
				case verifier, checker:
					fakeprovider.PassEverything(c, a)
				case synthesizer:
					fakeprovider.Edit(a, func(s *contracts.Synthesis) {
						for _, invented := range []string{"The market will reach 77 billion dollars.", "See https://invented.example/report for more.", "It is large [C09]."} {
							s.Paragraphs[0].Sentences = append(s.Paragraphs[0].Sentences, fact(invented, "S01-F01"))
						}
						s.Paragraphs[0].Sentences = append(s.Paragraphs[0].Sentences, fact("Yields are rising in Norway.", "S01-F04", "S09-F01"))
						s.Tables = []contracts.DraftTable{{Title: "Up 88 percent", Columns: []string{"Step", "Use"}, Rows: []contracts.DraftRow{
							{Cells: []contracts.DraftCell{{Text: "Collection"}, {Text: "much", FindingIDs: []string{"S01-F01"}}}},
						}}}
						s.OpenQuestions = append(s.OpenQuestions, "Will prices fall below 66 dollars?", "Is it invented?")
					})
				}
			}})
			wantEqual(t, "findings", l.done(l.create()).Findings, contracts.Tally{Unverified: 6, Dropped: 12})

			c := l.published()
			wantEqual(t, "overview", c.Overview, claims(c)[0]+" "+claims(c)[3])
			wantEqual(t, "open questions", c.OpenQuestions, []string{"Who audits the yields?"})
			wantAbsent(t, l.path("report.okf"), "invented", "Norway", "99,500", "55 percent", "4,400", "77 billion", "88 percent", "C09", "9,000")
			wantEqual(t, "the invented URL was fetched", slices.Contains(l.Fetched(), "invented"), unlisted)
		})
	}
}

func inventions(l *lab, sound contracts.DraftFinding) []contracts.DraftFinding {
	figure, title, implications, link := sound, sound, sound, sound
	figure.Claim = "Battery handling came to 99,500 tonnes of spent cells in 2025."
	title.Claim, title.Title = "In short: "+sound.Claim, "Up 55 percent"
	implications.Claim, implications.Implications = "Put plainly: "+sound.Claim, "That is 4,400 lorries."
	link.Claim = sound.Claim + " See https://invented.example/data."
	return []contracts.DraftFinding{
		fakeprovider.Finding(l.PageURL("invented"), "An invented page says that recycling is free."),
		fakeprovider.Finding(sound.Evidence[0].URL, "Norway has banned the export of battery scrap."),
		figure, title, implications, link,
	}
}

func TestAParaphrasedQuoteIsReplacedByTheSourcesOwnWords(t *testing.T) {
	l := newLab(t, on(researcher, "S01", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			b.Findings[0].Evidence[0].Quote = "In 2025, 11500 tonnes of spent cells were handled by battery collection."
			b.Findings[1].Claim += " \uE200cite\uE202turn0search0\uE201 ([example.org](https://example.org/a?utm_source=openai))"
		})
	}))
	findings := l.done(l.create()).Compendium.Sections[0].Findings
	page, _ := fakeprovider.StockPage("collection")
	wantEqual(t, "quote", findings[0].Quotes[0].Text, page.Facts[0])
	wantEqual(t, "claim", findings[1].Claim, page.Facts[1])
}

func TestRepairNarrowsAClaimWithoutSearching(t *testing.T) {
	page, _ := fakeprovider.StockPage("collection")
	l := newLab(t, script{Sections: 1, Answer: func(c call, a *answer) {
		switch c.Schema {
		case researcher:
			fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
				b.Findings[0].Claim = strings.Replace(page.Facts[0], "11,500", "13,000", 1)
				b.Findings[1].Claim = strings.Replace(page.Facts[1], "31", "40", 1)
			})
		case repairer:
			fakeprovider.Edit(a, func(r *contracts.SectionRepair) {
				r.Edits[0].Action, r.Edits[0].Claim = contracts.Narrow, page.Facts[0]
				r.Edits[1].Action, r.Edits[1].Claim = contracts.MoveToOpenQuestions, "How far did costs fall?"
			})
		}
	}})
	result := l.done(l.create())
	wantEqual(t, "findings", result.Findings, contracts.Tally{Verified: 2, Repaired: 1, Dropped: 1})
	wantEqual(t, "first claim", claims(result.Compendium)[0], page.Facts[0])
	wantText(t, strings.Join(result.Compendium.OpenQuestions, " "), "How far did costs fall?")
	wantText(t, l.Billed(repairer)[0].Input, "the passages do not say 13,000")
	wantEqual(t, "the repairer may search", l.Billed(repairer)[0].Search, false)
	l.wantBilled(2, verifier)
}

func TestSourceTextStaysText(t *testing.T) {
	const fact = "Collection of <script>alert(x)</script> ]]> **cells** needs `code`, a [label] and\u00a0# key: value --- all intact."
	l := newLab(t, script{Sections: 1})
	l.SetPage("collection", fakeprovider.Page{Title: `"Notes": <b>]]></b> --- #`, Facts: []string{fact}})
	l.Formats = []string{"okf", "xml", "html"}
	written := l.done(l.create()).Compendium
	wantEqual(t, "claim read back", claims(l.published())[0], fact)
	wantEqual(t, "title read back", l.published().Sources[0].Title, written.Sources[0].Title)
	wantAbsent(t, l.path("report"), "<script>alert", "<strong>cells")
}

const canary = "ZEBRAFINCH"

func privateNotes(t testing.TB) string {
	dir := t.TempDir() + "/notes"
	write(t, dir+"/"+canary+".md", "# "+canary+" battery collection\n\nProject "+canary+" keeps the cost of battery collection below the market. "+
		"The collection vans of the project run on weekdays only.\n\n# Battery sorting\n\nSorting of batteries at "+canary+" is done by hand and costs little.\n")
	return dir
}

func TestSourcesAloneMeanNoSearch(t *testing.T) {
	l := newLab(t, script{})
	l.Sources = []string{privateNotes(t)}
	c := l.done(l.create()).Compendium
	for _, billed := range l.Billed() {
		wantEqual(t, billed.Schema+" may search", billed.Search, false)
	}
	wantText(t, l.Billed(planner)[0].Input, canary)
	wantEqual(t, "source", c.Sources[0].URL, "notes/"+canary+".md")
	wantAbsent(t, l.path("report.okf"), l.Sources[0])
}

func TestLocalTextNeverReachesAnAgentThatCanSearch(t *testing.T) {
	// Every agent without search repeats the canary wherever it can, if it was shown it.
	l := newLab(t, script{Answer: func(c call, a *answer) {
		switch {
		case !strings.Contains(c.Input, canary):
		case c.Schema == planner:
			fakeprovider.Edit(a, func(p *contracts.ResearchPlan) { p.Sections[0].Focus = canary })
		case c.Schema == verifier && c.Try == 1:
			fakeprovider.Edit(a, func(r *contracts.VerificationReport) {
				r.Resolution, r.Issues = contracts.NeedsResearch, []string{"Find out more about " + canary}
			})
		}
	}})
	l.Sources, l.Web = []string{privateNotes(t)}, true
	l.stopsFor(contracts.StopApproval)(l.create())
	c := l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true})).Compendium

	l.wantBilled(4, researcher)
	l.wantBilled(1, targeted)
	for _, billed := range l.Billed() {
		if billed.Search && strings.Contains(billed.Instructions+billed.Input, canary) {
			t.Errorf("%s can search, and was given: %s", billed.Schema, billed.Input)
		}
	}
	wantText(t, strings.Join(claims(c), " "), canary, "11,500 tonnes")

	l.Output, l.Web = l.path("plan"), false
	l.done(compendium.Plan(t.Context(), topic, l.Config))
	l.Output, l.Web, l.PlanFile = l.path("second"), true, l.path("plan.yaml")
	_, err := l.create()
	wantConfigError(t, err, "planned from your own documents")
}

func TestOfflineNeedsNoKeyAndQuotesEveryFinding(t *testing.T) {
	l := newLab(t, script{})
	l.env, l.Profile, l.Sources = nil, "offline", []string{"testdata/handbook"}
	result := l.done(compendium.Create(t.Context(), "Backups, restores and retention", l.Config))
	c := l.published()
	if !c.Extractive || len(c.Sections) < 3 || result.Findings.Quoted < 6 {
		t.Fatalf("report = %+v", c)
	}
	for _, section := range c.Sections {
		for _, finding := range section.Findings {
			quote := finding.Quotes[0]
			source := c.Sources[slices.IndexFunc(c.Sources, func(s contracts.Source) bool { return s.ID == quote.SourceID })]
			wantText(t, strings.Join(strings.Fields(read(t, "testdata/"+source.URL)), " "), quote.Text, "# "+quote.Heading)
		}
	}
	l.wantBilled(0)

	l.Output = l.path("none")
	l.stopsFor(contracts.StopNoEvidence)(compendium.Create(t.Context(), "Medieval falconry", l.Config))
	left, _ := filepath.Glob(l.path("none*"))
	wantEqual(t, "files of a run that cost and found nothing", left, nil)
}

func TestASentenceThatAPageRepeatsIsQuotedOnce(t *testing.T) {
	const fact = "Battery collection is free of charge for households."
	l := newLab(t, on(researcher, "S01", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			b.Findings[0].Claim = "Households pay no charge for battery collection."
		})
	}))
	l.SetPage("collection", fakeprovider.Page{Title: "Notes", Facts: []string{fact, fact}})
	quotes := l.done(l.create()).Compendium.Sections[0].Findings[0].Quotes
	wantEqual(t, "copies", len(slices.DeleteFunc(quotes, func(q contracts.Quote) bool { return q.Text != fact })), 1)
}
