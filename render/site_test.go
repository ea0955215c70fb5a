package render_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"

	"compendium/render"
)

func site(t *testing.T, input string) (dir string, result render.Written) {
	dir = filepath.Join(t.TempDir(), "site")
	return dir, must(render.Convert(input, dir, []render.Format{render.HTML}, render.Options{}))
}

func untidyBundle(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "wiki")
	for name, content := range map[string]string{
		"tides.md":               "\ufeff---\r\ntype: Note\r\ntitle: Tides\r\ntags: sea, moon\r\nverified: {by: 'human:editor'}\r\n---\r\n# Tides\r\nSee [[Salt Marsh]], [lost](lost.md), [up](../x.md) and ![chart](img/chart.png).\r\n## Spring tides\r\n",
		"places/é/salt marsh.md": "---\ntype: Place\ntitle: Salt Marsh\n---\nFloods on [spring tides](/tides.md#spring-tides), near [places](../). Samphire grows here.\n\n" + hostile,
		"broken.md":              "---\ntitle: [\n---\nStill readable.",
		"img/chart.png":          "png",
		"img/unused.png":         "png",
	} {
		put(t, filepath.Join(dir, name), content)
	}
	return dir
}

func TestAnyBundleBecomesASite(t *testing.T) {
	input := untidyBundle(t)
	dir, result := site(t, input)
	files := readTree(dir)
	assertSound(t, files)
	assertContains(t, strings.Join(result.Warnings, "\n"), "broken.md:")
	assertContains(t, files["index.html"], "tides.html", "broken.html", "places/index.html")
	assertContains(t, files["broken.html"], "Still readable.")
	assertContains(t, files["tides.html"], "human-reviewed", `<span class="broken" title="No such page: lost.md">lost</span>`, `<img src="img/chart.png"`, "Linked from", `class="graph"`)
	assertSame(t, "", files["img/unused.png"])
	must(render.Convert(input, dir, []render.Format{render.HTML}, render.Options{}))
	assertSame(t, files, readTree(dir))
}

func TestEditedSectionInsideABundleIsNotVerified(t *testing.T) {
	base := written(t, sample(), render.OKF)
	edit(t, base+".okf/sections/s01.md", "five hours of", "nine hours of")
	dir, _ := site(t, filepath.Dir(base))
	assertLacks(t, read(dir+"/report.okf/sections/s01.html"), "machine-confirmed")
	assertContains(t, read(dir+"/report.okf/sections/s02.html"), "machine-confirmed", "Not checked: Summary")
}

func TestLibraryBecomesASite(t *testing.T) {
	dir, _ := site(t, frozen+"library-1")
	files := readTree(dir)
	assertSound(t, files)
	assertContains(t, files["index.html"], "Cell sorting", "Tide mills")
	assertContains(t, files["assets/search/e0.js"], "compendiums/cell-sorting/index.html#s01-f01", "Who repaired the gates?", "ownership was not finished")
}

func TestADescriptionThatRepeatsTheTextIsShownOnce(t *testing.T) {
	for description, times := range map[string]int{"Orders live in Postgres.": 0, "Orders live…": 0, "Where orders live.": 1} {
		input := t.TempDir()
		put(t, filepath.Join(input, "index.md"), "# Wiki\n")
		put(t, filepath.Join(input, "a.md"), "---\ntype: Note\ndescription: "+description+"\n---\n\n# A\n\n<!-- a comment -->\n\nOrders live\nin *Postgres*. More.\n")
		dir, _ := site(t, input)
		assertSame(t, times, strings.Count(read(filepath.Join(dir, "a.html")), ">"+description+"</p>"))
	}
}

func TestASummaryThatRepeatsItsTitleIsLeftOut(t *testing.T) {
	page := func(summary func(title string) string) string {
		c := sample()
		c.Sections[0].Summary = summary(c.Sections[0].Title)
		return string(must(render.ToHTML(c))["index.html"])
	}
	if page(func(title string) string { return title }) != page(func(string) string { return "" }) {
		t.Error("the title is shown twice")
	}
}

func TestASitePublishesNoSupersededOriginal(t *testing.T) {
	const old, current = "raw/setup.0000000000000000.txt", "raw/setup.1111111111111111.txt"
	input := t.TempDir()
	for name, content := range map[string]string{
		"index.md": "# Wiki\n", old: "The password is hunter2.", current: "The password is in the vault.",
		"sources/setup.md": "---\ntype: Source\nsources:\n  - resource: /" + current + "\n---\n",
		"sources/other.md": "---\ntype: Source\nsources:\n  - resource: /raw/other.2222222222222222.txt\n  - resource: /" + old + "\n---\n",
		"notes/setup.md":   "---\ntype: Note\nsources:\n  - resource: /" + old + "\n---\nSee [it](/" + old + ").\n",
	} {
		put(t, filepath.Join(input, name), content)
	}
	for _, files := range []map[string]string{readTree(siteWith(t, input, render.Options{})), readTree(siteWith(t, input, render.Options{Originals: true}))} {
		assertContains(t, fmt.Sprint(files), "The password is in the vault.")
		assertLacks(t, fmt.Sprint(files), "hunter2")
	}
}

