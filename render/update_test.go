package render_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/render"
	"compendium/render/okfreport"
)

// refreshed is the sample with both sections researched again, one more added, and C03 no longer cited.
func refreshed() *contracts.Compendium {
	c := sample()
	c.GeneratedAt = generated.AddDate(0, 1, 0)
	c.Overview, c.Sections[0].Summary, c.Sections[1].Summary = "New overview.", "New first summary.", "New second summary."
	c.Sections[0].Unconfirmed, c.Sources = nil, c.Sources[:2]
	c.Sections = append(c.Sections, contracts.Section{ID: "S03", Title: "Owners"})
	return c
}

func update(t *testing.T, dir string, c *contracts.Compendium) map[string]string {
	t.Helper()
	check(t, render.Update(dir, c))
	tree := readTree(dir)
	check(t, render.Update(dir, c))
	assertSame(t, tree, readTree(dir))
	return tree
}

func TestUpdateOfUntouchedBundleEqualsWrite(t *testing.T) {
	dir := written(t, sample(), render.OKF) + ".okf"
	assertSame(t, readTree(written(t, refreshed(), render.OKF)+".okf"), update(t, dir, refreshed()))
}

func TestUpdateKeepsWhatPeopleWrote(t *testing.T) {
	base := written(t, sample(), render.OKF)
	dir := base + ".okf"
	edit(t, dir+"/sections/s01.md", "\nGates opened with", "\nGates **swung** open with")
	edit(t, dir+"/sections/s02.md", "status: draft\n", "status: draft\nowners:\n  - mills team\n")
	put(t, dir+"/sections/s02.md", read(dir+"/sections/s02.md")+"\n# Field notes\n\n```sh\n# not a heading\n```\n")
	edit(t, dir+"/sections/index.md", "# Sections\n", "# Sections\n\nRead these in order.\n")
	put(t, dir+"/sketch.png", "image")
	put(t, dir+"/.git/HEAD", "ref")
	before := readTree(dir)

	after := update(t, dir, refreshed())
	for _, name := range []string{"sections/s01.md", "sketch.png"} {
		assertSame(t, before[name], after[name])
	}
	assertContains(t, after["sections/s02.md"], "New second summary.", "owners:\n  - mills team\n", "# Field notes\n\n```sh\n# not a heading\n```\n")
	assertContains(t, after["sections/index.md"], "Read these in order.", "[Owners](./s03.md)")
	assertContains(t, after["sources/index.md"], "c03.md") // the edited page cites it
	assertContains(t, after["compendium.md"], "New overview.")
	assertSame(t, "ref", read(dir+"/.git/HEAD"))

	check(t, os.Remove(dir+"/sketch.png"))
	assertSame(t, nil, must(okfreport.CheckDir(dir)))
	c := must(render.Load(dir)).Compendium
	assertSame(t, []bool{false, true, false}, []bool{c.Edited, c.Sections[0].Edited, c.Sections[1].Edited})
	assertSame(t, []contracts.Note{{Heading: "Field notes", Text: "```sh\n# not a heading\n```"}}, c.Sections[1].Notes)
	assertSame(t, "", c.Sections[0].Verified.By+c.Sections[1].Verified.By)
	if err := render.CheckTargets(base, []render.Format{render.OKF}, render.Options{}); !errors.Is(err, render.ErrNotOurs) {
		t.Errorf("the updated bundle could be replaced: %v", err)
	}
}

func TestUpdateFromLoadedChangesNothing(t *testing.T) {
	dir := written(t, sample(), render.OKF) + ".okf"
	edit(t, dir+"/compendium.md", "Read 3 sources", "Read *three* sources")
	put(t, dir+"/sections/s01.md", read(dir+"/sections/s01.md")+"\n# Notes\n\nAsk the museum.\n")
	before := readTree(dir)
	assertSame(t, before, update(t, dir, must(render.Load(dir)).Compendium))
}

func TestEditsSurviveEveryConversion(t *testing.T) {
	dir := written(t, sample(), render.OKF) + ".okf"
	edit(t, dir+"/sections/s01.md", "type:", "reviewed: 2026-08-01 # by the team\ntype:")
	edit(t, dir+"/sections/s01.md", "\nFlat shores", "\nFlat **shores**")
	put(t, dir+"/sections/s01.md", read(dir+"/sections/s01.md")+"\nA last thought.\n")
	loaded := must(render.Load(dir))
	s := loaded.Compendium.Sections[0]
	assertSame(t, "Flat **shores** suited the mills best.", s.Findings[0].Implications)
	assertSame(t, contracts.HandEdits{Edited: true, Notes: []contracts.Note{{Heading: "Notes", Text: "A last thought."}}}, s.HandEdits)
	assertSame(t, read(dir+"/sections/s01.md"), string(must(loaded.OKF())["sections/s01.md"]))

	viaXML := must(render.Load(written(t, loaded.Compendium, render.XML) + ".xml")).Compendium
	assertSame(t, loaded.Compendium, must(render.Load(written(t, viaXML, render.OKF)+".okf")).Compendium)
}

func TestEditedXMLIsNotVerified(t *testing.T) {
	path := written(t, sample(), render.XML) + ".xml"
	edit(t, path, "five hours of", "nine hours of")
	loaded := must(render.Load(path))
	assertSame(t, contracts.Stamp{}, loaded.Compendium.Sections[0].Verified)
	assertContains(t, strings.Join(loaded.Warnings, ""), "no longer shown as verified")
}

func TestUnlistedPageIsNamedAndKept(t *testing.T) {
	dir := written(t, sample(), render.OKF) + ".okf"
	put(t, filepath.Join(dir, "sections", "s03.md"), "mine")
	put(t, filepath.Join(dir, "notes.md"), "mine")
	assertContains(t, strings.Join(must(render.Load(dir)).Warnings, "\n"), "sections/s03.md is left out")
	assertContains(t, strings.Join(must(render.Load(dir)).Warnings, "\n"), "notes.md is neither a section nor a source")
	if err := render.Update(dir, refreshed()); err == nil || read(dir+"/sections/s03.md") != "mine" {
		t.Errorf("the page was replaced; error %v", err)
	}
}
