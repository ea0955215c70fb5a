package compendium_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/render"
)

// sentTo counts, from the provider's side, the documents that its researchers had excerpts from.
func (l *lab) sentTo() (excerpts map[string]int) {
	excerpts = map[string]int{}
	for _, billed := range l.Billed(researcher) {
		for _, excerpt := range inputOf[contracts.ResearcherInput](l.t, billed.Input).Excerpts {
			excerpts[excerpt.URL]++
		}
	}
	return excerpts
}

func TestCoverageCountsWhatWasSentAndEveryFormatSaysSo(t *testing.T) {
	l := newArchiveLab(t, asks(func(b *contracts.SectionBrief) {
		b.Reads, b.OpenQuestions = []contracts.Read{{URL: "archive/depot-7.md"}}, []string{"Who insures the quokkas?"}
	}, func(b *contracts.SectionBrief) { b.OpenQuestions = []string{"Who insures the quokkas?"} }))
	write(t, l.Sources[0]+"/torn.pdf", "%PDF-1.4 torn")
	l.Formats = []string{"okf", "xml", "html"}
	result := l.done(l.create())
	want := contracts.Examined{Documents: 62, Shown: len(l.sentTo()), Skipped: 1}
	for _, weeks := range l.sentTo() {
		if weeks == 12 {
			want.Whole++
		}
	}
	if want.Shown >= 62 || want.Whole == 0 {
		t.Fatalf("the researcher was sent %+v", want)
	}
	wantEqual(t, "coverage", result.Coverage, want)
	wantEqual(t, "coverage after a recovery", l.done(l.recover(compendium.Recovery{})).Coverage, want)
	note := fmt.Sprintf("Passages from %d of 62 documents were looked at. Seen whole: %d. Files that could not be read: 1.", want.Shown, want.Whole)
	wantText(t, result.Compendium.MarkedAnswer(), note)
	wantText(t, read(t, l.path("report/index.html")), note, "No answer to these was found in the passages seen")
	wantText(t, read(t, l.path("report.okf/compendium.md")), note, "Not found in the passages seen")
	for _, path := range []string{"report.okf", "report.xml"} {
		loaded, err := render.Load(l.path(path))
		if err != nil || loaded.Compendium.Coverage != want || loaded.Compendium.CoverageNote != note || len(loaded.Compendium.Notes) > 0 {
			t.Errorf("%s read back as %+v, %v", path, loaded.Compendium, err)
		}
	}
	for _, billed := range l.Billed(verifier, writer, synthesizer, checker) {
		subject := inputOf[contracts.Subject](t, billed.Input)
		wantEqual(t, billed.Schema+"'s coverage", subject.Coverage, want)
		wantText(t, strings.Join(subject.NotRead, " "), "torn.pdf")
	}
	standing, err := compendium.Inspect(l.base().State())
	if err != nil || len(standing.Sections[0].Read) != want.Shown {
		t.Errorf("the section's sources seen are not the %d that were sent: %+v, %v", want.Shown, standing, err)
	}
	first := inputOf[contracts.ResearcherInput](t, l.Billed(researcher)[0].Input)
	if first.Coverage.Shown == 0 || first.Coverage.Shown > len(first.Excerpts) {
		t.Errorf("the first researcher was told %+v", first.Coverage)
	}
}

func TestTheSameTextInTwoDocumentsHidesNeither(t *testing.T) {
	const clause = "# Terms\n\nBattery collection is free for the first 90 days.\n"
	small, large := newLab(t, script{}), newArchiveLab(t, script{})
	small.Sources = []string{t.TempDir() + "/archive"}
	for _, l := range []*lab{small, large} {
		write(t, l.Sources[0]+"/acme.md", clause)
		write(t, l.Sources[0]+"/zenith.md", clause)
		l.done(compendium.Create(t.Context(), "For how many days is battery collection free?", l.Config))
		if sent := l.sentTo(); sent["archive/acme.md"] == 0 || sent["archive/zenith.md"] == 0 {
			t.Errorf("sent: %v", sent)
		}
	}
	wantEqual(t, "the note", small.published().CoverageNote, "Passages from 2 of 2 documents were looked at. Each was seen whole.")
}

