package source

import (
	"path/filepath"
	"strings"
	"testing"

	"compendium/ledger"
)

// LibreOffice saved both files.
func TestADraftShowsItsChangesAndRemarks(t *testing.T) {
	const pending = " @with a pending change\n"
	for _, name := range []string{"lease.docx", "lease.odt"} {
		d, converted := readBoth(t, name, sample(t, name))
		wantText(t, body(d), "# Orchard lease\nThe rent is [proposed: 250; in place of: 400] euros, due within [proposed: 35; in place of: 30] days."+pending+
			"Pickers are [proposed: not] paid for rainy days [proposed deletion: or holidays]."+pending+
			"[proposed: The tenant may leave.] [proposed: No notice is due.]"+pending+
			"The barn is included.\n[picture: Map of the orchard]\nWho | Duties (header)\nTenant | • Prune • Mow\n"+
			"Comment by Landlord on “barn”: Its roof leaks. @comment by Landlord\nPage header: Draft, not signed @page header\n"+
			"Page footer: Valid until June @page footer\n~ (hidden, so not read: text in 1 paragraph)")
		evidence := ledger.NewEvidence(d.Text)
		if _, found := evidence.Locate("The rent is 250 euros"); found {
			t.Errorf("%s: a proposal passes for the text", name)
		}
		if p, _ := evidence.Locate("No notice is due"); p.Place != "with a pending change" {
			t.Errorf("%s: got %+v", name, p)
		}
		if !strings.Contains(converted.Markdown, "is [proposed: 250;") || !strings.Contains(converted.Markdown, "| Tenant | • Prune • Mow |") {
			t.Errorf("%s: got %s", name, converted.Markdown)
		}
	}
}

func wordRun(s string) string { return "<r><t>" + s + "</t></r>" }

func TestPendingChangesOfEachKind(t *testing.T) {
	ins := func(s string) string { return "<ins>" + wordRun(s) + "</ins>" }
	del := func(s string) string { return "<del><r><delText>" + s + "</delText></r></del>" }
	cell := func(s string) string { return "<tc><p>" + wordRun(s) + "</p></tc>" }
	for markup, want := range map[string]string{
		"<p>" + wordRun("Pay $1") + wordRun(",") + del("2") + ins("5") + wordRun("0") + ins("9") + del("0") + wordRun(".") + "</p>": "Pay [proposed: $1,509; in place of: $1,200]. @with a pending change",
		"<p>" + wordRun("It is ") + ins("un") + wordRun("lawful here") + "</p>":                                                     "It is [proposed: unlawful; in place of: lawful] here @with a pending change",
		"<p>" + wordRun("Pay ") + "<ins>" + del("twice ") + "</ins>" + ins(" ") + wordRun("now") + "</p>":                           "Pay now",
		"<p>" + wordRun("Pay") + ins(" ") + wordRun("now") + "</p>":                                                                 "Pay now",
		"<p><moveFrom>" + wordRun("Go.") + "</moveFrom></p><p><moveTo>" + wordRun("Go.") + "</moveTo></p>":                          "[proposed deletion: Go.] @with a pending change\n[proposed: Go.] @with a pending change",
		"<tbl><tr>" + cell("Ship") + cell("Fee") + "</tr><tr><trPr><del/></trPr>" + cell("Tug") + cell("5") + "</tr><tr>" + cell("Yawl") + cell("6") + "</tr></tbl>": "Ship | Fee (header)\n" +
			"[proposed deletion: Tug] | [proposed deletion: 5] @with a pending change\nYawl | 6",
	} {
		wantBody(t, "a.docx", zipped(t, map[string]string{"word/document.xml": wordBody(markup)}), want)
	}
}

func TestFormsShowTheirAnswers(t *testing.T) {
	const want = "Kitchen inspection\nItem | Pass | Fail (header)\nCold store | ☒ | ☐\nHand basins | ☐ | ☒\nThe kitchen must stay closed until the next visit."
	for _, name := range []string{"docx-form-fields.docx", "docx-form-fields.odt"} {
		wantBody(t, name, sample(t, name), want)
	}
	wantBody(t, "a.html", `<p><input type=checkbox checked>Cold <input type=checkbox>Clean<p>It <select><option>may open<option selected>stays closed</select> until <input value=May>`+
		`<input type=password value=x><input type=hidden value=y><p><textarea>No mice.</textarea>`, "☒ Cold ☐ Clean\nIt stays closed until May\nNo mice.")
	wantBody(t, "a.html", `<p><input type=checkbox>Menu <select><option>English</select>`, "Menu")
	wantBody(t, "a.odt", zipped(t, map[string]string{"content.xml": `<c><body><text><forms><form><checkbox xml:id="a" current-state="checked" label="Cold"/>
		<text xml:id="b" current-value="May"/></form></forms><p><control control="a"/> until <control control="b"/></p></text></body></c>`}), "☒ Cold until May")
}

