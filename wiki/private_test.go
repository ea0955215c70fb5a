package wiki_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/collection/source"
	"compendium/render"
	"compendium/wiki"
)

func zipOf(parts ...string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for i := 0; i < len(parts); i += 2 {
		part, _ := archive.Create(parts[i]) // a builder takes everything
		fmt.Fprint(part, parts[i+1])
	}
	_ = archive.Close()
	return out.String()
}

// reviewedFiles have the word SECRET wherever a file keeps what its author did not mean to show.
func reviewedFiles() map[string]string {
	const page = "BT /R 10 Tf 72 700 Td (The lease is SECRET renewable.) Tj ET"
	files := map[string]string{
		"deal.docx": zipOf("word/comments.xml", `<comments><comment id="1" author="SECRET"><p><r><t>SECRET: we can go lower</t></r></p></comment></comments>`,
			"word/_rels/document.xml.rels", `<r><r Id="a" Target="https://example.com/SECRET" TargetMode="External"/></r>`,
			"word/document.xml", `<document><body><p><r><t>The price is 1</t></r><del><r><delText>SECRET. Or SECRET</delText></r></del><ins><r><t>50</t></r></ins><r><t> euros.</t></r></p>
			<p><r><t>See </t></r><hyperlink r:id="a"><del><r><delText>SECRET [1]</delText></r></del></hyperlink></p>
			<p><del><r><drawing><anchor><docPr descr="SECRET"/><blip/></anchor></drawing></r></del></p></body></document>`),
		"terms.odt": zipOf("content.xml", `<c><body><text><tracked-changes><changed-region xml:id="a"><deletion><p>SECRET</p></deletion></changed-region></tracked-changes>
			<p>Rent is <change change-id="a"/> due in May.<annotation><p>SECRET</p></annotation></p></text></body></c>`),
		"fees.xlsx": zipOf("xl/workbook.xml", `<workbook><sheets><sheet name="Fees" r:id="a"/><sheet name="SECRET" state="hidden"/></sheets></workbook>`,
			"xl/_rels/workbook.xml.rels", `<r><r Id="a" Target="a.xml"/></r>`,
			"xl/a.xml", `<worksheet><sheetData><row><c t="str"><v>Tug</v></c><c><v>5</v></c></row></sheetData></worksheet>`),
		"lease.pdf": fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"+
			"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>/Contents 4 0 R"+
			"/Annots[<</Subtype/StrikeOut/Rect[128 697 170 709]>><</Subtype/Text/Contents(SECRET)/Rect[9 9 20 20]>><</Subtype/Stamp/Name/Void/Contents(SECRET)/Rect[9 9 20 20]>>]>>endobj\n"+
			"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>", len(page), page),
	}
	files["notes.md"] = "# Notes\n\nPay ~~SECRET~~ now. <!-- SECRET -->\n"
	files["all.zip"] = zipOf("a.docx", files["deal.docx"], "inner.zip", zipOf("b.pdf", files["lease.pdf"], "c.xlsx", files["fees.xlsx"]))
	return files
}

func TestCommentsAndDeletedTextReachNoPageAndNoSite(t *testing.T) {
	p := newProject(t)
	var files []string
	for name, data := range reviewedFiles() {
		files = append(files, p.write(name, data))
		if converted, err := source.Convert(t.Context(), nil, files[len(files)-1]); !strings.Contains(converted.Markdown, "SECRET") {
			t.Errorf("convert must keep all of %s, but gave %q, %v", name, converted.Markdown, err)
		}
	}
	p.write("page.css", ".old { display: none }")
	files = append(files, p.write("page.html", `<link rel=stylesheet href=page.css><p>The barn is let.<p class=old>SECRET`))
	_, err := p.Sync(t.Context(), wiki.SyncOptions{Paths: files})
	p.must(err)
	_, err = render.Convert(p.Dir, filepath.Join(p.root, "site"), []render.Format{render.HTML}, render.Options{})
	p.must(err)
	p.has("concepts/fees.md", "hidden parts", "!description: (hidden")
	for _, folder := range []string{"kb/sources", "kb/concepts", "site"} {
		all := ""
		p.must(filepath.WalkDir(filepath.Join(p.root, folder), func(file string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(file) // a folder has none
			if all += string(data); strings.Contains(string(data), "SECRET") {
				t.Errorf("%s holds %s", file, data)
			}
			return err
		}))
		for _, want := range []string{
			"The price is [proposed: 150; in place of: text left out] euros.", "Rent is [proposed deletion: text left out] due",
			"The lease is [proposed deletion: text left out] renewable.", "The barn is let.", "(comments are left out)", "(hidden parts are left out)",
		} {
			if folder != "kb/sources" && !strings.Contains(all, want) {
				t.Errorf("%s lacks %q", folder, want)
			}
		}
	}
}