func TestNoCallThatLeadsToASearchIsToldOfTheDocuments(t *testing.T) {
	l := newLab(t, needsRepair())
	l.Sources, l.Web, l.Depth = []string{privateNotes(t)}, true, contracts.Deep
	write(t, l.Sources[0]+"/OKAPI.pdf", "%PDF-1.4 torn")
	l.done(l.create())
	for _, billed := range l.Billed() {
		mayKnow := !billed.Search && !slices.Contains([]string{planner, critic, repairer}, billed.Schema)
		wantEqual(t, billed.Schema+" is told", []bool{strings.Contains(billed.Input, "OKAPI"), strings.Contains(billed.Input, `"coverage"`)}, []bool{mayKnow, mayKnow})
	}

	l = newLab(t, script{})
	wantEqual(t, "a note with no documents", l.done(l.create()).Compendium.CoverageNote, "")
	wantEqual(t, "coverage with no documents", strings.Contains(l.Billed(synthesizer)[0].Input, `"coverage"`), false)
}

// sweeps has the researcher and each writer speak of every depot.
func sweeps() script {
	const sweeping = "Every depot pays for battery collection."
	sentence := func(c call) []contracts.DraftSentence {
		return []contracts.DraftSentence{fact(sweeping, c.Section+"-F01")}
	}
	return scripts(
		on(researcher, "", func(_ call, a *answer) {
			fakeprovider.Edit(a, func(b *contracts.SectionBrief) { b.Findings[0].Claim = sweeping })
		}),
		on(synthesizer, "", func(_ call, a *answer) {
			fakeprovider.Edit(a, func(s *contracts.Synthesis) {
				for i := range s.Paragraphs[0].Sentences {
					s.Paragraphs[0].Sentences[i].Text = "All depots are charged."
				}
			})
		}),
		on(writer, "", func(c call, a *answer) {
			fakeprovider.Edit(a, func(s *contracts.SectionText) { s.Paragraphs[0].Sentences = sentence(c) })
		}),
	)
}

func TestASweepingStatementIsAboutThoseSeenUnlessAllWere(t *testing.T) {
	const bounded = "Among the passages seen: Every depot pays for battery collection."
	l := newLab(t, sweeps())
	l.Sources = []string{privateNotes(t)}
	if page := string(render.ToXML(l.done(l.create()).Compendium)); strings.Contains(page, "Among") {
		t.Errorf("everything was examined, and yet: %s", page)
	}

	l = newArchiveLab(t, sweeps())
	l.Sections = 2
	c := l.done(l.create()).Compendium
	wantBounded := func(c *contracts.Compendium) {
		t.Helper()
		for _, section := range c.Sections {
			wantEqual(t, section.ID, []string{section.Findings[0].Claim, section.Summary}, []string{bounded, bounded})
			wantEqual(t, "a plain finding", strings.HasPrefix(section.Findings[1].Claim, "Battery collection"), true)
		}
		wantEqual(t, "sentences of the answer that are bounded", strings.Count(c.Overview, "Among the passages seen: All depots"), 2)
	}
	wantBounded(l.published())
	l.wantSound(l.path("report.okf"), audit.Options{})

	c.Sections[1].StaleAfter = c.GeneratedAt
	wantEqual(t, "making a section stale", render.Update(l.path("report.okf"), c), nil)
	wantEqual(t, "sections refreshed", len(l.done(l.refresh(l.path("report.okf"))).Changes), 1)
	wantBounded(l.published())
	wantEqual(t, "counts in the method", strings.Count(strings.Join(l.published().Methodology, " "), "were looked at"), 1)
}

func TestARefreshDoesNotCreditKeptSectionsWithNewDocuments(t *testing.T) {
	l := newLab(t, sweeps())
	l.Sources = []string{privateNotes(t)}
	c := l.done(l.create()).Compendium
	c.Sections[1].StaleAfter = c.GeneratedAt
	wantEqual(t, "making a section stale", render.Update(l.path("report.okf"), c), nil)
	write(t, l.Sources[0]+"/new.md", "Battery collection has moved to the north gate.")
	wantEqual(t, "coverage", l.done(l.refresh(l.path("report.okf"))).Coverage, contracts.Examined{Documents: 2, Shown: 2, Whole: 1})
	wantText(t, l.published().Sections[0].Summary, "Among the passages seen: ")
}

