package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/base/text"
)

// body is a document's evidence text without its labels, with a block on each line.
func body(d Document) string {
	var lines []string
	for block := range text.Blocks(d.Text) {
		if block.Kind == text.Label {
			continue
		}
		line := map[text.Kind]string{text.Heading: "# ", text.Aside: "~ ", text.Caption: "= ", text.Code: "` "}[block.Kind] + block.Text
		if block.Header {
			line += " (header)"
		}
		if block.Place != "" {
			line += " @" + block.Place
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func wantBody(t *testing.T, name, data, want string) Document {
	t.Helper()
	document, _ := readBoth(t, name, data)
	wantText(t, body(document), want)
	return document
}

func TestFilesThatWereOnceMisread(t *testing.T) {
	for name, want := range map[string]string{
		"struck.html":         "The mooring lease is renewable each year.\nThe mooring fee is 25 euros a month.",
		"struck.docx":         "The mooring lease is renewable each year.\nThe mooring notice period is 10 days.",
		"hidden.html":         "A mooring may be let to one boat at a time.",
		"hidden.md":           "A mooring may be let to one boat at a time.",
		"formula-image.md":    "rises toward L_max, the keeper opens the gates more often.",
		"equations.docx":      "The pond loses 1/4 of its water each day.\nThe silt is 5 μm wide.",
		"numbering.docx":      "Article 7 Fees are due in May.\nA note between the articles.\nArticle 8 Gates are shut at night.",
		"superscript.pdf":     "years.\nThe pond holds 10^6 litres of water in a normal year.",
		"columns.pdf":         "when the gates are opened.\nThe south mill grinds barley for the town and sells the flour at the weekly market which is held beside the harbour wall.",
		"hyphens.pdf":         "some n-hexane, and so the pond was closed for a year by the local government. The water is now tested for n-hexane every week of the year.",
		"arabic.pdf":          "السلام في البلاد يزيد الإنتاج خلال عام 2024 بنسبة 15 بالمئة.",
		"late-charset.html":   "Приливная станция вырабатывает энергию.",
		"reference-date.html": "Old mills, 1998",
		"table.rst":           "The open_gate call is timed in the survey.\n= Delay of the gates\n| North gate | South gate (header)\nNeap tide | 6% | 5%\nSpring tide | 8% | 7%",
	} {
		document, converted := readBoth(t, name, string(get(os.ReadFile(filepath.Join("testdata", name)))(t)))
		if !strings.HasSuffix(body(document), want) || strings.Contains(converted.Markdown, "free of charge") {
			t.Errorf("%s: got %q, want it to end %q", name, body(document), want)
		}
		declared := map[string]string{"reference-date.html": "Tide mills//", "table.rst": "Gate timing/2026-05-04/Rejected"}[name]
		if got := document.Title + "/" + document.PublishedAt + "/" + document.Status; declared != "" && got != declared {
			t.Errorf("%s declares %s", name, got)
		}
	}
}

func TestHTMLAsItIsSeen(t *testing.T) {
	for page, want := range map[string]string{
		`<style>.a{display:none} .b{text-decoration:line-through} @media print{p{display:none}}</style><p>Fee <i class=a>no</i><i class=b>40</i> 25`: "Fee 25",
		`<style>.a{display:none} @media (min-width:9px){.a{display:block}}</style><p>Fee<p class=a>25`:                                               "Fee\n25",
		`<p>Fee <i style="opacity:0">a</i><i style="position:absolute;left:-9999px">b</i><font color=white>c</font> 25`:                              "Fee 25",
		`<div style="font-size:0">no<p style="font-size:14px">Fee 25</div><p style="color:#fff;background:navy">a day`:                               "Fee 25\na day",
		`<p>2<sup>n+1</sup>, 101<sub>2</sub>, CO<sub>2</sub>, 3<sup>1</sup>/<sub>2</sub> in 2019<sup><a href=#n>4</a></sup>, the 4<sup>th</sup>`:     "2^(n+1), 101_2, CO2, 3 1/2 in 2019[4], the 4th",
		`<p>It is 3<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math> or <math><msup><mn>10</mn><mn>6</mn></msup><annotation>x</annotation></math>.`:   "It is 3 1/4 or 10^6.",
		`<p>It tends to <img src=a.png> or <svg><path/></svg> soon. <img src=b.png alt=Photo>`:                                                       "It tends to [picture] or [picture] soon.\n[picture: Photo]",
		`<ol type=a start=3><li>Ebb<li>Flow</ol>`: "c. Ebb\nd. Flow",
		`<table><tr><th rowspan=2>Tide<th colspan=2>Gate<tr><th>N<th>S<tr><td rowspan=2>Neap<td>1<td>2<tr><td colspan=2>3 | 4</table>`: "Tide | Gate: N | Gate: S (header)\nNeap | 1 | 2\nNeap | 3 \\| 4 | 3 \\| 4",
		`<table><tr><th>Built<td>1932<tr><th>Closed<td>1970</table>`:                                                                   "Built | 1932\nClosed | 1970",
	} {
		wantBody(t, "a.html", page, want)
	}
	wantBody(t, "a.md", "Pay ~~40~~ <del>30</del> 25 for 5~10 or 20~30 m<sup>2</sup>, <span hidden>not</span> in a <title> tag.", "Pay 25 for 5~10 or 20~30 m^2, in a tag.")
}

func TestCharacterSets(t *testing.T) {
	wantBody(t, "a.csv", "Ort;Gr\xf6\xdfe\nM\xfcnchen;5 \x80\n", "Ort | Größe (header) @row 1\nMünchen | 5 € @row 2")
	const russian = "\xcf\xf0\xe8\xeb\xe8\xe2\xed\xe0\xff \xf1\xf2\xe0\xed\xf6\xe8\xff"
	for _, page := range []string{"<p>" + russian, "<meta charset=utf-8><p>" + russian} {
		_, err := Read(t.Context(), "a.html", []byte(page))
		wantUnreadable(t, err, "character set")
	}
}

func TestWhatADocumentDeclares(t *testing.T) {
	for _, c := range [][3]string{
		{"a.rst", "PEP: 5\nAuthor: Ada Lee <a@b.c>,\n        Bo Ek\nStatus: Superseded\nSuperseded-By: 703\nCreated: 09-Jan-2023\n\nText.", "Ada Lee+Bo Ek/2023-01-09//Superseded by 703"},
		{"a.rst", "Mills\n=====\n\n:Author: Lee, Ada\n:Status: Draft\n\nText.\n\n:Status: Other", "Lee, Ada///Draft"},
		{"a.md", "---\nauthors: [Ada Lee, {name: Bo Ek}]\ndoi: https://doi.org/10.1234/a.b\nstatus: deprecated\n---\nText.", "Ada Lee+Bo Ek//10.1234/a.b/deprecated"},
		{"a.md", "# Use tugs\n\n**Status:** Accepted\nDate: 2020-03-12\n\nText.", "/2020-03-12//Accepted"},
		{"a.md", "# Proposal: Tugs\n\nAuthor(s): Ada Lee\n\nLast updated: May 1, 2021\n\nText.", "Ada Lee/2021-05-01//"},
		{"a.md", "# Tugs\n\nAda Lee\\\nAugust 20th, 2021\n\nText.", "/2021-08-20//"},
		{"a.md", "| Status | Count |\n|-|-|\n| Open | 3 |", "///"},
		{"a.html", `<meta name=citation_author content="Lee, Ada"><meta name=citation_doi content=10.1234/x><dl><dt>Status:<dd>Final</dl>`, "Lee, Ada//10.1234/x/Final"},
		{"a.html", `<script type="application/ld+json">{"@type":"Article","author":{"name":"Bo Ek"},"comment":[{"datePublished":"1998-02-01"}]}</script>Text.`, "Bo Ek///"},
	} {
		d, _ := readBoth(t, c[0], c[1])
		wantText(t, strings.Join([]string{strings.Join(d.Authors, "+"), d.PublishedAt, d.DOI, d.Status}, "/"), c[2])
	}
}

const restructured = `Gates
=====

See :pep:` + "`703`" + `, the survey_, class_, 10\ :sup:` + "`6`" + ` |unit| and **a ` + "``*b*``" + `** [#n]_::

    x = 1

.. A comment
   goes on.
.. _survey: https://example.org/
.. |unit| replace:: litres
.. [#n] A note.
.. warning:: Deep water.

+------+-------+
| Tide | Gate  |
+======+===+===+
| Neap | 1 | 2 |
|      +---+---+
| tide | 3     |
+------+-------+

====  =====
Tide  Delay
====  =====
Neap  6% at
      most
====  =====

#. Open
#. Shut
`

func TestReStructuredText(t *testing.T) {
	wantBody(t, "a.rst", restructured, "# Gates\nSee PEP 703, the survey, class_, 10^6 litres and a *b* [1]:\n` x = 1\n[1] A note.\nWarning: Deep water.\n"+
		"Tide | Gate | Gate (header)\nNeap tide | 1 | 2\nNeap tide | 3 | 3\nTide | Delay (header)\nNeap | 6% at most\nOpen\nShut")
}

func FuzzReStructuredText(f *testing.F) {
	f.Add(restructured)
	f.Add(".. csv-table:: T\n   :header: a, b\n\n   1, 2\n\n.. list-table::\n\n   * - a\n     - b\n\n| verse\n\nterm\n  x")
	f.Fuzz(func(t *testing.T, s string) { readsOrRefuses(t, "a.rst", []byte(s)) })
}
