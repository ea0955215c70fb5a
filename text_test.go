package compendium_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

func inputOf[T any](t testing.TB, input string) (decoded T) {
	t.Helper()
	if err := json.Unmarshal([]byte(input), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

// scripts plays several scripts' answers in turn.
func scripts(all ...script) script {
	return script{Answer: func(c call, a *answer) {
		for _, s := range all {
			s.Answer(c, a)
		}
	}}
}

// writes has the synthesizer write these sentences, on each of its tries.
func writes(tries ...[]contracts.DraftSentence) script {
	return on(synthesizer, "", func(c call, a *answer) {
		fakeprovider.Edit(a, func(s *contracts.Synthesis) { s.Paragraphs[0].Sentences = tries[min(c.Try, len(tries))-1] })
	})
}

// doubts has the checker fail each sentence that holds a word.
func doubts(t testing.TB, word string) script {
	return on(checker, "", func(c call, a *answer) {
		fakeprovider.Edit(a, func(reply *contracts.TextCheck) {
			for i, sentence := range inputOf[contracts.CheckerInput](t, c.Input).Sentences {
				if strings.Contains(sentence.Text, word) {
					reply.Checks[i].Verdict, reply.Checks[i].Reason = contracts.Partial, "no passage says "+word
				}
			}
		})
	})
}

func TestWhatFailsTheCheckIsMendedOnceAndThenLeftOut(t *testing.T) {
	sound := fact("Collection took in 11,500 tonnes in 2025.", "S01-F01")
	l := newLab(t, scripts(doubts(t, "everywhere"), writes(
		[]contracts.DraftSentence{sound, fact("Costs fell everywhere.", "S01-F02"), fact("Sorting took in 13,500 tonnes.", "S02-F01")},
		[]contracts.DraftSentence{sound, fact("Costs fell nearly everywhere.", "S01-F02"), fact("Sorting took in 12,500 tonnes.", "S02-F01")},
	)))
	c := l.done(l.create()).Compendium
	wantEqual(t, "the answer", c.Overview, sound.Text+" Sorting took in 12,500 tonnes.")
	wantEqual(t, "its findings", c.Answer.Paragraphs[0].Sentences[1].Findings, []string{"S02-F01"})
	wantText(t, strings.Join(c.Methodology, " "), "Sent back to be mended: 2. Left out: 1.", "caught: 6 of 6")
	if mend := l.Billed(synthesizer)[1].Input; strings.Contains(mend, sound.Text) || strings.Contains(mend, "S01-F01") {
		t.Errorf("the mend was sent what had passed: %s", mend)
	}
	wantText(t, l.Billed(synthesizer)[1].Input, "no passage says everywhere", "lack a figure in the text: 13,500")
	l.wantBilled(2, synthesizer)

	checks := slices.DeleteFunc(l.Billed(checker), func(b fakeprovider.Billed) bool { return b.Section != "" })
	if strings.Contains(checks[0].Input, "13,500") || strings.Contains(checks[1].Input, sound.Text) {
		t.Errorf("the checker was sent what code had refused, or what had passed:\n%s\n%s", checks[0].Input, checks[1].Input)
	}
	wantEqual(t, "the answer read back", l.published().Answer, c.Answer)
}

func TestCalculationsAreEvaluatedAndJudgementsMarked(t *testing.T) {
	calculation := func(text, formula string) contracts.DraftSentence {
		return contracts.DraftSentence{Text: text, Kind: contracts.Calculation, Formula: formula, FindingIDs: []string{"S01-F01", "S02-F01"}}
	}
	l := newLab(t, writes([]contracts.DraftSentence{
		calculation("Sorting took in 8.7% more than collection.", "(12500 - 11500) / 11500 * 100"),
		calculation("Together they took in 25,000 tonnes.", "12500 + 11500"),
		calculation("That is 26,000 tonnes.", "12500 + 13500"),
		{Text: "Sorting looks the better investment.", Kind: contracts.Judgement, FindingIDs: []string{"S02-F02"}},
		{Text: "It will pay back in 14 months.", Kind: contracts.Judgement, FindingIDs: []string{"S02-F02"}},
		{Text: "Recycling is good.", Kind: contracts.Judgement},
	}))
	answer := l.done(l.create()).Compendium.Answer
	wantEqual(t, "the answer", answer.Prose(), "Sorting took in 8.7% more than collection. Sorting looks the better investment.")
	wantEqual(t, "the formula", answer.Paragraphs[0].Sentences[0].Formula, "(12500 - 11500) / 11500 * 100")
	wantEqual(t, "the kind", answer.Paragraphs[0].Sentences[1].Kind, contracts.Judgement)
	wantText(t, l.Billed(synthesizer)[1].Input, "its formula gives 24000", "its formula uses 13500")
}

func TestATableHoldsOnlyCellsWithEvidence(t *testing.T) {
	cell := func(text string, findings ...string) contracts.DraftCell {
		return contracts.DraftCell{Text: text, FindingIDs: findings}
	}
	l := newLab(t, on(synthesizer, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(s *contracts.Synthesis) {
			s.Tables = []contracts.DraftTable{{Title: "Steps in 2025", Columns: []string{"Step", "Handled", "Fall in cost"}, Rows: []contracts.DraftRow{
				{Cells: []contracts.DraftCell{cell("Collection"), cell("11,500 tonnes", "S01-F01"), cell("32 percent", "S01-F02")}},
				{Cells: []contracts.DraftCell{cell("Sorting"), cell("plenty"), cell("32 percent", "S02-F02")}},
				{Cells: []contracts.DraftCell{cell("Refining"), cell("none"), cell("")}},
			}}}
			s.Disagreements = []contracts.DraftDisagreement{{Summary: "One note has 11,500 tonnes, and another 12,500 tonnes.", FindingIDs: []string{"S01-F01", "S02-F01"}}}
		})
	}))
	l.done(l.create())
	answer := l.published().Answer
	var got [][]string
	for _, row := range answer.Tables[0].Rows {
		got = append(got, []string{row.Cells[0].Text, row.Cells[1].Text, row.Cells[2].Text})
	}
	wantEqual(t, "the table", got, [][]string{{"Collection", "11,500 tonnes", ""}, {"Sorting", "", "32 percent"}})
	wantEqual(t, "the sides of the disagreement", answer.Disagreements[0].Findings, []string{"S01-F01", "S02-F01"})
}

