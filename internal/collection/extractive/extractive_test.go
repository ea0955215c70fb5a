package extractive

import (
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

// best returns the texts that match each section of a topic's own plan.
func best(x *Index, topic string, sections int) [][]string {
	return texts(x.Matches(topic, x.Plan(topic, sections).Sections))
}

func texts(matches [][]Match) [][]string {
	all := make([][]string, len(matches))
	for i, list := range matches {
		for _, match := range list {
			all[i] = append(all[i], match.Text)
		}
	}
	return all
}

func TestMatchesAreInTheirSourceAndComeOnce(t *testing.T) {
	documents := goDocuments(t)
	x := NewIndex(documents)
	for _, count := range []int{0, 1, 2, 9} {
		plan := x.Plan(goTopic, count)
		if count > 0 && len(plan.Sections) != count || count == 0 && plan.Sections[1].Title != "Channels" {
			t.Errorf("asked for %d sections, got %+v", count, plan.Sections)
		}
		all, seen := x.Matches(goTopic, plan.Sections), map[string]bool{}
		if !reflect.DeepEqual(all, NewIndex(documents).Matches(goTopic, plan.Sections)) {
			t.Error("the matches differ on a fresh index")
		}
		for i, matches := range all {
			if len(matches) == 0 {
				t.Fatalf("%s is empty", plan.Sections[i].Title)
			}
			for _, match := range matches {
				cited := documents[slices.IndexFunc(documents, func(d source.Document) bool { return d.URL == match.URL })]
				if _, ok := ledger.NewEvidence(cited.Text).Locate(match.Text); !ok || seen[match.Text] && match != matches[0] {
					t.Errorf("%+v is not in its source, or is repeated", match)
				}
				seen[match.Text] = true
			}
		}
	}
}

func TestEditedPlan(t *testing.T) {
	x := NewIndex(goDocuments(t))
	got := texts(x.Matches(goTopic, []contracts.PlannedSection{
		{Title: "Pitfalls", Focus: "data races", GuidingQuestions: []string{"What is a data race?"}},
		{Title: "Select statements"},
		{Title: "Closing", Focus: "§ Close"},
		{Title: "Sourdough"},
	}))
	for i, want := range []string{"A data race is defined as", `A "select" statement chooses`, "close(ch)"} {
		if !strings.Contains(strings.Join(got[i], " "), want) {
			t.Errorf("section %d lacks %q: %q", i, want, got[i])
		}
	}
	for _, none := range [][]string{got[3], best(x, "Medieval falconry", 0)[0], best(x, "?", 0)[0]} {
		if none != nil {
			t.Errorf("got %q", none)
		}
	}
}

func document(name string, blocks ...text.Block) source.Document {
	return source.Document{URL: name, Title: name, Text: text.Compose(blocks)}
}

func TestOnlyTheSameTextIsARepeat(t *testing.T) {
	const clause = "Taxi fares between the airport and the hotel are repaid to staff on business trips abroad."
	for _, change := range [][2]string{{"are repaid", "are not repaid"}, {"abroad", "at home"}, {"staff", "senior staff"}, {"abroad.", "abroad. This ends in May."}} {
		other := strings.Replace(clause, change[0], change[1], 1)
		x := NewIndex([]source.Document{document("a.md", text.Block{Text: clause}), document("b.md", text.Block{Text: other}), document("c.md", text.Block{Text: clause})})
		if got := best(x, "Are taxi fares repaid?", 0)[0]; len(got) != 2 || !slices.Contains(got, clause) || !slices.Contains(got, other) {
			t.Errorf("got %q", got)
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	for topic, sentence := range map[string]string{
		"Gezeiten": "Die Gezeiten entstehen durch die Anziehung von Mond und Sonne.",
		"潮汐的成因":    "潮汐的成因是月球和太阳对地球上海水的引力作用。",
	} {
		x := NewIndex([]source.Document{document("a.md", text.Block{Text: sentence})})
		if got := best(x, topic, 3)[0]; !slices.Equal(got, []string{sentence}) {
			t.Errorf("%s: got %q", topic, got)
		}
	}
}

func TestSectionsFollowTheQuestion(t *testing.T) {
	const cause, miller = "Tides are caused by the pull of the Moon on the sea.", "The miller paid the rent for the mill in flour every autumn."
	x := NewIndex([]source.Document{
		document("tides.md", text.Block{Text: cause}, text.Block{Text: "Sailors watch the tides when they leave the harbour at dawn."}),
		document("mills.md", text.Block{Text: miller}),
	})
	const topic = "What causes tides, and how did the miller pay rent? Who painted Guernica?"
	var titles []string
	for _, section := range x.Plan(topic, 0).Sections {
		titles = append(titles, section.Title)
	}
	if want := []string{"What causes tides?", "How did the miller pay rent?", "Who painted Guernica?"}; !slices.Equal(titles, want) {
		t.Errorf("sections %q", titles)
	}
	if got := best(x, topic, 0); got[0][0] != cause || !slices.Equal(got[1], []string{miller}) || got[2] != nil {
		t.Errorf("got %q", got)
	}
}

func TestOneSentenceCanMatchTwoParts(t *testing.T) {
	const both, topic = "Retries and timeouts are both set in the gateway's own file.", "Retries, timeouts and sourdough"
	x := NewIndex([]source.Document{document("a.md", text.Block{Text: both})})
	if got := best(x, topic, 2); !reflect.DeepEqual(got, [][]string{{both}, {both}}) {
		t.Errorf("got %q", got)
	}
}

func TestARejectedIdeaIsShownAsOne(t *testing.T) {
	x := NewIndex([]source.Document{document("a.md", text.Block{Kind: text.Heading, Level: 1, Text: "Rejected ideas"},
		text.Block{Kind: text.Heading, Level: 2, Text: "Global lock"}, text.Block{Text: "A global lock guards every list in the whole process at once."})})
	const topic = "global lock"
	if got := x.Search(topic, nil, 500, nil)[0].Heading; got != "Rejected ideas > Global lock" {
		t.Errorf("the heading is %q", got)
	}
	if got := x.Matches(topic, x.Plan(topic, 0).Sections)[0][0].Title; got != "Rejected ideas > Global lock" {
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
	if got := best(x, topic, 0)[0]; len(got) == 0 || got[0] != "Region | Quarter | Revenue\nSouth | Q3 | 1006" {
		t.Errorf("got %q", got)
	}
	excerpts := x.Search("", []string{"Zone333"}, 1000, nil)
	if len(excerpts) == 0 || !strings.HasPrefix(excerpts[0].Text, "| Region | Quarter | Revenue\n| Zone") || !strings.Contains(excerpts[0].Text, "Zone333") {
		t.Errorf("got %+v", excerpts)
	}
}

func TestRowsThatMatchAsWellAreQuotedTogether(t *testing.T) {
	row := func(s string) text.Block { return text.Block{Kind: text.Row, Text: s} }
	x := NewIndex([]source.Document{document("a.md", text.Block{Kind: text.Row, OpensTable: true, Header: true, Text: "Segment | Spending"}, row("Health | 180"), row("Total | 1,577"))})
	for topic, want := range map[string]string{"spending": "Health | 180\nTotal | 1,577", "total spending": "Total | 1,577"} {
		if got := best(x, topic, 0)[0]; !slices.Equal(got, []string{"Segment | Spending\n" + want}) {
			t.Errorf("%s: got %q", topic, got)
		}
	}
}

func TestATitleMatchesOnlyWhatStandsRightUnderIt(t *testing.T) {
	x := NewIndex([]source.Document{document("Refunds", text.Block{Kind: text.Heading, Level: 1, Text: "Refunds"}, text.Block{Text: "Money comes back in a week."}, text.Block{Kind: text.Heading, Level: 1, Text: "Parking"}, text.Block{Text: "It is free."})})
	if got := best(x, "refunds", 0)[0]; !slices.Equal(got, []string{"Money comes back in a week."}) {
		t.Errorf("got %q", got)
	}
}

func TestALineOfNotesCanMatch(t *testing.T) {
	x := NewIndex([]source.Document{document("team.md", text.Block{Kind: text.Item, Text: "Pager rota: Dana, then Lee"}, text.Block{Kind: text.Item, Text: "Lunch: noon"})})
	const topic = "Who is on the pager rota?"
	if got := best(x, topic, 0)[0]; !slices.Equal(got, []string{"Pager rota: Dana, then Lee"}) {
		t.Errorf("got %q", got)
	}
}

func TestEachDocumentWithATextIsShownOnceAndWhatIsInForceComesFirst(t *testing.T) {
	says := func(name, status, seconds string) source.Document {
		d := document(name, text.Block{Text: "The gateway closes an idle connection after " + seconds + " seconds of silence."})
		d.Status = status
		return d
	}
	x := NewIndex([]source.Document{says("old.md", "Superseded", "30"), says("new.md", "", "60"), says("copy.md", "", "60")})
	const topic = "When does the gateway close an idle connection?"
	first := x.Search(topic, nil, 1000, nil)
	if len(first) != 3 || first[0].URL != "new.md" || first[1].URL != "copy.md" || first[2].URL != "old.md" {
		t.Fatalf("got %+v", first)
	}
	if again := x.Search(topic, []string{"copy gateway"}, 1000, among(first)); again != nil {
		t.Errorf("sent again: %+v", again)
	}
	// Two that disagree are both findings.
	if got := best(x, topic, 0)[0]; len(got) != 2 || !strings.Contains(got[0], "60") {
		t.Errorf("got %q", got)
	}
}

func TestReadFindsAHeadingAsItIsRemembered(t *testing.T) {
	heading := func(level int, s string) text.Block { return text.Block{Kind: text.Heading, Level: level, Text: s} }
	x := NewIndex([]source.Document{document("a.md", text.Block{Text: "opening"}, heading(1, "2. Rationale and Goals"), text.Block{Text: "why"},
		heading(2, "Costs"), text.Block{Text: "dear"}, heading(1, "Specification"), text.Block{Text: "what"})})
	for typed, want := range map[string]string{"": "opening why dear what", "rationale": "why dear", "## cost": "dear", "2. Rationale and Goals > Costs": "dear", "Goals > costs": "dear", "Specificaton": "what", "Sourdough": ""} {
		var got []string
		for _, e := range x.under("a.md", typed, 1000) {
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
	NewIndex(documents).Search("key", nil, 500, nil)
	if now, _ := os.Stat(files[0]); !os.SameFile(saved, now) {
		t.Error("the index was built again")
	}
	data, _ := os.ReadFile(files[0])
	// Each piece is damaged in turn, whether it is read on opening or only by a search.
	for at := 0; at < len(data); at += max(1, len(data)/8) {
		if err := os.WriteFile(files[0], slices.Concat(data[:at], make([]byte, min(len(data)-at, len(data)/4)), data[min(len(data), at+len(data)/4):]), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := NewIndex(documents).Search("key", nil, 500, nil); !reflect.DeepEqual(got, want) {
			t.Errorf("damaged at %d, got %+v", at, got)
		}
	}
}

// FuzzPassages checks that any text is cut into passages that it holds, and can be researched.
func FuzzPassages(f *testing.F) {
	f.Add(sheet().Text[:1500]+"\n# H\n\n\tcode\n\t\n\f\n- Item one. It goes on.\n", "revenue, and why?")
	f.Add(strings.Repeat("首都", 900), "首都")
	f.Fuzz(func(t *testing.T, content, topic string) {
		x := NewIndex([]source.Document{{URL: "a", Title: "a", Text: content}})
		for _, e := range slices.Concat(x.under("a", "", 1e6), x.Search(topic, nil, 1e4, nil)) {
			for line := range strings.SplitSeq(e.Text, "\n") {
				if !strings.Contains(content, strings.TrimPrefix(line, "| ")) {
					t.Errorf("%q is not in the text", line)
				}
			}
		}
		best(x, topic, 2)
		x.Listing(topic, 100, false)
	})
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
		if listed := x.Listing(topic, 200, false); len(listed) == 0 || text.EstimateTokens(fmt.Sprint(listed)) > 200 || topic != "Gezeiten" && listed[0].Title != "The Go Memory Model" {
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

// BenchmarkResearch reads a folder, indexes it, plans, and matches every section.
func BenchmarkResearch(b *testing.B) {
	const topic = "Beda, kida and the soda muda"
	for _, files := range []int{500, 5000} {
		b.Run(fmt.Sprint(files, "-documents"), func(b *testing.B) {
			dir := writeCorpus(b, files)
			b.Setenv("COMPENDIUM_NO_CACHE", "1")
			for b.Loop() {
				best(NewIndex(load(b, dir)), topic, 5)
			}
		})
	}
}

func TestPartsOnDifferentSubjectsEachGetTheirOwnMatch(t *testing.T) {
	const gate, topic = "The harbour gate opens at six in the morning on every weekday of the year.", "When does the harbour gate open, and who works on Sunday?"
	x := NewIndex([]source.Document{
		document("gates.md", text.Block{Kind: text.Heading, Level: 1, Text: "Gates"}, text.Block{Text: gate}, text.Block{Text: "Ferries pay a fee of five euros when they pass the wall."}),
		document("rota.csv", text.Block{Kind: text.Row, Header: true, OpensTable: true, Text: "Person | Day"},
			text.Block{Kind: text.Row, Text: "Ana | Saturday"}, text.Block{Kind: text.Row, Text: "Bo | Sunday"}),
	})
	if got := best(x, topic, 0); got[0][0] != gate || !slices.Equal(got[1], []string{"Person | Day\nBo | Sunday"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheFirstMatchesInASmallFolder(t *testing.T) {
	x := NewIndex(load(t, "../../../testdata/harbour"))
	for topic, want := range map[string]string{
		"What is the adult single fare?":              "A single crossing costs 4.50 euros", // a draft has "single fare"
		"How much is a single crossing for an adult?": "A single crossing costs 4.50 euros", // so has a superseded list
		"When do grant applications close?":           "Applications close on 30 June 2027.",
	} {
		if got := best(x, topic, 0)[0]; !strings.Contains(strings.Join(got[:min(3, len(got))], " "), want) {
			t.Errorf("%s: got %q", topic, got)
		}
	}
}

func TestAnExcerptFromALongTableKeepsItsRowsLabel(t *testing.T) {
	blocks := []text.Block{{Kind: text.Row, Text: "Boat | Euros"}, {Kind: text.Row, Text: "Losses: |"}}
	for i := range 200 {
		blocks = append(blocks, text.Block{Kind: text.Row, Text: fmt.Sprintf("Tug %d | %d", i, 100+i)})
	}
	x := NewIndex([]source.Document{document("a.md", blocks...)})
	rest, _ := x.Read(contracts.Read{URL: "a.md"}, 1e6, among(x.under("a.md", "", 1000)))
	if len(rest) != 1 || !strings.HasPrefix(rest[0].Text, "| Boat | Euros\n| Losses: |\n| Tug") || strings.Count(rest[0].Text, "Euros") != 1 || strings.Contains(rest[0].Text, "Tug 0 ") {
		t.Errorf("the rest is %+v", rest)
	}
}

func TestASmallCollectionIsListedWhole(t *testing.T) {
	x := NewIndex([]source.Document{document("rota.md", text.Block{Text: "Crews change on Sundays."}), document("tides.md", text.Block{Text: "The tide gauge is read hourly."})})
	if listed := x.Listing("tide gauge", 500, false); len(listed) != 2 || listed[0].URL != "tides.md" {
		t.Errorf("got %+v", listed)
	}
}

func never(Excerpt) bool { return false }

// among reports whether some excerpts hold all of another.
func among(given []Excerpt) func(Excerpt) bool {
	var marks []string
	for _, e := range given {
		marks = append(marks, e.Marks...)
	}
	return func(e Excerpt) bool { return slices.Contains(marks, e.Marks[0]) }
}

func (x *Index) under(url, heading string, tokens int) []Excerpt {
	excerpts, _ := x.Read(contracts.Read{URL: url, Heading: heading}, tokens, never)
	return excerpts
}
