package wiki_test

import (
	"errors"
	"path/filepath"
	"strings"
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

func TestAnAgentCannotClaimAPersonsReview(t *testing.T) {
	p := newProject(t)
	update := func(by, body string) (wiki.Change, error) {
		const review = "---\nverified: {by: \"human:ana\", at: 2026-01-01T00:00:00Z}\n---\n"
		return p.Update(t.Context(), "notes/a", wiki.UpdateOptions{By: by, Body: []byte(review + body)})
	}
	_, err := update("agent/1", "Text.")
	equal(t, errors.Is(err, wiki.ErrInvalid), true)
	p.ok(update("human:ana", "Text."))
	notes := p.ok(update("agent/1", "Other text.")).Notes
	equal(t, strings.Contains(strings.Join(notes, "\n"), "about its earlier text"), true)
}
