package draft

import (
	"testing"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
	"compendium/ledger"
)

func TestEachCitationIsHeldToItsOwnPage(t *testing.T) {
	on := func(url string, page int, id string) checker.Passage {
		return checker.Passage{ID: id, Source: contracts.ShownSource{URL: url}, Page: page, Text: "The quay is long."}
	}
	for support, want := range map[string]contracts.Verdict{"a9": contracts.Supported, "b4": contracts.Supported, "b9": contracts.Partial} {
		c := Case{
			Claim: "The quay is long.", Cites: []Citation{{Name: "a.pdf"}, {Name: "b.pdf", First: 4, Last: 4}}, Cited: 2, CitedWhole: []string{"a.pdf"},
			CitedPages: []contracts.Look{{URL: "b.pdf", Page: 4}},
			Passages:   []checker.Passage{on("a.pdf", 1, "a1"), on("b.pdf", 4, "b4"), on("a.pdf", 9, "a9"), on("b.pdf", 9, "b9")},
			Heard:      checker.Verdict{Verdict: contracts.Supported, Support: []string{support}},
		}
		if c.Rule(2, false); c.Verdict != want {
			t.Errorf("supported by %s, it is %s", support, c.Verdict)
		}
	}
}

func TestACitationIsHeldToItsSlide(t *testing.T) {
	on := func(place string) checker.Passage {
		return checker.Passage{ID: place, Source: contracts.ShownSource{URL: "a.pptx"}, Text: "The quay is long.", Setting: contracts.Setting{Place: place}}
	}
	evidence := ledger.NewEvidence(text.Compose([]text.Block{{Place: "slide 4", Text: "The quay is long."}, {Place: "slide 40", Text: "The pier is short."}}))
	if cited := evidence.OnPages(4, 4); !cited.Has("The quay is long.") || cited.Has("The pier is short.") || cited.All()[0].Place != "slide 4" {
		t.Errorf("slide 4 has %+v", cited.All())
	}
	for support, want := range map[string]contracts.Verdict{"slide 4": contracts.Supported, "slide 40": contracts.Partial} {
		c := Case{
			Claim: "The quay is long.", Cites: []Citation{{Name: "a.pptx", First: 4, Last: 4}}, Cited: 1, Passages: []checker.Passage{on("slide 4"), on("slide 40")},
			CitedPages: []contracts.Look{{URL: "a.pptx", Page: 4}},
			Heard:      checker.Verdict{Verdict: contracts.Supported, Support: []string{support}},
		}
		if c.Rule(2, false); c.Verdict != want {
			t.Errorf("supported by %s, it is %s", support, c.Verdict)
		}
	}
}