func TestJudgesThatPassEverythingVerifyNothing(t *testing.T) {
	for _, careless := range [][]string{{verifier}, {checker}, {verifier, checker}} {
		l := newLab(t, script{Answer: func(c call, a *answer) {
			if slices.Contains(careless, c.Schema) {
				fakeprovider.PassEverything(c, a)
			}
		}})
		l.Formats = []string{"okf", "html"}
		result := l.done(l.create())
		c, trusted := l.published(), !slices.Contains(careless, verifier)
		wantEqual(t, "findings called verified", result.Findings.Verified > 0, trusted)
		wantEqual(t, "findings published", len(claims(c)), 6)
		for _, section := range c.Sections {
			wantEqual(t, section.ID+" is called verified", section.Verified.By != "", trusted)
			wantEqual(t, section.ID+"'s text is called checked", section.Text.Checked, contracts.Stamp{})
			wantText(t, section.Caveat, "planted false")
		}
		wantEqual(t, "the answer is called checked", c.Answer.Checked, contracts.Stamp{})
		wantText(t, strings.Join(result.Warnings, " "), "not called verified")
		l.wantBilled(map[string]int{verifier: 6, checker: 9}[careless[0]], careless[0])
		for _, billed := range l.Billed(verifier) {
			for _, finding := range inputOf[contracts.ReviewInput](t, billed.Input).Findings {
				if !slices.Contains(claims(c), finding.Claim) {
					wantAbsent(t, l.path("report.okf"), finding.Claim)
				}
			}
		}
	}
}

