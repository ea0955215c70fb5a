package wiki_test

import (
	"errors"
	"path/filepath"
	"testing"

	"compendium/okf"
	"compendium/wiki"
)

func TestIndexFrontmatterOnlyWarnsInAnotherToolsWiki(t *testing.T) {
	p := newProject(t)
	p.write("kb/notes/index.md", "---\ntype: Index\n---\n\n# Notes\n")
	equal(t, wiki.Lint(p.bundle(), okf.LintOptions{}).Errors, 1)
	p.editPage("index.md", `okf_version: "0.2"`, "type: Index")
	report := wiki.Lint(p.bundle(), okf.LintOptions{})
	equal(t, [2]int{report.Errors, report.Warnings}, [2]int{0, 2})
	report, err := okf.Validate(p.Dir)
	p.must(err)
	equal(t, report.Errors, 1)
}

func TestNoWikiIsMadeInsideAnother(t *testing.T) {
	p := newProject(t)
	for dir, refused := range map[string]bool{"notes": true, "new": true, "notes/new/deep": true, wiki.DirName: false} {
		_, err := wiki.Adopt(filepath.Join(p.Dir, dir))
		equal(t, errors.Is(err, wiki.ErrInvalid), refused)
	}
}

func TestMoveToAFolderNeedsNoSlash(t *testing.T) {
	p := newProject(t)
	p.add("notes/a", "Text.")
	equal(t, p.ok(p.Move(t.Context(), "notes/a", "concepts")).Page, "concepts/a.md")
}
