package wiki_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/wiki/compile"
	"compendium/okf"
	"compendium/wiki"
)

func (p project) sync() wiki.Synced {
	p.Helper()
	synced, err := p.Sync(p.Context(), wiki.SyncOptions{})
	p.must(err)
	if drift := p.drift(); drift.Drifted() {
		p.Fatalf("a second sync would do more: %+v", drift)
	}
	return synced
}

func (p project) drift() wiki.Synced {
	p.Helper()
	before := p.hash()
	synced, err := (&wiki.Wiki{Dir: p.Dir, DryRun: true}).Sync(p.Context(), wiki.SyncOptions{})
	p.must(err)
	equal(p, p.hash(), before)
	return synced
}

// team is a project in git whose wiki follows docs/.
func team(t *testing.T, documents map[string]string) project {
	p := newProject(t)
	for name, content := range documents {
		p.write("docs/"+name, content)
	}
	p.compile(filepath.Join(p.root, "docs"))
	p = p.inGit()
	p.git("config", "user.name", "t")
	p.git("config", "user.email", "t@example.com")
	p.git("branch", "--move", "main")
	return p
}

func (p project) commit() {
	p.git("add", "--all")
	p.git("commit", "--quiet", "--allow-empty", "-m", "work")
}

func (p project) editDoc(name, old, replacement string) {
	p.Helper()
	p.editPage("../docs/"+name, old, replacement)
}

// diverge does each piece of work on a branch of its own, merges them, and returns the files with conflicts.
func (p project) diverge(ours, theirs func()) (conflicts []string) {
	p.commit()
	p.git("checkout", "--quiet", "-B", "other")
	theirs()
	p.commit()
	p.git("checkout", "--quiet", "main")
	ours()
	p.commit()
	_ = exec.Command("git", "-C", p.root, "merge", "--no-edit", "other").Run() // it may meet conflicts
	return strings.Fields(p.git("diff", "--name-only", "--diff-filter=U"))
}

const gateway = "# Gateway\n\nThe gateway timeout is 30 s.\n\nIt retries twice.\n\n- Ana owns it.\n- It listens on port 80.\n- Logs last 7 days.\n"

func TestUnrelatedNotesMerge(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway})
	add := func(names ...string) func() {
		return func() {
			for _, name := range names {
				p.add(name, "# "+name+"\n\nSome text.")
			}
		}
	}
	equal(t, len(p.diverge(add("notes/a", "notes/new/c"), add("notes/b", "notes/new/d"))), 0)
	p.has("log.md", "notes/a.md", "notes/b.md")
	p.lints()
	p.sync()
	p.lints()
}

func TestCorrectionsOfOneSourceMerge(t *testing.T) {
	for _, c := range [][4]string{{"30 s", "45 s", "twice", "thrice"}, {"Ana", "Bo", "7 days", "9 days"}} {
		for _, ingested := range []bool{false, true} {
			p, page := team(t, map[string]string{"gateway.md": gateway}), "concepts/gateway.md"
			name := "gateway.md"
			if ingested {
				name, page = "memo.md", "sources/memo.md"
				p.ok(p.Ingest(t.Context(), p.write("docs/memo.md", strings.Replace(gateway, "# Gateway", "# Memo", 1)), wiki.IngestOptions{}))
			}
			edit := func(old, replacement string) func() {
				return func() { p.editDoc(name, old, replacement); p.sync() }
			}
			equal(t, strings.Join(p.diverge(edit(c[0], c[1]), edit(c[2], c[3])), " "), "")
			equal(t, wiki.Lint(p.bundle(), okf.LintOptions{}).Errors, 0)
			equal(t, p.drift().Drifted(), true)
			p.editDoc(name, c[3], c[3]+" or more")
			p.sync()
			p.has(page, c[1], c[3]+" or more", "!"+c[0], "!"+c[2], "!"+c[3]+".")
			p.lints()
		}
	}
}