func TestAJudgeThatIsFooledOnceGetsAnotherPlantedClaim(t *testing.T) {
	l := newLab(t, on(verifier, "S01", func(c call, a *answer) {
		if c.Try == 1 {
			fakeprovider.PassEverything(c, a)
		}
	}))
	l.Sections = 1
	result := l.done(l.create())
	wantEqual(t, "findings", result.Findings, contracts.Tally{Verified: 3})
	wantText(t, strings.Join(result.Compendium.Methodology, " "), "caught: 2 of 3")
	var planted []string
	for _, billed := range l.Billed(verifier) {
		for _, finding := range inputOf[contracts.ReviewInput](t, billed.Input).Findings {
			if !slices.Contains(claims(result.Compendium), finding.Claim) {
				planted = append(planted, finding.Claim)
			}
		}
	}
	if len(planted) != 2 || planted[0] == planted[1] {
		t.Errorf("planted = %q", planted)
	}
}

func TestRepairGetsOnlyWhatFailedAndCanMendATitleAlone(t *testing.T) {
	l := newLab(t, scripts(
		on(researcher, "", func(_ call, a *answer) {
			fakeprovider.Edit(a, func(b *contracts.SectionBrief) { b.Findings[0].Title = "Up 55 percent" })
		}),
		on(repairer, "", func(_ call, a *answer) {
			fakeprovider.Edit(a, func(r *contracts.SectionRepair) { r.Edits[0].Action, r.Edits[0].Title = contracts.Narrow, "Volume" })
		}),
	))
	l.Sections = 1
	result := l.done(l.create())
	page, _ := fakeprovider.StockPage("collection")
	first := result.Compendium.Sections[0].Findings[0]
	wantEqual(t, "the mended finding", first.Title+": "+first.Claim, "Volume: "+page.Facts[0])
	wantEqual(t, "findings for the repairer", len(inputOf[contracts.ReviewInput](t, l.Billed(repairer)[0].Input).Findings), 1)
	for i, want := range []int{3 + 1, 1 + 1} {
		input := inputOf[contracts.ReviewInput](t, l.Billed(verifier)[i].Input)
		wantEqual(t, "findings for the verifier", len(input.Findings), want)
		var ids []string
		for _, source := range input.Sources {
			for _, passage := range source.Passages {
				ids = append(ids, passage.ID)
			}
		}
		wantEqual(t, "passages, each once", len(slices.Compact(slices.Sorted(slices.Values(ids)))), len(ids))
	}
}

func TestADraftKeepsTheTextThatHasPassed(t *testing.T) {
	l := newLab(t, on(synthesizer, "", func(_ call, a *answer) { a.Refusal = "No." }))
	l.stopsFor(contracts.StopExhausted)(l.create())
	c := l.done(l.recover(compendium.Recovery{Partial: true})).Compendium
	wantEqual(t, "status", c.Status, contracts.StatusDraft)
	wantEqual(t, "what stands in for the answer", c.Overview, claims(c)[0]+"\n\n"+claims(c)[3])
	wantEqual(t, "the first section's text", c.Sections[0].Summary, strings.Join(claims(c)[:3], " "))
}

func TestAMendedSentenceTakesThePlaceOfTheOneThatItNames(t *testing.T) {
	first := []contracts.DraftSentence{
		fact("Collection took in 11,500 tonnes in 2025.", "S01-F01"), fact("Sorting took in 12,500 tonnes.", "S02-F01"),
		fact("Prices fell everywhere.", "S01-F02"), fact("Collection handled spent cells.", "S01-F01"), fact("Costs fell everywhere.", "S01-F02"),
	}
	mends := []contracts.DraftSentence{fact("Costs fell.", "S01-F02"), fact("Sorting was slow.", "S02-F01")}
	mends[0].Replaces, mends[1].Replaces = "A-T05", "A-T02"
	l := newLab(t, scripts(doubts(t, "everywhere"), writes(first, mends)))
	c := l.done(l.create()).Compendium
	wantEqual(t, "the answer", c.Overview, first[0].Text+" "+first[1].Text+" "+first[3].Text+" Costs fell.")
	wantText(t, strings.Join(c.Methodology, " "), "Sent back to be mended: 2. Left out: 1.")
}

