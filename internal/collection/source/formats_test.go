package source

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"compendium/internal/collection/source/content"

	"codeberg.org/go-pdf/fpdf"

	"compendium/internal/base/text"
)

func readBoth(t *testing.T, name, data string) (Document, Converted) {
	t.Helper()
	return get(Read(t.Context(), name, []byte(data)))(t), get(convertFile(t.Context(), content.File{Name: name, Data: []byte(data)}))(t)
}

// allBlocks is the text of a file before its surroundings are told from its subject.
func allBlocks(tb testing.TB, name, data string) []text.Block {
	return content.Blocks(get(extract(tb.Context(), content.File{Name: name, Data: []byte(data)}))(tb).Root)
}

func TestMain(m *testing.M) {
	_ = os.Setenv("COMPENDIUM_NO_CACHE", "1") // the name is valid
	m.Run()
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestHTML(t *testing.T) {
	document, converted := readBoth(t, "a.html", `<title>Port</title><style>p{}</style><nav><a href="/">Home</a></nav>
		<h2 id="t">Tides<a href="#t">¶</a></h2><p>Up to 10<sup>3</sup>&nbsp;cm, <em>twice</em> a day: see <a href="#t">above</a>.
		<p hidden>Unseen.<p># Not a <a href="javascript:go()">heading</a> at all<ul><li>Ebb<li>Flow</ul>
		<table><tr><th>Year<th>Ships<tr><td>2020<td>12</table><pre class="language-go">a := 1

b := 2</pre>`)
	wantText(t, document.Text, "@ Port\n\n~ Home\n\n## Tides\n\nUp to 10^3 cm, twice a day: see above.\n\n\\ # Not a heading at all\n\n"+
		"- Ebb\n- Flow\n\n| Year | Ships\n| 2020 | 12\n\n\ta := 1\n\t\n\tb := 2\n")
	wantText(t, converted.WithTitle(), "# Port\n\n## Tides\n\nUp to 10^3\u00a0cm, *twice* a day: see [above](#tides).\n\n\\# Not a heading at all\n\n"+
		"- Ebb\n- Flow\n\n| Year | Ships |\n|---|---|\n| 2020 | 12 |\n\n```go\na := 1\n\nb := 2\n```\n")
}

func TestMarkdown(t *testing.T) {
	const body = "# Port {#top}\n\nA **bold** `a\\*b` [link](x.md) \\&amp; &amp;\nmore.[^1]\n\n- [Menu](y.md)\n- [[page|Item]]\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n[^1]: Note.\n"
	const saved = "---\ntitle: Harbour\ndate: 2020-03-12\nversion: 2\n---\n" + body
	document, converted := readBoth(t, "a.md", saved)
	wantText(t, document.Text, "@ Harbour\n@ Published: 2020-03-12\n@ Revision: 2\n\n# Port\n\nA bold a\\*b link &amp; & more.\n\n~ Menu\n\n- Item\n\n| a | b\n| 1 | 2\n\n~ Note.\n")
	wantText(t, converted.Markdown, body)

	ruled, _ := readBoth(t, "a.md", "---\n\nA rule is above this.\n\n---\n\nAnd this.")
	wantText(t, ruled.Text, "A rule is above this.\n\nAnd this.\n")

	utf16 := "\xff\xfe" + strings.Join(strings.Split(saved, ""), "\x00") + "\x00"
	for _, variant := range []string{"\ufeff" + saved, strings.ReplaceAll(saved, "\n", "\r\n"), strings.TrimSpace(saved), utf16,
		strings.ReplaceAll(saved, "---\n", "--- \n"), strings.Replace(saved, "more", "\x1b[32mmore\x1b[0m", 1)} {
		got, _ := readBoth(t, "A.MD", variant)
		wantText(t, got.Text, document.Text)
	}
}

func TestOddHTMLInMarkdownKeepsItsWords(t *testing.T) {
	for _, odd := range []string{strings.Repeat("<div>", 2*content.MaxDepth), unclosedTags(400, 3000)} {
		document, _ := readBoth(t, "a.md", "Before.\n\n"+odd+"Inside.\n\nAfter.")
		wantText(t, document.Text, "Before.\n\n~ Inside.\n\nAfter.\n")
	}
}

func TestTitleIsPrintedOnce(t *testing.T) {
	for body, want := range map[string]string{
		"Tide  MILLS\n\nText.\n":            "Text.\n",
		"Tide mills\n---\nText.\n":          "Text.\n",
		"News\n\n# Tide mills\n\nText.\n":   "News\n\nText.\n",
		"Tide mills grind.\n":               "Tide mills grind.\n",
		"[Tide mills](a.md)\n":              "[Tide mills](a.md)\n",
		"Text.\n\n## Tide mills\n\nMore.\n": "Text.\n\n## Tide mills\n\nMore.\n",
	} {
		wantText(t, Converted{Title: "Tide mills", Markdown: body}.WithTitle(), "# Tide mills\n\n"+want)
	}
	cutShort := strings.Repeat("a", openingBytes-len("\n\n# Tide mills")) + "\n\n# Tide mills of Kent\n"
	wantText(t, Converted{Title: "Tide mills", Markdown: cutShort}.WithTitle(), "# Tide mills\n\n"+cutShort)

	_, converted := readBoth(t, "a.pdf", string(pdfBytes(t, func(pdf *fpdf.Fpdf) {
		pdf.SetTitle("Rules of the harbour", false)
		pdf.AddPage()
		pdf.MultiCell(120, 6, "Rules of\nthe Harbour\n"+pilots, "", "L", false)
	})))
	wantText(t, converted.WithTitle(), "# Rules of the harbour\n\n"+pilots+"\n")
}

func TestPlainText(t *testing.T) {
	document, _ := readBoth(t, "a.txt", "Port\n====\n\nShips come\nand go.\n\n2.1 Tides\n\n* Ebb\n* Flow\n\n    x = f(y);\n")
	wantText(t, document.Text, "@ Port\n\n# Port\n\nShips come and go.\n\n### 2.1 Tides\n\n- Ebb\n- Flow\n\n\t    x = f(y);\n")
}

func pdfBytes(t *testing.T, draw func(*fpdf.Fpdf)) []byte {
	pdf := fpdf.New("P", "mm", "A4", "")
	pdf.SetFont("Helvetica", "", 12)
	draw(pdf)
	var out bytes.Buffer
	must(t, pdf.Output(&out))
	return out.Bytes()
}

const pilots = "Pilots board every ship that is longer than ninety metres, and they stay on the bridge until it has been made fast at the quay, whatever the weather."

func samplePDF(t *testing.T) []byte {
	return pdfBytes(t, func(pdf *fpdf.Fpdf) {
		pdf.SetTitle("Harbour rules", false)
		for _, page := range []string{"1 Pilots\n" + pilots, "", "2 Tugs\n" + pilots} {
			pdf.AddPage()
			pdf.MultiCell(120, 6, page, "", "L", false)
		}
	})
}

func TestPDF(t *testing.T) {
	document, _ := readBoth(t, "a.pdf", string(samplePDF(t)))
	_, body, _ := strings.Cut(document.Text, "\f")
	wantText(t, document.Title+body, "Harbour rules\n## 1 Pilots\n\n"+pilots+"\n\n\f\n\f\n## 2 Tugs\n\n"+pilots+"\n")

	for reason, data := range map[string][]byte{
		"broken PDF": samplePDF(t)[:200],
		"no text": pdfBytes(t, func(pdf *fpdf.Fpdf) {
			pdf.AddPage()
			pdf.Rect(10, 10, 100, 100, "F")
		}),
		"encrypted PDF": pdfBytes(t, func(pdf *fpdf.Fpdf) {
			pdf.SetProtection(0, "reader", "owner")
			pdf.AddPage()
		}),
	} {
		_, err := Read(t.Context(), "a.pdf", data)
		wantUnreadable(t, err, reason)
	}
}

func zipped(t *testing.T, parts map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, part := range parts {
		get(io.WriteString(get(archive.CreateHeader(&zip.FileHeader{Name: name}))(t), part))(t)
	}
	must(t, archive.Close())
	return out.String()
}

func TestDOCX(t *testing.T) {
	item := func(level, s string) string {
		return `<w:p><w:pPr><w:numPr><w:ilvl w:val="` + level + `"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>` + s + `</w:t></w:r></w:p>`
	}
	row := func(a, b string) string {
		return `<w:tr><w:tc><w:p><w:r><w:t>` + a + `</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>` + b + `</w:t></w:r></w:p></w:tc></w:tr>`
	}
	document, converted := readBoth(t, "a.docx", zipped(t, map[string]string{
		"docProps/core.xml":            `<c><dc:title>Rules</dc:title><dcterms:created>2020-03-12T10:00:00Z</dcterms:created></c>`,
		"word/styles.xml":              `<w:styles><w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style></w:styles>`,
		"word/_rels/document.xml.rels": `<r><Relationship Id="r1" Target="https://example.com/"/></r>`,
		"word/document.xml": `<w:document><w:body><w:p><w:pPr><w:pStyle w:val="berschrift2"/></w:pPr><w:r><w:t>Fees</w:t></w:r></w:p>
			<w:p><w:r><w:t>Ships pay </w:t></w:r><w:del><w:r><w:delText>never</w:delText></w:r></w:del>
			<w:ins><w:r><w:rPr><w:b/></w:rPr><w:t>daily</w:t></w:r></w:ins><w:r><w:t> at the </w:t></w:r>
			<w:hyperlink r:id="r1"><w:r><w:t>office</w:t></w:r></w:hyperlink></w:p>` +
			item("0", "Ferries") + item("1", "Small") + `<w:tbl>` + row("Size", "Fee") + row("S", "5") + `</w:tbl></w:body></w:document>`,
	}))
	wantText(t, document.Text, "@ Rules\n\n## Fees\n\n\fat with a pending change\nShips pay [proposed: daily; in place of: never] at the office\n\n\fat \n- Ferries\n- Small\n\n| Size | Fee\n| S | 5\n")
	wantText(t, converted.Markdown, "## Fees\n\nShips pay [proposed: daily; in place of: never] at the [office](https://example.com/)\n\n- Ferries\n  \n  - Small\n\n| Size | Fee |\n|---|---|\n| S | 5 |\n")
}

func TestConvertLosesNothingOfGoDocuments(t *testing.T) {
	root := strings.TrimSpace(string(get(exec.Command("go", "env", "GOROOT").Output())(t)))
	for _, name := range []string{"go_spec.html", "go_mem.html", "asm.html"} {
		data, err := os.ReadFile(filepath.Join(root, "doc", name))
		if err != nil {
			t.Skip(err)
		}
		ink := func(blocks []text.Block) (s string) {
			for _, block := range blocks {
				s += strings.Join(strings.Fields(block.Text), "")
			}
			return strings.NewReplacer("^", "", "|", "").Replace(s)
		}
		_, converted := readBoth(t, name, string(data))
		got, want := ink(allBlocks(t, "a.md", converted.Markdown)), ink(allBlocks(t, name, string(data)))
		for i := range min(len(got), len(want)) {
			if got[i] != want[i] {
				t.Fatalf("%s: got %.80q, want %.80q", name, got[max(i-30, 0):], want[max(i-30, 0):])
			}
		}
		if len(got) != len(want) || converted.Title == "" {
			t.Errorf("%s: %d of %d characters, title %q", name, len(got), len(want), converted.Title)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for i := range formats() {
		f.Add(uint8(i), []byte(letter))
		f.Add(uint8(i), []byte(paper))
		f.Add(uint8(i), []byte(`{"cells":[{"source":"a","outputs":[{"data":{"text/html":"<b>"}}]},{"a":[[],{}]}]}`))
		f.Add(uint8(i), []byte("From -\nContent-Type: text/html\n\nA wrote:<blockquote>From: a@b<br>Date: 1<table><td>c</table></blockquote>d"))
		f.Add(uint8(i), []byte("---\ntitle: [x\n---\n<table><tr><td colspan=9>a<pre>b</table>\n\n> - c\\\n\n1. D\n==="))
	}
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		if extension := formats()[int(format)%len(formats())].Extensions[0]; extension != ".pdf" {
			readsOrRefuses(t, "a"+extension, data)
		}
	})
}

func readsOrRefuses(t *testing.T, name string, data []byte) {
	document, err := Read(t.Context(), name, data)
	if !utf8.ValidString(document.Text) {
		t.Fatalf("text that JSON would change: %q", document.Text)
	}
	if err == nil {
		_, err = convertFile(t.Context(), content.File{Name: name, Data: data})
	}
	if err != nil && !content.IsUnreadable(err) {
		t.Fatal(err)
	}
}

func TestCancellingStopsAPDF(t *testing.T) {
	long := pdfBytes(t, func(pdf *fpdf.Fpdf) {
		pdf.AddPage()
		pdf.MultiCell(0, 6, strings.Repeat(pilots, 20_000), "", "L", false)
	})
	get(Read(t.Context(), "a.pdf", samplePDF(t)))(t)
	for range 5 { // more than would fit if stopped readers were kept
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := Read(ctx, "a.pdf", long); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		cancel()
	}
	get(Read(t.Context(), "a.pdf", samplePDF(t)))(t)
}

func TestPageKeepsItsSurroundingsAsAsides(t *testing.T) {
	document, converted := readBoth(t, "a.html", `<div class="sidebar"><p>Other news of the week, from our partners.</p></div>
		<div class="story">`+strings.Repeat("<p>"+pilots+"</p>", 4)+`<p>Related: <a href="/tugs">Tugs</a></p></div>`+
		`<div class="comments"><p>`+strings.Repeat("What a fine story this was. ", 8)+`</p></div>`)
	wantText(t, converted.Markdown, strings.Repeat(pilots+"\n\n", 3)+pilots+"\n")
	if !strings.HasPrefix(document.Text, "~ Other news") || !strings.Contains(document.Text, "\n"+pilots) || !strings.Contains(document.Text, "~ What a fine") {
		t.Errorf("got %q", document.Text)
	}
}

func TestAStoryInAnotherScriptKeepsEveryParagraph(t *testing.T) {
	const paragraph = "Приливная станция вырабатывает энергию, пока вода идёт через плотину в залив и обратно."
	_, converted := readBoth(t, "a.html", `<div class="sidebar"><p>Other news of the week, from our partners.</p></div><div class="story">`+
		strings.Repeat("<p>"+paragraph+"</p>", 8)+`<div class="share-bar">Share this story</div><p>Sign up for our newsletter.</p></div>`+
		`<div class="comments"><p>`+strings.Repeat("What a fine story this was. ", 16)+`</p></div>`)
	wantText(t, converted.Markdown, strings.Repeat(paragraph+"\n\n", 7)+paragraph+"\n")
}

func TestMailWithAnyLineEnds(t *testing.T) {
	const message = "Subject: Fees\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nFive euros approved\n--b\nContent-Transfer-Encoding: base64\n\nUGF5 \nIG5vdy4= \n--b--\n"
	for _, data := range []string{message, strings.ReplaceAll(message, "\n", "\r"), strings.Replace(message, "\n", "\r\n", 5)} {
		wantBody(t, "a.eml", data, "Five euros approved\nPay now.")
	}
}
