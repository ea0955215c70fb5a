package wiki_test

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/wiki/compile"
	"compendium/okf"
	"compendium/search"
	"compendium/wiki"
)

const (
	shared  = "concepts/gateway.md"
	runbook = "# Gateway\n\nThe gateway timeout is 30 s.\n\n## Retries\n\nIt retries twice.\n\nSee [retries](#retries) first.\n"
	memo    = "From May the gateway timeout is 60 s.\n\nIt listens on port 80.\n"
)

// contradicting has a model say that these blocks contradict the runbook's timeout.
func (p project) contradicting(name, content string, numbers ...int) {
	p.Helper()
	doc := p.survey(false, p.write("docs/"+name, content))[0]
	stretch := doc.Stretch(nil, 0, 10_000)
	input, err := compile.Offer(p.store(), doc, nil, stretch, 10_000)
	p.must(err)
	passages := input.Found[0].Passages
	passage := passages[slices.IndexFunc(passages, func(p contracts.WikiPassage) bool { return p.Text == "The gateway timeout is 30 s." })]
	edits := contracts.WikiEdits{Pages: []contracts.PageEdit{{Path: shared, Spans: []contracts.BlockSpan{{First: 1, Last: len(stretch)}}}}}
	for _, n := range numbers {
		edits.Contradictions = append(edits.Contradictions, contracts.BlockMatch{Block: n, Page: shared, Passage: passage.ID})
	}
	p.fold(compile.Job{Document: doc, Edits: []contracts.WikiEdits{edits}})
}

// disputed is a wiki in which a model put two documents on one page, and flagged them.
func disputed(t *testing.T) project {
	p := newProject(t)
	p.place("a.md", runbook, nil)
	p.contradicting("b.md", memo, 1)
	return p
}

func (p project) conflicts() string {
	p.Helper()
	conflicts, err := p.Conflicts()
	p.must(err)
	var sides []string
	for _, c := range conflicts {
		sides = append(sides, c.Old+" / "+c.New)
	}
	equal(p, strings.Count(p.page(shared), "Contradiction:"), len(conflicts))
	return strings.Join(sides, "\n")
}

func (p project) resolveAll(keep wiki.Keep) {
	p.Helper()
	conflicts, err := p.Conflicts()
	p.must(err)
	for _, c := range conflicts {
		p.ok(p.Resolve(p.Context(), c, keep))
	}
}

func TestARetiredSourceKeepsItsTextFindable(t *testing.T) {
	for name, retire := range map[string]func(p project){
		"archived": func(p project) { p.ok(p.Archive(t.Context(), "sources/a", "")) },
		"deleted": func(p project) {
			p.must(os.Remove(filepath.Join(p.root, "docs/a.md")))
			p.sync()
		},
		"superseded": func(p project) {
			p.write("docs/a.md", "---\nstatus: superseded\n---\n"+runbook)
			p.sync()
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := disputed(t)
			retire(p)
			p.inOrder("## From [b]", "60 s.\n", map[bool]string{true: "## Superseded: [", false: "## Deprecated: ["}[name == "superseded"], "30 s.\n", "twice")
			p.has(shared, "!status:", "!ontradiction")
			equal(t, len(p.bundle().Concepts()), 3)
			index := search.Open(p.Dir)
			defer index.Close()
			hits, err := index.Search(search.Query{Text: "retries twice"})
			p.must(err)
			equal(t, hits[0].ID+" "+hits[0].Snippet, "concepts/gateway (No longer current) It retries twice.")
			p.lints()
			equal(t, p.drift().Drifted(), false)

			p.write("docs/a.md", runbook)
			if name == "archived" {
				p.editPage("sources/a.md", "status: deprecated\n", "")
			}
			p.sync()
			p.has(shared, "30 s", "twice", "60 s", "!Deprecated", "!Superseded", "**Contradiction:**")
			p.has("sources/a.md", "!twice", "!deprecated")
		})
	}
}

func TestACorrectionOfAnArchivedSourceStaysMarked(t *testing.T) {
	for _, first := range []func(p project){
		func(p project) { p.place("gateway.md", runbook, nil) },
		func(p project) { p.compile(p.write("docs/gateway.md", runbook)) },
	} {
		p := newProject(t)
		first(p)
		p.place("b.md", memo, nil)
		p.ok(p.Archive(t.Context(), "sources/gateway", ""))
		p.editDoc("gateway.md", "twice", "thrice")
		p.sync()
		p.inOrder("port 80", "## Deprecated: [Gateway]", "thrice")
		p.has(shared, "!twice", "!status:")
		equal(t, len(p.bundle().Concepts()), 3)
	}
}

