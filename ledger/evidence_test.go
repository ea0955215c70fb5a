package ledger

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/text"
)

var report = text.Compose([]text.Block{
	{Kind: text.Label, Text: "Harbour report"},
	{Kind: text.Heading, Level: 1, Page: 1, Text: "Traffic"},
	{Page: 1, Text: "The port’s “ﬁrst” long-term plan is unsafe. Cargo rose by 15 million tonnes. It fell to -5.5 later."},
	{Page: 1, Text: strings.Repeat("Gulls nest on the roof. ", 200)},
	{Kind: text.Heading, Level: 1, Page: 2, Text: "Staff"},
	{Kind: text.Item, Page: 2, Text: "Pilots guide each ship_id to a café."},
	{Kind: text.Item, Page: 2, Text: "Tugs follow."},
	{Kind: text.Row, Page: 2, Text: "Year | Dockers"},
	{Kind: text.Row, Page: 2, Text: "2019 | 900"},
	{Kind: text.Row, Page: 2, Text: "2020 | 1,200"},
})

func TestLocate(t *testing.T) {
	evidence := NewEvidence(report)
	for quote, want := range map[string]string{
		`the port's "first" long-` + "\n term   plan":                "The port’s “ﬁrst” long-term plan",
		"> **Pilots** guide [each](https://example.com) `ship\\_id`": "Pilots guide each ship_id",
		"to a cafe\u0301. Tugs follow.":                              "to a café.\n- Tugs follow.",
		"Cargo rose by 16 million":                                   "",
		"5 million tonnes":                                           "",
		"safe. Cargo":                                                "",
		"It fell to 5.5":                                             "",
		"It fell to -5.":                                             "",
		"It fell to -55":                                             "",
		" ** ":                                                       "",
		"":                                                           "",
	} {
		if got, ok := evidence.Locate(quote); got.Text != want || ok != (want != "") {
			t.Errorf("Locate(%q) = %q, want %q", quote, got.Text, want)
		}
	}
	if got, _ := evidence.Locate("Tugs follow."); got.Heading != "Staff" || got.Page != 2 {
		t.Errorf("got %+v, want Staff on page 2", got)
	}
}

func TestPassages(t *testing.T) {
	evidence := NewEvidence(report)
	const claim = "Cargo grew, and 1200 people were employed."
	for quote, want := range map[string]string{
		"rose by 15 million":         "Cargo rose by 15 million tonnes.",
		"Cargo rose by 15 million.":  "Cargo rose by 15 million tonnes.",
		"Cargo rose … It fell to":    "Cargo rose by 15 million tonnes. It fell to -5.5 later.",
		"Cargo rose by a great deal": "",
	} {
		var quoted string
		var texts []string
		for _, p := range evidence.Passages(claim, quote, 40) {
			if texts = append(texts, p.Text); p.Quoted {
				quoted += p.Text
			}
		}
		if quoted != want || want != "" && texts[0] != want {
			t.Errorf("%q: quoted %q, want %q first", quote, quoted, want)
		}
		for _, needed := range []string{"Harbour report", "Year | Dockers\n", "\n2020 | 1,200"} {
			if !strings.Contains(strings.Join(texts, " "), needed) {
				t.Errorf("%q: %q lacks %q", quote, texts, needed)
			}
		}
		if words := text.CountWords(strings.Join(texts, " ")); words > 40 {
			t.Errorf("%q: %d words", quote, words)
		}
	}
}

func FuzzPassages(f *testing.F) {
	f.Add(report, "Gulls and 900 dockers", "a café. Tugs")
	f.Add(strings.Repeat("内存，模型", 200)+"\n\tcode 1,\n\t2\xff", "模型 code", "模型")
	f.Fuzz(func(t *testing.T, saved, claim, quote string) {
		evidence := NewEvidence(saved)
		passages := evidence.Passages(claim, quote, 300)
		slices.SortFunc(passages, func(a, b Passage) int { return cmp.Compare(a.Start, b.Start) })
		end := 0
		for _, p := range passages {
			if p.Table != nil {
				if !evidence.HasTable(*p.Table) {
					t.Fatalf("bad table %+v", p.Table)
				}
				continue
			}
			if _, ok := evidence.Locate(p.Text); !ok || p.Start < end || saved[p.Start:p.End] != p.Text {
				t.Fatalf("bad passage %+v", p)
			}
			end = p.End
		}
	})
}