func TestACorrectionTouchesOnlyThePageWhoseTextChanged(t *testing.T) {
	p := team(t, map[string]string{"handbook.md": handbook("Leave\n\nSee [pay](tools.md#setup).", "Pay\n\nMonthly.", "Cars\n\nSee [tools](tools.md)."), "tools.md": "# Tools\n\nSome.\n\n## Setup\n\nRun it.\n"})
	p.editDoc("handbook.md", "Monthly", "Weekly")
	p.sync()
	changed := slices.DeleteFunc(strings.Fields(p.git("show", "--name-only", "--format=")), func(name string) bool { return !strings.HasPrefix(name, "kb/concepts/") })
	equal(t, strings.Join(changed, " "), "kb/concepts/handbook/index.md kb/concepts/handbook/pay.md")
}

func TestConflictsAreRefusedUntilTheyAreMended(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway})
	p.add("notes/a", "# A\n\nThe limit is 5.\n\nThe end.")
	edit := func(limit, note string) func() {
		return func() {
			p.editPage("notes/a.md", "\nThe limit is 5.", "\nThe limit is "+limit+".")
			p.ok(p.Update(t.Context(), "notes/a", wiki.UpdateOptions{Body: []byte(note), Append: true}))
			p.editDoc("gateway.md", "30 s", limit+" s")
			p.sync()
		}
	}
	p.diverge(edit("6", "Ours."), edit("7", "Theirs."))
	equal(t, slices.ContainsFunc(wiki.Lint(p.bundle(), okf.LintOptions{}).Problems, func(p okf.Problem) bool { return p.Code == okf.MergeConflict }), true)
	_, err := p.Update(t.Context(), "notes/b", wiki.UpdateOptions{Body: []byte("Text.")})
	equal(t, errors.As(err, new(*wiki.LintError)), true)
	_, err = compile.Take(t.Context(), p.store(), []string{filepath.Join(p.root, "docs")}, compile.Options{})
	equal(t, errors.As(err, new(*wiki.LintError)), true)
	equal(t, p.drift().Drifted(), true)

	p.git("checkout", "--theirs", "docs/gateway.md")
	p.sync()
	equal(t, p.git("diff", "--name-only", "--", "kb")+p.git("ls-files", "--others", "--exclude-standard"), "")
	p.has("concepts/gateway.md", "is 7 s.\n", "!6 s", "!30 s", "!ontradiction")
	p.has("notes/a.md", "is 6.\n", "is 7.\n", "Ours.\n\nTheirs.")
	p.lints(wiki.Contradicted)
	conflicts, err := p.Conflicts()
	p.must(err)
	p.ok(p.Resolve(t.Context(), conflicts[0], wiki.KeepNew))
	p.has("notes/a.md", "!is 6", "description: The limit is 7.")
}

func TestALinkFollowsAPageThatAnotherBranchMoved(t *testing.T) {
	p := team(t, map[string]string{"handbook.md": handbook("Leave", "Pay", "Cars")})
	p.diverge(func() {
		p.editDoc("handbook.md", "## Cars\n\n"+filler, "")
		p.sync()
		p.ok(p.Move(t.Context(), "concepts/handbook/pay", "notes/wages"))
	}, func() {
		p.add("notes/a", "See [pay](../concepts/handbook/pay.md) and [cars](/concepts/handbook/cars.md).")
	})
	p.sync()
	p.has("notes/a.md", "[pay](wages.md)")
	p.lints(okf.DeprecatedLink)
}

func TestARenamedSourceIsStillTheSameSource(t *testing.T) {
	for _, syncsBetween := range []bool{true, false} {
		p := team(t, map[string]string{"gateway.md": gateway})
		p.git("mv", "docs/gateway.md", "docs/edge.md")
		if syncsBetween {
			equal(t, p.sync().Sources[0].Standing, contracts.DocumentRenamed)
		}
		p.editDoc("edge.md", "30 s", "60 s")
		equal(t, p.sync().Sources[0].Standing, contracts.DocumentCorrected)
		equal(t, len(p.bundle().Concepts()), 2)
		p.has("concepts/gateway.md", "60 s", "!30 s", "!deprecated")
	}
}

