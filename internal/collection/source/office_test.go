package source

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"compendium/internal/collection/source/content"
	"compendium/internal/testenv"
)

// archives are small files of each zipped format, by name and then by part.
func archives() map[string]map[string]string {
	relations := func(links string) string { return "<Relationships>" + links + "</Relationships>" }
	run := func(look, s string) string { return "<r><rPr>" + look + "</rPr><t>" + s + "</t></r>" }
	clause := func(level, s string) string {
		return `<p><pPr><numPr><ilvl val="` + level + `"/><numId val="1"/></numPr></pPr>` + run("", s) + `</p>`
	}
	const odfStyles = `<automatic-styles><style name="x" family="text"><text-properties text-line-through-style="solid"/></style>
		<style name="up" family="text"><text-properties text-position="super 58%"/></style>
		<list-style name="L"><list-level-style-number level="1" num-format="1" num-prefix="Article " start-value="7"/></list-style></automatic-styles>`
	odf := func(body string) map[string]string {
		return map[string]string{"content.xml": "<document-content>" + odfStyles + "<body>" + body + "</body></document-content>"}
	}
	return map[string]map[string]string{
		"a.docx": {
			"word/styles.xml": `<styles><style styleId="Old"><rPr><strike/></rPr></style><style styleId="Older"><basedOn val="Old"/></style></styles>`,
			"word/numbering.xml": `<numbering><abstractNum abstractNumId="1"><lvl ilvl="0"><start val="4"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
				<lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl></abstractNum><num numId="1"><abstractNumId val="1"/></num></numbering>`,
			"word/footnotes.xml": `<footnotes><footnote id="9"><p>` + run("", "Not on Sundays.") + `</p></footnote></footnotes>`,
			"word/document.xml": wordBody(`<p>` + run("", "Pay ") + run(`<rStyle val="Older"/>`, "40") + run(`<color val="FFFFFF"/>`, "0") + run("", "25") +
				`<r><footnoteReference id="9"/></r>` + run("", " to ") + run(`<highlight val="black"/>`, "Bo") + run("", " for ") +
				`<r><object/></r>` + run("", " tonnes.") + `</p>` + clause("0", "Fees") + clause("1", "Ferries") + clause("0", "Gates") +
				`<tbl><tr><tc><p>` + run("", "Ship") + `</p></tc><tc><p>` + run("", "Fee") + `</p></tc></tr>
				<tr><tc><tcPr><vMerge val="restart"/></tcPr><p>` + run("", "Tug") + `</p></tc><tc><p>` + run("", "5") + `</p></tc></tr>
				<tr><tc><tcPr><vMerge/></tcPr></tc><tc><p>` + run("", "6") + run(`<color val="FFFFFF"/>`, "0") + `</p></tc></tr></tbl>`),
		},
		"a.xlsx": {
			"xl/workbook.xml":            `<workbook><sheets><sheet name="Fees" r:id="a"/><sheet name="Old" state="hidden" r:id="a"/></sheets></workbook>`,
			"xl/_rels/workbook.xml.rels": relations(`<Relationship Id="a" Target="s.xml"/>`),
			"xl/styles.xml": `<styleSheet><fonts><font/><font><strike/></font></fonts>
				<cellXfs><xf/><xf numFmtId="10"/><xf numFmtId="14"/><xf fontId="1"/></cellXfs></styleSheet>`,
			"xl/sharedStrings.xml": `<sst><si><t>Dues</t></si><si><t>Share</t></si><si><t>From</t></si><si>` +
				run("", "10") + run(`<vertAlign val="superscript"/>`, "6") + run("<strike/>", "0") + `</si></sst>`,
			"xl/s.xml": `<worksheet><cols><col min="4" max="4" hidden="1"/></cols><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c></row>
				<row r="3"><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="inlineStr"><is><t>Cap</t></is></c></row>
				<row r="4"><c s="1"><v>0.0625</v></c><c s="2"><v>46146</v></c><c t="s"><v>3</v></c><c><v>99</v></c></row>
				<row r="5" hidden="1"><c><v>1</v></c><c><v>2</v></c></row>
				<row r="6"><c s="3"><v>40</v></c><c><f>A4*2</f></c><c t="b"><v>1</v></c></row></sheetData></worksheet>`,
		},
		"a.pptx": {
			"ppt/presentation.xml":            `<presentation><sldIdLst><sldId id="1" r:id="b"/><sldId id="2" r:id="a"/></sldIdLst></presentation>`,
			"ppt/_rels/presentation.xml.rels": relations(`<Relationship Id="a" Target="a.xml"/><Relationship Id="b" Target="b.xml"/>`),
			"ppt/_rels/a.xml.rels":            relations(`<Relationship Id="n" Type="x/notesSlide" Target="n.xml"/><Relationship Id="c" Target="c.xml"/>`),
			"ppt/b.xml":                       `<sld show="0"><cSld><spTree><sp><txBody><p><r><t>Skipped</t></r></p></txBody></sp></spTree></cSld></sld>`,
			"ppt/a.xml": `<sld><cSld><spTree><sp><txBody><p><r><rPr strike="sngStrike"/><t>40</t></r><r><t>10</t></r><r><rPr baseline="30000"/><t>6</t></r></p></txBody></sp>
				<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody><p><r><t>Fees</t></r></p></txBody></sp>
				<graphicFrame><graphic><graphicData><chart r:id="c"/></graphicData></graphic></graphicFrame></spTree></cSld></sld>`,
			"ppt/c.xml": `<chartSpace><chart><ser><tx><v>Tugs</v></tx><cat><pt idx="0"><v>May</v></pt></cat>
				<val><formatCode>0%</formatCode><pt idx="0"><v>0.25</v></pt></val></ser></chart></chartSpace>`,
			"ppt/n.xml": `<notes><sp><nvSpPr><nvPr><ph type="body"/></nvPr></nvSpPr><txBody><p><r><t>Speak up.</t></r></p></txBody></sp></notes>`,
		},
		"a.odt": odf(`<text><tracked-changes><p>Gone.</p></tracked-changes><list style-name="L"><list-item><p>Pay <span style-name="x">40</span>10<span style-name="up">6</span>` +
			`<note><note-citation>1</note-citation><note-body><p>A year.</p></note-body></note><annotation><p>Why?</p></annotation></p></list-item></list>
			<list style-name="L" continue-numbering="true"><list-item><p>Shut</p></list-item></list></text>`),
		"a.ods": odf(`<spreadsheet><table name="Fees"><table-row number-rows-repeated="2"><table-cell number-columns-repeated="16384"/></table-row>
			<table-row><table-cell><p>Ship</p></table-cell><table-cell number-columns-repeated="2"><p>Fee</p></table-cell></table-row>
			<table-row visibility="collapse"><table-cell><p>Old</p></table-cell></table-row>
			<table-row><table-cell><p>Tug</p></table-cell><table-cell/><table-cell value="0.5"><p>50%</p></table-cell></table-row>
			<table-row number-rows-repeated="1048000"><table-cell/></table-row></table></spreadsheet>`),
		"a.odp": odf(`<presentation><page><frame><text-box><p>Tugs pay.</p></text-box></frame><frame class="title"><text-box><p>Fees</p></text-box></frame>
			<notes><frame><text-box><p>Speak up.</p></text-box></frame></notes></page></presentation>`),
		"a.epub": {
			"META-INF/container.xml": `<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>`,
			"b/book.opf":             `<package><manifest><item id="a" href="a%20b.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>`,
			"b/s.css":                `.old { text-decoration: line-through }`,
			"b/a b.xhtml": `<html><head><title/><link rel="stylesheet" href="s.css"/></head><body><h1>Tides</h1>
				<p>They rose <span class="old">40</span><span epub:type="pagebreak">12</span>25<a epub:type="noteref" href="n.xhtml">3</a> times.</p><img src="a.png"/></body></html>`,
		},
	}
}