func TestWhatAWordFileImportsAndDraws(t *testing.T) {
	wantBody(t, "a.docx", sample(t, "docx-altchunk.docx"), "Weekly orchard report\nFrost destroyed 12 rows of blossom on Tuesday.")
	drawing := func(how, inside string) string {
		return "<r><drawing><" + how + ">" + inside + "</" + how + "></drawing></r>"
	}
	graphic := func(data string) string { return "<graphic><graphicData>" + data + "</graphicData></graphic>" }
	wantBody(t, "a.docx", zipped(t, map[string]string{
		"word/_rels/document.xml.rels": `<r><r Id="d" Target="d.xml"/><r Id="c" Target="c.xml"/><r Id="h" Target="h.htm"/><r Id="x" Target="x.bin"/><r Id="w" Target="w.xml"/></r>`,
		"word/d.xml":                   `<dataModel><ptLst><pt><t><p/></t></pt><pt><t><p>` + wordRun("Pick") + `</p></t></pt><pt><t><p>` + wordRun("Press") + `</p></t></pt></ptLst></dataModel>`,
		"word/c.xml":                   archives()["a.pptx"]["ppt/c.xml"],
		"word/h.htm":                   "<p>Frost <s>never</s> came.",
		"word/w.xml":                   `<hdr><p><r><pict><shape><textpath string="DRAFT"/></shape></pict></r></p></hdr>`,
		"word/document.xml": wordBody("<p>" + wordRun("The steps are ") + drawing("inline", graphic(`<relIds dm="d"/>`)) + drawing("anchor", `<docPr descr="A press"/><blip/>`) + wordRun("these:") + "</p>" +
			"<p>" + drawing("inline", `<extent cx="90000" cy="90000"/>`) + drawing("inline", graphic(`<chart r:id="c"/>`)) + `</p><altChunk r:id="h"/><altChunk r:id="x"/>` +
			`<sectPr><footerReference type="first" r:id="w"/><headerReference type="default" r:id="w"/></sectPr>`),
	}), "The steps are these:\nPick\nPress\n[picture: A press]\nSeries | Category | Value (header)\nTugs | May | 25%\nFrost came.\n"+
		"(an imported part was not read: not a supported format)\nPage header: DRAFT @page header")
}

func TestASlidesPictureHasItsBox(t *testing.T) {
	parts := archives()["a.pptx"]
	parts["ppt/presentation.xml"] = `<presentation><sldIdLst><sldId id="1" r:id="a"/></sldIdLst><sldSz cx="8000000" cy="4000000"/></presentation>`
	parts["ppt/a.xml"] = `<sld><cSld><spTree><sp><txBody><p>` + wordRun("Tides") + `</p></txBody></sp>
		<pic><spPr><xfrm><off x="4000000" y="1000000"/><ext cx="2000000" cy="2000000"/></xfrm></spPr></pic></spTree></cSld></sld>`
	d := wantBody(t, "a.pptx", zipped(t, parts), "Tides @slide 1\n[picture] @slide 1\nSpeak up. @slide 1, notes")
	if p := d.Pictures[0]; p.Place != "slide 1" || p.Box.Left != 0.5 || p.Box.Bottom != 0.75 {
		t.Errorf("got %+v", p)
	}
}

