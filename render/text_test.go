package render_test

import (
	"os/exec"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/okf"
	"compendium/render"
	"compendium/render/okfreport"
)

// answered is the sample with checked text, tables, a disagreement and scholarly sources.
func answered() *contracts.Compendium {
	c := sample()
	checked := c.Sections[0].Verified
	fact := func(id, text string, findings ...string) contracts.Sentence {
		return contracts.Sentence{ID: id, Text: text, Kind: contracts.Fact, Findings: findings}
	}
	c.Status, c.Gaps, c.Scope.Scholar, c.Scope.NoWeb = contracts.StatusStable, nil, true, true
	c.Sources[0].Authors, c.Sources[0].Venue, c.Sources[0].DOI = []string{"Ada Weir", "Jan van der Molen"}, "Mill Studies", "10.5555/mills_2024"
	c.Sources[0].Version, c.Sources[0].Correction = "abstract", "10.5555/mills.c1"
	c.Sources[1].Status, c.Sources[1].PublishedAt = "Superseded by the second edition", "1911"
	c.Sources[2].Preprint = true
	first := &c.Sections[0]
	first.Findings[0].Quotes[0].Setting = contracts.Setting{Before: "We walked the shore in May.", After: "Two had silted up."}
	first.Findings[0].Quotes[1].Setting = contracts.Setting{OCR: true}
	first.Findings = append(first.Findings, contracts.Finding{
		ID: "S01-F03", Title: "The east pond was the largest", Claim: "The east pond covered 6 hectares and drove its wheel for three hours.", Citations: []string{"C01"},
		Quotes: []contracts.Quote{{SourceID: "C01", Text: "Pond | Hectares | Hours\nEast | 6 | 3", Setting: contracts.Setting{
			Place: "sheet Ponds, row 2",
			Table: &contracts.QuotedTable{Caption: "Ponds measured", Header: []string{"Pond", "Hectares", "Hours"}, Rows: [][]string{{"East", "6", "3"}}},
		}}},
	})
	first.Text = contracts.Text{
		Paragraphs: []contracts.Paragraph{{Sentences: []contracts.Sentence{
			fact("S01-T01", "The east pond covered 6 hectares.", "S01-F03"),
			{ID: "S01-T02", Text: "That is 1.5 times the average.", Kind: contracts.Calculation, Findings: []string{"S01-F01", "S01-F03"}, Formula: "6 / 4"},
		}}},
		Tables: []contracts.Table{{Title: "Ponds compared", Columns: []string{"Pond", "Area", "Depth"}, Rows: []contracts.Row{
			{Cells: []contracts.Sentence{{Text: "East"}, fact("S01-T04", "6 hectares", "S01-F03"), {}}},
		}}},
		Checked: checked,
	}
	c.Answer = contracts.Text{
		Paragraphs: []contracts.Paragraph{
			{Sentences: []contracts.Sentence{fact("A-T01", "A pond drove a flat wheel for some hours.", "S01-F03", "S02-F01")}},
			{Sentences: []contracts.Sentence{{ID: "A-T02", Text: "Size mattered less than one would think.", Kind: contracts.Judgement, Findings: []string{"S01-F03"}}}},
		},
		Disagreements: []contracts.Sentence{fact("A-T03", "The sources give five hours and three.", "S01-F01", "S01-F03")},
		Checked:       checked,
	}
	c.Overview, first.Summary = c.Answer.Prose(), first.Text.Prose()
	c.Sections[1].Verified, c.Sections[1].Caveat = contracts.Stamp{}, "The judge passed a planted claim."
	return c
}

func TestCheckedTextReadsBackExactly(t *testing.T) {
	base := written(t, answered(), render.OKF, render.XML)
	for _, path := range []string{base + ".okf", base + ".xml", frozen + "okf-1-answer", frozen + "xml-1-answer.xml"} {
		loaded := must(render.Load(path))
		assertSame(t, answered(), loaded.Compendium)
		assertSame(t, nil, loaded.Warnings)
	}
	assertSame(t, nil, must(okfreport.CheckDir(base+".okf")))
	assertSame(t, 0, len(must(okf.Load(base+".okf")).Problems()))
}

