package render_test

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"compendium/contracts"
	"compendium/render"
)

func page(c *contracts.Compendium) string { return string(must(render.ToHTML(c))["index.html"]) }

const hostile = `<script>alert(1)</script> <img src=x onerror=alert(2)> [a](javascript:alert(3)) <javascript:alert(4)> ![b](https://tracker.example/p.png) "'`

func hostileSample(plain bool) *contracts.Compendium {
	c := answered()
	c.PlainText, c.Answer, c.Gaps, c.Sections[0].Summary = plain, contracts.Text{}, []string{""}, ""
	s, f, source := &c.Sections[0], &c.Sections[0].Findings[0], &c.Sources[0]
	for _, field := range []*string{
		&c.Title, &c.Topic, &c.Overview, &c.Language, &c.Gaps[0], &c.CoverageNote, &s.ID, &s.Title, &s.Caveat, &s.KeyTerms[0], &s.Verified.By, &f.ID, &f.Title,
		&f.Claim, &f.Implications, &f.Quotes[0].Text, &f.Quotes[0].Heading, &source.Title, &source.Publisher, &source.Summary, &source.TextHash,
		&s.Text.Paragraphs[0].Sentences[0].Text, &s.Text.Paragraphs[0].Sentences[1].Formula, &s.Text.Tables[0].Title, &s.Text.Tables[0].Columns[0],
		&f.Quotes[0].Before, &f.Quotes[0].Place, &s.Findings[1].Quotes[0].Table.Caption, &source.DOI, &source.Authors[0], &source.Version,
	} {
		*field = hostile
	}
	c.Sources[1].Status = "Draft " + hostile
	c.Sources[1].URL = "javascript:alert(5)"
	return c
}

// assertSound checks that a site runs only its own script, loads nothing from outside, and has no dead link.
func assertSound(t *testing.T, files map[string]string) {
	t.Helper()
	ids, links := map[string]bool{}, map[string]string{}
	for name, content := range files {
		if ids[name+"#"] = true; !strings.HasSuffix(name, ".html") {
			continue
		}
		scripts := 0
		for n := range must(html.Parse(strings.NewReader(content))).Descendants() {
			if n.Type == html.ElementNode && n.Data == "script" {
				scripts++
			}
			for _, a := range n.Attr {
				switch {
				case strings.HasPrefix(a.Key, "on"):
					t.Errorf("%s has a handler: %v", name, a)
				case a.Key == "id":
					ids[name+"#"+a.Val] = true
				case a.Key != "href" && a.Key != "src" || a.Val == "data:," || n.Data == "img" && strings.HasPrefix(a.Val, "data:image/"):
				case n.Data == "a" && strings.HasPrefix(a.Val, "https://"):
				default:
					u, target := must(url.Parse(a.Val)), name
					if u.Path != "" || u.Scheme != "" {
						target = u.Scheme + path.Join(path.Dir(name), u.Path)
					}
					links[target+"#"+u.Fragment] = name
				}
			}
		}
		assertSame(t, 1, scripts)
	}
	for target, from := range links {
		if !ids[target] {
			t.Errorf("%s links to %s", from, target)
		}
	}
}

func TestHTMLKeepsTextInert(t *testing.T) {
	for _, plain := range []bool{true, false} {
		content := page(hostileSample(plain))
		assertSound(t, map[string]string{"index.html": content})
		assertContains(t, content, "&lt;script&gt;alert(1)&lt;/script&gt;")
	}
}

func TestHTMLShowsTheEvidence(t *testing.T) {
	content := page(sample())
	assertSound(t, map[string]string{"index.html": content})
	assertContains(t, content,
		"#:~:text=The%20twelve%20ponds%20that%20we,cover%204%20hectares%20on%20average.",
		"as *n* sacks", "papers/miller handbook.pdf", "Machinery · p. 7", "the page is behind a paywall",
		`>Verified</span>`, `>Draft</span>`, `data-from="s02" data-to="c02"`, `<a href="#s02-f01" title="Wheels lay flat">2.1</a>`)
	assertSame(t, 1, strings.Count(content, "Most wheels lay flat and needed no gears."))
}

func TestHTMLSaysWhatExtractiveMeans(t *testing.T) {
	c := sample()
	c.Extractive = true
	assertContains(t, page(c), "Extractive report", "found word for word in its source")
}

func TestHTMLOfEditedPage(t *testing.T) {
	dir := written(t, sample(), render.OKF) + ".okf"
	edit(t, dir+"/sections/s01.md", "\nFlat shores", "\nFlat **shores**, as in [part two](s02.md),")
	edit(t, dir+"/sections/s02.md", "in later copies.\n\n#", "in *later* copies.\n\n#")
	content := page(must(render.Load(dir)).Compendium)
	assertContains(t, content, "<strong>shores</strong>", `<a href="#s02">part two</a>`, "as *n* sacks", "<em>later</em>", "Edited by hand")
	assertLacks(t, content, "Verified")
}

func TestHTMLFollowsTheLanguage(t *testing.T) {
	for tag, wants := range map[string][]string{
		"de-CH": {`<html lang="de-CH" dir="ltr">`, "Nicht gefunden", "S. 7", "2026-07-01"},
		"ar":    {`<html lang="ar" dir="rtl">`, "المصادر"},
		"fa":    {`<html lang="fa" dir="rtl">`, "Not found"},
	} {
		c := sample()
		c.Language = tag
		assertContains(t, page(c), wants...)
	}
}

func TestHTMLGrowsLinearly(t *testing.T) {
	small, large := len(page(enlarged(sample(), 20))), len(page(enlarged(sample(), 200)))
	if large > 10*small {
		t.Errorf("ten times the report took %d bytes, against %d", large, small)
	}
}
