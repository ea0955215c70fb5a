package sight_test

import (
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/collection/source/content"
	"compendium/internal/evidence/sight"
)

// pageWith returns the pages of a document whose only page has some words, and a picture with some labels.
func pageWith(page int, words string, box content.Box, labels string, ocr bool) sight.Pages {
	blocks := []text.Block{{Page: page, Text: words}, {Page: page, Text: text.Picture("Shares")}}
	if labels != "" {
		blocks = append(blocks, text.Block{Kind: text.Loose, Page: page, Text: labels, OCR: ocr})
	}
	return sight.Of(source.Document{Text: text.Compose(blocks), Structure: content.Structure{Pictures: []content.Picture{{Description: "Shares", Page: page, Box: box}}}})
}

func TestWhichPicturesAreContent(t *testing.T) {
	long := strings.Repeat("The tenant pays the rent. ", 40)
	for name, c := range map[string]struct {
		page sight.Page
		want bool
	}{
		"a signature":              {pageWith(1, long, content.Box{Right: .3, Bottom: .06}, "Signed by 4F2A", true)[1], false},
		"a small photograph":       {pageWith(1, long, content.Box{Right: .2, Bottom: .2}, "", false)[1], false},
		"a pasted chart":           {pageWith(1, long, content.Box{Right: .5, Bottom: .18}, "", false)[1], true},
		"a saved text's chart":     {sight.Of(source.Document{URL: "a.pdf", Text: text.Compose([]text.Block{{Page: 1, Text: long}, {Page: 1, Text: "[picture]"}})})[1], true},
		"a small chart":            {pageWith(1, long, content.Box{Right: .4, Bottom: .3}, "Poor • 37", false)[1], true},
		"a large picture":          {pageWith(1, long, content.Box{Right: .8, Bottom: .4}, "", false)[1], true},
		"a picture in a long text": {pageWith(0, long, content.Box{}, "", false)[0], false},
		"a picture with a line":    {pageWith(0, "Sales", content.Box{}, "", false)[0], true},
		"an unreadable page":       {sight.Of(source.Document{Text: text.Compose([]text.Block{{Page: 1, Text: text.Gap}})})[1], true},
	} {
		if c.page.IsContent() != c.want || !c.page.HasPicture() {
			t.Errorf("%s: content is %v", name, !c.want)
		}
	}
}

func TestOnlyAChartsOwnTextGivesItsPrintedNumbers(t *testing.T) {
	at, box := contracts.Look{URL: "a.pdf", Page: 1}, content.Box{Left: .1, Top: .5, Right: .99, Bottom: .9}
	looked := []contracts.Looked{{Look: at, Drawing: contracts.Drawing{Hash: "a1"}}}
	for want, pages := range map[string][]sight.Pages{
		"1,503 26 37.5": {pageWith(1, "Of 1,503 adults.", box, "Poor • 37.5% • 26", false)},
		"":              {pageWith(1, "Of 1,503 adults.", box, "Poor • 37.5% • 26", true), pageWith(1, "Of 1,503 adults.", box, "", false)},
	} {
		for _, p := range pages {
			cut, err := p.Cite(looked, at, "1")
			if err != nil || cut.Picture.Printed != want || cut.Text != "[picture: Shares]" || cut.Picture.Box != (contracts.Box{Left: .08, Top: .48, Right: 1, Bottom: .92}) {
				t.Errorf("got %+v, %v; want %q printed", cut, err, want)
			}
			if whole, _ := p.Cite(looked, at, "7"); whole.Picture.Box != contracts.WholePage() {
				t.Errorf("an id that the page lacks gave %v", whole.Picture.Box)
			}
			if _, err := p.Cite(nil, at, "1"); err == nil {
				t.Error("a page that nobody saw was cited")
			}
		}
	}
}

func TestAnExcerptSaysWhichNumberItsPageHas(t *testing.T) {
	pages := sight.Of(source.Document{Text: text.Compose([]text.Block{{Page: 3, Place: text.PrintedPrefix + "17", Text: "The tenant pays."}})})
	found := contracts.Retrieved{Excerpts: []contracts.Excerpt{{URL: "a.pdf", Page: 3}}}
	sight.Describe(&found, func(string) sight.Pages { return pages }, nil)
	if got := found.Excerpts[0].Place; got != "printed page 17" {
		t.Errorf("got %q", got)
	}
}
