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
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

const goTopic = "Goroutines, channels and the Go memory model"

func goDocuments(t *testing.T) []source.Document {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	isolateCache(t)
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

func TestSectionsFollowTheQuestionAndNameWhatIsNotFound(t *testing.T) {
	const cause, miller = "Tides are caused by the pull of the Moon on the sea.", "The miller paid the rent for the mill in flour every autumn."
	x := NewIndex([]source.Document{
		document("tides.md", text.Block{Text: cause}, text.Block{Text: "Sailors watch the tides when they leave the harbour at dawn."}),
		document("mills.md", text.Block{Text: miller}),
	})
	const topic = "What causes tides, and how did the miller pay rent? Who painted Guernica?"
	plan := mustPlan(t, x, topic, 0)
	var titles, all []string
	for _, section := range plan.Sections {
		titles, all = append(titles, section.Title), append(all, claims(x.Brief(topic, plan, section.ID))...)
	}
	if want := []string{"What causes tides?", "How did the miller pay rent?", "Who painted Guernica?"}; !slices.Equal(titles, want) {
		t.Errorf("sections %q", titles)
	}
	if missing := x.Brief(topic, plan, "S03"); missing.Findings != nil || !slices.Equal(missing.OpenQuestions, titles[2:]) {
		t.Errorf("got %+v", missing)
	}
	var overview []string
	for _, i := range NewIndex(x.documents).Answer(topic, all) {
		overview = append(overview, all[i])
	}
	if !slices.Equal(overview, []string{cause, miller}) {
		t.Errorf("the overview is %q", overview)
	}
}

func TestOneSentenceCanAnswerTwoParts(t *testing.T) {
	const both, topic = "Retries and timeouts are both set in the gateway's own file.", "Retries, timeouts and sourdough"
	x := NewIndex([]source.Document{document("a.md", text.Block{Text: both})})
	plan := mustPlan(t, x, topic, 2)
	first, second := x.Brief(topic, plan, "S01"), x.Brief(topic, plan, "S02")
	if !slices.Equal(claims(first), []string{both}) || !slices.Equal(claims(second), []string{both}) || !slices.Equal(second.OpenQuestions, []string{"Sourdough"}) {
		t.Errorf("got %+v and %+v in %+v", first, second, plan)
	}
}

func TestARejectedIdeaIsShownAsOne(t *testing.T) {
	x := NewIndex([]source.Document{document("a.md", text.Block{Kind: text.Heading, Level: 1, Text: "Rejected ideas"},
		text.Block{Kind: text.Heading, Level: 2, Text: "Global lock"}, text.Block{Text: "A global lock guards every list in the whole process at once."})})
	const topic = "global lock"
	if got := x.Search(topic, nil, 500, nil)[0].Heading; got != "Rejected ideas > Global lock" {
		t.Errorf("the heading is %q", got)
	}
	if got := x.Brief(topic, mustPlan(t, x, topic, 0), "S01").Findings[0].Title; got != "Rejected ideas: Global lock" {
		t.Errorf("the title is %q", got)
	}
}

func sheet() source.Document {
	blocks := []text.Block{{Kind: text.Row, OpensTable: true, Header: true, Text: "Region | Quarter | Revenue"}}
	for i := range 400 {
		blocks = append(blocks, text.Block{Kind: text.Row, Text: fmt.Sprintf("%s | Q%d | %d", []string{"North", "South", "Zone" + fmt.Sprint(i)}[min(i/4%50+i/200*2, 2)], i%4+1, 1000+i)})
	}
	return document("sales.csv", blocks...)
}

func TestRowsComeWithTheirHeader(t *testing.T) {
	x := NewIndex([]source.Document{sheet(), document("notes.md", text.Block{Text: "Revenue is counted when the goods leave the warehouse."})})
	const topic = "What was the revenue of South in Q3?"
	if got := claims(x.Brief(topic, mustPlan(t, x, topic, 0), "S01")); len(got) == 0 || got[0] != "Region | Quarter | Revenue\nSouth | Q3 | 1006" || len(got) > 2 {
		t.Errorf("got %q", got)
	}
	excerpts := x.Search("", []string{"Zone333"}, 1000, nil)
	if len(excerpts) == 0 || !strings.HasPrefix(excerpts[0].Text, "| Region | Quarter | Revenue\n| Zone") || !strings.Contains(excerpts[0].Text, "Zone333") {
		t.Errorf("got %+v", excerpts)
	}
}

func TestALineOfNotesCanBeTheAnswer(t *testing.T) {
	x := NewIndex([]source.Document{document("team.md", text.Block{Kind: text.Item, Text: "Pager rota: Dana, then Lee"}, text.Block{Kind: text.Item, Text: "Lunch: noon"})})
	const topic = "Who is on the pager rota?"
	if got := claims(x.Brief(topic, mustPlan(t, x, topic, 0), "S01")); !slices.Equal(got, []string{"Pager rota: Dana, then Lee"}) {
		t.Errorf("got %q", got)
	}
}

func TestCopiesComeOnceAndWhatIsInForceComesFirst(t *testing.T) {
	says := func(name, status, seconds string) source.Document {
		d := document(name, text.Block{Text: "The gateway closes an idle connection after " + seconds + " seconds of silence."})
		d.Status = status
		return d
	}
	x := NewIndex([]source.Document{says("old.md", "Superseded", "30"), says("new.md", "", "60"), says("copy.md", "", "60")})
	const topic = "When does the gateway close an idle connection?"
	first := x.Search(topic, nil, 1000, nil)
	if len(first) != 2 || first[0].URL != "new.md" || first[1].URL != "old.md" {
		t.Fatalf("got %+v", first)
	}
	if again := x.Search(topic, []string{"copy gateway"}, 1000, func(e Excerpt) bool { return slices.Contains(first, e) }); again != nil {
		t.Errorf("sent again: %+v", again)
	}
	// Two that disagree are both findings.
	if got := claims(x.Brief(topic, mustPlan(t, x, topic, 0), "S01")); len(got) != 2 || !strings.Contains(got[0], "60") {
		t.Errorf("got %q", got)
	}
}

func TestReadFindsAHeadingAsItIsRemembered(t *testing.T) {
	heading := func(level int, s string) text.Block { return text.Block{Kind: text.Heading, Level: level, Text: s} }
	x := NewIndex([]source.Document{document("a.md", text.Block{Text: "opening"}, heading(1, "2. Rationale and Goals"), text.Block{Text: "why"},
		heading(2, "Costs"), text.Block{Text: "dear"}, heading(1, "Specification"), text.Block{Text: "what"})})
	for typed, want := range map[string]string{"": "opening why dear what", "rationale": "why dear", "## cost": "dear", "2. Rationale and Goals > Costs": "dear", "Goals > costs": "dear", "Specificaton": "what", "Sourdough": ""} {
		var got []string
		for _, e := range x.Read("a.md", typed, 1000, nil) {
			got = append(got, e.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q", typed, got)
		}
	}
}

func TestASavedIndexIsUsedAgainUnlessDamaged(t *testing.T) {
	isolateCache(t)
	t.Setenv("COMPENDIUM_NO_CACHE", "")
	documents := []source.Document{document("a.md", text.Block{Text: strings.Repeat("Dust lies everywhere. ", 30_000)}, text.Block{Text: "The key is under the mat."})}
	want := NewIndex(documents).Search("key", nil, 500, nil)
	cache, _ := disk.CacheDir("sources")
	files, _ := filepath.Glob(filepath.Join(cache, "*"))
	if len(files) != 1 || len(want) == 0 {
		t.Fatalf("saved %q, found %+v", files, want)
	}
	saved, _ := os.Stat(files[0])
	NewIndex(documents)
	if now, _ := os.Stat(files[0]); !os.SameFile(saved, now) {
		t.Error("the index was built again")
	}
	data, _ := os.ReadFile(files[0])
	data[2] ^= 1
	if err := os.WriteFile(files[0], data, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := NewIndex(documents).Search("key", nil, 500, nil); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

// FuzzPassages checks that any text is cut into passages that it holds, and can be researched.
func FuzzPassages(f *testing.F) {
	f.Add(sheet().Text[:1500]+"\n# H\n\n\tcode\n\t\n\f\n- Item one. It goes on.\n", "revenue, and why?")
	f.Add(strings.Repeat("首都", 900), "首都")
	f.Fuzz(func(t *testing.T, content, topic string) {
		x := NewIndex([]source.Document{{URL: "a", Title: "a", Text: content}})
		for _, e := range slices.Concat(x.Read("a", "", 1e6, nil), x.Search(topic, nil, 1e4, nil)) {
			for line := range strings.SplitSeq(e.Text, "\n") {
				if !strings.Contains(content, strings.TrimPrefix(line, "| ")) {
					t.Errorf("%q is not in the text", line)
				}
			}
		}
		plan, _ := x.Plan(topic, 2)
		x.Answer(topic, claims(x.Brief(topic, plan, "S01")))
		x.Listing(topic, 100)
	})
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

func TestSearchAndListingFitTheirBudget(t *testing.T) {
	documents := goDocuments(t)
	x := NewIndex(documents)
	excerpts := x.Search(goTopic, []string{"closing a channel", "what is a data race?"}, 1500, nil)
	tokens := 0
	for _, e := range excerpts {
		tokens += text.EstimateTokens(e.Text)
	}
	if tokens > 1500 || tokens < 750 || !strings.Contains(excerpts[0].Text, "closing of a channel") || !strings.Contains(excerpts[1].Text, "data race") {
		t.Errorf("%d tokens: %+v", tokens, excerpts)
	}
	for _, topic := range []string{"the memory model", "Gezeiten"} {
		if listed := x.Listing(topic, 200); len(listed) == 0 || text.EstimateTokens(fmt.Sprint(listed)) > 200 || topic != "Gezeiten" && listed[0].Title != "The Go Memory Model" {
			t.Errorf("%s: %+v", topic, listed)
		}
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
			b.Setenv("COMPENDIUM_NO_CACHE", "1")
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

func TestPartsOnDifferentSubjectsEachGetTheirOwnAnswer(t *testing.T) {
	const gate, topic = "The harbour gate opens at six in the morning on every weekday of the year.", "When does the harbour gate open, and who works on Sunday?"
	x := NewIndex([]source.Document{
		document("gates.md", text.Block{Kind: text.Heading, Level: 1, Text: "Gates"}, text.Block{Text: gate}, text.Block{Text: "Ferries pay a fee of five euros when they pass the wall."}),
		document("rota.csv", text.Block{Kind: text.Row, Header: true, OpensTable: true, Text: "Person | Day"},
			text.Block{Kind: text.Row, Text: "Ana | Saturday"}, text.Block{Kind: text.Row, Text: "Bo | Sunday"}),
	})
	plan := mustPlan(t, x, topic, 0)
	if first, second := claims(x.Brief(topic, plan, "S01")), claims(x.Brief(topic, plan, "S02")); first[0] != gate || !slices.Equal(second, []string{"Person | Day\nBo | Sunday"}) {
		t.Errorf("got %q and %q", first, second)
	}
}

func TestTheOverviewOfWhatAThingIsDefinesIt(t *testing.T) {
	const topic, definition = "What is a tide table?", "Times of high water are published as tide tables, one for each harbour and year."
	x := NewIndex([]source.Document{document("a.md",
		text.Block{Kind: text.Heading, Level: 2, Text: "Printing"}, text.Block{Text: "The tide table of Dover is the longest tide table that the office prints."},
		text.Block{Kind: text.Heading, Level: 2, Text: "Tide tables"}, text.Block{Text: definition})})
	all := claims(x.Brief(topic, mustPlan(t, x, topic, 0), "S01"))
	if best := x.Answer(topic, all); len(best) != 1 || all[best[0]] != definition {
		t.Errorf("got %v of %q", best, all)
	}
}

func TestOverviewsOfASmallFolder(t *testing.T) {
	x := NewIndex(load(t, "../../../testdata/harbour"))
	for topic, want := range map[string]string{
		"What is the adult single fare?":              "A single crossing costs 4.50 euros", // a draft has "single fare"
		"How much is a single crossing for an adult?": "A single crossing costs 4.50 euros", // so has a superseded list
		"When do grant applications close?":           "Applications close on 30 June 2027.",
	} {
		all := claims(x.Brief(topic, mustPlan(t, x, topic, 0), "S01"))
		if best := x.Answer(topic, all); len(best) != 1 || !strings.HasPrefix(all[best[0]], want) {
			t.Errorf("%s: got %v of %q", topic, best, all)
		}
	}
}

func TestAnExcerptFromALongTableKeepsItsRowsLabel(t *testing.T) {
	blocks := []text.Block{{Kind: text.Row, Text: "Boat | Euros"}, {Kind: text.Row, Text: "Losses: |"}}
	for i := range 200 {
		blocks = append(blocks, text.Block{Kind: text.Row, Text: fmt.Sprintf("Tug %d | %d", i, 100+i)})
	}
	excerpts := NewIndex([]source.Document{document("a.md", blocks...)}).Read("a.md", "", 1e6, nil)
	if last := excerpts[len(excerpts)-1].Text; len(excerpts) < 2 || !strings.HasPrefix(last, "| Boat | Euros\n| Losses: |\n| Tug") {
		t.Errorf("the last of %d excerpts is %q", len(excerpts), last)
	}
}

func TestASmallCollectionIsListedWhole(t *testing.T) {
	x := NewIndex([]source.Document{document("rota.md", text.Block{Text: "Crews change on Sundays."}), document("tides.md", text.Block{Text: "The tide gauge is read hourly."})})
	if listed := x.Listing("tide gauge", 500); len(listed) != 2 || listed[0].URL != "tides.md" {
		t.Errorf("got %+v", listed)
	}
}
