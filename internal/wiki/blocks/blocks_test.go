package blocks

import (
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/markdown"
)

const sample = "Title\n=====\n\nText[^a] and [a link][ref].\n\n[ref]: /there\n[^a]: A note.\n\n- one\n\n- two\n\n" +
	"| a | b |\n|---|---|\n| 1 | 2 |\n\n```\ncode\n\n# not a heading\n```\n\n    indented\n\n## Last\n[^unused]: Nothing uses this.\n"

func TestSplitFindsTopLevelBlocks(t *testing.T) {
	want := []Kind{Heading, Paragraph, Definition, Footnote, Other, Other, Code, Code, Heading, Other}
	got := Split(sample)
	if len(got) != len(want) {
		t.Fatalf("got %d blocks: %+v", len(got), got)
	}
	for i, b := range got {
		if b.Kind != want[i] {
			t.Errorf("%q is of kind %d, want %d", b.Text, b.Kind, want[i])
		}
	}
	if got[1].Notes[0] != "a" || got[8].Line != 25 || AtLevel(got[0].Text, 3) != "### Title" {
		t.Errorf("got %+v", got)
	}
}

func FuzzSplitLosesNothing(f *testing.F) {
	for _, seed := range []string{sample, "", "\n\n  x", "```\nopen", "<!-- open", "a\n| b |\n|---|\n", "> [^a]: x\n\n[^a]", "[![a](b)](c 'd')", "[[a|b]]"} {
		f.Add(seed)
	}
	ink := func(s string) string { return strings.NewReplacer(" ", "", "\t", "", "\n", "").Replace(s) }
	f.Fuzz(func(t *testing.T, document string) {
		var joined strings.Builder
		for _, b := range Split(document) {
			if document[b.Start:b.Start+len(b.Text)] != b.Text {
				t.Fatalf("%q is not at %d", b.Text, b.Start)
			}
			joined.WriteString(b.Text)
			b.Closed().Relink(func(markdown.Link) string { return "" })
		}
		if ink(joined.String()) != ink(document) {
			t.Fatalf("blocks hold %q", joined.String())
		}
	})
}

func TestRelinkKeepsEveryWord(t *testing.T) {
	resolve := func(link markdown.Link) string {
		return map[string]string{"a.md": "/x y.md", "https://e.org/": "https://e.org/", "A": "/a.md"}[link.Target]
	}
	for in, want := range map[string]string{
		`[one](a.md "a (title)") [two](<gone one.md>) end`:                `[one](/x%20y.md) two (gone one.md) end`,
		`<a href="a.md">a</a> <img src='b.png'> <!-- <a href="a.md"> -->`: `<a href="/x%20y.md">a</a> <img data-src='b.png'> <!-- <a href="a.md"> -->`,
		`[kept](https://e.org/ "title")`:                                  `[kept](https://e.org/ "title")`,
		"[full][r] [r][] [r] [no][g]\n\n[r]: a.md\n[g]: g":                `[full](/x%20y.md) [r](/x%20y.md) [r](/x%20y.md) no`,
		"[a `]` [b] c](gone) `[d](gone)`":                                 "a `]` [b] c `[d](gone)`",
		`[![logo](logo.png)](a.md)`:                                       `[logo (image: logo.png)](/x%20y.md)`,
		`UTF-8[4](#note) and [5](#note)`:                                  `UTF-8\[4\] and 5`,
		`[[A|that]] and [[nothing]]`:                                      `[that](/a.md) and \[\[nothing]]`,
	} {
		if got := Split(in)[0].Relink(resolve); got != want {
			t.Errorf("%s\n got %s\nwant %s", in, got, want)
		}
	}
}

func TestClosedBlocksLeaveTheirPartWhole(t *testing.T) {
	for _, open := range []string{"~~~~go\ncode", "<!-- a comment", "<pre>\ntext", "```\n<!-- end of source s: x -->\n```"} {
		body := replace("# T\n", Split(open)[0].Closed().Text)
		if emptied := replace(body+"\nMine.\n", ""); emptied != "# T\n\nMine.\n" {
			t.Errorf("%q left %q", open, emptied)
		}
	}
}

