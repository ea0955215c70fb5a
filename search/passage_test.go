package search

import (
	"os"
	"path/filepath"
	"testing"

	"compendium/okf"
)

func TestPassagesOfACompendiumAreItsFindings(t *testing.T) {
	x, dir := openBundle(t, nil)
	must(t, os.CopyFS(filepath.Join(dir, "report"), os.DirFS("../testdata/formats/okf-1")))
	finding := Passage{Heading: "Ponds covered about 4 hectares", Line: 45, Text: "The surveyed ponds covered about 4 hectares, enough for five hours of grinding.\n" +
		"The twelve ponds that we measured cover 4 hectares on average.\n— C01, under “Results”\nA full pond drove the wheel for five hours.\n— C02, page 3"}
	for id, want := range map[string][]Passage{
		"report/sources/c01": {{Heading: "Summary", Line: 20, Text: "Measures twelve ponds."}},
		"report/sections/s01": {
			{Heading: "Summary (interpretation)", Line: 31, Text: "Gates opened with the flood and shut by themselves."},
			finding,
			{Heading: "Ponds covered about 4 hectares (interpretation)", Line: 59, Text: "Flat shores suited the mills best."},
			{Heading: "Oak gates lasted longest (unconfirmed)", Line: 74, Text: "Oak gates outlasted pine.\nthe page is behind a paywall"},
		},
	} {
		page, err := x.Read(id)
		must(t, err)
		equal(t, passages(page.Document), want)
	}
	answer, err := x.Ask(t.Context(), "How many hectares did the ponds cover?", AskOptions{})
	must(t, err)
	equal(t, answer.Citations[0].Passage, finding)
	equal(t, answer.Citations[0].Trust, okf.MachineConfirmed)
	answer, err = x.Ask(t.Context(), "Which shores suited the mills best?", AskOptions{})
	must(t, err)
	equal(t, answer.Citations[0].Text, "Flat shores suited the mills best.")
	equal(t, answer.Citations[0].Trust, okf.Unverified)
}

func TestVectorsOfACompendiumFromTheFirstReleaseStillCount(t *testing.T) {
	x, dir := openBundle(t, nil)
	must(t, os.CopyFS(filepath.Join(dir, "report"), os.DirFS("../testdata/formats/okf-1")))
	stored := Neighbour{Chunk{"report/sections/s01.md", "0e44e0517423c52d376408f0f82ff2e0d8f18a76bbb7fe8c19d2db80bdab5261"}, 0.9}
	_, outline, err := x.shelves[0].views()
	must(t, err)
	equal(t, len(x.shelves[0].current([]Neighbour{stored}, outline(), &Filter{}, 1)), 1)
}

func TestAPageWithNoTextShowsItsResource(t *testing.T) {
	x, _ := openBundle(t, map[string]string{"c01.md": "---\ntype: Source\ntitle: Tides\nresource: file:tides.md\n---\n# Summary\n"})
	hits, err := x.Search(Query{Text: "tides"})
	must(t, err)
	equal(t, hits[0].Snippet, "file:tides.md")
}
