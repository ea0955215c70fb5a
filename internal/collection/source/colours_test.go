package source

import (
	"fmt"
	"testing"
)

func TestSlidesAsTheyAreSeen(t *testing.T) {
	fill := func(colour string) string { return "<solidFill>" + colour + "</solidFill>" }
	white, navy, paper := fill(`<srgbClr val="FEFEFE"/>`), fill(`<srgbClr val="000080"/>`), fill(`<schemeClr val="bg1"/>`)
	words := func(ink, s string) string {
		return "<txBody><p><r><rPr>" + ink + "</rPr><t>" + s + "</t></r></p></txBody>"
	}
	shape := func(y int, paint, ink, s string) string {
		return fmt.Sprintf(`<sp><nvSpPr><cNvPr id="%d"/></nvSpPr><spPr><xfrm><off x="0" y="%[1]d"/><ext cx="90" cy="9"/></xfrm><prstGeom prst="rect"/>%s</spPr>%s</sp>`, y, paint, words(ink, s))
	}
	link := func(kind string) string {
		return `<Relationships><Relationship Id="a" Type="x/` + kind + `" Target="` + kind + `.xml"/></Relationships>`
	}
	deck := func(background, shapes, timing string) string {
		return zipped(t, map[string]string{
			"ppt/presentation.xml":            `<presentation><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>`,
			"ppt/_rels/presentation.xml.rels": link("slide"), "ppt/_rels/slide.xml.rels": link("slideLayout"),
			"ppt/_rels/slideLayout.xml.rels": link("slideMaster"), "ppt/_rels/slideMaster.xml.rels": link("theme"),
			"ppt/theme.xml":       `<theme><themeElements><clrScheme><lt1><sysClr val="window" lastClr="FFFFFF"/></lt1></clrScheme></themeElements></theme>`,
			"ppt/slideMaster.xml": `<sldMaster><cSld><bg><bgPr>` + background + `</bgPr></bg><spTree>` + shape(500, navy, "", "") + `</spTree></cSld><clrMap bg1="lt1"/></sldMaster>`,
			"ppt/slideLayout.xml": `<sldLayout/>`,
			"ppt/slide.xml":       `<sld><cSld><spTree>` + shape(0, "", "", "Fees") + shapes + `</spTree></cSld>` + timing + `</sld>`,
		})
	}
	covered := shape(10, "", "", "Old") + shape(10, white, "", "New")
	table := func(cell string) string {
		return `<graphicFrame><xfrm><off x="0" y="50"/><ext cx="90" cy="9"/></xfrm><graphic><graphicData><tbl><tr><tc>` + words(white, "Pale") + cell + `</tc></tr></tbl></graphicData></graphic></graphicFrame>`
	}
	for name, c := range map[string]struct{ file, want string }{
		"white on white":         {deck(paper, shape(10, "", white, "Pale")+shape(20, "", paper, "Pale"), ""), ""},
		"white on a dark slide":  {deck(navy, shape(10, "", white, "Pale")+shape(20, "", navy, "Dark"), ""), "Pale"},
		"white on a picture":     {deck("<blipFill/>", shape(10, "", white, "Pale"), ""), "Pale"},
		"white on another shape": {deck(paper, shape(10, navy, "", "")+shape(10, "", white, "Pale"), ""), "Pale"},
		"white on the master's":  {deck(paper, shape(500, "", white, "Pale"), ""), "Pale"},
		"white in a cell":        {deck(paper, table(""), ""), ""},
		"white in a dark cell":   {deck(paper, table("<tcPr>"+navy+"</tcPr>"), ""), "Pale"},
		"covered":                {deck(paper, covered, ""), "New"},
		"covered after a click":  {deck(paper, covered, `<timing><spTgt spid="10"/></timing>`), "Old @slide 1\nNew"},
		"under a tint":           {deck(paper, shape(10, "", "", "Old")+shape(10, fill(`<srgbClr val="FFFF00"><alpha val="30000"/></srgbClr>`), "", ""), ""), "Old"},
	} {
		want := "Fees @slide 1"
		if c.want != "" {
			want += "\n" + c.want + " @slide 1"
		}
		t.Run(name, func(t *testing.T) { wantBody(t, "a.pptx", c.file, want) })
	}
}