func TestAFlagLastsAsLongAsItsTwoSides(t *testing.T) {
	const old, claim = "The gateway timeout is 30 s.", "From May the gateway timeout is 60 s."
	for name, c := range map[string]struct{ file, from, to, want string }{
		"another word changes":     {"../docs/a.md", "twice", "thrice", old + " / " + claim},
		"a word of the other side": {"../docs/b.md", "port 80", "port 81", old + " / " + claim},
		"the passage is corrected": {"../docs/a.md", "30 s", "45 s", "The gateway timeout is 45 s. / " + claim},
		"the claim is corrected":   {"../docs/b.md", "60 s", "90 s", old + " / From May the gateway timeout is 90 s."},
		"the passage gives in":     {"../docs/a.md", "30 s", "60 s", ""},
		"the claim gives in":       {"../docs/b.md", "60 s", "30 s", ""},
		"the passage goes":         {"../docs/a.md", old, "", ""},
		"the claim goes":           {"../docs/b.md", claim, "", ""},
		"a person rewords it":      {shared, "\n" + old, "\nOur gateway timeout is 30 s.", "Our gateway timeout is 30 s. / " + claim},
		"a person rewords theirs":  {shared, "From May", "Since May", old + " / Since May the gateway timeout is 60 s."},
		"a person deletes it":      {shared, "\n" + old, "", ""},
		"a person deletes theirs":  {shared, claim, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := disputed(t)
			p.editPage(c.file, c.from, c.to)
			p.sync()
			equal(t, p.conflicts(), c.want)
			p.editDoc("b.md", "listens", "waits")
			p.sync()
			equal(t, p.conflicts(), c.want)
			p.ok(p.Archive(t.Context(), "sources/b", ""))
			equal(t, p.conflicts() != "", name == "a person rewords theirs")
		})
	}
}

func TestResolvingNeverRemovesTheOnlySideLeft(t *testing.T) {
	for keep, sides := range map[wiki.Keep][2]string{wiki.KeepOld: {"\nThe gateway timeout is 30 s.", "is 60 s"}, wiki.KeepNew: {"From May the gateway timeout is 60 s.", "\nThe gateway timeout is 30 s"}} {
		p := disputed(t)
		p.editPage(shared, sides[0], "")
		p.resolveAll(keep)
		p.has(shared, sides[1], "!ontradiction")
	}
}

func TestAFlagDoesNotPassToTheBlockAboveItsClaim(t *testing.T) {
	p := newProject(t)
	p.place("a.md", runbook, nil)
	p.contradicting("b.md", "The gateway port is 80.\n\nThe gateway timeout is 60 s.", 2)
	p.editPage(shared, "The gateway timeout is 60 s.", "")
	p.resolveAll(wiki.KeepOld)
	p.has(shared, "\nThe gateway port is 80.", "!ontradiction")
}

func TestEachFlagOnOnePassageHasItsOwnClaim(t *testing.T) {
	p := disputed(t)
	p.contradicting("c.md", "The gateway timeout is 5 s.\n\nCalls to the gateway end after 6 s.", 1, 2)
	equal(t, strings.ReplaceAll(p.conflicts(), "The gateway timeout is 30 s. / ", ""), "From May the gateway timeout is 60 s.\nThe gateway timeout is 5 s.\nCalls to the gateway end after 6 s.")
	p.resolveAll(wiki.KeepOld)
	p.editDoc("b.md", "port 80", "port 81")
	p.editDoc("c.md", "after 6 s.", "after 6 s.\n\nBo owns it.")
	p.sync()
	p.has(shared, "30 s", "port 81", "Bo owns", "!60 s", "!5 s", "!6 s", "!ontradiction")
}