func TestOfficeFilesAndBooks(t *testing.T) {
	for name, want := range map[string]string{
		"a.docx": "Pay 25[1] to [unreadable] for [picture] tonnes.\nIV. Fees\nIV(a) Ferries\nV. Gates\nShip | Fee (header)\nTug | 5\nTug | 6\n[1] Not on Sundays.",
		"a.xlsx": "# Fees @sheet Fees\n= Dues @sheet Fees, row 1\nShare | From | Cap (header) @sheet Fees, row 3\n" +
			"6.25% | 2026-05-04 | 10^6 @sheet Fees, row 4\n| [unreadable] | TRUE @sheet Fees, row 6\n" +
			"~ (hidden, so not read: 1 row: 5; 1 column: D) @sheet Fees\n~ (hidden, so not read: 1 sheet: Old)",
		"a.pptx": "# Fees @slide 2\n10^6 @slide 2\nSeries | Category | Value (header) @slide 2\nTugs | May | 25% @slide 2\nSpeak up. @slide 2, notes\n~ (hidden, so not read: 1 slide: 1)",
		"a.odt":  "Article 7 Pay 10^6[1]\nArticle 8 Shut\n[1] A year.\nComment: Why? @comment",
		"a.ods":  "# Fees @sheet Fees\nShip | Fee | Fee (header) @sheet Fees, row 3\nTug | | 50% @sheet Fees, row 5\n~ (hidden, so not read: 1 row: 4) @sheet Fees",
		"a.odp":  "# Fees @slide 1\nTugs pay. @slide 1\nSpeak up. @slide 1, notes",
		"a.epub": "# Tides @chapter “Tides”\nThey rose 25[3] times. @chapter “Tides”\n[picture] @chapter “Tides”",
	} {
		wantBody(t, name, zipped(t, archives()[name]), want)
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const want = "Ship | Fee (header) @row 1\nTug, small | 1,5 @row 2\nFerry | 00501 @row 3"
	for _, data := range []string{
		"Ship,Fee\n\"Tug, small\",\"1,5\"\nFerry,00501\n",
		"\ufeffShip;Fee;;\r\nTug, small;1,5;;\r\nFerry;=\"00501\";;\r\n;;;\r\n",
		"sep=|\nShip|Fee\n\"Tug,\nsmall\"|1,5\nFerry|00501",
		"Ship\tFee\nTug, small\t1,5\nFerry\t00501\n",
	} {
		wantBody(t, "a.csv", data, want)
	}
	wantBody(t, "a.csv", "Fees\n\nShip,Fee\nTug,5\n\nFerry,6\n\nGate,Delay\nNorth,7\n\nBy the harbour master\n",
		"= Fees @row 1\nShip | Fee (header) @row 3\nTug | 5 @row 4\nFerry | 6 @row 6\nGate | Delay (header) @row 8\nNorth | 7 @row 9\nBy the harbour master @row 11")
	wantBody(t, "a.csv", "Exported,May\n\nShip,Fee,Size\n,$,t\nTug,5,9\nFerry,6,8\n",
		"Exported | May @row 1\nShip | Fee: $ | Size: t (header) @row 4\nTug | 5 | 9 @row 5\nFerry | 6 | 8 @row 6")
	wantBody(t, "a.csv", "1,5\n2,6\n", "1 | 5 @row 1\n2 | 6 @row 2")
	wantBody(t, "a.csv", "Test,Step,Result\nLaunch\n,a,pass\n\nDocking\n,a,fail\n,b,fail\n,a,pass\n",
		"Test | Step | Result (header) @row 1\nLaunch | | @row 2\n| a | pass @row 3\nDocking | | @row 5\n| a | fail @row 6\n| b | fail @row 7\n| a | pass @row 8")
}

func TestASlidesTitleMayBeAPlainBox(t *testing.T) {
	box := func(y, words string) string {
		return `<sp><spPr><xfrm><off x="0" y="` + y + `"/><ext cx="90" cy="10"/></xfrm></spPr><txBody><p><r><t>` + words + `</t></r></p></txBody></sp>`
	}
	for shapes, want := range map[string]string{
		box("40", "Radar") + box("5", "What failed"): "# What failed @slide 1\nRadar @slide 1",
		box("40", "Radar"):                           "Radar @slide 1",
		box("5", "The radar failed."):                "The radar failed. @slide 1",
	} {
		wantBody(t, "a.pptx", zipped(t, map[string]string{
			"docProps/core.xml":               `<coreProperties><title>Slide 1</title></coreProperties>`,
			"ppt/presentation.xml":            `<presentation><sldIdLst><sldId id="1" r:id="a"/></sldIdLst><sldSz cx="100" cy="100"/></presentation>`,
			"ppt/_rels/presentation.xml.rels": `<Relationships><Relationship Id="a" Target="a.xml"/></Relationships>`,
			"ppt/a.xml":                       `<sld><cSld><spTree>` + shapes + `</spTree></cSld></sld>`,
		}), want)
	}
}

const letter = "From: =?iso-8859-1?q?Ren=E9?= <r@example.org>\r\nSubject: Fees\r\nDate: Mon, 4 May 2026 10:00:00 +0000\r\n" +
	"Content-Type: multipart/mixed; boundary=a\r\n\r\n--a\r\nContent-Type: multipart/alternative; boundary=b\r\n\r\n" +
	"--b\r\n\r\nPay 40 25.\r\n--b\r\nContent-Type: text/html; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n" +
	"<p>Pay <s>40</s> =A325.\r\n--b--\r\n--a\r\nContent-Disposition: attachment; filename=a.csv\r\nContent-Transfer-Encoding: base64\r\n\r\n" +
	"U2hpcCxGZWUKVHVnLDUK\r\n--a\r\nContent-Disposition: attachment; filename=a.zip\r\n\r\nPK\r\n--a--\r\n"

func TestMail(t *testing.T) {
	d := wantBody(t, "a.eml", letter, "From: René <r@example.org>\nDate: Mon, 4 May 2026 10:00:00 +0000\nPay £25.\n# Attachment: a.csv @attachment a.csv\n"+
		"Ship | Fee (header) @attachment a.csv, row 1\nTug | 5 @attachment a.csv, row 2\n"+
		"# Attachment: a.zip @attachment a.zip\n(not read: broken ZIP) @attachment a.zip")
	wantText(t, d.Title+d.PublishedAt+d.Authors[0], "Fees2026-05-04René")
}

const paper = `<?xml version="1.0"?><!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "a.dtd"><article><front><article-meta>
	<article-id pub-id-type="doi">10.1234/a</article-id><title-group><article-title>Tide <italic>mills</italic></article-title></title-group></article-meta></front>
	<body><sec><label>1</label><title>Ponds</title><p>They hold <table-wrap><label>Table 1</label><caption><p>Sizes</p></caption>
	<table><tr><th>Pond</th><th>m<sup>3</sup></th></tr><tr><td>North</td><td>5</td></tr></table></table-wrap>10<sup>6</sup>&nbsp;litres.</p></sec></body></article>`

func TestJATS(t *testing.T) {
	d := wantBody(t, "a.xml", paper, "# 1 Ponds\nThey hold 10^6 litres.\n= Table 1 Sizes\nPond | m^3 (header)\nNorth | 5")
	wantText(t, d.Title+" "+d.DOI, "Tide mills 10.1234/a")
	corpus := get(Loader{}.Load(t.Context(), []string{writeTree(t, map[string]string{"paper.xml": paper, "pom.xml": "<project>Text</project>"})}))(t)
	if len(corpus.Documents) != 1 || corpus.Skipped[0].Reason != UnsupportedFormat {
		t.Errorf("got %+v", corpus)
	}
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	repeated := `<document-content><body><spreadsheet><table><table-row number-rows-repeated="999999"><table-cell number-columns-repeated="9999"><p>a</p>` +
		`</table-cell></table-row></table></spreadsheet></body></document-content>`
	locked := archives()["a.epub"]
	locked["META-INF/encryption.xml"] = `<encryption><CipherReference URI="b/a%20b.xhtml"/></encryption>`
	for _, c := range [][3]string{
		{"a.xlsx", "\xd0\xcf\x11\xe0E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00", "encrypted XLSX"},
		{"a.pptx", "\xd0\xcf\x11\xe0", "an old Office format"},
		{"a.xlsx", zipped(t, map[string]string{"xl/workbook.xml": "<workbook><sheets>"}), "broken XLSX"},
		{"a.odt", zipped(t, map[string]string{"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "encrypted OpenDocument"},
		{"a.odt", zipped(t, map[string]string{"content.xml": strings.Repeat("<a>", 1000)}), "nested more than 256"},
		{"a.ods", zipped(t, map[string]string{"content.xml": repeated}), "more than 1 million cells"},
		{"a.epub", zipped(t, locked), "encrypted EPUB"},
		{"a.csv", "a,b\n1,\"2\n3,4\n", "line 2"},
		{"a.eml", "Content-Type: multipart/encrypted; boundary=a\n\n", "encrypted mail"},
		{"a.eml", letter[:len(letter)/2], "broken mail"},
		{"a.xml", paper[:len(paper)-20], "broken JATS"},
	} {
		_, err := Read(t.Context(), c[0], []byte(c[1]))
		wantUnreadable(t, err, c[2])
	}
}

// FuzzParts changes one part of an archive at a time, since a change to the packed bytes only breaks their checksum.
func FuzzParts(f *testing.F) {
	for name, parts := range archives() {
		for i, part := range slices.Sorted(maps.Keys(parts)) {
			f.Add(name, uint8(i), parts[part])
		}
	}
	f.Fuzz(func(t *testing.T, name string, i uint8, changed string) {
		parts := archives()[name]
		if parts == nil {
			t.Skip()
		}
		parts[slices.Sorted(maps.Keys(parts))[int(i)%len(parts)]] = changed
		readsOrRefuses(t, name, []byte(zipped(t, parts)))
	})
}

func TestRealOfficeFiles(t *testing.T) {
	for _, name := range get(filepath.Glob(filepath.Join(testenv.Data(t, "office"), "*.*")))(t) {
		if formatOfName(name) != nil && !strings.Contains(name, "ocr") {
			readBoth(t, filepath.Base(name), string(get(os.ReadFile(name))(t)))
		}
	}
}

func TestTextIsCachedPrivately(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("COMPENDIUM_NO_CACHE", "")
	data := []byte(zipped(t, archives()["a.odp"]))
	get(Read(t.Context(), "a.odp", data))(t)
	name := string(textCacheFor(content.File{Name: "a.odp", Data: data}))
	if mode := get(os.Stat(name))(t).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("mode %v", mode)
	}
	if d := get(Read(t.Context(), "renamed.odp", data))(t); d.URL != "renamed.odp" || get(read(t.Context(), content.File{Name: "a.odp", Data: data}))(t).cached == "" {
		t.Errorf("got %+v", d)
	}
	must(t, os.WriteFile(name, []byte(strings.ReplaceAll(string(get(os.ReadFile(name))(t)), "Tugs pay", "Cats pay")), 0o600))
	if d := get(Read(t.Context(), "a.odp", data))(t); !strings.Contains(d.Text, "Tugs pay.") {
		t.Errorf("after damage, got %+v", d)
	}
	must(t, os.Truncate(name, 20))
	if d := get(Read(t.Context(), "a.odp", data))(t); !strings.Contains(d.Text, "Tugs pay.") {
		t.Errorf("after a torn write, got %+v", d)
	}
}

func TestNumberedListsKeepTheirNumbers(t *testing.T) {
	document, err := Read(t.Context(), "a.md", []byte("4. Moor\n   - aft\n5. Pay\n\nThen:\n\n- leave\n"))
	if want := "-(4) Moor\n- aft\n-(5) Pay\n\nThen:\n\n- leave\n"; err != nil || !strings.HasSuffix(document.Text, want) {
		t.Errorf("got %q, %v", document.Text, err)
	}
}