func TestIngestingACorrectedFileReplacesIt(t *testing.T) {
	p := newProject(t)
	first := p.ok(p.Ingest(t.Context(), p.write("gateway.md", gateway), wiki.IngestOptions{}))
	p.ok(p.Update(t.Context(), first.Page, wiki.UpdateOptions{Body: []byte("My note."), Append: true}))
	equal(t, p.ok(p.Ingest(t.Context(), p.write("gateway.md", strings.Replace(gateway, "30 s", "60 s", 1)), wiki.IngestOptions{})).Page, first.Page)
	p.has(first.Page, "description: The gateway timeout is 60 s.", "My note.", "!30 s")
	equal(t, p.ok(p.Ingest(t.Context(), p.write("gateway.md", "# Minutes\n\nWe met."), wiki.IngestOptions{})).Page, "sources/minutes.md")
	p.must(os.Remove(filepath.Join(p.root, "gateway.md"))) // a download that has served its purpose
	equal(t, p.drift().Drifted(), false)
	p.lints()
}

func TestThePagesOfARetiredSourceAreDeprecated(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway, "pay.md": "Monthly."})
	p.git("rm", "--quiet", "docs/gateway.md")
	equal(t, p.sync().Sources[0].Standing, contracts.DocumentDeleted)
	p.has("concepts/gateway.md", "status: deprecated", "30 s")
	p.write("docs/gateway.md", gateway)
	p.sync()
	p.has("concepts/gateway.md", "!deprecated")

	p.ok(p.Archive(t.Context(), "sources/pay", ""))
	p.has("concepts/pay.md", "status: deprecated")
	p.write("docs/pay.md", "Weekly.")
	p.sync()
	p.has("concepts/pay.md", "status: deprecated", "Weekly.")
	p.lints()
}

func TestASourcesLabelsAreCarriedOver(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": "---\nstatus: Deprecated\ntags: [net, old]\nstale_after: 2999-01-02\n---\n" + gateway})
	p.has("concepts/gateway.md", "status: deprecated", "tags: [gateway, net, old]", "stale_after: 2999-01-02\n")
	p.ok(p.Update(t.Context(), "concepts/gateway", wiki.UpdateOptions{Tags: []string{"mine"}}))
	p.write("docs/gateway.md", strings.ReplaceAll("---\ntags: [net]\n---\n"+gateway, "\n", "\r"))
	p.sync()
	p.has("concepts/gateway.md", "!status", "tags: [gateway, net, mine]", "!stale_after")
	p.has("sources/gateway.md", "!status", "carried: {tags: [net]}")
}

func TestARewordedBlockIsFlaggedWhenItsSourceIsCorrected(t *testing.T) {
	dropMarkers := func(p project) {
		p.write("kb/concepts/gateway.md", regexp.MustCompile(`<!-- .* -->\n`).ReplaceAllString(p.page("concepts/gateway.md"), ""))
	}
	reword := func(p project) {
		p.editPage("concepts/gateway.md", "\nThe gateway timeout is 30 s.", "\nRequests give up after half a minute.")
	}
	for _, edits := range [][]func(project){{reword}, {dropMarkers}, {reword, dropMarkers}} {
		p := team(t, map[string]string{"gateway.md": gateway})
		for _, edit := range edits {
			edit(p)
		}
		for _, fix := range [][2]string{{"30 s", "60 s"}, {"60 s", "90 s"}} {
			p.editDoc("gateway.md", fix[0], fix[1])
			equal(t, strings.Join(p.sync().Contradicted, ""), "concepts/gateway.md")
			p.has("concepts/gateway.md", "description: The gateway timeout is "+fix[1])
		}
		equal(t, strings.Count(p.page("concepts/gateway.md"), "\nIt retries twice."), 1)
		conflicts, err := p.Conflicts()
		p.must(err)
		equal(t, len(conflicts) == 1 && conflicts[0].New == "The gateway timeout is 90 s.", true)
		p.ok(p.Resolve(t.Context(), conflicts[0], wiki.KeepNew))
		p.has("concepts/gateway.md", "!30 s", "!half a minute", "!60 s")
		p.lints()
	}
}