func siteWith(t *testing.T, input string, options render.Options) string {
	return must(render.Convert(input, filepath.Join(t.TempDir(), "site"), []render.Format{render.HTML}, options)).Paths[0]
}

func TestASiteHasTheTextOfADocumentAndNotItsFile(t *testing.T) {
	documents := map[string]string{
		"raw/a.0000000000000000.html":   `<h1>Prices</h1><p>Seen one.</p><p hidden>hunter2</p><!-- hunter2 -->`,
		"raw/b.0000000000000000.md.txt": "---\nowner: hunter2\n---\nSeen two. <!-- hunter2 -->\n",
		"raw/c.0000000000000000.docx":   string(must(os.ReadFile("../internal/collection/source/testdata/struck.docx"))),
		"raw/d.md":                      "---\nowner: hunter2\n---\nSeen three.\n\n<p hidden>hunter2</p>\n",
	}
	files := map[string]string{"note.md": "See [the paper](paper.pdf).", "paper.pdf": "%PDF-1.4 hunter2"}
	for name, content := range documents {
		files[name], files["sources/"+name[4:5]+".md"] = content, "---\ntype: Source\nsources:\n  - resource: /"+name+"\n---\n"
	}
	site := readTree(siteOf(t, files))
	assertSound(t, site)
	assertContains(t, fmt.Sprint(site), "Seen one.", "Seen two.", "Seen three.")
	assertContains(t, site["sources/c.html"], `href="../assets/text/raw/c.0000000000000000.docx.html"`)
	assertLacks(t, fmt.Sprint(site), "hunter2", "word/document.xml")
}

// siteOf renders a bundle of these files, and returns the site's folder.
func siteOf(t *testing.T, files map[string]string) string {
	return siteWith(t, bundleOf(t, files), render.Options{})
}

func bundleOf(t *testing.T, files map[string]string) string {
	input := t.TempDir()
	for name, content := range files {
		put(t, filepath.Join(input, name), content)
	}
	return input
}

func TestASitesSearchSaysThatAPageIsDeprecated(t *testing.T) {
	files := readTree(siteOf(t, map[string]string{"index.md": "# Wiki\n", "old.md": "---\ntype: Note\nstatus: deprecated\n---\nThe limit is 5.\n"}))
	for name, content := range files {
		if strings.HasPrefix(name, "assets/search/") && strings.Contains(content, "Note · deprecated") {
			return
		}
	}
	t.Error("no part of the index has the status")
}

func TestEveryOriginalCanBeOpenedAndNoneCanRun(t *testing.T) {
	files := map[string]string{"note.md": "See [the settings](settings.yaml).", "settings.yaml": "password: hunter2"}
	for _, kind := range []string{"html", "docx", "rst", "svg"} {
		raw := "raw/mem.0000000000000000." + kind
		files[raw], files["sources/"+kind+".md"] = "<script>", "---\ntype: Source\nsources:\n  - resource: /"+raw+"\n---\n[Original](/"+raw+")\n"
	}
	site := readTree(siteWith(t, bundleOf(t, files), render.Options{Originals: true}))
	assertSound(t, site)
	for kind, ending := range map[string]string{"html": "html.txt", "docx": "docx", "rst": "rst.txt", "svg": "svg.txt"} {
		assertContains(t, site["sources/"+kind+".html"], `<a href="../raw/mem.0000000000000000.`+ending+`">Original</a>`)
	}
	assertLacks(t, fmt.Sprint(site), "hunter2")
}

func TestHTMLInsideMarkdownIsShownSafely(t *testing.T) {
	const dot = "data:image/png;base64,iVBORw0KGgo="
	site := readTree(siteOf(t, map[string]string{"b.md": "# B", "p.png": "png", "a.md": `<table class="badge" style="color: red"><tr><td colspan="2" onclick="x()">

one *cell*

</td></tr></table>

<pre>
if a &lt; b { <b>go</b> }
</pre>

H<sub>2</sub>O, List<T>, <a href="b.md">on</a>, <a href="javascript:x()">off</a>, <img src="p.png" alt="p"> <img src="https://tracker.example/p.png" alt="far">
![dot](` + dot + `) [page](data:text/html,x)

</div></main><iframe src="b.md"></iframe>

<details><summary>Left open`}))
	content := site["a.html"]
	assertSound(t, site)
	assertContains(t, content, `<table><tbody><tr><td colspan="2">`, "<em>cell</em>", "<pre>if a &lt; b { <b>go</b> }", "H<sub>2</sub>O, List&lt;T&gt;", `<a href="b.html">on</a>`,
		`<img src="p.png" alt="p"/>`, `<a href="https://tracker.example/p.png">far</a>`, `<img src="`+dot, "&lt;/main&gt;&lt;iframe", "Left open</summary></details>")
	assertLacks(t, content, "color: red", `href="data:text`, `href="javascript`)
}