func TestNothingFoundSaysWhereItWasLookedFor(t *testing.T) {
	l := newArchiveLab(t, on(researcher, "", func(_ call, a *answer) { a.Text = "{}" }))
	message := l.stopsFor(contracts.StopNoEvidence)(l.create()).Message
	wantText(t, message, fmt.Sprintf("passages from %d of 62 documents", len(l.sentTo())), "the rest may have one")
}

func TestAnOfflineReportSaysThatItSearched(t *testing.T) {
	l := newOfflineLab(t, map[string]string{"a.md": "The ferry leaves at noon from the north pier.", "b.md": "Tomatoes ripen in August."})
	result := l.ask("When does the ferry leave?")
	wantEqual(t, "coverage", result.Coverage, contracts.Examined{Documents: 2, Shown: 1})
	wantText(t, result.Compendium.MarkedAnswer(), "Documents searched for the question's words: 2. Quoted from: 1.")
}

func TestAnEmptyCellSaysWhy(t *testing.T) {
	table := on(synthesizer, "", func(c call, a *answer) {
		found, doubted := contracts.DraftCell{Text: "paid", FindingIDs: []string{"S01-F01"}}, contracts.DraftCell{Text: "cheaply", FindingIDs: []string{"S01-F01"}}
		withdrawn := doubted
		if c.Try > 1 {
			withdrawn = contracts.DraftCell{}
		}
		fakeprovider.Edit(a, func(s *contracts.Synthesis) {
			s.Tables = []contracts.DraftTable{{Columns: strings.Fields("Step Cost Staff Vans Fuel Tolls Permit Tax"), Rows: []contracts.DraftRow{{Cells: []contracts.DraftCell{
				{Text: "Collection"}, found, {}, {Text: "Not stated", FindingIDs: found.FindingIDs}, doubted, withdrawn, {Text: "N/A"}, {Text: "Not applicable.", FindingIDs: []string{"S01-F02"}},
			}}}}}
		})
	})
	for nothing, sources := range map[string]string{"not found": privateNotes(t), "not in the passages seen": archive(t)} {
		l := newLab(t, scripts(table, doubts(t, "cheaply")))
		l.Sources, l.Sections, l.Formats = []string{sources}, 1, []string{"okf", "xml", "html"}
		c := l.done(l.create()).Compendium
		var got []string
		cells := c.Answer.Tables[0].Rows[0].Cells
		for _, cell := range cells[2:6] {
			got = append(got, cell.Text+cell.Missing())
		}
		wantEqual(t, "the empty cells", got, []string{nothing, nothing, "failed its check", "failed its check"})
		for _, cell := range cells[6:] {
			wantEqual(t, "a cell that does not apply", cell, contracts.Sentence{ID: cell.ID, Text: "does not apply", Kind: contracts.Judgement, Findings: []string{"S01-F01", "S01-F02"}})
		}
		wantText(t, fmt.Sprint(l.Billed(checker)), `"text":"does not apply"`)
		for _, shown := range []string{c.MarkedAnswer(), read(t, l.path("report/index.html")), read(t, l.path("report.okf/compendium.md"))} {
			wantText(t, strings.ToLower(shown), nothing, "failed its check", "does not apply")
		}
		fromXML, err := render.Load(l.path("report.xml"))
		wantEqual(t, "reading the XML", err, nil)
		wantEqual(t, "the tables read back", [][]contracts.Table{l.published().Answer.Tables, fromXML.Compendium.Answer.Tables}, [][]contracts.Table{c.Answer.Tables, c.Answer.Tables})
	}
}

func TestATaskIsNotToldOfFilesThatARuleLeftOut(t *testing.T) {
	l := newArchiveLab(t, script{})
	for name, content := range map[string]string{
		"torn.pdf": "%PDF-1.4 torn", "cut.pdf": "%PDF-1.4 cut", ".gitignore": "layoffs.md\n", "layoffs.md": "# Layoffs\n\nTwelve staff are to go.\n",
	} {
		write(t, l.Sources[0]+"/"+name, content)
	}
	wantEqual(t, "files that could not be read", l.done(l.create()).Coverage.Skipped, 2)
	wantEqual(t, "what the researcher is told", inputOf[contracts.Subject](t, l.Billed(researcher)[0].Input).NotRead, []string{"archive/cut.pdf, archive/torn.pdf: broken PDF"})
}