func TestWhiteTextInOpenDocumentFiles(t *testing.T) {
	file := func(body string) string {
		return zipped(t, map[string]string{"content.xml": `<document-content><automatic-styles>
			<style name="w" family="text"><text-properties color="#ffffff"/></style>
			<style name="navy" family="table-cell"><table-cell-properties background-color="#000080"/></style>
			<style name="navy" family="graphic"><graphic-properties fill="solid" fill-color="#000080"/></style></automatic-styles><body>` + body + `</body></document-content>`})
	}
	pale := func(s string) string { return `<span style-name="w">` + s + `</span>` }
	table := `<table name="Fees"><table-row><table-cell style-name="navy"><p>` + pale("Ship") + `</p></table-cell><table-cell><p>Fee</p></table-cell></table-row>
		<table-row><table-cell><p>Tug</p></table-cell><table-cell><p>6` + pale("0") + `</p></table-cell></table-row></table>`
	wantBody(t, "a.odt", file("<text>"+table+"</text>"), "Ship | Fee (header)\nTug | 6")
	wantBody(t, "a.ods", file("<spreadsheet>"+table+"</spreadsheet>"), "# Fees @sheet Fees\nShip | Fee (header) @sheet Fees, row 1\nTug | 6 @sheet Fees, row 2")
	frame := func(y, s string) string {
		return `<frame x="1cm" y="` + y + `" width="5cm" height="1cm"><text-box><p>` + s + `</p></text-box></frame>`
	}
	slide := frame("1cm", "Old") + `<rect style-name="navy" x="0cm" y="0cm" width="9cm" height="1in"/>` + frame("1cm", pale("New")) + frame("9cm", pale("Secret"))
	wantBody(t, "a.odp", file("<presentation><page>"+slide+"</page></presentation>"), "New @slide 1")
}

func TestWhiteTextInStyledTables(t *testing.T) {
	pale := func(s string) string { return `<r><rPr><color val="FFFFFF"/></rPr><t>` + s + `</t></r>` }
	row := func(a, b string) string { return "<tr><tc><p>" + a + "</p></tc><tc><p>" + b + "</p></tc></tr>" }
	wantBody(t, "a.docx", zipped(t, map[string]string{
		"word/styles.xml": `<styles><style styleId="T"><tblStylePr type="firstRow"><tcPr><shd val="solid" color="000080" fill="FFFFFF"/></tcPr></tblStylePr>
			<tblStylePr type="band1Horz"><tcPr><shd val="clear" fill="808080"/></tcPr></tblStylePr></style></styles>`,
		"word/document.xml": wordBody(`<tbl><tblPr><tblStyle val="T"/><tblLook val="0420"/></tblPr>` +
			row(pale("Ship"), pale("Fee")) + row(pale("Tug"), pale("5")) + row("<r><t>Ferry</t></r>", "<r><t>6</t></r>"+pale("0")) + `</tbl>`),
	}), "Ship | Fee (header)\nTug | 5\nFerry | 6")

	cell := func(style, s string) string { return `<c s="` + style + `" t="str"><v>` + s + `</v></c>` }
	wantBody(t, "a.xlsx", zipped(t, map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Fees" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="s.xml"/></Relationships>`,
		"xl/_rels/s.xml.rels":        `<Relationships><Relationship Id="t" Target="t.xml"/></Relationships>`,
		"xl/t.xml":                   `<table ref="A1:B3"><tableStyleInfo name="TableStyleMedium2"/></table>`,
		"xl/styles.xml":              `<styleSheet><fonts><font/><font><color theme="0"/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs></styleSheet>`,
		"xl/s.xml": "<worksheet><sheetData><row>" + cell("1", "Ship") + cell("1", "Fee") + "</row><row>" + cell("0", "Tug") + cell("1", "5") +
			"</row><row>" + cell("0", "Ferry") + cell("1", "6") + `</row></sheetData><conditionalFormatting sqref="B2"/><tableParts><tablePart r:id="t"/></tableParts></worksheet>`,
	}), "# Fees @sheet Fees\nShip | Fee (header) @sheet Fees, row 1\nTug | 5 @sheet Fees, row 2\nFerry | @sheet Fees, row 3\n~ (hidden, so not read: 1 cell: B3) @sheet Fees")
}