func TestAnEditedListStaysApartFromItsCorrection(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway})
	p.editPage("concepts/gateway.md", "Ana", "Ana or Bo")
	for _, fix := range [][2]string{{"7 days", "8 days"}, {"8 days", "9 days"}} {
		p.editDoc("gateway.md", fix[0], fix[1])
		p.sync()
	}
	conflicts, err := p.Conflicts()
	p.must(err)
	p.ok(p.Resolve(t.Context(), conflicts[0], wiki.KeepNew))
	p.has("concepts/gateway.md", "9 days", "!7 days", "!8 days")
}

func TestAMergeFlagsAnIngestedLineThatWasRewordedAndCorrected(t *testing.T) {
	p := team(t, map[string]string{"pay.md": "Monthly."})
	p.ok(p.Ingest(t.Context(), p.write("docs/gateway.md", gateway), wiki.IngestOptions{}))
	p.diverge(func() { p.editPage("sources/gateway.md", "twice", "twice at most") }, func() { p.editDoc("gateway.md", "twice", "thrice"); p.sync() })
	equal(t, strings.Join(p.sync().Contradicted, ""), "sources/gateway.md")
	p.has("sources/gateway.md", "twice at most.\n\nIt retries thrice.")
}

func TestAReviewCountsOnlyForTheTextThatWasReviewed(t *testing.T) {
	const page = "concepts/gateway.md"
	for name, c := range map[string]struct {
		change func(p project)
		want   okf.Trust
	}{
		"a tag":                      {func(p project) { p.ok(p.Update(t.Context(), page, wiki.UpdateOptions{Tags: []string{"x"}})) }, okf.HumanReviewed},
		"a move of what it links to": {func(p project) { p.ok(p.Move(t.Context(), "sources/gateway", "sources/edge")) }, okf.HumanReviewed},
		"an agent": {func(p project) {
			p.ok(p.Update(t.Context(), page, wiki.UpdateOptions{Body: []byte(p.page(page) + "\nMore."), By: "agent/1"}))
		}, okf.Unverified},
		"a correction":    {func(p project) { p.editDoc("gateway.md", "30 s", "60 s") }, okf.Unverified},
		"an edit by hand": {func(p project) { p.editPage(page, "twice", "once"); p.commit() }, okf.Unverified},
	} {
		p := team(t, map[string]string{"gateway.md": gateway})
		p.editPage(page, "tags:", "verified: {by: 'human:ana', at: 2026-01-02T00:00:00Z}\ntags:")
		p.commit()
		c.change(p)
		if p.sync(); p.bundle().Page(page).Trust() != c.want || !strings.Contains(p.page(page), "human:ana") {
			t.Errorf("after %s:\n%s", name, p.page(page))
		}
	}
}

func TestLineEndsAreNoCorrection(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway})
	clone := project{t, &wiki.Wiki{}, filepath.Join(t.TempDir(), "clone")}
	p.git("clone", "--quiet", "--config", "core.autocrlf=true", ".", clone.root)
	clone.Dir = filepath.Join(clone.root, "kb")
	clone.has("../docs/gateway.md", "\r\n")
	equal(t, clone.drift().Drifted(), false)
	clone.editDoc("gateway.md", "30 s", "60 s")
	clone.sync()
	clone.has("concepts/gateway.md", "60 s.\r\n", "!30 s")
	clone.lints()
}

func TestALinkToCodeSurvives(t *testing.T) {
	p := newProject(t)
	p.write("src/main.go", "package main")
	p.compile(p.write("docs/a.md", "See [the program](../src/main.go#L3) and [its tests](../src/gone.go). <img src=\"logo.png\">"))
	p.has("concepts/a.md", "[the program](../../src/main.go#L3)", "its tests (../src/gone.go)", "logo.png")
	p.lints()
}