func TestSectionsLeaveOutWhatTheAnswerSays(t *testing.T) {
	for _, isLocal := range []bool{false, true} {
		l := newLab(t, script{})
		if isLocal {
			l = newArchiveLab(t, script{})
		}
		l.Sections = 2
		c := l.done(l.create()).Compendium
		for _, section := range c.Sections {
			wantText(t, c.Overview, section.Findings[0].Claim)
			wantText(t, section.Summary, section.Findings[1].Claim)
			wantEqual(t, section.ID+" repeats the answer", strings.Contains(section.Summary, section.Findings[0].Claim), false)
		}
		for _, billed := range l.Billed(writer) {
			wantEqual(t, "the writer is shown the answer", len(inputOf[contracts.WriterInput](t, billed.Input).Answer) == 1, isLocal)
		}
	}
}

func TestAReportOfOneSectionIsWrittenAndCheckedOnce(t *testing.T) {
	l := newLab(t, script{})
	l.Sections = 1
	c := l.done(l.create()).Compendium
	wantEqual(t, "the answer", c.Overview, strings.Join(claims(c), " "))
	wantEqual(t, "status", c.Status, contracts.StatusStable)
	l.wantBilled(2, writer, synthesizer, checker)
}

func TestCodeMustStandInAQuoteAndStepsAreNumberedOnlyIfAllPass(t *testing.T) {
	const code = "for cell in cells {\n\tcollect --all /tmp/bin\n\n}"
	of := func(kind contracts.SentenceKind, text string) contracts.DraftSentence {
		return contracts.DraftSentence{Text: text, Kind: kind, FindingIDs: []string{"S01-F01"}}
	}
	for last, want := range map[string]string{
		"Wait.":            "1. Run the loop.\n\n" + code + "\n\n2. Wait.",
		"Wait everywhere.": "Run the loop.\n\n" + code,
	} {
		l := newLab(t, scripts(doubts(t, "everywhere"), on(researcher, "", func(c call, a *answer) {
			url := inputOf[contracts.ResearcherInput](t, c.Input).Excerpts[0].URL
			fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
				b.Findings = []contracts.DraftFinding{{Title: "Loop", Claim: "A loop collects the cells.", Evidence: []contracts.DraftEvidence{{URL: url, Quote: code}}}}
			})
		}), writes([]contracts.DraftSentence{
			of(contracts.Step, "Run the loop."), of(contracts.Code, code), of(contracts.Code, "collect --all /"), of(contracts.Step, last),
		})))
		l.Sources, l.Sections = []string{l.path("notes.md")}, 1
		write(t, l.Sources[0], "# Collection\n\nBattery collection is run by a loop.\n\n```\n"+code+"\n```\n")
		l.done(l.create())
		wantEqual(t, "the answer", l.published().Overview, want)
		wantEqual(t, "the examples", slices.Contains(inputOf[contracts.WriterInput](t, l.Billed(synthesizer)[0].Input).Sections[0].Findings[0].Examples, code), true)
		wantText(t, l.Billed(synthesizer)[1].Input, "code must be whole lines")
	}
}

func TestAnOverviewThatQuotesATableNamesEachCellsColumn(t *testing.T) {
	l := newLab(t, script{})
	l.Profile, l.Sources = "offline", []string{l.path("birds.csv")}
	write(t, l.Sources[0], "Year,Freshwater Ducks,Geese\n2021,150,30\n2022,170,44\n")
	l.done(compendium.Create(t.Context(), "How many freshwater ducks were there in 2022?", l.Config))
	wantText(t, l.published().Overview, "“Year: 2022; Freshwater Ducks: 170; Geese: 44.”")
}

