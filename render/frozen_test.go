package render_test

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/render"
	"compendium/render/okfreport"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden files, though never the frozen samples")

const (
	// frozen samples were written by a released version, and must always be readable.
	frozen = "../testdata/formats/"
	golden = "../testdata/golden/render/report"
)

func TestFrozenSamplesStillRead(t *testing.T) {
	for _, name := range []string{"okf-1", "xml-1.xml"} {
		assertSame(t, sample(), must(render.Load(frozen+name)).Compendium)
	}
	assertSame(t, nil, must(okfreport.CheckDir(frozen+"okf-1")))
}

func TestGolden(t *testing.T) {
	if *updateGolden {
		must(render.Write(answered(), golden, []render.Format{render.OKF, render.XML}, render.Options{Force: true}))
	}
	base := written(t, answered(), render.OKF, render.XML)
	assertSame(t, readTree(golden+".okf"), readTree(base+".okf"))
	assertSame(t, read(golden+".xml"), read(base+".xml"))
}

func TestReadsScribeOKF(t *testing.T) {
	c := must(render.Load(frozen + "scribe-okf-1")).Compendium
	assertSame(t, "How used cells are sorted by hand and by **machine** before they are shipped to a refinery.\n# Lots are filed under C:\\lots.", c.Overview)
	assertSame(t, []string{"Who checks the labels?\nAnd how often?"}, c.OpenQuestions)
	assertSame(t, []contracts.Finding{{
		Title: "Labels mislead", Claim: "Plants differ in how far they trust a label.", Implications: "Weigh every lot.", Citations: []string{"C01"},
	}}, c.Sections[0].Findings)
	assertSame(t, contracts.HandEdits{}, c.Sections[0].HandEdits)
	assertSame(t, "v1.2", c.Sources[0].Revision)
}

// What Compendium Scribe wrote comes back from OKF as the same lines, around our own additions.
func TestScribeXMLSurvivesOKF(t *testing.T) {
	for _, name := range []string{"minimal.xml", "normal.xml", "unicode.xml"} {
		path := filepath.Join(testenv.Data(t, "scribe-xml"), name)
		dir := written(t, must(render.Load(path)).Compendium, render.OKF) + ".okf"
		assertSame(t, nil, must(okfreport.CheckDir(dir)))
		again, _, _ := strings.Cut(string(render.ToXML(must(render.Load(dir)).Compendium)), "<!-- content_hash")
		assertSame(t, strings.Split(read(path), "\n"), strings.Split(strings.Replace(again, ` format_version="1"`, "", 1), "\n"))
	}
}