func TestAStatementsAmountsAreWholeAndUnderTheirPeriods(t *testing.T) {
	d, converted := readBoth(t, "a.html", sample(t, "html-statement-years.html"))
	const header = "| Three months ended June 30, 2026 | Three months ended June 30, 2025"
	wantText(t, body(d), header+" (header)\nCider sales | $912 | $874\nFrost damage | $(140) | $(12)\nOperating result | $(36) | $95")
	if !strings.Contains(converted.Markdown, header+" |\n|---|---|---|\n| Cider sales | $912 |") {
		t.Errorf("got %s", converted.Markdown)
	}
	// A filing has a row that only sets the widths, spacers, and figures that cover the place of a sign.
	wantBody(t, "a.html", `<table><tr><td><td><td><td><td><td><td><td><tr><td><td colspan=7>Year ended December 31,<tr><td>(in millions)<td colspan=3>2026<td><td colspan=3>2025
		<tr><td>Sales:<tr><td>Cider<td>$<td>9<td><td>&nbsp;<td>$<td>—<td><tr><td>Margin<td colspan=2>(1.5<td>)%<td><td colspan=2>4<td>%</table>`,
		"(in millions) | Year ended December 31, 2026 | Year ended December 31, 2025 (header)\nSales: | |\nCider | $9 | $—\nMargin | (1.5)% | 4%")
	wantBody(t, "a.html", `<table><tr><td>Item<td>Currency<td>Sum<td>Unit<tr><td>Hay<td>$<td>5<td>%</table>`, "Item | Currency | Sum | Unit (header)\nHay | $ | 5 | %")
	row := func(cells string) string {
		return "<tr><tc><p><r><t>" + strings.ReplaceAll(cells, ",", "</t></r></p></tc><tc><p><r><t>") + "</t></r></p></tc></tr>"
	}
	wantBody(t, "a.docx", zipped(t, map[string]string{"word/document.xml": wordBody("<tbl>" + row(",,Year to,") + row(",,2026,") + row("Frost,$,(140,)") + "</tbl>")}),
		"| Year to 2026 (header)\nFrost | $(140)")
}

func TestBlocksInACellTakeOneBreakAtMost(t *testing.T) {
	_, converted := readBoth(t, "a.html", "<table><tr><th>Who<th>Does<tr><td><p>Ann</p>\n<p></p><p>Bo<br><br></p><td><p>This:</p>\n<ol start=2>\n<li><p>Pick</p>\n<ul><li>fast</ul><li><p>Press</ol><tr><td><ul><li>Cy</ul><td>5</table>")
	wantText(t, converted.Markdown, "| Who | Does |\n|---|---|\n| Ann  <br />Bo | This:  <br />(2) Pick • fast (3) Press |\n| Cy | 5 |\n")
}

func TestALocalPageObeysTheStyleSheetsInItsFolder(t *testing.T) {
	top := writeTree(t, map[string]string{
		"out.css": ".c{display:none}", "site/css/a.css": `@import "b.css"; .a{display:none}`, "site/css/b.css": ".b{text-decoration:line-through}", "site/print.css": "p{display:none}",
		"site/fees/own.css": ".d{display:none}",
		"site/fees/a.html": `<link rel=stylesheet href="../css/a.css?v=2"><link rel=stylesheet href=../../out.css><link rel=stylesheet media=print href=/print.css>
			<link rel=stylesheet href=own.css><p>The fee is <i class=a>a</i> <i class=b>b</i> <i class=c>c</i> <i class=d>d</i> 25 euros.`,
	})
	wantText(t, body(get(Loader{}.Load(t.Context(), []string{filepath.Join(top, "site")}))(t).Documents[0]), "The fee is c 25 euros.")
	wantText(t, get(Convert(t.Context(), nil, filepath.Join(top, "site", "fees", "a.html")))(t).Markdown, "The fee is *a* *b* *c* 25 euros.\n")
}

func TestSignsInANamedColumnStayThere(t *testing.T) {
	wantBody(t, "a.html", "<table><tr><td>Key<td>Code<tr><td>$<td>36<tr><td>(<td>40</table>", "Key | Code (header)\n$ | 36\n( | 40")
}

func TestMarkdownIsPublishedAsWrittenButForCommentsAndStruckText(t *testing.T) {
	const page = "A ~~*X* y~~ b <!-- X --> <del>X</del> 5~6 or 7~8 `~~k~~ <s>`.\n\n<!-- X\n\nX -->\n\n<div><s>X</s></div>\n\n    <!-- k -->\n"
	want := strings.NewReplacer("*X* y", "text left out", " X\n\nX ", "text left out", " X ", "text left out", "X", "text left out").Replace(page)
	wantText(t, get(Original{Path: "a.md", Data: []byte(page)}.Convert(t.Context()))(t).Markdown, want)
}
