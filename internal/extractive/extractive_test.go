package extractive

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/source"
	"compendium/internal/text"
	"compendium/ledger"
)

const goTopic = "Goroutines, channels and the Go memory model"

func load(tb testing.TB, dir string) []source.Document {
	corpus, err := source.Loader{}.Load(tb.Context(), []string{dir})
	if err != nil {
		tb.Fatal(err)
	}
	return corpus.Documents
}

func goDocuments(t *testing.T) []source.Document {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	dir := filepath.Join(strings.TrimSpace(string(root)), "doc")
	if _, statErr := os.Stat(filepath.Join(dir, "go_mem.html")); err != nil || statErr != nil {
		t.Skip("this Go installation has no doc folder")
	}
	return load(t, dir)
}

func mustPlan(tb testing.TB, x *Index, topic string, sections int) contracts.ResearchPlan {
	plan, err := x.Plan(topic, sections)
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

func claims(brief contracts.SectionBrief) (all []string) {
	for _, finding := range brief.Findings {
		all = append(all, finding.Claim)
	}
	return all
}

func TestBriefsAreGroundedAndDistinct(t *testing.T) {
	documents := goDocuments(t)
	x := NewIndex(documents)
	for _, count := range []int{0, 1, 2, 9} {
		plan := mustPlan(t, x, goTopic, count)
		if count > 0 && len(plan.Sections) != count || count == 0 && plan.Sections[1].Title != "Channels" {
			t.Errorf("asked for %d sections, got %+v", count, plan.Sections)
		}
		seen := map[string]bool{}
		for _, section := range plan.Sections {
			brief := x.Brief(goTopic, plan, section.ID)
			if len(brief.Findings) == 0 || !reflect.DeepEqual(brief, NewIndex(documents).Brief(goTopic, plan, section.ID)) {
				t.Errorf("%s is empty, or differs on a fresh index", section.Title)
			}
			for _, finding := range brief.Findings {
				cited := documents[slices.IndexFunc(documents, func(d source.Document) bool { return d.URL == finding.Evidence[0].URL })]
				passages := ledger.NewEvidence(cited.Text).Passages(finding.Claim, finding.Evidence[0].Quote, 600)
				if !passages[0].Quoted || passages[0].Text != finding.Claim || ledger.MissingFigures(finding.Title, []string{finding.Claim}) != nil {
					t.Errorf("%+v is grounded as %+v", finding, passages[0])
				}
				if strings.Contains(finding.Title, ", ") && !strings.Contains(cited.Text, finding.Title) && finding.Title != section.Title {
					t.Errorf("the title %q is a list of words", finding.Title)
				}
				var keys []string
				for _, span := range text.Sentences(finding.Claim) {
					keys = append(keys, span.In(finding.Claim))
				}
				for _, key := range keys {
					if seen[key] {
						t.Errorf("repeated: %s", key)
					}
					seen[key] = true
				}
			}
		}
	}
}

func TestEditedPlan(t *testing.T) {
	x := NewIndex(goDocuments(t))
	plan := contracts.ResearchPlan{Sections: []contracts.PlannedSection{
		{ID: "a", Title: "Pitfalls", Focus: "data races", GuidingQuestions: []string{"What is a data race?"}},
		{ID: "b", Title: "Select statements"},
		{ID: "c", Title: "Sourdough"},
	}}
	for id, want := range map[string]string{"a": "A data race is defined as", "b": `A "select" statement chooses`} {
		if got := claims(x.Brief(goTopic, plan, id)); !strings.Contains(strings.Join(got, " "), want) {
			t.Errorf("section %s lacks %q: %q", id, want, got)
		}
	}
	if got := claims(x.Brief(goTopic, plan, "c")); got != nil {
		t.Errorf("findings on sourdough: %q", got)
	}
	for _, topic := range []string{"Roman history", "Kubernetes networking", "?"} {
		if plan, err := x.Plan(topic, 0); !errors.Is(err, ErrNoEvidence) {
			t.Errorf("%s: got %+v, %v", topic, plan, err)
		}
	}
}

func document(name string, blocks ...text.Block) source.Document {
	return source.Document{URL: name, Title: name, Text: text.Compose(blocks)}
}

func TestOnlySentencesThatStandAloneAreChosen(t *testing.T) {
	const good = "A tide is the daily rise and fall of the sea. It is caused mainly by the Moon."
	blocks := []text.Block{{Kind: text.Aside, Text: "Tides are covered in our members' area every single week."}, {Text: good}, {Text: good}}
	for _, s := range []string{
		"This makes the tides much stronger in narrow bays.", "The kinds of tides that sailors meet are as follows:",
		"The table below lists the tides for every port.", "Tide tables are at https://example.com for every port.",
		"and so the tides return to the shore each day.", "Tides and currents of the North Sea coast",
	} {
		blocks = append(blocks, text.Block{Text: s})
	}
	x := NewIndex([]source.Document{document("sea.md", blocks...)})
	plan := mustPlan(t, x, "How are tides explained?", 0)
	if got := claims(x.Brief("How are tides explained?", plan, "S01")); len(plan.Sections) != 1 || !slices.Equal(got, []string{good}) {
		t.Errorf("got %q in %+v", got, plan)
	}
}

func TestOtherLanguages(t *testing.T) {
	for topic, sentence := range map[string]string{
		"Gezeiten": "Die Gezeiten entstehen durch die Anziehung von Mond und Sonne.",
		"潮汐的成因":    "潮汐的成因是月球和太阳对地球上海水的引力作用。",
	} {
		x := NewIndex([]source.Document{document("a.md", text.Block{Text: sentence})})
		if got := claims(x.Brief(topic, mustPlan(t, x, topic, 3), "S01")); !slices.Equal(got, []string{sentence}) {
			t.Errorf("%s: got %q", topic, got)
		}
	}
}

func TestTitlesNameThingsAndAssertNothing(t *testing.T) {
	for _, c := range [][3]string{ // topic, sentence, title
		{"harbours", "Not dredging the harbour entrance means not admitting ships with deep keels.", "Harbours"},
		{"harbours", "Dredging costs: the work on a harbour is paid for by the ships.", "Dredging costs"},
		{"harbours", "Pilots judge the depth of the harbour by eye on every tide.", "Depth of the harbour"},
		{"harbours", "Ships queue at the harbour mouth, since the harbour mouth is narrow.", "Harbour mouth"},
		{"Gezeiten", "Ohne den Mond wären die Gezeiten sehr viel schwächer, als sie sind.", "Gezeiten"},
		{"潮汐", "如果没有月球，地球上的潮汐将会明显地减弱很多很多。", ""},
	} {
		x := NewIndex([]source.Document{document("a.md", text.Block{Text: c[1]})})
		title := x.Brief(c[0], mustPlan(t, x, c[0], 1), "S01").Findings[0].Title
		if c[2] != "" && title != c[2] || strings.ContainsAny(title, "…，") {
			t.Errorf("%q is titled %q", c[1], title)
		}
	}
}

func TestOverviewIntroducesEachSubjectOnce(t *testing.T) {
	section := func(title, claim string) contracts.Section {
		return contracts.Section{Title: title, Findings: []contracts.Finding{{Claim: claim}}}
	}
	got := Synthesize("Tides, the Moon, mills and ponds", []contracts.Section{
		section("Tides", "A tide is a rise of the sea that the Moon causes."),
		section("Moon", "Astronomers measure the Moon."),
		section("Mills", "Farmers brought grain to the mill. They paid in flour."),
		section("Ponds", "Gates held the water back."),
	})
	if want := "A tide is a rise of the sea that the Moon causes. Farmers brought grain to the mill."; got.Overview != want {
		t.Errorf("got %q", got.Overview)
	}
}

func TestAnOptionIsQuotedOnlyUnderItsName(t *testing.T) {
	const good = "The tide gauge records the height of the water every ten minutes."
	x := NewIndex([]source.Document{document("a.md", text.Block{Text: good},
		text.Block{Text: "When enabled, the tide gauge logs each wave that passes the pier."},
		text.Block{Text: "Whether to report only the highest tide that a gauge has seen in a day."},
		text.Block{Text: "Tells Tidelog to poll the tide gauge over the radio link instead of a cable."},
		text.Block{Text: "The sections which follow cover the steps needed to install a tide gauge."},
	)})
	if got := claims(x.Brief("Tide gauge", mustPlan(t, x, "Tide gauge", 1), "S01")); !slices.Equal(got, []string{good}) {
		t.Errorf("got %q", got)
	}
}

func TestOneWordOfASubjectIsNotTheSubject(t *testing.T) {
	const good = "Reference counting is a way to free an object as soon as nothing points at it."
	x := NewIndex([]source.Document{document("a.md", text.Block{Text: good},
		text.Block{Text: "The editor counts the lines of a file whenever the window is drawn again."},
		text.Block{Text: "The reference manual has a chapter on each module of the library."},
	)})
	if got := claims(x.Brief("Reference counting", mustPlan(t, x, "Reference counting", 1), "S01")); !slices.Equal(got, []string{good}) {
		t.Errorf("got %q", got)
	}
}

func TestASentenceAfterCodeMayOpenWithAName(t *testing.T) {
	const good = "tls=true enables an encrypted connection to the server over TLS."
	code := text.Block{Kind: text.Code, Text: "Default: false"}
	x := NewIndex([]source.Document{document("a.md", code, text.Block{Text: good},
		code, text.Block{Text: "is the default. Old servers refuse every kind of TLS handshake that a client offers."},
	)})
	if got := claims(x.Brief("TLS", mustPlan(t, x, "TLS", 1), "S01")); !slices.Equal(got, []string{good}) {
		t.Errorf("got %q", got)
	}
}

func TestRetrieveAndOutlineFitTheirBudget(t *testing.T) {
	documents := goDocuments(t)
	x := NewIndex(documents)
	excerpts := x.Retrieve("closing a channel", 1500)
	tokens := 0
	for _, e := range excerpts {
		tokens += text.EstimateTokens(e.Text)
		if !slices.ContainsFunc(documents, func(d source.Document) bool { return d.URL == e.URL && strings.Contains(d.Text, e.Text) }) {
			t.Errorf("not in its document: %+v", e)
		}
	}
	if tokens > 1500 || tokens < 750 || excerpts[0].Heading != "Close" {
		t.Errorf("%d tokens, first under %q", tokens, excerpts[0].Heading)
	}
	outline := strings.Join(x.Outline(goTopic, 200), "\n")
	if text.EstimateTokens(outline) > 200 || !strings.HasPrefix(outline, "The Go Memory Model | ") {
		t.Errorf("outline: %s", outline)
	}
}

// writeCorpus writes Markdown files of 7 kB each, of invented words at natural frequencies.
func writeCorpus(b *testing.B, files int) string {
	random := rand.New(rand.NewPCG(1, 2))
	ranks := rand.NewZipf(random, 1.1, 2, 50_000)
	word := func() (s string) {
		if random.IntN(3) == 0 {
			return []string{"the", "of", "is", "a", "in"}[random.IntN(5)]
		}
		for n := ranks.Uint64() + 70; n > 0; n /= 70 {
			s += string([]byte{"bdfgklmnprstvz"[n%14], "aeiou"[n%70/14]})
		}
		return s
	}
	dir := b.TempDir()
	for i := range files {
		var page strings.Builder
		fmt.Fprintf(&page, "---\ntype: Note\ntitle: On %s %s\n---\n", word(), word())
		for paragraph := 0; page.Len() < 6850; paragraph++ {
			if paragraph%3 == 0 {
				fmt.Fprintf(&page, "\n## About %s %s\n", word(), word())
			}
			for range 3 {
				page.WriteString("\nThe")
				for range 10 + random.IntN(15) {
					page.WriteString(" " + word())
				}
				page.WriteString(".")
			}
			page.WriteString("\n")
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".md")), []byte(page.String()), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

// BenchmarkResearch reads a folder, indexes it, plans, and writes every brief.
func BenchmarkResearch(b *testing.B) {
	const topic = "Beda, kida and the soda muda"
	for _, files := range []int{500, 5000} {
		b.Run(fmt.Sprint(files, "-documents"), func(b *testing.B) {
			dir := writeCorpus(b, files)
			for b.Loop() {
				x := NewIndex(load(b, dir))
				plan := mustPlan(b, x, topic, 5)
				for _, section := range plan.Sections {
					x.Brief(topic, plan, section.ID)
				}
			}
		})
	}
}