func TestTextThatGitIgnoresIsNotCommittedUnasked(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway})
	p.write(".gitignore", "secret*\n")
	secret := p.write("docs/secret.md", "The key is 1234.")
	_, err := p.Ingest(t.Context(), secret, wiki.IngestOptions{})
	equal(t, errors.Is(err, wiki.ErrInvalid), true)
	_, err = compile.Take(t.Context(), p.store(), []string{secret}, compile.Options{})
	equal(t, errors.Is(err, wiki.ErrInvalid), true)
	equal(t, strings.Join(p.sync().Notes, ""), "skipped 1 file: "+source.IgnoredByGit)
	equal(t, p.ok(p.Ingest(t.Context(), secret, wiki.IngestOptions{IncludeIgnored: true, Slug: "key"})).Commit != "", true)
	p.must(os.Remove(secret)) // as in every other clone
	equal(t, p.drift().Drifted(), false)
}

func TestASyncReadsNothingOutsideTheProjectUnasked(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway})
	p.write(".private/key.md", "The key is 1234.")
	p.write("../elsewhere/key.md", "The key is 5678.")
	p.write("kb/.sources", "../docs\n../.private\n../../elsewhere\n")
	synced := p.sync()
	equal(t, synced.Drifted() || !strings.Contains(synced.Notes[0], "2 sources outside the project"), false)
}

func TestAForgottenSourceLeavesOnlyWhatPeopleWrote(t *testing.T) {
	p := team(t, map[string]string{"setup.md": handbook("Keys\n\nThe password is hunter2.", "Hosts\n\nThe host is hunter3."), "pay.md": "Monthly."})
	p.editDoc("setup.md", "hunter2", "hunter4")
	p.sync()
	p.ok(p.Update(t.Context(), "concepts/setup/hosts", wiki.UpdateOptions{Body: []byte("Ask Ana."), Append: true}))
	p.ok(p.Update(t.Context(), "notes/a", wiki.UpdateOptions{Body: []byte("See [the keys](/concepts/setup/keys.md)."), Sources: []string{"sources/setup"}}))
	change := p.ok(p.Forget(t.Context(), filepath.Join(p.root, "docs", "setup.md")))
	equal(t, strings.Contains(change.Notes[len(change.Notes)-1], "history"), true)
	p.sync()
	for _, file := range p.bundle().Files {
		p.has(file.Path, "!hunter", "!Words that fill", "!How we work")
	}
	p.has("concepts/setup/hosts.md", "Ask Ana.")
	p.has("notes/a.md", "See the keys.")
	p.has("concepts/pay.md", "Monthly.")
	p.lints()
}

func TestALineThatBothBranchesChangedInSourcesIsFlagged(t *testing.T) {
	for _, how := range []string{"merged", "under way", "rebased"} {
		p, underWay := team(t, map[string]string{"pay.md": "Monthly."}), how == "under way"
		p.ok(p.Ingest(t.Context(), p.write("docs/gateway.md", gateway), wiki.IngestOptions{}))
		edit := func(tries, item, replacement string) func() {
			return func() {
				p.editPage("sources/gateway.md", "twice", tries)
				p.editPage("sources/gateway.md", item, replacement)
				p.editPage("notes/index.md", "Decisions,", "Decisions ("+tries+"),")
				if underWay {
					p.write("other.txt", tries)
				}
			}
		}
		equal(t, len(p.diverge(edit("once", "Ana", "Bo"), edit("thrice", "7 days", "9 days"))) > 0, underWay)
		if how == "rebased" {
			p.git("branch", "upstream", "HEAD^")
			p.git("checkout", "--quiet", "other")
			p.git("rebase", "--quiet", "upstream")
		}
		synced := p.sync()
		equal(t, strings.Join(synced.Contradicted, ""), "sources/gateway.md")
		equal(t, strings.Contains(strings.Join(synced.Notes, ""), "both branches' versions of \"Decisions (once)"), true)
		p.has("sources/gateway.md", "once.\n\nIt retries thrice.\n\n> **Contradiction", "!Ana", "!7 days")
		p.has("sources/index.md", "(Contradicted) The gateway")
		conflicts, err := p.Conflicts()
		p.must(err)
		equal(t, len(conflicts), 1)
		p.ok(p.Resolve(t.Context(), conflicts[0], wiki.KeepBoth))
		equal(t, len(p.sync().Contradicted), 0)
		p.has("sources/index.md", "!Contradicted")
	}
}