// newCrampedLab has 18 findings whose quotes do not fit in one call of a judge.
func newCrampedLab(t *testing.T) *lab {
	var page fakeprovider.Page
	for week := range 18 {
		page.Facts = append(page.Facts, fmt.Sprintf("In week %d the depot took in %d cells, %s.", week+1, 1000+37*week, strings.Repeat("which the clerk then sorted and weighed, ", 12)+"and booked"))
	}
	l := newLab(t, on(researcher, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			b.Findings = b.Findings[:len(page.Facts)]
			for i := range b.Findings {
				b.Findings[i].Claim, _, _ = strings.Cut(b.Findings[i].Claim, ", which")
				b.Findings[i].Claim += " in all."
			}
		})
	}))
	l.SetPage("collection", page)
	l.Sections = 1
	l.useProfile("extends: production\nlimits: {context_tokens: 8400, output_tokens: 4000}")
	return l
}

func TestAJudgeWithLittleRoomGetsSeveralCallsAndAlwaysTheQuotes(t *testing.T) {
	l := newCrampedLab(t)
	result := l.done(l.create())
	wantEqual(t, "findings", result.Findings, contracts.Tally{Verified: 18})
	wantEqual(t, "the answer", l.published().Overview, strings.Join(claims(result.Compendium), " "))
	for schema, single := range map[string]int{verifier: 1, checker: 1} {
		if calls := len(l.Billed(schema)); calls <= single {
			t.Errorf("%s took %d calls", schema, calls)
		}
		for _, billed := range l.Billed(schema) {
			for _, source := range inputOf[contracts.CheckerInput](t, billed.Input).Sources {
				for _, passage := range source.Passages {
					wantEqual(t, "a claim is shown as a passage", strings.HasSuffix(passage.Text, "in all."), false)
				}
			}
		}
	}
}

func TestATablesScaleGoesWithItsRowsToTheModelTheJudgeAndTheReader(t *testing.T) {
	const scale = "All amounts in millions of euros"
	var filler strings.Builder
	for plot := range 400 {
		fmt.Fprintf(&filler, "| Plot %d | %d | %d |\n", plot, 1000+plot, 2000+plot)
	}
	for name, source := range map[string]string{"testdata/statement-scale.docx": "", "long.md": "# Balance sheet\n\n" + scale + "\n\n| At 31 March | 2026 | 2025 |\n|-|-|-|\n" + filler.String() + "| Orchards and land | 312 | 298 |\n" + filler.String()} {
		l := newLab(t, scripts(on(planner, "", func(_ call, a *answer) {
			fakeprovider.Edit(a, func(plan *contracts.ResearchPlan) { plan.Sections[0].Title = "Orchards" })
		}), on(researcher, "", func(c call, a *answer) {
			input := inputOf[contracts.ResearcherInput](t, c.Input)
			i := slices.IndexFunc(input.Excerpts, func(e contracts.Excerpt) bool { return strings.Contains(e.Text, "Orchards") })
			wantText(t, input.Excerpts[i].Caption+input.Excerpts[i].Text, scale)
			fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
				b.Findings = nil
				for _, claim := range []string{"Orchards were worth 312 million euros in 2026.", "Orchards were worth 312 euros.", "Orchards were worth 312 million euros in 2025."} {
					b.Findings = append(b.Findings, contracts.DraftFinding{Title: "Orchards", Claim: claim, Evidence: []contracts.DraftEvidence{{URL: input.Excerpts[i].URL, Quote: "Orchards and land | 312 | 298"}}})
				}
			})
		})))
		if source != "" {
			name = l.path(name)
			write(t, name, source)
		}
		l.Sources, l.Sections, l.Formats = []string{name}, 1, []string{"okf", "html"}
		c := l.done(compendium.Create(t.Context(), "What are the orchards and land worth?", l.Config)).Compendium
		wantEqual(t, "claims", claims(c), []string{"Orchards were worth 312 million euros in 2026."})
		wantText(t, l.Billed(checker)[0].Input, scale)
		wantText(t, l.published().Sections[0].Findings[0].Quotes[0].Table.Caption, scale)
	}
}
