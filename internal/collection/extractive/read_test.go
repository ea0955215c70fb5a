package extractive

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
)

// yearbooks are two clubs' reports for four years. Each mentions the other club and every year.
func yearbooks() *Index {
	var documents []source.Document
	for _, club := range []string{"Red Harbour", "North Quay"} {
		for year := 2016; year < 2020; year++ {
			name := fmt.Sprintf("clubs/%s_%dQ4.pdf", strings.ToUpper(strings.ReplaceAll(club, " ", "")), year)
			blocks := []text.Block{{Page: 1, Text: "The yearbook of " + club + " is for its members."}}
			for page := 2; page < 9; page++ {
				blocks = append(blocks, text.Block{Page: page, Text: strings.Repeat("Red Harbour raced North Quay in 2016, 2017, 2018 and 2019. ", 15) + fmt.Sprintf("Some of the %d boats needed repairs.", page)})
			}
			documents = append(documents, document(name, append(blocks,
				text.Block{Page: 9, Kind: text.Heading, Level: 2, Text: "Accounts"}, text.Block{Page: 9, Kind: text.Heading, Level: 2, Text: "Costs of the fleet"},
				text.Block{Page: 9, Kind: text.Row, Text: "Item | Euros"}, text.Block{Page: 9, Kind: text.Row, Text: "Moorings | 90"},
				text.Block{Page: 9, Kind: text.Row, Text: fmt.Sprint("Sail repairs | ", year-2000)}, text.Block{Page: 10, Kind: text.Row, Text: "Paint | 7"})...))
		}
	}
	return NewIndex(documents)
}

func TestANameAndAYearChooseTheDocument(t *testing.T) {
	x := yearbooks()
	for question, want := range map[string]string{
		"What did North Quay spend on sail repairs in FY2018? Please round the answer.": "NORTHQUAY_2018Q4",
		"Sail repairs at Red Harbour in FY17":                                           "REDHARBOUR_2017Q4",
		"How did Quay's sail repairs change from 2017 to Q42019?":                       "NORTHQUAY_2019Q4",
		"red harbour 2016 sail repairs":                                                 "REDHARBOUR_2016Q4",
	} {
		if got := x.Search(question, nil, 1000, nil)[0]; got.URL != "clubs/"+want+".pdf" {
			t.Errorf("%s: got %s", question, got.URL)
		}
	}
	if got := x.Search("North Quay's costs in 2018", []string{"moorings"}, 1000, nil)[0]; got.URL != "clubs/NORTHQUAY_2018Q4.pdf" {
		t.Errorf("the topic chose %s", got.URL)
	}
}

func TestAHitHoldsTheQuotedPhrase(t *testing.T) {
	hits, _ := yearbooks().Hits(`"sail repair"`, 50, false)
	if len(hits) != 8 || slices.ContainsFunc(hits, func(h Hit) bool { return h.Page != 9 }) {
		t.Errorf("got %+v", hits)
	}
}

func TestAGlanceShowsTheBestRowOrSentenceOfEachPage(t *testing.T) {
	const question = "repairs"
	var got []string
	for _, e := range yearbooks().Glance("North Quay in 2018", []string{question}, 3000, 0, nil) {
		got = append(got, e.Text)
	}
	if !slices.Contains(got, "| Item | Euros\n| Sail repairs | 18") || !slices.Contains(got, "Some of the 2 boats needed repairs.") {
		t.Errorf("got %q", got)
	}
}

func TestAReadSaysHowItDiffersFromWhatWasAsked(t *testing.T) {
	const url = "clubs/NORTHQUAY_2018Q4.pdf"
	x := yearbooks()
	all := func(Excerpt) bool { return true }
	for _, c := range []struct {
		read       contracts.Read
		tokens     int
		sent       func(Excerpt) bool
		text, note string
	}{
		{contracts.Read{URL: url, Page: 9}, 500, all, "## Accounts\n## Costs of the fleet\n\n| Item | Euros\n| Moorings | 90\n| Sail repairs | 18", ""},
		{contracts.Read{URL: url, Page: 10}, 500, never, "| Item | Euros\n| Paint | 7", ""},
		{contracts.Read{URL: url, Page: 11}, 500, never, "", "the last is 10"},
		{contracts.Read{URL: url, Page: -1}, 500, never, "", "the last is 10"},
		{contracts.Read{URL: url, Page: 2}, 100, never, "", "ask for it again"},
		{contracts.Read{URL: url}, 100, never, "The yearbook", "ask for it again"},
		{contracts.Read{URL: url}, 100, all, "", "given before"},
		{contracts.Read{URL: url, Query: "moorings"}, 500, never, "Moorings | 90", ""},
		{contracts.Read{URL: url, Query: "moorings"}, 10, never, "", "no room"},
		{contracts.Read{URL: url, Query: "zeppelin"}, 500, never, "", "nothing"},
		{contracts.Read{URL: url, Heading: "Costs of the fleet"}, 500, never, "Moorings | 90", ""},
		{contracts.Read{URL: url, Heading: "Costs of the bar"}, 500, never, "Moorings | 90", `so this is "Costs of the fleet"`},
		{contracts.Read{URL: url, Heading: "Zeppelins"}, 500, never, "", "no heading"},
		{contracts.Read{URL: "northquay_2018q4", Page: 9}, 500, never, "repairs | 18", "given for"},
		{contracts.Read{URL: "/home/" + url, Page: 9}, 500, never, "repairs | 18", "given for"},
		{contracts.Read{URL: "NORTHQUAY_2018", Page: 9}, 500, never, "", "did you mean clubs/NORTHQUAY_2018Q4.pdf?"},
		{contracts.Read{URL: "clubs/NORTHQAY_2018Q4.pdf", Page: 9}, 500, never, "repairs | 18", "given for"},
		{contracts.Read{URL: "clubs/NORTHQUAY_2015Q4.pdf", Page: 9}, 500, never, "", "did you mean clubs/NORTHQUAY_201"},
		{contracts.Read{URL: "NORTHQUAY", Page: 9}, 500, never, "", "did you mean"},
		{contracts.Read{Page: 9}, 500, never, "", "no such document"},
	} {
		excerpts, notes := x.Read(c.read, c.tokens, c.sent)
		got, note := append(excerpts, Excerpt{})[0].Text, strings.Join(notes, "\n")
		if !strings.Contains(got, c.text) || (got == "") != (c.text == "") || !strings.Contains(note, c.note) || (note == "") != (c.note == "") {
			t.Errorf("%+v: got %q, with the note %q", c.read, got, note)
		}
	}
}