func TestHTMLOfCheckedText(t *testing.T) {
	content := page(answered())
	assertSound(t, map[string]string{"index.html": content})
	assertContains(t, content,
		`<h2>Answer</h2><span class="badge good"`, `href="#s01-f03" data-source="c01" data-findings="s01-f03"`,
		`>The miller’s handbook, p. 7 <bdi>Superseded</bdi></a>`, `<b>Writer’s view</b> Size mattered`, `>6 / 4</code>`, `<span class="missing">Not found</span>`,
		`<th scope="col">Hectares</th>`, "Sources disagree", "handbook</a> <bdi>1911", "sheet Ponds, row 2", "Read by OCR",
		"We walked the shore in May.", "Ada Weir, Jan van der Molen · Mill Studies · 2024-05-02", "Quoted version: abstract",
		`href="https://doi.org/10.5555/mills.c1"`, ">Preprint<", "The judge passed a planted claim.", "<h2>Not found</h2>")
	_, notes, _ := strings.Cut(content, `<details class="working"`)
	for _, unchecked := range []string{"Flat shores suited", "How large were the ponds?", ">sluice<"} {
		assertContains(t, notes, unchecked)
		assertSame(t, 1, strings.Count(content, unchecked))
	}
}

func TestPDFOfCheckedText(t *testing.T) {
	text := squeezed(pdfText(t, toPDF(t, answered()), "-raw"))
	for _, want := range []string{
		"Answer ✓ Verified A pond drove a flat wheel for some hours. [Weir et al. 2024, sheet Ponds, row 2] → 1.2 [The miller’s handbook, p. 7, Superseded] → 2.1", "Writer’s view: Size mattered", "(= 6 / 4)",
		"East 6 hectares [Weir et al. 2024, sheet Ponds, row 2] → 1.2 Not found", "Pond Hectares Hours East 6 3", "Sources disagree", "Read by OCR", "doi:10.5555/mills_2024", "The judge passed",
	} {
		assertContains(t, text, squeezed(want))
	}
}

// withProcedure has steps with code between them, and a run of judgements.
func withProcedure() *contracts.Compendium {
	c := answered()
	says := func(kind contracts.SentenceKind, texts ...string) (p contracts.Paragraph) {
		for _, text := range texts {
			p.Sentences = append(p.Sentences, contracts.Sentence{ID: "A-T09", Text: text, Kind: kind, Findings: []string{"S02-F01"}})
		}
		return p
	}
	c.Answer.Paragraphs = []contracts.Paragraph{
		says(contracts.Step, "Open the gate."), says(contracts.Code, "# Overview\n\nif <tide> {\n\tgrind(\"```\")\n}"), says(contracts.Step, "Wait."),
		says(contracts.Judgement, "It is slow.", "It is cheap."),
	}
	c.Overview = c.Answer.Prose()
	return c
}

func TestStepsAreNumberedCodeKeepsItsLinesAndJudgementsAreLabelledOnce(t *testing.T) {
	c := withProcedure()
	root := must(render.ToOKF(c))["compendium.md"]
	assertContains(t, string(root), "\n2. Wait. *([The miller’s handbook, p. 7][S02-F01]; source status")
	assertContains(t, page(c), "<b>2. </b>Wait.", "# Overview\n\nif &lt;tide&gt; {\n\tgrind(")
	printed := pdfText(t, toPDF(t, c), "-raw")
	assertContains(t, squeezed(printed), "2.Wait.", "if<tide>{")
	for _, shown := range []string{string(root), page(c), printed} {
		assertSame(t, 1, strings.Count(squeezed(shown), "Writer’sview"))
	}
	doc, said := okf.Parse("compendium.md", root), ""
	for _, block := range okfreport.Statements(doc, okfreport.Blocks(doc.Body)) {
		said += block.Text + "\n"
	}
	assertContains(t, said, "Writer’s view: It is cheap.", "if <tide> {\n\tgrind(")
}

