package wiki_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"compendium/wiki"
)

func TestACorrectedTitleReplacesTheOldOneEverywhere(t *testing.T) {
	const was, now = "Seats cost 10 euros", "Seats cost 12 euros"
	p := team(t, map[string]string{
		"a.md": handbook("Leave", "Pay"),
		"b.md": strings.Replace(handbook("Leave\n\nMore.", "Pay\n\nMore."), "Handbook", was, 1),
		"c.md": "# Limits\n\nThe cap is 5.\n",
	})
	p.ok(p.Ingest(t.Context(), p.write("docs/memo.md", "# Desks cost 10 euros\n\nPay by card.\n"), wiki.IngestOptions{Slug: "memo"}))
	p.ok(p.Update(t.Context(), "concepts/c", wiki.UpdateOptions{Title: "Our caps"}))
	p.editDoc("b.md", was, now)
	p.editDoc("memo.md", "10", "12")
	p.editDoc("c.md", "Limits", "New limits")
	p.sync()
	p.must(fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".md" && name != "log.md" {
			p.has(name, "!10 euros")
		}
		return err
	}))
	p.has("concepts/b.md", "title: "+now, "\n# "+now, "!## "+now)
	p.has("sources/memo.md", "title: Desks cost 12", "!## Desks")
	p.has("concepts/c.md", "title: Our caps")
	p.lints()
}

func TestAStatusInTheTextIsCarriedOver(t *testing.T) {
	p := team(t, map[string]string{
		"api.md":   "# API\n\nStatus: Superseded by v2\n\nThe limit is 10 calls.\n",
		"wait.rst": "Timeouts\n========\n\n:Status: Accepted\n\nThe wait is 3 s.\n",
	})
	equal(t, p.drift().Drifted(), false)
	p.has("concepts/api.md", "status: deprecated")
	p.has("concepts/wait.md", "!status:")
	p.editDoc("api.md", "Superseded by v2", "Draft")
	p.editDoc("wait.rst", "Accepted", "Withdrawn")
	p.sync()
	p.has("concepts/api.md", "status: draft")
	p.has("concepts/wait.md", "status: deprecated")
	p.lints()
}
