package render_test

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/testenv"
	"compendium/render"
	"compendium/render/internal/model"
	"compendium/render/internal/xmlfile"
	"compendium/render/okfreport"
)

var awkward = []string{
	"a", "word", " ", "  ", "    ", "\t", "\n", "\n\n", "\r\n", `\`, `\n`, "#", "# ", "## ", "### Citations", "# Insights", "*", "**", "* ", "_", "-", "- ",
	"---", "===", "+ ", "1. ", "2) ", "`", "```", "~", "~~", "|", ":", "[", "]", "[[", "]]", "](", "(", ")", "[^C01]", "[a]: b", "[x]", "!", "<", ">", "> ", "<b>",
	"</script>", "<!--", "-->", "]]>", "&", "&amp;", "&#32;", "'", `"`, "“", "”", "— ", "Finding ", ", under “", "é", "電池", "🔋", "\x00", "\f", "\xff", "\u00a0",
	"null", "yes", "2026-01-01", "content_hash: x", "http://a.example", ";", ",", " *(", ")*", "*not found*", "*failed its check*", "[S01-F01]", ", at ", ", read by OCR", ", read from a picture", "<!-- claim: a -->",
}

func anyText() *rapid.Generator[string] {
	pieces := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 8), func(s []string) string { return strings.Join(s, "") })
	return rapid.OneOf(pieces, pieces, pieces, rapid.String())
}

func anyCompendium(t *rapid.T) *contracts.Compendium {
	text := func() string { return anyText().Draw(t, "text") }
	list := func() []string { return rapid.SliceOfN(anyText(), 0, 2).Draw(t, "list") }
	some := func(limit int) int { return rapid.IntRange(0, limit).Draw(t, "n") }
	edits := func() (e contracts.HandEdits) {
		if some(5) == 5 {
			e.Notes = []contracts.Note{{Heading: "On " + text(), Text: text()}}
		}
		return e
	}
	ids := rapid.OneOf(rapid.Just("S01-F01"), anyText())
	sentences := func() (list []contracts.Sentence) {
		for range some(2) {
			kind := rapid.SampledFrom([]contracts.SentenceKind{"", contracts.Fact, contracts.Calculation, contracts.Judgement, contracts.Step, contracts.Code, contracts.Failed, contracts.NotExamined}).Draw(t, "kind")
			list = append(list, contracts.Sentence{ID: text(), Text: text(), Kind: kind, Formula: text(), Findings: rapid.SliceOfN(ids, 0, 2).Draw(t, "ids")})
		}
		return list
	}
	account := func() (a contracts.Text) {
		for range some(2) {
			a.Paragraphs = append(a.Paragraphs, contracts.Paragraph{Sentences: sentences()})
			a.Tables = append(a.Tables, contracts.Table{Title: text(), Columns: list(), Rows: []contracts.Row{{Cells: sentences()}}})
			a.Disagreements = sentences()
		}
		return a
	}
	at := time.Unix(int64(some(2e9)), int64(some(1e9-1))).In(time.FixedZone("", 1800*some(20)))
	c := &contracts.Compendium{
		Title: text(), Overview: text(), Topic: text(), Methodology: list(), OpenQuestions: list(), Gaps: list(),
		GeneratedAt: at, GeneratedBy: text(), PlainText: some(1) == 1, Extractive: some(1) == 1, HandEdits: edits(),
		Answer: account(), Caveat: text(),
		Coverage: contracts.Examined{Documents: some(2), Shown: some(2), Whole: some(1), Skipped: some(1)}, CoverageNote: text(),
	}
	for i := range 2 {
		c.Sources = append(c.Sources, contracts.Source{
			ID: fmt.Sprintf("C%02d", i+1), Title: text(), URL: rapid.SampledFrom([]string{"https://a.example/", "doc/"}).Draw(t, "url") + text(),
			Publisher: text(), PublishedAt: text(), Revision: text(), AccessedAt: at, Summary: text(),
			Authors: list(), DOI: text(), Venue: text(), Preprint: some(1) == 1, Version: text(), Correction: text(), Status: "draft"[:5*some(1)] + " " + text(),
		})
	}
	findings := func() (findings []contracts.Finding) {
		for range some(2) {
			f := contracts.Finding{ID: ids.Draw(t, "id"), Title: text(), Claim: text(), Implications: text(), Reason: text(), Citations: []string{"C01", "C02"}[:some(2)]}
			for range some(2) {
				setting := contracts.Setting{Place: text(), OCR: some(1) == 1, Code: some(1) == 1, Before: text(), After: text()}
				if some(2) == 1 {
					setting.Picture = contracts.Picture{Drawing: contracts.Drawing{Hash: "a1", FileHash: "b2"}, Box: contracts.Box{Left: 0.05, Right: 1, Bottom: 0.4125}}
				}
				if some(2) == 2 {
					setting.Table = &contracts.QuotedTable{Caption: text(), Header: list(), Rows: [][]string{list(), list()}}
				}
				f.Quotes = append(f.Quotes, contracts.Quote{SourceID: "C02", Text: text(), Heading: text(), Page: some(2), Setting: setting})
				if some(2) == 2 {
					f.Claim = f.Quotes[0].Text
				}
			}
			findings = append(findings, f)
		}
		return findings
	}
	for range some(2) {
		s := contracts.Section{
			Title: text(), Focus: text(), Summary: text(), KeyTerms: list(), GuidingQuestions: list(),
			Findings: findings(), Unconfirmed: findings(), HandEdits: edits(), Text: account(), Caveat: text(),
		}
		if !s.Text.IsEmpty() {
			s.Summary = ""
		}
		if s.Edited = some(5) == 5; !s.Edited && s.Notes == nil {
			s.Verified = contracts.Stamp{By: "process:test", At: at}
			s.Text.Checked = s.Verified
		}
		c.Sections = append(c.Sections, s)
	}
	return c
}

