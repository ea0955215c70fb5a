package search

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/okf"
)

func TestEditedSectionIsNoLongerConfirmed(t *testing.T) {
	x, dir := openBundle(t, map[string]string{"notes.md": "Zebras. See [it](report/sections/s01.md)."})
	must(t, os.CopyFS(filepath.Join(dir, "report"), os.DirFS("../testdata/formats/okf-1")))
	const id = "report/sections/s01"
	expect := func(want okf.Trust) Page {
		t.Helper()
		page, err := x.Read(id)
		must(t, err)
		equal(t, page.Trust, want)
		links, err := x.Links("notes")
		must(t, err)
		equal(t, links.Out[0].Page.Trust, want)
		filter := Filter{Paths: []string{id}, Trust: []string{string(want)}}
		equal(t, found(t, x, Query{Text: page.Title, Filter: filter}), id)
		return page
	}
	edited := strings.Replace(expect(okf.MachineConfirmed).Document.Text, "# Summary\n\n", "# Summary\n\nIt is not so that ", 1)
	write(t, dir, map[string]string{id + ".md": edited})
	expect(okf.Unverified)
	write(t, dir, map[string]string{id + ".md": strings.Replace(edited, "verified: {by: compendium/0.1.0", `verified: {by: "human:editor"`, 1)})
	expect(okf.HumanReviewed)
}
