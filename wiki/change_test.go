package wiki_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"compendium/internal/base/disk"
	"compendium/internal/testenv"
	"compendium/okf"
	"compendium/wiki"
)

func TestIngestKeepsEveryOriginal(t *testing.T) {
	p := newProject(t)
	const saved = "\uFEFF# Readme\r\n\r\nSee [the guide](docs/guide.md) and ![a chart](chart.png).\r\n"
	first := p.ok(p.Ingest(t.Context(), p.write("a/README.MD", saved), wiki.IngestOptions{}))
	second := p.ok(p.Ingest(t.Context(), p.write("b/README.md", "# Readme\n\nAnother.\n"), wiki.IngestOptions{}))
	equal(t, first.Page+" "+second.Page, "sources/readme.md sources/readme-2.md")
	raw := p.bundle().Page(first.Page).Sources[0].Resource
	equal(t, p.page(raw), saved)
	p.has(first.Page, "See the guide (docs/guide.md) and a chart (image: chart.png).")
	p.lints()

	before := p.hash()
	again := p.ok(p.Ingest(t.Context(), p.write("copy.md", saved), wiki.IngestOptions{Title: "Other"}))
	_, err := p.Ingest(t.Context(), p.write("new.txt", "New."), wiki.IngestOptions{Slug: "readme"})
	equal(t, errors.Is(err, wiki.ErrInvalid), true)
	equal(t, again.Page, first.Page)
	equal(t, p.hash(), before)

	p.write("kb"+raw, "changed")
	p.lints(wiki.ChangedOriginal)
}

