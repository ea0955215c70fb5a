package render_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/render"
	"compendium/render/internal/model"
)

// pdfText is what pdftotext finds above the footers, with a form feed after each page.
func pdfText(t *testing.T, data []byte, mode string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "pdftotext"), mode, "-x", "0", "-y", "0", "-W", "596", "-H", "780", "-", "-")
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), &complaints
	out := must(cmd.Output())
	assertSame(t, "", complaints.String())
	return string(out)
}

func toPDF(t *testing.T, c *contracts.Compendium) []byte {
	t.Helper()
	data, _, err := render.ToPDF(c, render.Options{})
	check(t, err)
	return data
}

func squeezed(s string) string { return strings.Join(strings.Fields(s), "") }

func assertEveryFinding(t *testing.T, c *contracts.Compendium) {
	text := squeezed(pdfText(t, toPDF(t, c), "-raw"))
	for _, s := range c.Sections {
		for _, f := range append(s.Findings, s.Unconfirmed...) {
			assertContains(t, text, squeezed(f.Title), squeezed(model.Words(f.Claim, c.PlainText)))
			for _, q := range f.Quotes {
				assertContains(t, text, squeezed(strings.ReplaceAll(q.Text, " | ", "")))
			}
		}
	}
	for _, s := range c.Sources {
		assertContains(t, text, squeezed(s.URL))
	}
}

func TestPDFHasEveryFinding(t *testing.T) {
	c := enlarged(sample(), 6)
	c.Sections[0].Findings[0].Claim = "It’s “quoted” – Ανακύκλωση, Переработка, €5 (a\\b)."
	c.Sources[0].URL += strings.Repeat("/long", 60) + strings.Repeat("x", 300)
	assertEveryFinding(t, c)
	assertEveryFinding(t, hostileSample(true))
	t.Run("from Compendium Scribe", func(t *testing.T) {
		assertEveryFinding(t, must(render.Load(testenv.Data(t, "scribe-xml/normal.xml"))).Compendium)
	})
}

func TestPDFContentsGiveTheRightPages(t *testing.T) {
	c := enlarged(sample(), 6)
	data := toPDF(t, c)
	pages := strings.Split(pdfText(t, data, "-layout"), "\f")
	for i, s := range c.Sections {
		heading := `(?m)^\s*` + strconv.Itoa(i+1) + ` +` + regexp.QuoteMeta(s.Title)
		listed := regexp.MustCompile(heading + ` +(\d+)$`).FindStringSubmatch(pages[0] + pages[1])
		if listed == nil || !regexp.MustCompile(heading+`$`).MatchString(pages[must(strconv.Atoi(listed[1]))-1]) {
			t.Errorf("section %d is listed as %q", i+1, listed)
		}
	}
	assertContains(t, string(data), "/Outlines", "/Dest [", "/URI (https://mills.example/survey_\\(2024\\)#:~:text=The%20twelve")
	assertLacks(t, string(toPDF(t, hostileSample(false))), "/URI (javascript")
}

func TestPDFSetsMarkdown(t *testing.T) {
	c := &contracts.Compendium{Overview: "*one* **two** `three` ~~four~~ [five](https://a.example)\n\n3. six\n   - seven\n\n> eight\n\n" +
		"| nine | ten |\n|---|--:|\n| eleven | " + strings.Repeat("twelve ", 2000) + "|\n\n```\nthirteen <b>\n```\n\n" + strings.Repeat("> ", 50) + "fourteen"}
	text := pdfText(t, toPDF(t, c), "-raw")
	assertContains(t, squeezed(text), "onetwothreefourfive3.six•seveneightnineteneleventwelve", "thirteen<b>fourteen")
	assertSame(t, 2000, strings.Count(text, "twelve"))
}

func TestAnEscapeIsResolvedOnce(t *testing.T) {
	c := sample()
	c.PlainText, c.Overview = false, `Write \&lt; or &#38;gt; in [a page](a\&amp;b).`
	assertContains(t, page(c), `title="a&amp;amp;b"`)
	assertContains(t, squeezed(pdfText(t, toPDF(t, c), "-raw")), "Write&lt;or&gt;in")
}

func TestPDFNeverLosesTextSilently(t *testing.T) {
	c := sample()
	c.Title += " 🔋"
	data, warnings, err := render.ToPDF(c, render.Options{})
	check(t, err)
	assertContains(t, strings.Join(warnings, ""), "🔋")
	assertContains(t, pdfText(t, data, "-raw"), "estuary 🔋")

	_, _, err = render.ToPDF(&contracts.Compendium{Title: "ज्वार चक्की", Language: "hi"}, render.Options{})
	if err == nil || !strings.Contains(err.Error(), "Devanagari") || !strings.Contains(err.Error(), "--format html") {
		t.Errorf("got %v", err)
	}
	notFont := filepath.Join(t.TempDir(), "font.ttf")
	put(t, notFont, "not a font")
	if _, _, err = render.ToPDF(c, render.Options{Font: notFont}); err == nil || !strings.Contains(err.Error(), "--font") {
		t.Errorf("got %v", err)
	}
}

func TestPDFWrapsCJK(t *testing.T) {
	for language, sentence := range map[string]string{"ja": "潮の満ち引きで、水車が回る。", "ko": "조수가 물레방아를 돌린다. "} {
		t.Run(language, func(t *testing.T) {
			data, _, err := render.ToPDF(&contracts.Compendium{Language: language, Overview: strings.Repeat(sentence, 40)}, render.Options{})
			if err != nil && strings.Contains(err.Error(), "--font") {
				t.Skip("no CJK font is installed")
			}
			text := pdfText(t, must(data, err), "-raw")
			assertContains(t, squeezed(text), squeezed(strings.Repeat(sentence, 40)))
			assertLacks(t, text, "\n。", "\n、")
		})
	}
}

func TestPDFTracesASentenceToItsFindingAndRaisesText(t *testing.T) {
	c := answered()
	c.Sections[0].Findings[0].Claim = "It holds 10^6 litres."
	data := toPDF(t, c)
	assertContains(t, squeezed(pdfText(t, data, "-raw")), "]→1.2", "leadstothefinding", "Itholds10^6litres.")
	assertLacks(t, pdfText(t, data, "-bbox"), ">10^6<") // the power has a box of its own
}