// A real document has what makes a block hard to find again: links, footnotes, and the same words in several places.
func TestACorrectionWithNoModelTouchesOnePage(t *testing.T) {
	original, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "doc", "go_mem.html"))
	if err != nil {
		t.Skip(err)
	}
	for seed := range uint64(3) {
		p, random := newProject(t), rand.New(rand.NewPCG(seed, 1))
		doc := p.survey(false, p.write("docs/mem.html", string(original)))[0]
		edits := contracts.WikiEdits{LeftOut: []contracts.Omission{{Span: contracts.BlockSpan{First: 3, Last: 4}, Reason: "boilerplate"}}}
		for first, last := 5, doc.Unnamed(nil)-2; first <= last; { // the rest get no topic
			span, topic := contracts.BlockSpan{First: first, Last: min(first+2+random.IntN(9), last)}, fmt.Sprint("topic-", random.IntN(8))
			edits.Pages = append(edits.Pages, contracts.PageEdit{Path: "concepts/" + topic + ".md", Title: topic, Spans: []contracts.BlockSpan{span}, Related: []string{"concepts/topic-1.md"}})
			first = span.Last + 1
		}
		p.fold(compile.Job{Document: doc, Edits: []contracts.WikiEdits{edits}, Stalled: true})
		before := map[string]string{}
		for _, page := range p.bundle().Concepts() {
			before[page.Path] = p.page(page.Path)
		}
		p.editDoc("mem.html", "busy waiting for a value", "idle waiting for a value")

		corrected := p.survey(false, filepath.Join(p.root, "docs"))[0]
		offered := corrected.Stretch([]contracts.WikiEdits{corrected.Kept.Unchanged}, 0, 10_000)
		equal(t, len(offered) == 1 && strings.Contains(offered[0].Text, "idle waiting"), true)
		p.sync()
		equal(t, len(p.bundle().Concepts()), len(before))
		for name, was := range before {
			if strings.Contains(was, "busy waiting for a value") {
				p.has(name, "idle waiting for a value")
			} else if name != "sources/mem.md" {
				equal(t, p.page(name), was)
			}
		}
		p.has("sources/mem.md", "Block 4, boilerplate", "compiled: true", "placed_by: model")
	}
}

func TestASyncThatCannotCompileChangesNothing(t *testing.T) {
	p := disputed(t)
	p.write("kb/log.md", p.page("log.md")+"\n## 2999-01-01\n\n* Out of order, as after a merge.\n")
	p.must(os.Remove(filepath.Join(p.root, "docs/b.md")))
	p.editDoc("a.md", "twice", "thrice")
	before, noKey := p.hash(), errors.New("no key")
	_, err := p.Sync(t.Context(), wiki.SyncOptions{Check: func(context.Context, wiki.Recompile) error { return noKey }})
	equal(t, errors.Is(err, noKey), true)
	equal(t, p.hash(), before)
}

func TestSyncBringsBackTextThatWasTakenOffASharedPage(t *testing.T) {
	p := disputed(t)
	p.ok(p.Archive(t.Context(), "sources/a", ""))
	withoutText, _, _ := strings.Cut(p.page(shared), "<!-- from source a -->")
	p.write("kb/"+shared, strings.Replace(withoutText, "  - id: a\n    resource: /sources/a.md\n    title: Gateway\n", "", 1))
	_, err := p.Sync(t.Context(), wiki.SyncOptions{Check: func(_ context.Context, needed wiki.Recompile) error {
		equal(t, needed.ByModel, false)
		return nil
	}})
	p.must(err)
	p.has("sources/a.md", "It retries twice.")
	equal(t, p.bundle().Page("sources/a").Status, okf.Deprecated)
}

func TestAnArchivedSourceComesBackWithItsPages(t *testing.T) {
	for _, archive := range []func(p project){
		func(p project) { p.ok(p.Archive(t.Context(), "sources/gateway", "")) },
		func(p project) { p.editPage("sources/gateway.md", "tags:", "status: deprecated\ntags:"); p.sync() },
	} {
		for _, first := range []func(p project){
			func(p project) { p.place("gateway.md", runbook, nil) },
			func(p project) { p.compile(p.write("docs/gateway.md", runbook)) },
		} {
			p := newProject(t)
			first(p)
			archive(p)
			p.has(shared, "status: deprecated")
			equal(t, p.drift().Drifted(), false)
			p.editPage("sources/gateway.md", "status: deprecated\n", "")
			p.sync()
			p.has(shared, "twice", "!deprecated")
			p.has("sources/gateway.md", "!deprecated", "!archived")
			equal(t, p.drift().Drifted(), false)
		}
	}
}

func TestForgettingPurgesEveryCache(t *testing.T) {
	p, home, elsewhere := disputed(t), t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("HOME", home)
	t.Setenv("LocalAppData", home)
	t.Chdir(elsewhere)
	user, err := os.UserCacheDir()
	p.must(err)
	stays := map[string]bool{
		filepath.Join(user, "compendium/bundles/of-another-version"): false, filepath.Join(user, "compendium/sources"): false,
		filepath.Join(p.root, ".compendium-cache"): false, filepath.Join(p.Dir, "concepts/.compendium-cache"): false,
		filepath.Join(p.root, ".compendium-runs"): false, filepath.Join(elsewhere, ".compendium-cache"): false, filepath.Join(user, "compendium/profiles"): true,
	}
	for dir := range stays {
		p.must(errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "file"), []byte(runbook), 0o600)))
	}
	p.ok(p.Forget(t.Context(), "sources/a"))
	for dir, want := range stays {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
