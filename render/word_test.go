package render_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/render"
)

// wordParts returns each part of a compendium's Word file, all of which must be well formed.
func wordParts(t fataler, c *contracts.Compendium) map[string]string {
	packed, err := (&render.Loaded{Compendium: c}).Pack("report", render.DOCX, render.Options{})
	check(t, err)
	parts := map[string]string{}
	for _, file := range must(zip.NewReader(bytes.NewReader(packed.Data), int64(len(packed.Data)))).File {
		data := must(io.ReadAll(must(file.Open())))
		check(t, xml.Unmarshal(data, new(struct{})))
		parts[file.Name] = string(data)
	}
	return parts
}

// pythonDOCX prints the style and text of each paragraph, and then each table's rows, as that library reads them.
func pythonDOCX(t *testing.T, c *contracts.Compendium) string {
	t.Helper()
	python := testenv.Python(t, "docx")
	out, err := exec.Command(python, "-X", "utf8", "-c", `import docx, sys
d = docx.Document(sys.argv[1])
for p in d.paragraphs: print(p.style.name + ":", p.text)
for table in d.tables:
	for row in table.rows: print("|".join(cell.text.strip() for cell in row.cells))`, written(t, c, render.DOCX)+".docx").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.ReplaceAll(string(out), "\u00a0", "")
}

func TestWordHasRealHeadingsListsAndTables(t *testing.T) {
	assertContains(t, pythonDOCX(t, withProcedure()),
		"Title: Tide mills on the estuary", "Heading 1: Answer", "List Number: Open the gate.", "Source Code: # Overview\n\nif <tide> {\n\tgrind(",
		"Normal: Writer’s view: It is slow.", "Heading 1: Ponds and gates", "Heading 2: Unconfirmed", "List Bullet: Who repaired the gates?",
		"Pond|Area|Depth\nEast|6 hectares|Not found")
	assertContains(t, pythonDOCX(t, correctedLeases()), "Document|Law|Rent|", "leases/east.pdf|Delaware|1200.5 USD|", "|Texas Corrected by hand|")

	c := sample()
	c.Notes = []contracts.Note{{Heading: "Mine", Text: "3. One ~~not~~\n   - inner\n4. Two\n\n> Said\n\n| a | b |\n|-|-|\n| 1 |\n"}}
	assertContains(t, pythonDOCX(t, c), "Heading 2: Mine\nList Number: One not\nList Bullet: inner\nList Number: Two\nQuote: Said\n", "a|b\n1|\n")
	assertContains(t, wordParts(t, c)["word/numbering.xml"], `<w:startOverride w:val="3"/>`)
}

func TestWordHasEachQuoteOnceInAFootnote(t *testing.T) {
	parts := wordParts(t, answered())
	body, notes := parts["word/document.xml"], parts["word/footnotes.xml"]
	for _, quoted := range []string{"A full pond drove the wheel for five hours.", "East | 6 | 3", "The miller’s handbook, p. 3"} {
		assertSame(t, 1, strings.Count(notes, quoted))
		assertLacks(t, body, quoted)
	}
	assertSame(t, strings.Count(notes, "<w:footnoteRef/>"), strings.Count(body, "<w:footnoteReference "))
	assertContains(t, body, "NOTEREF _Ref1 ", "<w:tblHeader/>", "[The miller’s handbook, Superseded]")
}

func TestAnyTextStaysTextInWord(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		parts := wordParts(t, anyCompendium(t))
		assertSame(t, 11, len(parts))
		for name, markup := range parts {
			if strings.Contains(markup, "<b>") || strings.Contains(markup, "<!--") {
				t.Fatalf("%s has markup from the text: %s", name, markup)
			}
		}
	})
}

func TestWordIsToldTheDirectionOfEachStretch(t *testing.T) {
	const rtl, ltr = `<w:rtl/></w:rPr><w:t xml:space="preserve">`, `<w:rPr></w:rPr><w:t xml:space="preserve">`
	c := &contracts.Compendium{Title: "טחנות PEP 703, ועוד.", Language: "he"}
	parts := wordParts(t, c)
	assertContains(t, parts["word/document.xml"], rtl+"טחנות <", ltr+"PEP 703<", rtl+", ועוד.<")
	assertContains(t, parts["word/styles.xml"], "<w:bidi/>")
	c.Title, c.Language = "It says טחנות רוח, or 風車.", "en"
	assertContains(t, wordParts(t, c)["word/document.xml"], rtl+"טחנות רוח<", ltr+", or 風車.<")
}

func TestAWordFileThatWasSavedAgainIsNotReplaced(t *testing.T) {
	soffice, base := testenv.Program(t, "soffice"), written(t, answered(), render.DOCX)
	saved := filepath.Join(t.TempDir(), filepath.Base(base))
	out, err := exec.Command(soffice, "-env:UserInstallation=file://"+filepath.ToSlash(t.TempDir()), "--headless", "--convert-to", "docx", "--outdir", filepath.Dir(saved), base+".docx").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	check(t, render.CheckTargets(base, []render.Format{render.DOCX}, render.Options{}))
	assertSame(t, true, errors.Is(render.CheckTargets(saved, []render.Format{render.DOCX}, render.Options{}), render.ErrNotOurs))
}
