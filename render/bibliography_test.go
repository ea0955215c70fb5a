package render_test

import (
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/render"
)

var bibliographies = []render.Format{render.BibTeX, render.CSLJSON}

func TestPandocReadsTheBibliographies(t *testing.T) {
	const title = `R&D at 50% of $5 #1: a_b {x \input ~^ --flag in DNA`
	c := answered()
	c.Sources[0].Title = title
	c.Sources[0].Authors = append(c.Sources[0].Authors, "Mills and Ponds Study Group", "Weir, Bea", "Carl Lock Jr.", "王伟")
	base := written(t, c, bibliographies...)
	for _, format := range bibliographies {
		t.Run(string(format), func(t *testing.T) {
			cmd := exec.Command(testenv.Program(t, "pandoc"), "--citeproc", "--fail-if-warnings", "--bibliography", format.Path(base), "--to", "plain", "--wrap", "none")
			cmd.Stdin = strings.NewReader("[@C01; @C02; @C03]")
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			assertContains(t, strings.ToLower(string(out)), strings.ToLower(title), "weir et al. 2024", "jan van der molen", "mills and ponds study group", "bea weir",
				"carl lock jr.", "王伟", "mill studies", "https://doi.org/10.5555/mills_2024", "miller’s handbook", "1911", "https://mills.example/timber")
		})
	}
}

func TestCSLHoldsTheRecord(t *testing.T) {
	var items []struct {
		ID, Type, Note, URL string
		Author              []struct{ Family, Given string }
	}
	check(t, json.Unmarshal([]byte(read(written(t, answered(), render.CSLJSON)+".csl.json")), &items))
	assertSame(t, []string{"article-journal", "document", "article"}, []string{items[0].Type, items[1].Type, items[2].Type})
	assertSame(t, "van der Molen", items[0].Author[1].Family)
	assertSame(t, "Quoted version: abstract. Corrected by doi:10.5555/mills.c1", items[0].Note)
	assertSame(t, "Status: Superseded by the second edition. File: papers/miller handbook.pdf", items[1].Note+items[1].URL)
}

func TestAnEditedBibliographyIsNotReplaced(t *testing.T) {
	base := written(t, &contracts.Compendium{}, bibliographies...)
	for range 2 {
		must(render.Write(answered(), base, bibliographies, render.Options{}))
	}
	for _, format := range bibliographies {
		assertSame(t, base, render.Base(format.Path(base)))
		edit(t, format.Path(base), "Timber", "Oak")
		if err := render.CheckTargets(base, []render.Format{format}, render.Options{}); !errors.Is(err, render.ErrNotOurs) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