func TestATitleKeepsItsLinksAndItsAnchor(t *testing.T) {
	site := readTree(siteOf(t, map[string]string{"a.md": "# After [the flood](b.md#the-flood)\n", "b.md": "# The flood\n"}))
	assertSound(t, site)
	assertContains(t, site["a.html"], `id="after-the-flood">After <a href="b.html#the-flood">the flood</a></h1>`)
}

func TestLinksFromANoteLeadIntoTheReportAndTheLibrary(t *testing.T) {
	input := t.TempDir()
	check(t, os.CopyFS(input, os.DirFS(frozen+"library-1")))
	section := input + "/compendiums/tide-mills-on-the-estuary/sections/s01.md"
	put(t, section, read(section)+"\n# Mine\n\n[a](s02.md#wheels-lay-flat) [b](#mine) [c](../compendium.md#open-questions) [[c02|d]] "+
		"[e](../../cell-sorting/compendium.md) [f](/compendiums/cell-sorting/sources/c01.md) [g](../../absent/compendium.md) So.[^C03]\n")
	dir, _ := site(t, input)
	files := readTree(dir)
	assertSound(t, files)
	assertContains(t, files["compendiums/tide-mills-on-the-estuary/index.html"], `"#s02-f01">a<`, `"#note-mine">b<`, `"#_questions">c<`, `"#c02">d<`,
		`"../cell-sorting/index.html#_overview">e<`, `"../cell-sorting/index.html#c01">f<`, `absent/compendium.md">g</span>`, `<a href="#c03">[C03]</a>`)
}

// wikiOfAPDF has a source of four pages that each open alike, and a topic page made from the third.
func wikiOfAPDF(t *testing.T) string {
	const raw, cites = "raw/mill.0000000000000000.pdf", "---\ntype: Concept\nsources:\n  - resource: /sources/mill.md\n---\n"
	paper, file := fpdf.New("P", "pt", "A4", ""), &strings.Builder{}
	paper.SetFont("Helvetica", "", 11)
	for _, nth := range []string{"first", "second", "third", "fourth"} {
		paper.AddPage()
		for i := range 12 {
			paper.Text(72, float64(150+45*i), fmt.Sprintf("Paragraph %d of the %s sheet says what the mill cost.", i, nth))
		}
	}
	check(t, paper.Output(file))
	return bundleOf(t, map[string]string{
		raw: file.String(), "sources/mill.md": "---\ntype: Source\nsources:\n  - resource: /" + raw + "\n---\n# Mill\n",
		"concepts/costs.md": cites + "# Costs\n\nA summary.\n\nParagraph 0 of the *third* sheet says what the mill cost.\n\n**Source:** [Mill](/sources/mill.md)\n",
		"concepts/note.md":  cites + "# Note\n\nMy own words on [it](/sources/mill.md).\n",
	})
}

func TestATopicPageLeadsToItsPlaceInTheSource(t *testing.T) {
	input := wikiOfAPDF(t)
	files := readTree(siteWith(t, input, render.Options{}))
	assertSound(t, files)
	assertSame(t, 2, strings.Count(files["concepts/costs.html"], `mill.0000000000000000.pdf.html#_b`))
	assertContains(t, files["concepts/costs.html"], ">Mill, p. 3</a>")
	assertContains(t, files["concepts/note.html"], `<a href="../sources/mill.html">it</a>`)
	assertContains(t, read(siteWith(t, input, render.Options{Originals: true})+"/concepts/costs.html"), `.pdf#page=3">Mill, p. 3</a>`)

	released := readTree(siteWith(t, frozen+"wiki-1/kb", render.Options{}))
	assertSound(t, released)
	assertContains(t, fmt.Sprint(released), `.html#_b`)
}

func TestPagesOfOneTitleAreToldApart(t *testing.T) {
	files := readTree(siteOf(t, map[string]string{
		"a/why.md": "---\ntype: Note\nsources:\n  - {resource: 'https://a.example', title: Generics}\n---\n# Rationale\n", "b/why.md": "# Rationale\n",
		"both.md": "# Both\n\n[One](a/why.md) and [the other](b/why.md).\n",
	}))
	for _, name := range []string{"both.html", "assets/search/e0.js"} {
		assertContains(t, files[name], "Rationale · Generics", "Rationale · b")
	}
}

func TestRaisedTextIsSetOutsideCode(t *testing.T) {
	content := read(siteOf(t, map[string]string{"index.md": "# 2^n\n\nAt t_n & snake_case, <b>a<T>^2</b> `x^y`\n\n```\nx^y\n```\n"}) + "/index.html")
	assertContains(t, content, "<title>2^n</title>", "2<sup data-script><i>^</i>n<i></i></sup></h1>", "t<sub data-script><i>_</i>n<i></i></sub> &amp; snake_case", "&lt;T&gt;", "<code>x^y</code>", "<code>x^y\n</code>")
}