func TestAnyTextRoundTrips(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		c := anyCompendium(t)
		want := model.Tidy(c)
		files, err := render.ToOKF(c)
		check(t, err)
		bundle, err := okfreport.Decode(files)
		check(t, err)
		assertSame(t, want, bundle.Compendium)
		fromXML, _, err := xmlfile.Decode(render.ToXML(bundle.Compendium))
		check(t, err)
		assertSame(t, want, fromXML)
		assertSame(t, files, must(render.ToOKF(fromXML)))
		if !okfreport.Untouched(files) {
			t.Fatal("fresh files count as changed")
		}
		for _, p := range okfreport.Check(files) {
			if p.Code != "broken_source_link" || c.PlainText && !strings.Contains(string(files[p.Path]), "edited: true") {
				t.Fatalf("%v in:\n%s", p, files[p.Path])
			}
		}
	})
}

func TestPlainTextStaysTextInMarkdown(t *testing.T) {
	allowed := regexp.MustCompile(`</?(p|h1|ul|li)>|<br>`)
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		prose := model.Clean(anyText().Draw(t, "text"))
		item := text.OneLine(prose)
		files := must(render.ToOKF(&contracts.Compendium{PlainText: true, Overview: prose, Methodology: []string{item}}))
		_, body, _ := bytes.Cut(files[okfreport.RootPage], []byte("\n---\n"))
		var out strings.Builder
		check(t, markdown.Dialect().Convert(body, &out))
		shown := allowed.ReplaceAllString(out.String(), " ")
		want := text.OneLine("Overview " + prose + " Methodology " + item + " Open Questions")
		if strings.Contains(shown, "<") || text.OneLine(html.UnescapeString(shown)) != want {
			t.Fatalf("%q was written as\n%s\nand shown as\n%s", prose, body, out.String())
		}
	})
}

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	const text = "In C#, a[i] * 2 < snake_case & x <- ch; -5% or ~3.5 (see AT&T) | done!"
	files := must(render.ToOKF(&contracts.Compendium{PlainText: true, Overview: text}))
	assertContains(t, string(files[okfreport.RootPage]), "\n"+text+"\n")
}

func FuzzXML(f *testing.F) {
	f.Add(render.ToXML(answered()))
	f.Add([]byte(`<?xml version="1.0" encoding="ISO-8859-1"?><compendium><overview>a <b>b</b></overview></compendium>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, _, err := xmlfile.Decode(data); err == nil {
			again, _, err := xmlfile.Decode(render.ToXML(c))
			check(t, err)
			assertSame(t, c, again)
		}
	})
}

func FuzzSectionPage(f *testing.F) {
	const name = "sections/s01.md"
	f.Add(must(render.ToOKF(sample()))[name])
	f.Add(must(render.ToOKF(answered()))[name])
	f.Add([]byte("---\nid: S01\n---"))
	f.Fuzz(func(t *testing.T, page []byte) {
		files := must(render.ToOKF(sample()))
		files[name] = page
		okfreport.Check(files)
		bundle, err := okfreport.Decode(files)
		if err != nil || !bundle.Compendium.Sections[0].Edited {
			return
		}
		if merged, err := okfreport.Merge(files, sample()); err == nil && !bytes.Equal(merged[name], page) {
			t.Fatalf("an edited page became:\n%s", merged[name])
		}
	})
}