func TestTwentyIngestsAtOnceKeepTwentySources(t *testing.T) {
	p := newProject(t).inGit()
	var writers sync.WaitGroup
	for i := range 20 {
		file := p.write(fmt.Sprintf("%d/notes.md", i), fmt.Sprintf("# Notes\n\nFact %d.\n", i))
		writers.Go(func() {
			if _, err := (&wiki.Wiki{Dir: p.Dir}).Ingest(t.Context(), file, wiki.IngestOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	equal(t, len(p.bundle().Concepts()), 20)
	equal(t, strings.Count(p.page("log.md"), "**Ingest**"), 20)
	equal(t, p.git("rev-list", "--count", "HEAD"), "21")
	equal(t, p.git("status", "--porcelain", "kb"), "")
	p.lints()
}

func TestUpdateChangesOnlyTheTimeOfEachSamplePage(t *testing.T) {
	for _, name := range []string{"acme_retail", "ga4"} {
		p := project{TB: t, root: t.TempDir()}
		p.must(os.CopyFS(filepath.Join(p.root, "kb"), os.DirFS(testenv.Data(t, "okf-samples/"+name))))
		w, err := wiki.Open(filepath.Join(p.root, "kb"))
		p.must(err)
		p.Wiki, w.NoCommit = w, true
		for _, page := range p.bundle().Concepts() {
			before := p.page(page.Path)
			change := p.ok(p.Update(t.Context(), page.ID(), wiki.UpdateOptions{}))
			at := regexp.MustCompile(`(?s)(\ngenerated:.*?at: ['"]?)[^'" }\n]+`)
			equal(t, at.ReplaceAllString(p.page(page.Path), "$1"), at.ReplaceAllString(before, "$1"))
			equal(t, p.page(page.Path) != before, true)
			equal(t, len(change.Files), 2)
		}
	}
}

func TestUpdateKeepsAPageAsItWasSaved(t *testing.T) {
	p := newProject(t)
	p.write("kb/notes/old.md", "\uFEFF---\r\ntype: Note # mine\r\ntimestamp: 2020-01-02\r\nowner: {team: a}\r\n---\r\nOld.")
	change := p.ok(p.Update(t.Context(), filepath.Join(p.Dir, "notes", "old.md"), wiki.UpdateOptions{Body: []byte("---\nowner: b\n---\nNew.\n"), Message: "why\n## not a heading"}))
	got := regexp.MustCompile(`\d{4}-\S+Z`).ReplaceAllString(p.page("notes/old.md"), "NOW")
	equal(t, got, "\uFEFF---\r\ntype: Note # mine\r\ntimestamp: NOW\r\nowner: b\r\n---\r\n\r\nNew.\r\n")
	p.has("log.md", `: why ## not a heading`)
	_, kept, _ := strings.Cut(change.Notes[0], "kept in ")
	p.has(strings.TrimPrefix(kept, p.Dir), "Old.")
}

func TestRefusedChangesLeaveNoTrace(t *testing.T) {
	p := newProject(t)
	p.add("notes/a", "# A\n\nText.")
	p.write("kb/notes/broken.md", "---\ntitle: [\n---\nText.")
	outside := filepath.Dir(p.write("outside/file", ""))
	if os.Symlink(outside, filepath.Join(p.Dir, "linked")) != nil {
		p.write("kb/linked", "")
	}
	before := p.hash()
	for _, page := range []string{"../outside/x", ".git/x", "notes/index", "raw/x", "linked/x", "notes/A", "notes/broken"} {
		if _, err := p.Update(t.Context(), page, wiki.UpdateOptions{Body: []byte("Text.")}); !errors.Is(err, wiki.ErrInvalid) {
			t.Errorf("%s: %v", page, err)
		}
	}
	_, err := p.Update(t.Context(), "notes/a", wiki.UpdateOptions{Body: []byte("[Dead](gone.md)")})
	equal(t, errors.As(err, new(*wiki.LintError)), true)
	equal(t, p.hash(), before)
	left, _ := os.ReadDir(outside)
	equal(t, len(left), 1)
}

func TestACommitHoldsOnlyItsOwnFiles(t *testing.T) {
	p := newProject(t)
	p.add("notes/a", "# A\n\nText.")
	p.add("notes/b", "# B\n\nSee [A](a.md).")
	p.write("code.go", "1")
	p = p.inGit()
	p.write("staged.go", "2")
	p.git("add", "staged.go")
	p.write("code.go", "3")
	p.editPage("notes/b.md", "See", "Half a thought. See")

	p.ok(p.Move(t.Context(), "notes/a", "concepts/"))
	equal(t, p.git("show", "--name-only", "--no-renames", "--format="), "kb/concepts/a.md\nkb/concepts/index.md\nkb/log.md\nkb/notes/a.md\nkb/notes/index.md")
	equal(t, p.git("status", "--porcelain"), "M code.go\n M kb/notes/b.md\nA  staged.go")

	p.editPage("concepts/a.md", "\nText.", "\n[Dead](gone.md)")
	_, err := p.Update(t.Context(), "concepts/a", wiki.UpdateOptions{})
	equal(t, errors.As(err, new(*wiki.LintError)), true)
}

func TestDiffFollowsMovesAndShowsUncommittedEdits(t *testing.T) {
	p := newProject(t).inGit()
	p.add("notes/é 1", "# A\n\nSome text that stays the same.\n\nFirst.")
	p.add("notes/é 1", "# A\n\nSome text that stays the same.\n\nSecond.")
	shows := func(page string, previous int, want string) {
		t.Helper()
		diff, err := p.Diff(t.Context(), page, previous)
		if err != nil || !strings.Contains(diff.Unified, want) {
			t.Errorf("%d back: %s, %v", previous, diff.Unified, err)
		}
	}
	shows("notes/é 1", 0, "-First.\n+Second.")
	p.ok(p.Move(t.Context(), "notes/é 1", "notes/b"))
	p.editPage("notes/b.md", "Second.", "Third.")
	shows("notes/b", 0, "-Second.\n+Third.")
	shows("notes/b", 2, "-First.\n+Third.")
	shows("notes/b", 9, "+# A")
}

func TestMoveCarriesEveryFormOfLink(t *testing.T) {
	p := newProject(t)
	p.write("kb/notes/pic.png", "")
	p.add("notes/other", "# Other\n\nText.")
	p.add("notes/old", "# The topic\n\n## Part\n\n[o](./other.md) ![p](pic.png) [self](old.md#part) [here](#part) [code](../../main.go) [dir](../notes/)")
	p.add("notes/from", "---\nsources: [old.md]\n---\n[a](/notes/old.md#part) [b](old.md \"t\") [c](old) [d][r] [[old]] [[old#Part|e]] [[The topic]] `[f](old.md)`\n\n[r]: <../notes/old.md>")
	p.ok(p.Move(t.Context(), "notes/old", "concepts/deep/new one"))
	p.has("notes/from.md", "sources: [../concepts/deep/new one.md]",
		"[a](/concepts/deep/new%20one.md#part) [b](../concepts/deep/new%20one.md \"t\") [c](../concepts/deep/new%20one) [d][r] "+
			"[[concepts/deep/new one]] [[concepts/deep/new one#Part|e]] [[The topic]] `[f](old.md)`\n\n[r]: <../concepts/deep/new%20one.md>")
	p.has("concepts/deep/new one.md", "[o](../../notes/other.md) ![p](../../notes/pic.png) [self](new%20one.md#part) [here](#part) [code](../../../main.go) [dir](../../notes/)")
	p.has("notes/index.md", "![The topic]")
	p.has("concepts/deep/index.md", "[The topic](/concepts/deep/new%20one.md)")
	p.lints(okf.BrokenLink) // a warning, for the link to code outside the wiki
}

func TestACrashAtAnyStepLeavesAllOfAChangeOrNone(t *testing.T) {
	crash := errors.New("crash")
	for step := 0; ; step++ {
		p := newProject(t)
		p.add("notes/a", "# A\n\nText.")
		p.add("notes/b", "# B\n\nSee [A](a.md).")
		var mu sync.Mutex
		steps := 0
		restore := disk.Intercept(p.Dir, func(disk.Op, string) error {
			mu.Lock()
			defer mu.Unlock()
			if steps++; steps > step {
				return crash
			}
			return nil
		})
		_, err := p.Move(t.Context(), "notes/a", "concepts/a")
		restore()
		_, statusErr := p.Status(t.Context())
		p.must(statusErr)
		p.lints()
		moved := p.page("concepts/a.md") != ""
		equal(t, p.page("notes/a.md") == "", moved)
		equal(t, strings.Contains(p.page("log.md"), "**Move**"), moved)
		if err == nil {
			equal(t, step > 10, true)
			return
		}
	}
}

func TestRecoverySparesAnEditMadeAfterTheCrash(t *testing.T) {
	p := newProject(t)
	p.add("notes/a", "# A\n\nText.")
	restore := disk.Intercept(filepath.Join(p.Dir, "notes"), func(disk.Op, string) error { return errors.New("crash") })
	_, err := p.Update(t.Context(), "notes/a", wiki.UpdateOptions{Body: []byte("More."), Append: true})
	restore()
	equal(t, err != nil, true)
	p.lints(wiki.Interrupted)
	p.editPage("notes/a.md", "\nText.", "\nMine.")
	notes, err := p.Recover(t.Context())
	p.must(err)
	p.has("notes/a.md", "Mine.")
	_, kept, _ := strings.Cut(notes[1], "version is in ")
	p.has(strings.TrimPrefix(kept, p.Dir), "More.")
}

func TestAWikiFromAnotherToolOpensAsItIs(t *testing.T) {
	p := project{TB: t, root: t.TempDir()}
	const head = "---\ntype: Index\ntitle: T\ntimestamp: 2026-01-01T00:00:00Z\n---\n\n# T\n\n"
	p.write("kb/index.md", head+"- [Sources](/sources/index.md)\n")
	p.write("kb/sources/index.md", head+"<!-- okf:auto-index -->\n- [Guide](/sources/guide.md)\n<!-- /okf:auto-index -->\n")
	p.write("kb/sources/guide.md", "---\ntype: Source\ntitle: Guide\nsources: [raw/guide.md]\ntimestamp: 2026-01-01T00:00:00Z\n---\n\nA summary.\n")
	p.write("kb/log.md", "# Log\n\n- 2026-01-01T00:00:00Z — ingest: guide\n")
	original := p.write("kb/raw/guide.md", "No frontmatter, and a [dead link](x.md).")
	w, err := wiki.Open(filepath.Join(p.root, "kb"))
	p.must(err)
	p.Wiki, w.NoCommit = w, true
	equal(t, len(p.ok(p.Ingest(t.Context(), original, wiki.IngestOptions{})).Files), 0)
	p.ok(p.Ingest(t.Context(), p.write("new.md", "New."), wiki.IngestOptions{}))
	p.ok(p.Update(t.Context(), "sources/guide", wiki.UpdateOptions{}))
	p.has("sources/guide.md", "sources: [raw/guide.md]\ntimestamp: 20", "!generated")
	p.has("log.md", "(/sources/new.md)\n\n- 2026-01-01T00:00:00Z")
	equal(t, p.page("raw/index.md"), "")
}

func TestAdoptRefusesOtherFolders(t *testing.T) {
	p := newProject(t)
	p.write("site/index.md", "# Home")
	p.write("site/about.md", "# About")
	p.write("empty/.DS_Store", "")
	for dir, adopted := range map[string]bool{"kb": true, "missing": true, "empty": true, "site": false, "site/about.md": false, "kb/notes": false, ".": false} {
		if _, err := wiki.Adopt(filepath.Join(p.root, dir)); errors.Is(err, wiki.ErrInvalid) == adopted {
			t.Errorf("%s: %v", dir, err)
		}
	}
}

// BenchmarkChange times one change to a wiki of 5,000 pages, commit included.
func BenchmarkChange(b *testing.B) {
	const pages = 5000
	p := newProject(b)
	for i := range pages {
		p.write(fmt.Sprintf("kb/concepts/page-%d.md", i), fmt.Sprintf("---\ntype: Concept\ntitle: Page %d\ndescription: What page %[1]d is about.\n---\n\n%s\n\nSee [one](page-%d.md) and [two](/concepts/page-%d.md).\n",
			i, strings.Repeat("A sentence of no consequence. ", 100), (i+1)%pages, i*7%pages))
	}
	p.add("concepts/first", "Text.")
	p, n := p.inGit(), 0
	b.Run("ingest", func(b *testing.B) {
		for b.Loop() {
			n++
			equal(b, p.ok(p.Ingest(b.Context(), p.write("new.md", fmt.Sprintf("# Source %d\n\nText.", n)), wiki.IngestOptions{})).Commit != "", true)
		}
	})
	b.Run("update", func(b *testing.B) {
		for b.Loop() {
			n++
			options := wiki.UpdateOptions{Body: []byte("New text."), Description: "A new description."}
			equal(b, p.ok(p.Update(b.Context(), fmt.Sprintf("concepts/page-%d", n), options)).Commit != "", true)
		}
	})
}

func TestTheLogOfOneChangeHasTheNewestFirst(t *testing.T) {
	p := newProject(t)
	p.compile(p.write("first.md", "# First\n\nOne thing.\n"), p.write("second.md", "# Second\n\nAnother.\n"))
	status, err := p.Status(t.Context())
	p.must(err)
	equal(t, strings.HasSuffix(status.LastChange, "Compile: Second, to 1 page"), true)
}

func TestAFolderMovesAndIsArchivedWhole(t *testing.T) {
	p := newProject(t)
	p.write("kb/notes/mill/pic.png", "")
	p.add("notes/other", "# Other\n\nText.")
	p.add("notes/mill/parts/gate", "# Gate\n\nSee [other](../../other.md) and ![it](../pic.png).")
	p.add("notes/from", "---\nup: \"[[mill/parts/gate]]\"\n---\n<a href=\"mill/parts/gate.md\">a</a> [b](/notes/mill/) ![[pic.png]]")
	p.ok(p.Move(t.Context(), "notes/mill", "concepts/works"))
	p.has("notes/from.md", `up: "[[concepts/works/parts/gate]]"`, `<a href="../concepts/works/parts/gate.md">a</a> [b](/concepts/works/) ![[pic.png]]`)
	p.has("concepts/works/parts/gate.md", "[other](../../../notes/other.md) and ![it](../pic.png)")
	p.has("concepts/index.md", "[works](/concepts/works/index.md)")
	p.has("notes/index.md", "!mill", "!works")
	_, err := os.Stat(filepath.Join(p.Dir, "notes", "mill"))
	equal(t, os.IsNotExist(err), true)
	p.ok(p.Move(t.Context(), "concepts/works/pic.png", "notes/"))
	p.has("concepts/works/parts/gate.md", "and ![it](../../../notes/pic.png)")
	p.lints()

	p.ok(p.Archive(t.Context(), "concepts/works", ""))
	p.has("concepts/works/parts/gate.md", "status: deprecated")
	p.has("notes/other.md", "!deprecated")
}