func TestMarksNameWhatWasShownOfOneText(t *testing.T) {
	x := yearbooks()
	shown, _ := x.Document(x.Entries()[0].URL)
	page, _ := x.Read(contracts.Read{URL: shown.URL, Page: 10}, 500, never)
	if spans := Marked(&shown, append(page[0].Marks, "0123456789")); !slices.EqualFunc(spans, []string{"Paint | 7"}, func(s text.Span, want string) bool { return s.In(shown.Text) == want }) {
		t.Errorf("got %v", spans)
	}
	if shown.Text += "More."; Marked(&shown, page[0].Marks) != nil {
		t.Error("the marks hold for another text")
	}
}

// deck has a footer on each of its slides, and a last one with only a title.
func deck(name string) source.Document {
	var blocks []text.Block
	for i, lines := range [][]string{{"Gates", "Two gates of oak.", "Each is 4 m wide."}, {"Ponds", "The pond holds 18103 tonnes."}, {"Wheel", "It turns."}} {
		place := fmt.Sprint("slide ", i+1)
		blocks = append(blocks, text.Block{Place: place, Kind: text.Heading, Level: 2, Text: lines[0]})
		for _, line := range append(lines[1:], fmt.Sprint(i+1, " Mill template, version 18")) {
			blocks = append(blocks, text.Block{Place: place, Text: line})
		}
	}
	return document(name, append(blocks, text.Block{Place: "slide 4", Kind: text.Heading, Level: 2, Text: "Sluice repairs"})...)
}

func TestAHitShowsWhatAnswers(t *testing.T) {
	x := NewIndex([]source.Document{deck("a.pptx"), deck("copy/a.pptx")})
	for query, want := range map[string][]string{
		"oak":          {"Two gates of oak. [Each is 4 m wide.]"},
		"18,103":       {"The pond holds 18103 tonnes. []", "Mill template"},
		"template":     {"Mill template"},
		"turns":        {"It turns. []"},
		"mill version": {"Mill template"},
	} {
		hits, _ := x.Hits(query, 10, false)
		if !slices.EqualFunc(hits, want, func(h Hit, s string) bool { return strings.Contains(fmt.Sprint(h.Text, " ", h.After), s) }) {
			t.Errorf("%s: got %+v", query, hits)
		}
	}
}

func TestEveryMatchingDocumentIsListedAndCounted(t *testing.T) {
	documents := []source.Document{document("none.md", text.Block{Text: "Repairs to the sluice."}), document("one.md", text.Block{Text: "Sluice repairs are due."})}
	for i := range 250 {
		documents = append(documents, deck(fmt.Sprint(i, ".pptx")))
	}
	x := NewIndex(documents)
	for limit, want := range map[int]int{3: 3, 1000: 251} {
		hits, _ := x.Hits(`"sluice repairs"`, limit, true)
		listed := map[string]bool{}
		for _, hit := range hits {
			listed[hit.URL] = true
		}
		if all := x.Matching(`"sluice repairs"`); len(hits) != want || len(listed) != want || listed["none.md"] || all != 251 {
			t.Errorf("at most %d: got %d hits in %d of %d documents", limit, len(hits), len(listed), all)
		}
	}
}

func TestASlideIsReadAsAPage(t *testing.T) {
	x := NewIndex([]source.Document{deck("a.pptx")})
	got, notes := x.Read(contracts.Read{URL: "a.pptx", Page: 2}, 1000, never)
	if len(got) != 1 || notes != nil || !strings.HasPrefix(got[0].Text, "[slide 2]\n## Ponds") || strings.Contains(got[0].Text, "Wheel") || got[0].Marks == nil {
		t.Errorf("got %+v, %q", got, notes)
	}
	if got, notes = x.Read(contracts.Read{URL: "a.pptx", Page: 9}, 1000, never); got != nil || !strings.Contains(fmt.Sprint(notes), "the last is 4") {
		t.Errorf("got %+v, %q", got, notes)
	}
}