func TestNothingUncheckedIsCalledVerified(t *testing.T) {
	c := answered()
	c.Answer.Checked, c.Sections[0].Verified, c.Sections[0].Text.Checked = contracts.Stamp{}, contracts.Stamp{}, contracts.Stamp{}
	assertLacks(t, page(c), "Verified")
	assertLacks(t, pdfText(t, toPDF(t, c), "-raw"), "Verified")
	for _, data := range must(render.ToOKF(c)) {
		assertLacks(t, strings.ToLower(string(data)), "verified")
	}
	assertContains(t, page(sample()), `<h2>Overview</h2><span class="badge">Not checked</span>`)
}

func TestAnOfflineReportSaysEachSentenceOnce(t *testing.T) {
	c := sample()
	c.Extractive = true
	f := &c.Sections[0].Findings[0]
	f.Claim = f.Quotes[0].Text + "\n" + f.Quotes[1].Text
	for _, shown := range []string{page(c), pdfText(t, toPDF(t, c), "-raw"), string(must(render.ToOKF(c))["sections/s01.md"])} {
		assertSame(t, 1, strings.Count(shown, "drove the wheel"))
		assertLacks(t, shown, "Verified")
	}
	f.Quotes[0].After = f.Quotes[1].Text
	assertSame(t, 1, strings.Count(page(c), "drove the wheel"))
	assertContains(t, page(c), ">Quoted</span>")
}

func TestAnEditedFindingUnchecksWhatRestsOnIt(t *testing.T) {
	dir := written(t, answered(), render.OKF) + ".okf"
	edit(t, dir+"/sections/s01.md", "> | East | 6 | 3 |", "> | East | 3 | 6 |")
	c := must(render.Load(dir)).Compendium
	assertSame(t, "Pond | Hectares | Hours\nEast | 3 | 6", c.Sections[0].Findings[1].Quotes[0].Text)
	assertSame(t, contracts.Text{}, c.Sections[0].Text)
	assertSame(t, nil, c.Sections[0].Notes)
	content := page(c)
	assertSound(t, map[string]string{"index.html": content})
	assertContains(t, content, "The east pond covered 6 hectares.", `<a href="#s01-f03">Weir et al. 2024, sheet Ponds, row 2</a>`, "<td>East</td>", "Edited by hand")
	assertLacks(t, content, "Verified")

	fresh := answered()
	fresh.Sections[0].Findings[1].Claim = "The east pond covered 7 hectares."
	assertLacks(t, update(t, dir, fresh)["compendium.md"], "text_checked")
}

func TestANoteOnCheckedTextIsKeptWithTheCheck(t *testing.T) {
	dir := written(t, answered(), render.OKF) + ".okf"
	for _, name := range []string{"/compendium.md", "/sections/s01.md"} {
		put(t, dir+name, read(dir+name)+"\n# Tables\n\nAsk the museum.\n")
	}
	edit(t, dir+"/sources/c01.md", "content_hash:", "authors: Weir\ndoi: mine\ncontent_hash:")
	before, c := readTree(dir), must(render.Load(dir)).Compendium
	assertSame(t, answered().Answer.Paragraphs, c.Answer.Paragraphs)
	assertSame(t, "", c.Answer.Checked.By+c.Sections[0].Text.Checked.By)
	assertSame(t, false, c.Sources[0].Edited)
	assertSame(t, before, update(t, dir, c))
}

func TestAnEditToEitherCopyOfTheAnswerInXMLIsKept(t *testing.T) {
	for _, element := range []string{"<overview>", "<says>"} {
		path := written(t, answered(), render.XML) + ".xml"
		edit(t, path, element+"<![CDATA[A pond drove", element+"<![CDATA[The sea drove")
		c := must(render.Load(path)).Compendium
		assertContains(t, c.Overview, "The sea drove")
		assertContains(t, page(c), "The sea drove", "Sources disagree")
		assertLacks(t, page(c), "A pond drove", "Verified")
	}
}

