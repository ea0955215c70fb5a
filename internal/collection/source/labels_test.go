package source

import (
	"strings"
	"testing"
)

func TestAFilesOwnDatesAreNotTheDocuments(t *testing.T) {
	const core = `<c><created>2020-03-12T10:00:00Z</created><modified>2021-03-12T10:00:00Z</modified></c>`
	word := func(line string) string {
		return zipped(t, map[string]string{"docProps/core.xml": core, "word/document.xml": wordBody("<p><r><t>" + line + "</t></r></p>")})
	}
	book := func(date string) string {
		return zipped(t, map[string]string{
			"META-INF/container.xml": `<c><rootfiles><rootfile full-path="a.opf"/></rootfiles></c>`, "a.html": "<p>Text.",
			"a.opf": `<p><metadata>` + date + `</metadata><manifest><item id="a" href="a.html" media-type="text/html"/></manifest><spine><itemref idref="a"/></spine></p>`,
		})
	}
	for _, c := range [][3]string{
		{"a.docx", word("Text."), ""}, {"a.docx", word("Dated as of March 3, 2004"), "2004-03-03"},
		{"a.odt", zipped(t, map[string]string{"meta.xml": `<m><meta><creation-date>2020-03-12</creation-date></meta></m>`, "content.xml": `<c><body><text><p>Text.</p></text></body></c>`}), ""},
		{"a.epub", book(`<date event="modification">2020-03-12</date>`), ""}, {"a.epub", book(`<date>0101-01-01</date>`), ""}, {"a.epub", book(`<date>1999-01-02</date>`), "1999-01-02"},
	} {
		d, _ := readBoth(t, c[0], c[1])
		wantText(t, d.PublishedAt, c[2])
	}
}

func TestADoubtfulTitleGivesWayToTheFilesName(t *testing.T) {
	for page, want := range map[string]string{
		"<title>Untitled Document</title>": "a.html", "<title>Document1</title><h1>Lease</h1>": "Lease", "<title>EX-10.1</title>": "a.html", "<h1>Table of Contents</h1>": "a.html",
		"<title>Microsoft Word - lease</title>": "a.html", "<title>QuickLinks -- Click here to navigate</title>": "a.html", "<h2>1. Terms</h2><p>A.<h2>2. Rent</h2>": "a.html",
		"<h1>Introduction</h1><h2>Rent</h2>": "Introduction", "<title>1984</title>": "1984", "<title>Table of fees</title>": "Table of fees", "<h1>Lease</h1><h1>Rent</h1>": "Lease",
	} {
		d, _ := readBoth(t, "a.html", page+"<p>Text.")
		wantText(t, d.Title, want)
	}
}

func TestASharedTitleGivesWayToTheFilesName(t *testing.T) {
	const form, guide, thread = "# SECURITIES COMMISSION\n\nText.", "# Guide\n\nText.", "Subject: Fees\n\nText."
	corpus, _ := loadTree(t, map[string]string{
		"a.md": form, "b.md": form, "c.md": strings.ToLower(form), "m1.eml": thread, "m2.eml": thread, "m3.eml": thread, "v1/g.md": guide, "v2/g.md": guide, "v3/g.md": guide,
	})
	var titles []string
	for _, d := range corpus.Documents {
		titles = append(titles, d.Title)
	}
	wantText(t, strings.Join(titles, " "), "a.md b.md c.md Fees Fees Fees Guide Guide Guide")
	among, alone := corpus.Documents[0], get(Loader{}.Load(t.Context(), []string{"d/a.md"}))(t).Documents[0]
	if among.Hash() != alone.Hash() || !alone.GoesBy(among.Title) || !among.GoesBy(alone.Title) || alone.GoesBy("Guide") {
		t.Errorf("%+v is not known as %+v", alone, among)
	}
}