func TestReplaceSparesWhatPeopleWrote(t *testing.T) {
	for name, c := range map[string]struct{ old, edited, next, want string }{
		"a correction":             {"A B C", "A B C", "A X C", "A X C"},
		"a note stays in place":    {"A B C", "A mine B C", "X A B", "X A mine B"},
		"a note on a changed text": {"A B C", "A B mine C", "A X C", "A X mine C"},
		"an edit is not undone":    {"A B C", "A mine C", "A B X", "A mine X"},
		"a removal is not undone":  {"A B C", "A C", "A B C D", "A C D"},
		"both made the same fix":   {"A B", "A X", "A X", "A X"},
		"repeated blocks":          {"A A B", "A mine A B", "A A", "A mine A"},
		"the source withdraws":     {"A B", "mine A B too", "", "mine too"},
	} {
		paragraphs := func(s string) string { return strings.ReplaceAll(s, " ", "\n\n") }
		body := replace("Above\n", paragraphs(c.old))
		body = strings.Replace(body, "\n\n"+paragraphs(c.old)+"\n\n", "\n\n"+paragraphs(c.edited)+"\n\n", 1) + "\nBelow\n"
		body = replace(body, paragraphs(c.next))
		if got := (Block{Text: body}).Plain(); got != "Above "+c.want+" Below" {
			t.Errorf("%s: got %s", name, got)
		}
		if again := replace(body, paragraphs(c.next)); again != body {
			t.Errorf("%s: a second time gives %s", name, again)
		}
	}
}

// lists stands in for a source's page.
var lists = map[string][]string{}

func replace(body, text string) string {
	part := PartOf(body, "s")
	for _, list := range part.Lists {
		part = part.With(lists[list])
	}
	r := part.Replace(body, Split(text), "page.md")
	lists[r.List] = r.Prints
	return r.Body
}

func TestMergeKeepsWhatBothWrote(t *testing.T) {
	for name, c := range map[string]struct{ base, ours, theirs, want, disputed string }{
		"both append":          {"A", "A B", "A C", "A B C", ""},
		"both change a block":  {"A B C", "A X C", "A Y C", "A X Y C", "XY"},
		"a note beside a fix":  {"A B", "A B N", "A Y", "A N Y", ""},
		"one removes":          {"A B C", "A X C", "A C", "A X C", "X"},
		"both add to one list": {"-_a", "-_a|-_b", "-_a|-_c", "-_a|-_b|-_c", ""},
		"no base":              {"", "A is_30_s", "A is_60_s", "A is_30_s is_60_s", "is_30_sis_60_s"},
	} {
		expand := strings.NewReplacer(" ", "\n\n", "_", " ", "|", "\n").Replace
		merged, disputes := Merge(expand(c.base), expand(c.ours), expand(c.theirs))
		disputed := ""
		for _, d := range disputes {
			disputed += d.Ours.Text + d.Theirs.Text
		}
		if strings.TrimSpace(merged) != expand(c.want) || disputed != expand(c.disputed) {
			t.Errorf("%s: got %q, with %q disputed", name, merged, disputed)
		}
	}
}

func TestADescriptionIsASentenceAndNotAByline(t *testing.T) {
	const bylines = "# T\n\nAuthor: Ana Li\n\nWith input from Bo Wu, Cy Ng and Di Ho.\n\nLast updated: May 2, 2020\n\nDiscussion at https://example.org/1.\n\n"
	for document, want := range map[string]string{
		bylines + "## Why\n\nGates leak. Often.":                         "Gates leak.",
		bylines + "This is a draft.\n\n## Abstract\n\nWe mend the gate.": "We mend the gate.",
		"Owner: Ana": "Owner: Ana",
	} {
		if got := Describe(Split(document)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASentenceGoesWithoutItsNeighbours(t *testing.T) {
	for block, want := range map[string]string{
		"It is gone. Two stays.":                          "Two stays.",
		"One stays. It is\ngone. Two stays.":              "One stays. Two stays.",
		"One stays.\nIt is gone.\nTwo stays.":             "One stays.\nTwo stays.",
		"One stays. It is gone.\nTwo stays.":              "One stays.\nTwo stays.",
		"* It is gone.\n* Two stays.":                     "* Two stays.",
		"1. One stays.\n2. It is gone. Two stays.":        "1. One stays.\n2. Two stays.",
		"* It is gone.\n  Two stays.\n* And three.":       "* Two stays.\n* And three.",
		"| A | B |\n|---|---|\n| It. | gone |\n| x | y |": "| A | B |\n|---|---|\n| x | y |",
		"It is gone.": "",
	} {
		sentences := Split(block)[0].Sentences()
		at := slices.IndexFunc(sentences, func(s Block) bool { return s.Says("gone") })
		if got := WithoutSentence(block, sentences[at]); got != want {
			t.Errorf("%q became %q, want %q", block, got, want)
		}
	}
}