func TestSearchTellsJudgementsFromFacts(t *testing.T) {
	c := answered()
	c.Sections[0].Text.Paragraphs[0].Sentences[0].Kind, c.Sections[1].Verified = contracts.Judgement, c.Answer.Checked
	said := func(name string) (said string) {
		doc := okf.Parse(name, must(render.ToOKF(c))[name])
		for _, block := range okfreport.Statements(doc, okfreport.Blocks(doc.Body)) {
			said += block.Text + "\n"
		}
		return said
	}
	assertContains(t, said("sections/s01.md"), "Summary (interpretation)\nWriter’s view: The east pond covered 6 hectares.\n"+
		"Summary\nThat is 1.5 times the average. (formula: 6 / 4; source status: The miller’s handbook is", "East | 6 hectares | not found")
	assertContains(t, said("sections/s02.md"), "Summary (interpretation)\nLedgers write")
	assertLacks(t, said("sections/s01.md")+said("compendium.md"), "S01-F0", "We walked")
}

func TestACitationLeadsToTheQuoteMostLikeItsSentence(t *testing.T) {
	finding := contracts.Finding{ID: "S01-F01", Claim: "The wheel turned.", Citations: []string{"C01"}, Quotes: []contracts.Quote{
		{SourceID: "C01", Text: "Status: Final"}, {SourceID: "C01", Text: "The ebb drove the wheel."}, {SourceID: "C01", Text: "Silt filled the pond."},
	}}
	c := &contracts.Compendium{Title: "Mills", PlainText: true, Sections: []contracts.Section{{ID: "S01", Title: "Wheels", Findings: []contracts.Finding{finding}}},
		Sources: []contracts.Source{{ID: "C01", Title: "Notes", URL: "notes.md"}},
		Answer:  contracts.Text{Paragraphs: []contracts.Paragraph{{Sentences: []contracts.Sentence{{Text: "The pond silted up.", Kind: contracts.Fact, Findings: []string{"S01-F01"}}}}}},
	}
	body := must(render.ToHTMLBody(c, func(f contracts.Finding, index int) string { return f.Quotes[index].Text }))
	assertContains(t, string(body.HTML), `silted up.&nbsp;<a class="cite" href="Silt filled the pond."`, `turned.&nbsp;<a class="cite" href="The ebb drove the wheel."`)
	assertContains(t, string(body.Contents), `href="#s01"`)
}

func TestABodyLinksCitationsWhereTheCallerSays(t *testing.T) {
	body := must(render.ToHTMLBody(answered(), func(f contracts.Finding, index int) string { return "/saved/" + f.ID + "/" + f.Quotes[index].SourceID }))
	assertContains(t, string(body.HTML), `<a class="cite" href="/saved/S01-F03/C01" data-source`, `<a class="passage" href="/saved/S01-F01/C02">`)
	assertLacks(t, string(body.HTML), "<html", "<script")
	assertContains(t, page(answered()), render.StyleSheet(), render.Script())
}

func TestAnAnswerIsNotCalledAReport(t *testing.T) {
	c := answered()
	assertContains(t, page(c), "<span>Research report</span>")
	c.Sections, c.Title = c.Sections[:1], "A name that a person gave it"
	c.Sections[0].Title, c.Sections[0].Text, c.Sections[0].Summary = c.Topic, contracts.Text{}, ""
	for range 2 {
		assertContains(t, page(c), "<span>Answer</span>")
		printed := must(exec.Command(testenv.Program(t, "pdftotext"), "-raw", written(t, c, render.PDF)+".pdf", "-").Output())
		assertLacks(t, string(printed), "Research report")
		c.Sections, c.Answer, c.Overview = nil, contracts.Text{}, "" // it found nothing
	}
}