func TestTextGivenUnderOneNameOnTwoBranchesIsFlagged(t *testing.T) {
	for _, known := range []bool{false, true} {
		p := team(t, map[string]string{"pay.md": "Monthly."})
		give := func(timeout string) func() {
			return func() {
				p.ok(p.IngestBytes(t.Context(), "gateway.md", []byte(strings.Replace(gateway, "30 s", timeout, 1)), wiki.IngestOptions{}))
			}
		}
		if known {
			give("30 s")()
		}
		p.diverge(give("45 s"), give("60 s"))
		equal(t, strings.Join(p.sync().Contradicted, ""), "sources/gateway.md")
		give("90 s")()
		p.sync()
		p.has("sources/gateway.md", "90 s", "!30 s", "!45 s", "!60 s")
		p.lints()
	}
}

func TestAnIndexServesNoReplacedFact(t *testing.T) {
	p := team(t, map[string]string{"gateway.md": gateway, "pay.md": "# Pay\n\nWe pay monthly.\n"})
	p.has("sources/index.md", "- The gateway timeout is 30 s.\n")
	p.editDoc("gateway.md", "30 s", "45 s")
	p.must(os.Remove(filepath.Join(p.root, "docs/pay.md")))
	p.sync()
	p.has("sources/index.md", "45 s", "!30 s", "- (Deprecated) We pay monthly.\n")
	p.editPage("concepts/gateway.md", "\nThe gateway timeout is 45 s", "\nRequests give up after 50 s")
	p.sync()
	p.has("concepts/index.md", "- Requests give up after 50 s.\n", "- (Deprecated) We pay monthly.\n")
	p.write("docs/pay.md", "# Pay\n\nWe pay monthly.\n")
	p.sync()
	p.has("concepts/index.md", "!Deprecated")
	p.lints()
}

func TestAWikilinkByFileNameFollowsARename(t *testing.T) {
	p := newProject(t)
	p.add("notes/gate", "# Gate\n\nIt opens.")
	p.add("notes/a", "See [[gate#^abc|the gate]].")
	p.ok(p.Move(t.Context(), "notes/gate", "entities/gate"))
	p.has("notes/a.md", "[[gate#^abc|the gate]]")
	p.ok(p.Move(t.Context(), "entities/gate", "entities/door"))
	p.has("notes/a.md", "[[entities/door#^abc|the gate]]")
}

// BenchmarkSync corrects every line of many short documents and of one long one, on whose page a person has reworded a line.
func BenchmarkSync(b *testing.B) {
	p := newProject(b)
	write := func(value int) {
		var long strings.Builder
		for i := range 1000 {
			p.write(fmt.Sprintf("docs/%d.md", i), fmt.Sprintf("# Note %d\n\nIts value is %d.\n\nIt has number %d.\n", i, value, i))
			fmt.Fprintf(&long, "Item %d, which is also known as i%d, is %d.\n\n", i, i, value)
		}
		p.write("docs/long.md", long.String())
	}
	write(0)
	p.compile(filepath.Join(p.root, "docs"))
	p.editPage("concepts/long.md", "i7, is", "i7, is said to be")
	for value := 1; b.Loop(); value++ {
		write(value)
		_, err := p.Sync(b.Context(), wiki.SyncOptions{})
		p.must(err)
	}
	p.has("concepts/long.md", "disagrees with “Item 7,")
}
